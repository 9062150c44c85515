/** Follows one action: how the page stood before it, and the wait for all that it started. */

import { withoutFragment } from '../../common/address.ts';
import type { DocumentStatus, FrameKey } from '../../protocol/page/api.ts';
import type { ToolSummary } from '../../protocol/page/tools.ts';
import { poll } from '../../system/waiting.ts';
import { readOutline } from '../core/frame-tree.ts';
import { DialogOpen, ifReadable, isInterruption, unlessInterrupted } from '../core/interruptions.ts';
import type { Tab } from '../core/tab.ts';
import type { TabContext } from '../core/tab-channel.ts';
import { Frame } from '../core/tab-context.ts';
import { type HeldDownload, heldDownloads } from '../navigation/held-downloads.ts';
import { stopAtLoginPrompt } from './silent-loads.ts';

export const SETTLE_MS = 5000;
/** Each frame costs several commands before and after every action. */
const MAX_COMPARED_FRAMES = 12;
const FOR_COMPARING = { forComparing: true };
const MAX_FOLLOWED_POPUPS = 5;
const POPUP_WAIT_MS = 500;
const DOWNLOAD_WAIT_MS = 100;

interface Baseline {
  url: string;
  doc: string | undefined;
  status: DocumentStatus;
  /** On an error page, the address that failed. The driver gives it as the tab's, though the page is `about:blank`. */
  failedAddress: string | undefined;
  outline: string | undefined;
  /** The frames that the outline had no room for, and the outlines of those among them that were acted in. */
  skipped: FrameKey[][];
  furtherOutlines: { path: FrameKey[]; text: string }[];
  tabs: readonly Tab[];
  downloads: string[];
  console: number;
  dialogs: number;
  externalLinks: number;
  caughtDownloads: number;
  requests: number;
}

/** The baseline of each tab's action that is waiting on a dialog. */
const heldUp = new WeakMap<Tab, Baseline>();

export class ActionWatch {
  /** What was still going on when the wait ended. */
  unfinished: string[] = [];
  /** The top document as it was last seen. */
  status: DocumentStatus;
  /** The address that the tab was last seen to be loading. */
  destination: string | undefined;
  openDialog: DialogOpen | undefined;
  /** The tool has waited itself, and done nothing since. */
  hasSettled = false;
  /** The document is being written anew, so its load counts as the action's. */
  awaitsLoad = false;
  /** A page with a form that posts was there as the tab left it. */
  mayHavePosted: boolean;
  /** The page tools of each followed frame, by its path. */
  readonly frameTools = new Map<string, ToolSummary>();
  /** The changes of style in each followed frame, by its path. */
  readonly restyledInFrames = new Map<string, string[]>();
  /** It goes on after a dialog. */
  isResumed = false;
  /** Another document was on its way at the last look. */
  isLeaving = false;
  private readonly loadedPopups = new Set<Tab>();
  private popupAskedAt: number | undefined;

  private constructor(
    readonly context: TabContext,
    readonly before: Baseline,
    private frames: Frame[],
  ) {
    this.status = before.status;
    this.mayHavePosted = before.status.hasPostForm;
  }

  static askForBaselineAhead(context: TabContext): void {
    prefetchComparableOutline(context);
    context.top.prefetch.beginWatch();
  }

  static async begin(context: TabContext, comparesOutlines: boolean): Promise<ActionWatch> {
    const { tab, top, browser } = context;
    heldUp.delete(tab);
    await context.syncTabs();
    const outline = comparesOutlines ? await comparableOutline(context) : undefined;
    const frames = outline?.frames.slice(1) ?? [];
    for (const frame of frames) await ifReadable(frame.seen.beginWatch());
    const { doc } = top;
    const status = await top.current.beginWatch();
    const before = {
      url: top.url,
      doc: top.doc,
      status,
      failedAddress: status.failure ? await context.command((driver) => driver.getUrl()) : undefined,
      outline: top.doc === doc ? outline?.text : undefined,
      skipped: outline?.skipped.map(({ path }) => path) ?? [],
      furtherOutlines: [],
      tabs: [...browser.tabs.all],
      downloads: heldDownloads(browser).map(({ id }) => id),
      console: tab.console.count,
      dialogs: tab.dialogs.count,
      externalLinks: tab.externalLinks.count,
      requests: tab.network.count,
      caughtDownloads: tab.downloads.count,
    };
    return new ActionWatch(context, before, frames);
  }

  static resume(context: TabContext): ActionWatch | undefined {
    const before = heldUp.get(context.tab);
    heldUp.delete(context.tab);
    const watch = before && new ActionWatch(context, { ...before, dialogs: context.tab.dialogs.count }, []);
    if (watch) watch.isResumed = true;
    return watch;
  }

  get isNewDocument(): boolean {
    const { doc } = this.context.top;
    return doc !== undefined && doc !== this.before.doc;
  }

  /** Whether a load began and ended with no new document. */
  get wasAbandoned(): boolean {
    return !this.isNewDocument && this.status.abandonedLoads > this.before.status.abandonedLoads;
  }

  get newTabs(): Tab[] {
    const { tabs } = this.context.browser;
    const isOurs = (tab: Tab) =>
      tab.handle !== undefined && !tab.isOwners && (tab.opener ? tab.opener === this.context.tab : !tab.holder);
    return tabs.all.filter((tab) => !this.before.tabs.includes(tab) && isOurs(tab));
  }

  get newDownloads(): HeldDownload[] {
    const ours = [undefined, ...[this.context.tab, ...this.newTabs].map(({ handle }) => handle)];
    return heldDownloads(this.context.browser).filter(
      ({ id, handle }) => !this.before.downloads.includes(id) && ours.includes(handle),
    );
  }

  /** Follows and compares the frame that is acted on, even where the page has too many to do that for all. */
  async include({ path, doc }: Frame): Promise<void> {
    if (path.length === 0 || this.frames.some((known) => known.path.join() === path.join())) return;
    const frame = Object.assign(new Frame(this.context, path), { doc });
    this.frames.push(frame);
    if (!this.before.skipped.some((outer) => outer.every((key, depth) => path[depth] === key))) return;
    this.before.furtherOutlines.push({ path, text: await this.outlineOf(path) });
    await ifReadable(frame.seen.beginWatch());
  }

  get outlineBefore(): string {
    return [this.before.outline, ...this.before.furtherOutlines.map(({ text }) => text)].join('\n');
  }

  /** The counterpart of `outlineBefore`, and the number of frames that are in neither. */
  async readOutline(): Promise<{ text: string; skipped: number }> {
    const { furtherOutlines } = this.before;
    const { text, skipped } = await comparableOutline(this.context);
    const texts = [text];
    for (const { path } of furtherOutlines) texts.push(await this.outlineOf(path));
    const isCompared = (frame: Frame) => furtherOutlines.some(({ path }) => path.join() === frame.path.join());
    return { text: texts.join('\n'), skipped: skipped.filter((frame) => !isCompared(frame)).length };
  }

  private async outlineOf(path: FrameKey[]): Promise<string> {
    return (
      (await ifReadable(readOutline(new Frame(this.context, path), FOR_COMPARING, MAX_COMPARED_FRAMES)))?.text ?? ''
    );
  }

  /** `askAhead` is called before a look that may be the last, for what the caller wants to know next. */
  async settle(askAhead?: () => void): Promise<void> {
    // Having waited in vain once, the same call doesn't wait again.
    const wait = this.unfinished.length > 0 ? 0 : SETTLE_MS;
    const isSettled = async () => {
      this.unfinished = await this.pending(askAhead).catch((error) => {
        if (!isInterruption(error)) throw error;
        if (error instanceof DialogOpen) this.openDialog = error;
        if (this.openDialog) heldUp.set(this.context.tab, this.before);
        return [];
      });
      return this.unfinished.length === 0;
    };
    await poll(isSettled, wait, this.context.scope.signal);
    if (this.wasAbandoned) await poll(() => this.newDownloads.length > 0, DOWNLOAD_WAIT_MS);
  }

  /** Looks at the top document, and says whether another one is on its way. */
  async isNavigating(): Promise<boolean> {
    const { top } = this.context;
    this.status = await top.current.watchedStatus();
    this.mayHavePosted ||= top.isLeaving && this.status.hasPostForm;
    this.isLeaving ||= top.isLeaving || this.wasAbandoned;
    // A new document may be leaving unheard: since before the page script came, or in the middle of being parsed.
    if (!this.isLeaving && !this.isNewDocument) return false;
    // The driver gives the address of a load that is under way or has failed, which the page itself can't know.
    const address = await this.context.command((driver) => driver.getUrl());
    // The page is not shown a text fragment (`#:~:text=`), and the driver is.
    const isElsewhere = ![this.status.documentUrl, top.url].map(withoutFragment).includes(withoutFragment(address));
    const isBackAtErrorPage = !this.isNewDocument && address === this.before.failedAddress;
    if (isElsewhere && !isBackAtErrorPage) this.destination = address;
    if (top.isLeaving) return true;
    const isRedirecting = [address, top.url].every((url) => /^https?:/.test(url));
    this.isLeaving = isElsewhere && (!this.isNewDocument || isRedirecting) && !this.status.failure;
    return this.isLeaving;
  }

  private async pending(askAhead?: () => void): Promise<string[]> {
    this.openDialog = undefined;
    if (await this.isNavigating()) {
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
    for (const frame of this.frames) {
      const { doc } = frame;
      const status = await ifReadable(frame.current.watchedStatus());
      if (status && this.context.scope.policy.admits(frame.site)) {
        if (status.tools) this.frameTools.set(frame.path.join(), status.tools);
        this.restyledInFrames.set(frame.path.join(), status.restyled);
      }
      const work = frame.isLeaving ? ['loading a frame'] : status ? workIn(status, frame.doc !== doc) : [];
      // Stays "new" until it has loaded.
      if (work.length > 0) frame.doc = doc;
      if (work.length > 0) return work;
    }
    if (!this.isNewDocument) askAhead?.();
    // A script's navigation shows a moment after the script ran. The commands since then gave it that moment.
    return (await this.isNavigating()) ? ['loading'] : workIn(this.status, this.isNewDocument);
  }

  private async pendingPopups(): Promise<string[]> {
    const { context } = this;
    const popups = this.newTabs;
    for (const popup of popups) Object.assign(popup, { opener: context.tab, holder: context.scope.agent });
    for (const popup of popups.slice(0, MAX_FOLLOWED_POPUPS).filter((each) => !this.loadedPopups.has(each))) {
      // Staying in the popup until it has loaded keeps a dialog that it opens within the driver's reach.
      await poll(() => hasLoaded(context.inTab(popup)), SETTLE_MS / 2, context.scope.signal);
      this.loadedPopups.add(popup);
    }
    const wasAsked = !this.isNewDocument && this.status.popups > this.before.status.popups;
    if (!wasAsked || this.loadedPopups.size > 0) return [];
    this.popupAskedAt ??= Date.now();
    return Date.now() - this.popupAskedAt < POPUP_WAIT_MS ? ['a new tab'] : [];
  }
}

function comparableOutline(context: TabContext) {
  return readOutline(context.top, FOR_COMPARING, MAX_COMPARED_FRAMES);
}

export function prefetchComparableOutline({ top }: TabContext): void {
  top.prefetch.outline({ ...FOR_COMPARING, depth: 0 });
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
    return status.failure !== undefined || /^(about:blank)?$/.test(await popup.command((driver) => driver.getUrl()));
  };
  return (await unlessInterrupted(look())) ?? true;
}
