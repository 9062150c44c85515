import { ToolError } from '../../common/errors.ts';
import type { FrameKey } from '../../protocol/page/api.ts';
import type { Launch } from '../../webdriver/engine.ts';
import type { Command, Session } from '../../webdriver/session.ts';
import { DriverError, type Fault } from '../../webdriver/webdriverio-client.ts';
import { ActionWatch } from '../observe/action-watch.ts';
import type { Browser } from './browser.ts';
import type { CallScope } from './call-scope.ts';
import { clearDialog } from './dialogs.ts';
import { DocumentGone, TabClosed } from './interruptions.ts';
import type { Tab } from './tab.ts';
import { Frame } from './tab-context.ts';
import { takenOver } from './takeover.ts';

const MAX_DIALOGS_PER_COMMAND = 50;
const MAX_DIALOGS_OF_OTHER_TABS = 20;
/** What a driver also says while its browser dies. */
const DOUBTFUL_FAULTS: Fault[] = ['other', 'window-gone', 'hung'];

/** One call's hold on a tab. Every command goes through here, and comes back as a result or as an error for the agent. */
export class TabContext {
  readonly top: Frame = new Frame(this, []);
  /** Set once the call has begun to act. */
  watch: ActionWatch | undefined;
  /** What this call has established about its documents. */
  readonly provenSites = new Map<string, string>();

  constructor(
    readonly browser: Browser,
    readonly tab: Tab,
    readonly scope: CallScope,
  ) {}

  /** The same call, in another tab. */
  inTab(tab: Tab): TabContext {
    return new TabContext(this.browser, tab, this.scope);
  }

  /** For putting the page back in order, which must happen even if the call was cancelled. */
  despiteCancellation(): TabContext {
    return new TabContext(this.browser, this.tab, { ...this.scope, signal: new AbortController().signal });
  }

  /** Goes on watching the action that a dialog held up, if one did. */
  async resumeWatch(): Promise<ActionWatch> {
    this.watch ??= ActionWatch.resume(this);
    return this.startWatch({ compareOutlines: false });
  }

  /** Call just before the first input. What changes from then on is the action's evidence. */
  async startWatch(options?: { compareOutlines: boolean }): Promise<ActionWatch> {
    this.scope.noteAction();
    this.watch ??= await ActionWatch.begin(this, options?.compareOutlines ?? true);
    return this.watch;
  }

  command<Result>(command: Command<Result>, frames: FrameKey[] = []): Promise<Result> {
    const { tab, scope } = this;
    return this.withSession((session, handle) =>
      session.run({ handle, frames }, command, scope.signal, () => clearDialog(session, tab, tab, scope, false)),
    );
  }

  /** Before each command, so that a call which was running when the owner took over gets no further. */
  refuseIfTakenOver(): void {
    const { isOwner, isDaemon } = this.scope.agent;
    if (this.tab.takeover && !isOwner && !isDaemon) throw takenOver(this.tab.id);
  }

  /** For an ability, which names a tab by its window. */
  withHandle<Result>(use: (handle: string) => Promise<Result>): Promise<Result> {
    return this.withSession((_, handle) => use(handle));
  }

  async syncTabs(): Promise<void> {
    const launch = await this.browser.open();
    if (launch.abilities.tabStrip?.isIdentified() && this.browser.windows.isIdle) return;
    await this.browser.syncWindows(launch).catch((error) => this.fail(error, launch));
  }

  async withSession<Result>(use: (session: Session, handle: string) => Promise<Result>): Promise<Result> {
    for (let dialogs = 0; dialogs < MAX_DIALOGS_PER_COMMAND; dialogs++) {
      const { launch, tabs } = this.browser;
      const { handle } = this.tab;
      if (this.tab.isClosed) throw new TabClosed(this.tab);
      this.refuseIfTakenOver();
      if (!launch || !handle) throw browserEnded();
      const fail = (error: unknown) => this.fail(error, launch);
      try {
        this.tab.commands++;
        await launch.abilities.tabStrip?.wake(handle);
        return await use(launch.session, handle);
      } catch (error) {
        if (!(error instanceof DriverError) || error.fault !== 'dialog') return fail(error);
        const blocker = tabs.withHandle(error.handle) ?? this.tab;
        if (blocker !== this.tab && dialogs >= MAX_DIALOGS_OF_OTHER_TABS) throw this.escapeDialogs(blocker, launch);
        // The driver refused the command, so sending it again repeats nothing.
        await clearDialog(launch.session, blocker, this.tab, this.scope, dialogs === 0).catch(fail);
      }
    }
    throw new ToolError('dialog_open', 'The page opens one dialog after another. Close the tab with close_tab.');
  }

  /** The driver cannot leave a window that always shows a dialog. */
  private escapeDialogs(blocker: Tab, launch: Launch): ToolError {
    const cause = `tab ${blocker.id} opened dialogs without end`;
    this.browser.lose(launch, `The browser was restarted, as ${cause}.`);
    return new ToolError('browser_unavailable', `The browser was closed, as ${cause}. ${UNCERTAIN} ${REOPENING}`);
  }

  private async fail(error: unknown, launch: Launch): Promise<never> {
    const isDoubtful = error instanceof DriverError && DOUBTFUL_FAULTS.includes(error.fault);
    throw isDoubtful && !(await this.browser.health.check(launch)) ? browserEnded() : this.explain(error, launch);
  }

  private explain(error: unknown, launch: Launch): unknown {
    if (!(error instanceof DriverError)) return error;
    switch (error.fault) {
      case 'frame-gone':
        return new DocumentGone();
      case 'window-gone':
        this.browser.tabs.remove(this.tab);
        return new TabClosed(this.tab);
      case 'session-gone':
        this.browser.health.noteDeath(launch);
        return browserEnded();
      case 'stalled':
        this.browser.lose(launch);
        return browserStalled(this.browser.engine.traits.stallsOnDownloads);
      case 'hung':
        return new ToolError(
          'timeout',
          `Tab ${this.tab.id} does not answer: its page is stuck in a script, or in a dialog that opened while the browser was in another tab. ${UNCERTAIN} Try again, or close it with close_tab.`,
        );
      case 'crossed':
        return new ToolError(
          'timeout',
          `A stuck tab came back and took the driver in mid-call. ${UNCERTAIN} Read the page.`,
        );
      default:
        return new ToolError(
          'page_error',
          `The browser refused a command (${error.message || 'no reason'}). Read the page, then try again.`,
        );
    }
  }
}

const UNCERTAIN = 'An action may or may not have happened.';
const REOPENING = 'The browser opens again at the next call, which reloads the tab.';

function browserEnded(): ToolError {
  return new ToolError('browser_unavailable', `The browser ended during the call. ${UNCERTAIN} ${REOPENING}`);
}

function browserStalled(mayBeDownload: boolean): ToolError {
  const remedy = mayBeDownload ? ' If this was a link to a file, fetch it with the download tool.' : '';
  return new ToolError('timeout', `The browser stopped answering and was closed. ${UNCERTAIN} ${REOPENING}${remedy}`);
}
