/** Follows one action: how the page stood before it, and the wait for all that it started. */

import { withoutFragment } from '../../common/address.ts';
import type { HeldDownload } from '../../engine/backend.ts';
import type { DocumentStatus, GestureNeed } from '../../protocol/page/api.ts';
import { poll } from '../../system/waiting.ts';
import { dialogsOf } from '../core/dialogs.ts';
import { DialogOpen, ifReadable, isInterruption, unlessInterrupted } from '../core/interruptions.ts';
import { releaseLeftovers } from '../core/leftover-input.ts';
import type { Tab } from '../core/tab.ts';
import { Frame, type TabContext } from '../core/tab-context.ts';
import { type Baseline, takeBaseline } from './baseline.ts';
import { unclaimedDownloads } from './download-claims.ts';
import { stopAtLoginPrompt } from './silent-loads.ts';

export const SETTLE_MS = 5000;
const MAX_FOLLOWED_POPUPS = 5;
/** The backend learns of a load a moment after the page. */
const LOAD_START_MS = 300;
const POPUP_WAIT_MS = 500;
const DOWNLOAD_WAIT_MS = 100;
const JUST_SETTLED_MS = 10;

/** Each tab's action that is waiting on a dialog. */
const heldUp = new WeakMap<Tab, ActionWatch>();

const watches = new WeakMap<TabContext, ActionWatch>();

/** Set once the call has begun to act. */
export function watchOf(context: TabContext): ActionWatch | undefined {
  return watches.get(context);
}

/** Call just before the first input. What changes from then on is the action's evidence. */
export async function startWatch(context: TabContext, { compareOutlines = true } = {}): Promise<ActionWatch> {
  context.scope.noteAction();
  const running = watches.get(context);
  if (running) return running;
  await releaseLeftovers(context);
  const baseline = await takeBaseline(context, compareOutlines);
  // Only now, since an action that the dialog refuses leaves the held one as it was.
  heldUp.delete(context.tab);
  return new ActionWatch(context, ...baseline);
}

/** As `startWatch`, for an action in this frame. */
export async function startWatchIn(frame: Frame): Promise<ActionWatch> {
  const watch = await startWatch(frame.context);
  await watch.include(frame);
  return watch;
}

/** Has the command that ends an action, or asks where its input landed, bring the first look of `settle` too. */
export function prefetchFirstLook(frame: Frame): void {
  if (!frame.parent) frame.prefetch.watchedStatus();
}

/** Goes on watching the action that a dialog held up, if one did. */
export async function resumeWatch(context: TabContext): Promise<ActionWatch> {
  const held = heldUp.get(context.tab);
  if (!held || watches.has(context)) return startWatch(context, { compareOutlines: false });
  heldUp.delete(context.tab);
  context.scope.noteAction();
  const counts = { ...held.before.counts, dialogs: dialogsOf(context.tab).answered.count };
  const watch = new ActionWatch(context, { ...held.before, counts }, [], true);
  if (held.checkAfterDialog) watch.putOffCheck(held.checkAfterDialog);
  return watch;
}

export class ActionWatch {
  /** What was still going on when the wait ended. */
  unfinished: string[] = [];
  /** The top document as it was last seen. */
  status: DocumentStatus;
  /** The address that the tab was last seen to be loading. */
  destination: string | undefined;
  openDialog: DialogOpen | undefined;
  /** Another document was on its way at the last look. */
  isLeaving = false;
  /** The tool has waited itself, and done nothing since. */
  hasSettled = false;
  /** Each followed frame as it was last seen, by its path. */
  readonly frameStatuses = new Map<string, DocumentStatus>();
  /** The outline is as it was, and nothing else was seen to happen. */
  sawNothing = false;
  /** The action's own check, where a dialog got in its way. It gives lines of evidence. */
  checkAfterDialog: ((context: TabContext) => Promise<string[]>) | undefined;
  /** Where the forms would post to of each page that the tab was on as it left. */
  private postTargets: string[];
  private awaitsLoad = false;
  /** Since when the page has been leaving while the backend loads nothing else. */
  private stayingSince: number | undefined;
  private readonly loadedPopups = new Set<Tab>();
  private popupAskedAt: number | undefined;
  /** When a wait last ended with nothing pending, and the tab's count of commands then. */
  private settled: { at: number; commands: number } | undefined;

  /** Only the watch itself writes its fields. `isResumed`: the action goes on after a dialog. */
  constructor(
    readonly context: TabContext,
    readonly before: Baseline,
    private frames: Frame[],
    readonly isResumed = false,
  ) {
    this.status = before.status;
    this.postTargets = before.status.postsTo;
    watches.set(context, this);
  }

  get isNewDocument(): boolean {
    const { doc } = this.context.top;
    return doc !== undefined && doc !== this.before.doc;
  }

  get mayHavePosted(): boolean {
    return this.postTargets.length > 0;
  }

  /** No page can know that it answers a POST, so this goes by its address. */
  get seemsToAnswerPost(): boolean {
    const { wasRedirected, loadedFrom } = this.status;
    const isTarget = (target: string) => withoutFragment(target) === withoutFragment(loadedFrom);
    return this.isNewDocument && !wasRedirected && this.postTargets.some(isTarget);
  }

  /** Whether a load began and ended with no new document. */
  get wasAbandoned(): boolean {
    return !this.isNewDocument && this.status.abandonedLoads > this.before.status.abandonedLoads;
  }

  /** What the page asked for that input by script could not give it, with the frame that asked. */
  get gestureNeeds(): { frame: Frame; need: GestureNeed }[] {
    const { top } = this.context;
    const statuses = [top, ...this.frames].map((frame) => ({
      frame,
      status: frame === top ? this.status : this.frameStatuses.get(frame.path.join()),
    }));
    const needs = statuses.flatMap(({ frame, status }) =>
      [status?.gestureNeeds ?? []].flat().map((need) => ({ frame, need })),
    );
    return needs.slice(0, MAX_FOLLOWED_POPUPS);
  }

  get newTabs(): Tab[] {
    const { tabs } = this.context;
    const isOurs = (tab: Tab) =>
      tab.handle !== undefined && !tab.isOwners && (tab.opener ? tab.opener === this.context.tab : !tab.holder);
    return tabs.of(this.context.profile).filter((tab) => !this.before.tabs.includes(tab) && isOurs(tab));
  }

  get newDownloads(): HeldDownload[] {
    const ours = [undefined, ...[this.context.tab, ...this.newTabs].map(({ handle }) => handle)];
    return unclaimedDownloads(this.context.profile).filter(
      ({ id, handle }) => !this.before.heldDownloads.includes(id) && ours.includes(handle),
    );
  }

  /** Follows and compares the frame that is acted on, even where the page has too many to do that for all. */
  async include({ path, doc }: Frame): Promise<void> {
    if (path.length === 0 || this.frames.some((known) => known.path.join() === path.join())) return;
    const frame = new Frame(this.context, path, doc);
    this.frames.push(frame);
    await this.before.outline?.include(frame);
  }

  /** The action is a load of this address. */
  expectLoadOf(address: string | undefined): void {
    this.destination = address ?? this.destination;
  }

  /** The document is being written anew, so its load counts as the action's. */
  expectLoadEvent(): void {
    this.awaitsLoad = true;
    this.settled = undefined;
  }

  /** Lets the next `settle` wait in full, though the last one waited in vain. */
  waitAnew(): void {
    this.unfinished = [];
  }

  putOffCheck(check: (context: TabContext) => Promise<string[]>): void {
    this.checkAfterDialog = check;
  }

  markSawNothing(): void {
    this.sawNothing = true;
  }

  markSettled(): void {
    this.hasSettled = true;
  }

  /**
   * `prefetch` is called before a look that may be the last, for what the caller wants to know next. `hasJustLooked`: the
   * caller's own `isNavigating` has just said no, and counts as the first look.
   */
  async settle(prefetch?: () => void, { hasJustLooked = false } = {}): Promise<void> {
    const { context, settled } = this;
    if (settled?.commands === context.commandsSent && performance.now() - settled.at < JUST_SETTLED_MS) return;
    // Having waited in vain once, the same call doesn't wait again.
    const wait = this.unfinished.length > 0 ? 0 : SETTLE_MS;
    let looks = 0;
    const isSettled = async () => {
      let wasInterrupted = false;
      this.unfinished = await this.pending(hasJustLooked && looks++ === 0, prefetch).catch((error) => {
        if (!isInterruption(error)) throw error;
        wasInterrupted = true;
        if (error instanceof DialogOpen) this.openDialog = error;
        if (this.openDialog) heldUp.set(this.context.tab, this);
        return [];
      });
      const isClear = !wasInterrupted && this.unfinished.length === 0;
      this.settled = isClear ? { at: performance.now(), commands: context.commandsSent } : undefined;
      return this.unfinished.length === 0;
    };
    await poll(isSettled, wait, context.scope.signal);
    if (this.wasAbandoned) await poll(() => this.newDownloads.length > 0, DOWNLOAD_WAIT_MS);
  }

  /** Looks at the top document, and says whether another one is on its way. */
  async isNavigating(): Promise<boolean> {
    const { top } = this.context;
    this.status = await top.current.watchedStatus();
    if (top.isLeaving) this.postTargets = [...new Set(this.postTargets.concat(this.status.postsTo))];
    this.isLeaving ||= top.isLeaving || this.wasAbandoned;
    // A new document may be leaving unheard: since before the page script came, or in the middle of being parsed.
    if (!this.isLeaving && !this.isNewDocument) return false;
    // The backend gives the address of a load that is under way or has failed, which the page itself can't know.
    const address = await this.context.address();
    // The page is not shown a text fragment (`#:~:text=`), and the backend is.
    const isElsewhere = ![this.status.documentUrl, top.url].map(withoutFragment).includes(withoutFragment(address));
    const isBackAtErrorPage = !this.isNewDocument && address === this.before.failedAddress;
    if (isElsewhere && !isBackAtErrorPage) this.destination = address;
    if (top.isLeaving && top.windowState === 'hidden')
      await this.noticeAbandonedLoad(isElsewhere && !isBackAtErrorPage);
    if (top.isLeaving) return true;
    const isRedirecting = [address, top.url].every((url) => /^https?:/.test(url));
    this.isLeaving = isElsewhere && (!this.isNewDocument || isRedirecting) && !this.status.failure;
    return this.isLeaving;
  }

  /**
   * A page learns from its next frame that a load has ended without replacing it, and a hidden one gets none. The backend's
   * address tells instead, unless the load may be of that very address, such as a reload.
   */
  private async noticeAbandonedLoad(isElsewhere: boolean): Promise<void> {
    const { destination, status, before, context } = this;
    const target = destination ?? status.leftFor;
    const wasForAnother = target !== undefined && withoutFragment(target) !== withoutFragment(status.documentUrl);
    this.stayingSince = isElsewhere ? undefined : (this.stayingSince ?? Date.now());
    const hasStayed = Date.now() - (this.stayingSince ?? Date.now()) > LOAD_START_MS;
    if (hasStayed && (wasForAnother || before.wasLeaving))
      await unlessInterrupted(context.top.seen.noteLoadAbandoned());
  }

  private async pending(hasJustLooked: boolean, prefetch?: () => void): Promise<string[]> {
    this.openDialog = undefined;
    if (!hasJustLooked && (await this.isNavigating())) {
      const prompt = await stopAtLoginPrompt(this);
      if (prompt) this.context.scope.remarks.push(prompt);
      return [`loading ${this.destination ?? this.context.top.url}`];
    }
    // A page that never finishes loading must not hold up every action in it.
    const own = workIn(this.status, this.isNewDocument || this.awaitsLoad);
    await this.context.syncTabs();
    const popups = await this.pendingPopups();
    if (own.length + popups.length > 0) return [...own, ...popups];
    if (this.isNewDocument) this.frames = [];
    for (const [index, frame] of this.frames.entries()) {
      const { doc } = frame;
      const status = await ifReadable(frame.current.watchedStatus());
      if (status && this.context.scope.policy.admits(frame.site)) this.frameStatuses.set(frame.path.join(), status);
      const work = frame.isLeaving ? ['loading a frame'] : status ? workIn(status, frame.doc !== doc) : [];
      if (work.length === 0) continue;
      // The frame's document stays "new" until it has loaded.
      this.frames[index] = new Frame(this.context, frame.path, doc);
      return work;
    }
    if (!this.isNewDocument) prefetch?.();
    else if (!this.context.profile.backend?.runsScriptEarly) this.context.top.prefetch.frames();
    // A script's navigation shows a moment after the script ran. The commands since then gave it that moment.
    return (await this.isNavigating()) ? ['loading'] : workIn(this.status, this.isNewDocument);
  }

  private async pendingPopups(): Promise<string[]> {
    const { context } = this;
    const popups = this.newTabs;
    for (const popup of popups) {
      popup.noteOpener(context.tab);
      popup.claimFor(context.scope.agent);
    }
    for (const popup of popups.slice(0, MAX_FOLLOWED_POPUPS).filter((each) => !this.loadedPopups.has(each))) {
      // Staying in the popup until it has loaded keeps a dialog that it opens within the backend's reach.
      await poll(() => hasLoaded(context.inTab(popup)), SETTLE_MS / 2, context.scope.signal);
      this.loadedPopups.add(popup);
    }
    const wasAsked = !this.isNewDocument && this.status.popups > this.before.status.popups;
    if (!wasAsked || this.loadedPopups.size > 0) return [];
    this.popupAskedAt ??= Date.now();
    return Date.now() - this.popupAskedAt < POPUP_WAIT_MS ? ['a new tab'] : [];
  }
}

/** A PDF stays "loading" for as long as it is shown. */
export function isParsed({ readyState, contentType }: DocumentStatus): boolean {
  return readyState !== 'loading' || contentType === 'application/pdf';
}

function workIn(status: DocumentStatus, mustLoad: boolean): string[] {
  const isLoaded = status.readyState === 'complete' || status.contentType === 'application/pdf';
  return mustLoad && !isLoaded ? ["the page's load event", ...status.pending] : status.pending;
}

async function hasLoaded(popup: TabContext): Promise<boolean> {
  const look = async () => {
    const status = await popup.top.current.watchedStatus();
    if (popup.top.url !== 'about:blank') return isParsed(status) && !popup.top.isLeaving;
    return status.failure !== undefined || /^(about:blank)?$/.test(await popup.address());
  };
  return (await unlessInterrupted(look())) ?? true;
}
