import { BoundedMap } from '../../common/bounded-map.ts';
import type { EngineName } from '../../common/engines.ts';
import { messageOf, ToolError } from '../../common/errors.ts';
import { chooseEngine } from '../../daemon/engines.ts';
import type { Abilities } from '../../engine/backend.ts';
import type { Engine } from '../../engine/engine.ts';
import type { BrowserStatus } from '../../protocol/owner/command-line-api.ts';
import type { Counters } from '../../store/counters.ts';
import { isDiskFull } from '../../store/files.ts';
import type { Library } from '../../store/library/library.ts';
import type { Paths } from '../../store/paths.ts';
import type { Settings } from '../../store/settings-schema.ts';
import { Queue } from '../../system/waiting.ts';
import { type Launch, launch } from '../../webdriver/engine.ts';
import { driverMessage } from '../../webdriver/webdriverio-client.ts';
import type { HistoryRecorder } from '../state/history-recorder.ts';
import { type LoginOptions, Logins } from '../state/logins/logins.ts';
import { RefLedger } from './ref-ledger.ts';
import { Health } from './restart-pacer.ts';
import { Tabs } from './tabs.ts';

const FIRST_RETRY_MS = 250;
const LONGEST_RETRY_MS = 5000;

export interface BrowserOptions {
  settings: Settings;
  paths: Paths;
  counters: Counters;
  library: Library;
  /** The owner's HTTP Basic credentials for an origin, as `user:password`. */
  loginFor(origin: string): string | undefined;
  /** Undefined under `--ephemeral`. */
  logins: LoginOptions | undefined;
}

/** The life of the one browser: opened when it is needed, opened again after it is lost, closed at the end. */
export class Browser {
  readonly engine: Engine;
  readonly engineName: EngineName;
  /** Why the engine is another than the settings name. */
  readonly fallback: string | undefined;
  /** Hears of each browser that has started, before any call uses it. */
  onLaunch: (launch: Launch) => void = () => {};
  /** Hears of each page that a tab shows. */
  visits: HistoryRecorder | undefined;
  readonly tabs: Tabs;
  readonly refs: RefLedger;
  readonly logins: Logins;
  /** Pages then report what a person does in them. */
  isRecording = false;
  readonly health: Health = new Health(this);
  /** Listing windows and opening one take turns, or a new window would be taken for a popup. */
  readonly windows = new Queue();
  /** There is one pointer for all tabs, and a drag holds its button down over several commands. */
  readonly pointer = new Queue();
  /** Origins that have shown a document in this session. */
  readonly visitedOrigins = new BoundedMap<string, true>(1000);
  /** The HTTP login that this session was given for each origin, as `user:password`. */
  readonly httpLogins = new BoundedMap<string, string>(100);
  /** When the dashboard last asked for a picture. */
  watchedAt = 0;
  private running: Launch | undefined;
  private opening: Promise<Launch> | undefined;
  private stopping: Promise<void> = Promise.resolve();
  private failure: { problem: string; count: number; retryAt: number } | undefined;
  private readonly shutdown = new AbortController();

  constructor(readonly options: BrowserOptions) {
    ({ engine: this.engine, name: this.engineName, fallback: this.fallback } = chooseEngine(options.settings));
    this.engine.validate(options.settings);
    this.tabs = new Tabs(options.counters);
    this.refs = new RefLedger(options.counters);
    this.logins = new Logins(this, options.logins);
  }

  get launch(): Launch | undefined {
    return this.running;
  }

  /** Those of the running browser. */
  get abilities(): Abilities {
    return this.running?.abilities ?? {};
  }

  /** Brings the tabs in line with the driver's windows. */
  syncWindows(launch: Launch): Promise<void> {
    return this.windows.run(async () => {
      const handles = await launch.session.windowHandles();
      // A browser that is ending lists no windows, and its tabs must outlast it.
      if (handles.length === 0) this.health.noteDeath(launch);
      if (this.running !== launch) return;
      const known = [...this.tabs.all];
      this.tabs.match(handles);
      if (!launch.abilities.tabStrip) this.tabs.giveNewToTakeover(known);
      await launch.abilities.tabStrip?.identify(handles);
    });
  }

  status(): BrowserStatus {
    const state = this.running ? 'open' : this.opening ? 'starting' : this.failure ? 'failed' : 'closed';
    return {
      engine: this.engineName,
      state,
      tabs: this.tabs.all.length,
      ...(this.running && { version: this.running.version }),
      ...(state === 'failed' && this.failure && { problem: this.failure.problem }),
    };
  }

  async open(): Promise<Launch> {
    if (this.running) return this.running;
    if (this.shutdown.signal.aborted) throw unavailable('The daemon is stopping. Start it again.');
    if (this.failure && Date.now() < this.failure.retryAt) throw unavailable(this.failure.problem);
    this.opening ??= this.start().finally(() => {
      this.opening = undefined;
    });
    return this.opening;
  }

  /** Gives up a browser that died or stalled. Its tabs keep their ids, and each is loaded again when it is next used. */
  lose(lost: Launch, notice = this.restartNotice(lost)): void {
    if (this.running !== lost) return;
    this.running = undefined;
    this.logins.detach();
    this.visitedOrigins.clear();
    this.httpLogins.clear();
    this.stopping = lost.stop().catch(() => {});
    const loss = this.logins.areKept ? 'Saved logins are kept, but its history' : 'Its cookies, history';
    for (const tab of this.tabs.all) {
      if (tab.handle && tab.url !== 'about:blank') {
        tab.notices.add(`${notice} ${loss} and what was typed are gone, and old refs are stale.`);
      }
      tab.loseWindow();
    }
  }

  /** Ends the browser, and lets none start until `task` has run. */
  async whileClosed(task: () => void): Promise<void> {
    await this.opening?.catch(() => {});
    if (this.running) this.lose(this.running);
    const done = this.stopping.then(task);
    this.stopping = done.catch(() => {});
    await done;
  }

  async close(): Promise<void> {
    this.shutdown.abort();
    await this.opening?.catch(() => {});
    await this.logins.flush();
    if (this.running) this.lose(this.running);
    await this.stopping;
  }

  /** A stall may be met between calls, where no error can tell of it. */
  private restartNotice({ session }: Launch): string {
    const mayBeDownload = session.hasStalled && this.engine.traits.stallsOnDownloads;
    const cause =
      ' It had stopped answering, as it does when a page starts a download; use the download tool for files.';
    return `The browser was restarted.${mayBeDownload ? cause : ''}`;
  }

  private async start(): Promise<Launch> {
    await this.stopping;
    let started: Launch | undefined;
    try {
      await this.health.beforeStart(this.shutdown.signal);
      started = await launch(this.engine, this.options.settings, this.options.paths, this.shutdown.signal);
      await this.logins.attach(started);
      const [handle] = await started.session.windowHandles();
      // After a restart, the first window waits for the first tab that is used.
      if (this.tabs.all.length === 0) this.tabs.add(handle);
      else if (handle) this.tabs.keepSpare(handle);
      this.onLaunch(started);
      await started.abilities.tabStrip?.identify(handle ? [handle] : []);
    } catch (error) {
      this.logins.detach();
      await started?.stop();
      const count = (this.failure?.count ?? 0) + 1;
      const reason = started ? `The browser ended as it opened (${driverMessage(error)}).` : messageOf(error);
      const fullDisk = isDiskFull(error) ? messageOf(error) : this.health.fullDisk();
      const problem = fullDisk ? `The browser cannot start on a full disk (${fullDisk}); free some space.` : reason;
      this.failure = {
        problem,
        count,
        retryAt: Date.now() + Math.min(FIRST_RETRY_MS * 2 ** (count - 1), LONGEST_RETRY_MS),
      };
      throw unavailable(problem);
    }
    const running = started;
    this.failure = undefined;
    this.running = running;
    this.health.noteStart();
    running.ended.then(() => this.health.noteDeath(running));
    return running;
  }
}

function unavailable(problem: string): ToolError {
  return new ToolError('browser_unavailable', problem);
}
