/** Follows one action: how the page stood before it, and the wait for all that it started. */

import { withoutFragment } from '../../common/address.ts';
import { ARRIVAL_TURNS, SETTLE_MS, START_TURNS } from '../../common/times.ts';
import type { HeldDownload } from '../../engine/backend.ts';
import type { PageApi } from '../../protocol/page/api.ts';
import type { DocumentStatus, Observed, Question, WatchStart } from '../../protocol/page/watch.ts';
import { DialogOpen, DocumentGone, ifReadable, isInterruption, unlessInterrupted } from '../core/interruptions.ts';
import { releaseLeftovers } from '../core/leftover-input.ts';
import type { Tab } from '../core/tab.ts';
import { Frame, type TabContext } from '../core/tab-context.ts';
import { type Baseline, takeBaseline } from './baseline.ts';
import { unclaimedDownloads } from './download-claims.ts';
import { isLoadPending } from './pending-load.ts';
import { stopAtLoginPrompt } from './silent-loads.ts';

const MAX_FOLLOWED_POPUPS = 5;

/** Call just before the first input. `start` is the page's part, where `prepare` has brought that already. */
export async function startWatch(
  context: TabContext,
  start: WatchStart | 'with outline' | 'bare',
): Promise<ActionWatch> {
  context.scope.noteAction();
  if (typeof start === 'string') await releaseLeftovers(context);
  const begun = typeof start === 'string' ? await context.top.current.beginWatch(start !== 'bare') : start;
  // Only now, since an action that a dialog refuses leaves the held one as it was.
  context.tab.memory.heldAction = undefined;
  await isLoadPending(context, begun.status);
  context.tab.loading.begin();
  return new ActionWatch(context, ...(await takeBaseline(context, begun)));
}

export class ActionWatch {
  /** The top document as it was last seen. */
  seen: Observed;
  /** Each followed frame as it was last seen, by its path. */
  readonly seenInFrames = new Map<string, { frame: Frame; seen: Observed }>();
  /** What was still going on when the wait ended. */
  unfinished: string[] = [];
  openDialog: DialogOpen | undefined;
  /** Another document was on its way at the last look. */
  isLeaving = false;
  /** When the load that brings no page will be looked into. */
  probeAt: number | undefined;
  /** Why the load was stopped, if it was waiting at a prompt for an HTTP login. */
  loginPrompt: string | undefined;
  /** The page script sees every way in which this action could open a window. */
  seesAllPopups = false;
  /** The question that the last look has answered, the wait being over. */
  private answered: Question | undefined;
  /** Where the forms would post to of each page that the tab was on as it left. */
  private postTargets: string[];
  private readonly loadedPopups = new Set<Tab>();
  private readonly awaited = new Set<'popup' | 'download'>();

  /** `loadedDoc`: any other must load before the action is over. */
  constructor(
    readonly context: TabContext,
    readonly before: Baseline,
    private frames: Frame[],
    private readonly loadedDoc = before.doc,
  ) {
    this.seen = { status: before.status, pending: [], hasWaited: false };
    this.postTargets = before.status.postsTo;
  }

  get status(): DocumentStatus {
    return this.seen.status;
  }

  get destination(): string | undefined {
    return this.context.tab.loading.destination;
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
  get wasStoppedByOwner(): boolean {
    return this.context.tab.memory.stoppedAt >= this.begunAt;
  }

  private readonly begunAt = Date.now();

  get wasAbandoned(): boolean {
    return !this.isNewDocument && this.status.abandonedLoads > this.before.status.abandonedLoads;
  }

  get looks(): { frame: Frame; seen: Observed }[] {
    return [{ frame: this.context.top, seen: this.seen }, ...this.seenInFrames.values()];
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

  /** Waits for what the last input has started. Costs nothing if a look has answered this very question. */
  async settle(question: Question = {}, mostMs = SETTLE_MS): Promise<void> {
    if (this.answered === question) return;
    await this.context.wait((isLast) => this.look(question, isLast), mostMs);
    this.answered = question;
  }

  /** The last look, unless the action's own was that. Having just waited in vain, it does not wait again. */
  async finish(): Promise<void> {
    if (!this.answered?.isFinal) await this.settle({ isFinal: true }, this.unfinished.length > 0 ? 0 : SETTLE_MS);
  }

  /** Says whether the wait is over. */
  async look(question: Question, givesUp = false): Promise<boolean> {
    this.openDialog = undefined;
    this.seen = { status: this.status, pending: [], hasWaited: false };
    this.unfinished = await this.pending(question, givesUp).catch((error) => {
      if (!isInterruption(error)) throw error;
      if (error instanceof DialogOpen) this.openDialog = error;
      return [];
    });
    this.answered = this.unfinished.length === 0 ? question : undefined;
    return this.unfinished.length === 0;
  }

  /** For what shows only outside the page. Says whether it came within so many of the page's turns. */
  async awaitOutside(turns: number, hasCome: () => boolean | Promise<boolean>): Promise<boolean> {
    for (let left = turns; !(await hasCome()); left -= 2) {
      if (left <= 0) return false;
      await this.context.top.current.passTurns(2);
    }
    return true;
  }

  private async pending(question: Question, givesUp: boolean): Promise<string[]> {
    const hasFrames = this.frames.length > 0;
    const own = await this.lookAtTop(question, givesUp, !hasFrames || givesUp);
    if (this.isLeaving || (own.length > 0 && !givesUp)) return own;
    const hasLookedAway = await this.followNewcomers(question);
    if (this.isNewDocument) this.frames = [];
    const inFrames: string[] = [];
    for (const { path, doc, isLeaving: wasLeaving } of this.frames) {
      const frame = new Frame(this.context, path);
      const seen = await this.observe(
        frame,
        { isPatient: question.isPatient ?? false },
        { doc, givesUp, endsWait: false },
      );
      if (seen) this.seenInFrames.set(path.join(), { frame, seen });
      if (frame.isLeaving && this.newDownloads.length > 0) await ifReadable(frame.seen.noteLoadAbandoned());
      inFrames.push(...(frame.isLeaving && !wasLeaving ? ['loading a frame'] : (seen?.pending ?? [])));
      if (inFrames.length > 0 && !givesUp) return inFrames;
    }
    if (!hasFrames && !hasLookedAway) return own;
    const last = await this.lookAtTop(question, givesUp, true);
    // What the top document has done meanwhile may have started more in a frame.
    const isStale = this.frames.length > 0 && this.seen.hasWaited && !givesUp;
    return [...own, ...inFrames, ...last, ...(isStale ? ['a frame'] : [])];
  }

  private async lookAtTop(question: Question, givesUp: boolean, endsWait: boolean): Promise<string[]> {
    const { context, before } = this;
    const { top } = context;
    const asked = { ...question, isFinal: Boolean(question.isFinal && before.outline) };
    const seen = await this.observe(top, asked, { doc: this.loadedDoc, givesUp, endsWait });
    if (!seen) throw new DocumentGone();
    this.seen = { ...seen, arrival: seen.arrival ?? this.seen.arrival };
    if (top.isLeaving) this.postTargets = [...new Set(this.postTargets.concat(seen.status.postsTo))];
    this.isLeaving = await isLoadPending(context, seen.status, {
      isDoubted: this.isNewDocument,
      isOlderThanAction: before.wasLeaving,
    });
    // WebKitGTK itself cancels a load whose prompt has overtaken it.
    if (this.isLeaving || (this.wasAbandoned && context.tab.load.asksForLogin)) await stopAtLoginPrompt(this);
    return this.isLeaving ? [`loading ${this.destination ?? top.url}`] : seen.pending;
  }

  /** Of a blocked page, only how its load stands is kept. */
  private async observe(frame: Frame, ...asked: Parameters<PageApi['observe']>): Promise<Observed | undefined> {
    const seen = await ifReadable(frame.current.observe(...asked));
    if (!seen || this.context.scope.policy.admits(frame.site)) return seen;
    return { status: seen.status, hasWaited: false, pending: seen.pending.length > 0 ? ['a blocked page'] : [] };
  }

  /** Waits for the tabs and downloads that the page has asked for. Says whether that took time. */
  private async followNewcomers({ isFinal }: Question): Promise<boolean> {
    const { context, status, before } = this;
    const asks = (count: 'popups' | 'possiblePopups') => !this.isNewDocument && status[count] > before.status[count];
    const isUnsure = !this.seesAllPopups || this.isNewDocument || this.frames.length > 0;
    const hasTab = () => context.syncTabs().then(() => this.newTabs.length + this.newDownloads.length > 0);
    const { size } = this.awaited;
    if (asks('popups') && !this.awaited.has('popup'))
      await this.awaitOutside(START_TURNS, hasTab).then(() => this.awaited.add('popup'));
    else if ((isFinal && isUnsure) || asks('possiblePopups') || context.profile.backend?.reports.tabs)
      await context.syncTabs();
    if (this.wasAbandoned && !this.awaited.has('download'))
      await this.awaitOutside(ARRIVAL_TURNS, () => this.newDownloads.length > 0).then(() =>
        this.awaited.add('download'),
      );
    return (await this.enterPopups()) || this.awaited.size > size;
  }

  /** Claims the new tabs, and says whether there was one to wait for. */
  async enterPopups(): Promise<boolean> {
    const { context, newTabs } = this;
    for (const popup of newTabs) {
      popup.noteOpener(context.tab);
      popup.claimFor(context.scope.agent);
    }
    const unloaded = newTabs.slice(0, MAX_FOLLOWED_POPUPS).filter((each) => !this.loadedPopups.has(each));
    for (const popup of unloaded) {
      // Staying in the popup until it has loaded keeps a dialog that it opens within the backend's reach.
      await context.wait(() => hasLoaded(context.inTab(popup)), SETTLE_MS / 2);
      this.loadedPopups.add(popup);
    }
    return unloaded.length > 0;
  }
}

async function hasLoaded(popup: TabContext): Promise<boolean> {
  const look = async () => {
    const status = await popup.top.current.status();
    if (popup.top.url !== 'about:blank') return status.progress !== 'arriving' && !popup.top.isLeaving;
    return status.failure !== undefined || /^(about:blank)?$/.test(await popup.address());
  };
  return (await unlessInterrupted(look())) ?? true;
}

export const STOPPED_BY_OWNER = 'your user stopped the load';
