import { BoundedLog } from '../../common/bounded-log.ts';
import type { DownloadRequest } from '../../protocol/page/input.ts';
import { type ConsoleEntry, MAX_CAUGHT_DOWNLOADS } from '../../protocol/page/messages.ts';
import type { FrameKey } from '../../protocol/page/places.ts';
import { NetworkLog } from './network-log.ts';

/** A `data:` address holds its whole file. */
const MAX_CAUGHT_CHARS = 200_000_000;

/** What came from a page keeps that page's site, since the policy decides by it who may read it. */
type FromSite<Entry> = Entry & { site: string };

export type CaughtDownload = FromSite<{ request: DownloadRequest; frames: FrameKey[] }>;

/** What has happened in one tab. */
export class TabLogs {
  readonly console = new BoundedLog<FromSite<ConsoleEntry>>(1000);
  readonly network: NetworkLog;
  readonly externalLinks = new BoundedLog<string>(10);
  /** What the page asked of the browser in vain: to print, or to warn before it is left. */
  readonly ignored = new BoundedLog<'print' | 'warning'>(10);
  /** How many events the page script had no room for. */
  droppedEvents = 0;
  private readonly downloadsUnderWay = new Set<Promise<unknown>>();
  private downloads: { caught: CaughtDownload[]; lost: number } = { caught: [], lost: 0 };

  constructor(isPrivateAt: (time: number) => boolean) {
    this.network = new NetworkLog(isPrivateAt);
  }

  get hasDownloads(): boolean {
    return this.downloads.caught.length > 0;
  }

  addDownload(download: CaughtDownload): void {
    const { caught } = this.downloads;
    const size = caught.reduce((sum, { request }) => sum + request.url.length, 0);
    if (caught.length < MAX_CAUGHT_DOWNLOADS && size < MAX_CAUGHT_CHARS) caught.push(download);
    else this.downloads.lost++;
  }

  /** Any reply may bring a download, even one to a check between calls. It is added only once its site is proven. */
  async expectDownloads(adding: Promise<unknown>): Promise<void> {
    this.downloadsUnderWay.add(adding);
    await adding.finally(() => this.downloadsUnderWay.delete(adding));
  }

  /** The downloads that the page script has caught. Whoever takes them must save them, or say that it did not. */
  async takeDownloads(): Promise<TabLogs['downloads']> {
    // Each command of a proof has its own time limit.
    await Promise.allSettled(this.downloadsUnderWay);
    const { downloads } = this;
    this.downloads = { caught: [], lost: 0 };
    return downloads;
  }
}
