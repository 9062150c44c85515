import { EventEmitter } from 'node:events';
import { tmpdir } from 'node:os';
import { dirname } from 'node:path';
import { BoundedMap } from '../../common/bounded-map.ts';
import { messageOf, ToolError } from '../../common/errors.ts';
import { DEFAULT_PROFILE } from '../../common/profile-names.ts';
import { clip, collapse } from '../../common/text.ts';
import type { Backend } from '../../engine/backend.ts';
import type { Engine, Traits } from '../../engine/engine.ts';
import { traitsFrom } from '../../engine/measured-traits.ts';
import type { BrowserStatus } from '../../protocol/owner/command-line-api.ts';
import type { CopiedText } from '../../protocol/page/input.ts';
import { isDiskFull } from '../../store/disk/files.ts';
import { isOnFullDisk } from '../../store/disk/full-disk.ts';
import type { Paths } from '../../store/disk/paths.ts';
import { readMeasurements } from '../../store/records/measurements.ts';
import type { Settings } from '../../store/settings/settings-schema.ts';
import { Queue } from '../../system/waiting.ts';
import { CallsInFlight } from './calls-in-flight.ts';
import { LoginMarks } from './login-marks.ts';
import { Pace } from './pace.ts';
import { RestartPacer } from './restart-pacer.ts';

interface ProfileEvents {
  /** A backend has started, with these blank tabs. No call has used it yet. */
  opened: [backend: Backend, handles: string[]];
  /** The backend has been given up. `notice` tells agents why. */
  lost: [notice: string];
  'taken-over': [tab: string];
  /** It will never open again. */
  closed: [];
}

/** One identity's browser: opened when it is needed, opened again after it is lost, closed at the end. */
export class Profile extends EventEmitter<ProfileEvents> {
  /** There is one pointer for all tabs, and a drag holds its button down over several commands. */
  readonly pointer = new Queue();
  readonly pace = new Pace();
  readonly calls = new CallsInFlight(this.pace);
  /** While this holds, every request tells its document to report what a person does there. */
  isRecording = false;
  /** Several calls may notice a download that the browser holds. The first to claim it decides what becomes of it. */
  readonly claimedDownloads = new Set<string>();
  readonly loginMarks = new LoginMarks();
  traits: Traits;
  /** What is known of the running browser. It begins anew with each. */
  session = newSession();
  private readonly lastUses: (() => Promise<void>)[] = [];
  private readonly pacer = new RestartPacer();
  private readonly preparations: ((backend: Backend) => Promise<void>)[] = [];
  private readonly shutdown = new AbortController();
  private running: Backend | undefined;
  private opening: Promise<Backend> | undefined;
  private stopping: Promise<void> = Promise.resolve();

  /** `settings` are those that the daemon started with. */
  constructor(
    readonly engine: Engine,
    readonly settings: Settings,
    readonly paths: Paths,
  ) {
    super();
    engine.validate(settings);
    this.traits = engine.traits;
  }

  get name(): string {
    return this.paths.profileName;
  }

  get isDefault(): boolean {
    return this.name === DEFAULT_PROFILE;
  }

  /** One that stores nothing still holds its logins in memory, if its browser may close while idle. */
  get keepsLogins(): boolean {
    const { ephemeral, lazy, idle_ms: idleMs } = this.settings;
    return !ephemeral || (lazy && idleMs > 0);
  }

  get isClosing(): boolean {
    return this.shutdown.signal.aborted;
  }

  get backend(): Backend | undefined {
    return this.running;
  }

  status(): Omit<BrowserStatus, 'tabs'> {
    const { problem } = this.pacer;
    const state = this.running ? 'open' : this.opening ? 'starting' : problem ? 'failed' : 'closed';
    return {
      engine: this.engine.name,
      state,
      ...(this.running && { version: this.running.version }),
      ...(state === 'failed' && problem && { problem }),
    };
  }

  /** Runs for each new backend before anything else uses it. If it fails, so does the start. */
  prepareEachBackend(prepare: (backend: Backend) => Promise<void>): void {
    this.preparations.push(prepare);
  }

  async open(): Promise<Backend> {
    if (this.running) return this.running;
    if (this.shutdown.signal.aborted)
      throw unavailable(
        this.isDefault
          ? 'The daemon is stopping. Start it again.'
          : `The profile ${this.name} has been closed. See list_tabs.`,
      );
    if (this.pacer.isTooSoonToRetry) throw unavailable(String(this.pacer.problem));
    this.opening ??= this.start().finally(() => {
      this.opening = undefined;
    });
    return this.opening;
  }

  /** Ends a backend that is past using, unless it has been replaced already. */
  lose(backend: Backend, notice = this.restartNotice(backend)): void {
    if (this.running !== backend) return;
    this.running = undefined;
    this.session = newSession();
    this.emit('lost', notice);
    this.stopping = backend.stop().catch(() => {});
  }

  noteDeath(backend: Backend): void {
    if (this.running === backend) this.lose(backend, this.pacer.noteDeath());
  }

  /** Says where the browser has no room to write, if so. It ends then, and says nothing of why. */
  fullDisk(): string | undefined {
    const folder = [dirname(this.paths.runtime), tmpdir()].find(isOnFullDisk);
    return folder && `no room in ${folder}`;
  }

  /** Ends the browser, and lets none start until `task` has run. */
  async whileClosed(task: () => void): Promise<void> {
    await this.opening?.catch(() => {});
    if (this.running) this.lose(this.running);
    const done = this.stopping.then(task);
    this.stopping = done.catch(() => {});
    await done;
  }

  /** `use` runs when no browser can start any more, and before the running one ends. */
  beforeClosing(use: () => Promise<void>): void {
    this.lastUses.push(use);
  }

  async close(): Promise<void> {
    this.shutdown.abort();
    await this.opening?.catch(() => {});
    try {
      for (const use of this.lastUses) await use();
    } finally {
      await this.whileClosed(() => this.emit('closed'));
    }
  }

  /** A stall may be met between calls, where no error can tell of it. */
  private restartNotice({ isStuck }: Backend): string {
    const cause =
      ' It had stopped answering, as it does when a page starts a download; use the download tool for files.';
    return `The browser was restarted.${isStuck && this.traits.stallsOnDownloads ? cause : ''}`;
  }

  private async start(): Promise<Backend> {
    await this.stopping;
    const { signal } = this.shutdown;
    const backend = await this.pacer
      .beforeStart(signal)
      .then(() => this.engine.launch(this.settings, this.paths, signal))
      .catch((error) => this.failStart(error, messageOf(error)));
    try {
      this.traits = {
        ...this.engine.traits,
        ...traitsFrom(readMeasurements(this.paths.measurements, this.engine.name, backend.version)),
      };
      if (this.traits.stallsOnDialogsInLoads) backend.expectStallsBehindDialogs?.();
      if (this.traits.comesForwardAtStart) await backend.giveFocusBack?.();
      for (const prepare of this.preparations) await prepare(backend);
      await backend.listTabs((handles) => this.emit('opened', backend, handles));
    } catch (error) {
      this.emit('lost', this.restartNotice(backend));
      await backend.stop();
      this.failStart(error, `The browser ended as it opened (${clip(collapse(messageOf(error)), 500)}).`);
    }
    this.running = backend;
    this.pacer.noteStart();
    void backend.ended.then(() => this.noteDeath(backend));
    return backend;
  }

  private failStart(error: unknown, reason: string): never {
    const fullDisk = isDiskFull(error) ? messageOf(error) : this.fullDisk();
    const problem = fullDisk ? `The browser cannot start on a full disk (${fullDisk}); free some space.` : reason;
    this.pacer.noteFailedStart(problem);
    throw unavailable(problem);
  }
}

function newSession() {
  return {
    /** By origin, as `user:password`. */
    httpLogins: new BoundedMap<string, string>(100),
    /** The origins that have shown a document, the oldest first. */
    visited: new BoundedMap<string, true>(1000),
    /** Addresses of helper pages, and whether each is safe to load. */
    helperPages: new BoundedMap<string, boolean>(1000),
    /** The handle of a blank helper tab, kept where a new window could disturb the owner. */
    parkedHelper: undefined as string | undefined,
    /** What a chord has copied while the window was behind. */
    clipboard: undefined as CopiedText | undefined,
    /** The last real pointer input did not arrive. */
    losesInput: false,
    /** The held downloads that an agent has been told are not saved. */
    toldDownloads: new BoundedMap<string, true>(100),
  };
}

function unavailable(problem: string): ToolError {
  return new ToolError('browser_unavailable', problem);
}
