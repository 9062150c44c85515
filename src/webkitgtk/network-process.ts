import { LAUNCH_MARK } from '../protocol/window/messages.ts';
import type { BrowserRecord } from '../store/records/browser-record.ts';
import { isRunning, type ProcessIdentity, startedWith } from '../system/process-table.ts';

const LOOK_MS = 500;

/** The process that holds MiniBrowser's cookies. When it dies, a load under way may never end, and nothing tells why. */
export class NetworkProcess {
  private noteEnd = () => {};
  readonly ended = new Promise<void>((resolve) => {
    this.noteEnd = resolve;
  });
  private known: ProcessIdentity | undefined;
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly record: BrowserRecord) {}

  watch(): void {
    this.look();
    this.timer = setInterval(() => this.look(), LOOK_MS).unref();
  }

  stopWatching(): void {
    clearInterval(this.timer);
  }

  private look(): void {
    this.known ??= startedWith(`${LAUNCH_MARK}=${this.record.mark}`, /^WebKitNetworkPr/)[0];
    if (this.known && !isRunning(this.known)) this.noteEnd();
  }
}
