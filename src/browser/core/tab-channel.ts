import { BackendError, hasFault } from '../../common/backend-error.ts';
import { ToolError } from '../../common/errors.ts';
import type { Backend } from '../../engine/backend.ts';
import type { TabBackend } from '../../engine/tab-backend.ts';
import type { CallScope } from './call-scope.ts';
import { clearDialog } from './dialogs.ts';
import { DocumentGone, TabClosed } from './interruptions.ts';
import type { Profile } from './profile.ts';
import { refuseIfTakenOver, type Tab } from './tab.ts';
import { checkHealth, syncTabs } from './tab-sync.ts';
import type { Tabs } from './tabs.ts';

const MAX_DIALOGS_PER_COMMAND = 50;
const MAX_DIALOGS_OF_OTHER_TABS = 20;
const UNCERTAIN = 'An action may or may not have happened.';
const REOPENING = 'The browser opens again at the next call, without its pages.';

/** One call's line to a tab. Every command goes through here, and comes back as a result or as an error for the agent. */
export class TabChannel {
  constructor(
    readonly tabs: Tabs,
    readonly tab: Tab,
    readonly scope: CallScope,
  ) {}

  get profile(): Profile {
    return this.tab.profile;
  }

  /** Runs `command`, and again after each dialog that was in its way and could be answered. */
  send<Result>(command: (backend: TabBackend) => Promise<Result>): Promise<Result> {
    return this.sendPastDialogs((backend) => {
      this.tab.memory.lastCommandAt = Date.now();
      return command(backend);
    });
  }

  /** The address that the browser shows or is loading. The page is not asked, so what it last said still stands. */
  address(): Promise<string> {
    return this.sendPastDialogs((backend) => backend.address());
  }

  private async sendPastDialogs<Result>(command: (backend: TabBackend) => Promise<Result>): Promise<Result> {
    const { tab, scope } = this;
    const options = { signal: scope.signal, onDialog: () => clearDialog(tab, tab, scope, false) };
    for (let dialogs = 0; dialogs < MAX_DIALOGS_PER_COMMAND; dialogs++) {
      const { backend } = this.profile;
      if (tab.isClosed) throw new TabClosed(tab);
      // Before each command, so that a call which was running when the owner took over gets no further.
      refuseIfTakenOver(tab, scope.agent);
      if (!backend || !tab.handle) throw browserEnded();
      try {
        return await command(backend.tab(tab.handle, options));
      } catch (error) {
        if (!hasFault(error, 'dialog')) return this.fail(error, backend);
        const blocker = this.tabs.withHandle(error.handle) ?? tab;
        if (blocker !== tab && dialogs >= MAX_DIALOGS_OF_OTHER_TABS) throw this.escapeDialogs(blocker, backend);
        // The backend refused the command, so sending it again repeats nothing.
        await clearDialog(blocker, tab, scope, dialogs === 0).catch((error) => this.fail(error, backend));
      }
    }
    throw new ToolError('dialog_open', 'The page opens one dialog after another. Close the tab with close_tab.');
  }

  /** Learns of tabs that have opened or closed. */
  async syncTabs(): Promise<void> {
    const backend = await this.profile.open();
    if (backend.mayHaveOtherTabs)
      await syncTabs(this.profile, backend, this.tabs).catch((error) => this.fail(error, backend));
  }

  /** Some backends cannot leave a tab that always shows a dialog. */
  private escapeDialogs(blocker: Tab, backend: Backend): ToolError {
    const cause = `tab ${blocker.id} opened dialogs without end`;
    this.profile.lose(backend, `The browser was restarted, as ${cause}.`);
    return new ToolError('browser_unavailable', `The browser was closed, as ${cause}. ${UNCERTAIN} ${REOPENING}`);
  }

  private async fail(error: unknown, backend: Backend): Promise<never> {
    if (!(error instanceof BackendError)) throw error;
    // A browser that is dying gives these faults too.
    const isDoubtful = ['other', 'tab-gone', 'tab-stuck'].includes(error.fault);
    if (isDoubtful && !(await checkHealth(this.profile, backend, this.tabs))) throw browserEnded();
    throw this.explain(error, backend);
  }

  private explain({ fault, message }: BackendError, backend: Backend): ToolError {
    const { tab, profile } = this;
    switch (fault) {
      case 'frame-gone':
        return new DocumentGone();
      case 'tab-gone':
        this.tabs.remove(tab);
        return new TabClosed(tab);
      case 'browser-gone':
        profile.noteDeath(backend);
        return browserEnded();
      case 'browser-stuck':
        profile.lose(backend);
        return browserStuck(profile.traits.stallsOnDownloads);
      case 'tab-stuck':
        return new ToolError(
          'timeout',
          `Tab ${tab.id} does not answer: its page is still laying out a huge document, or is stuck in a script or in a dialog that opened while the browser was in another tab. ${UNCERTAIN} Try again, or close it with close_tab.`,
        );
      case 'tab-switched':
        return new ToolError(
          'timeout',
          `A stuck tab came back and took the driver in mid-call. ${UNCERTAIN} Read the page.`,
        );
      default:
        return new ToolError(
          'page_error',
          `The browser refused a command (${message || 'no reason'}). Read the page, then try again.`,
        );
    }
  }
}

function browserEnded(): ToolError {
  return new ToolError('browser_unavailable', `The browser ended during the call. ${UNCERTAIN} ${REOPENING}`);
}

function browserStuck(mayBeDownload = false): ToolError {
  const remedy = mayBeDownload
    ? ' If this was a link to a file, fetch it with the download tool. A dialog that the page opens by itself can do this too, though seldom twice.'
    : '';
  return new ToolError('timeout', `The browser stopped answering and was closed. ${UNCERTAIN} ${REOPENING}${remedy}`);
}
