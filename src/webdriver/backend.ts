import type { Backend, BackendListener, HeldDownload } from '../engine/backend.ts';
import type { CommandOptions, TabBackend } from '../engine/tab-backend.ts';
import { Queue } from '../system/waiting.ts';
import type { DriverServer } from './driver-server.ts';
import { InputSender } from './input-sender.ts';
import type { Session } from './session.ts';
import { WebDriverTab } from './tab.ts';

const DELETE_WAIT_MS = 2000;

/** All that plain WebDriver can do. A browser that can do more extends this class. */
export class WebDriverBackend implements Backend {
  readonly runsScriptEarly: boolean = false;
  readonly reports: Backend['reports'] = {};
  /** Listing windows and opening one take turns, or a new window would be taken for a popup. */
  readonly listing = new Queue();
  readonly input = new InputSender();

  constructor(
    readonly session: Session,
    protected readonly server: DriverServer,
  ) {}

  get version(): string {
    return this.session.driver.capabilities.browserVersion ?? 'unknown';
  }

  get isOnMac(): boolean {
    return /mac/i.test(this.session.driver.capabilities.platformName ?? '');
  }

  /** WebKitGTK's driver waits for the next frame. Safari's fails, hangs or gives an old picture. */
  get capturesHiddenTabs(): boolean {
    return false;
  }

  expectStallsBehindDialogs(): void {
    this.session.suspectDialogsSooner();
  }

  get isRemote(): boolean {
    return this.server.isRemote;
  }

  get ended(): Promise<void> {
    return this.server.ended;
  }

  get isStuck(): boolean {
    return this.session.hasStalled;
  }

  get isIdle(): boolean {
    return this.session.isIdle;
  }

  get currentHandle(): string | undefined {
    return this.session.currentHandle;
  }

  get mayHaveOtherTabs(): boolean {
    return true;
  }

  tab(handle: string, options?: CommandOptions): TabBackend {
    return new WebDriverTab(this, handle, options);
  }

  handles(): Promise<string[]> {
    return this.session.windowHandles();
  }

  listTabs(takeIn: (handles: string[]) => void): Promise<void> {
    return this.listing.run(async () => takeIn(await this.handles()));
  }

  async openTab(...[takeIn, viaTab]: Parameters<Backend['openTab']>): Promise<void> {
    await viaTab((other) => other.openAnother(takeIn));
    this.server.noteProcessTree();
  }

  /** Plain WebDriver tells nothing unasked. */
  listen(_listener: BackendListener): void {}

  tidy(_unclaimed: HeldDownload[]): void {
    this.server.noteProcessTree();
  }

  async stop(waitMs = DELETE_WAIT_MS): Promise<void> {
    this.server.noteProcessTree();
    await this.session.delete(waitMs).finally(this.server.stop);
  }
}
