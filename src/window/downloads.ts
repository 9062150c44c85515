/** A download waits here, with nothing on disk, until the daemon says where it goes. */
import { clip, printable } from '../common/text.ts';
import { GLib, type WebKit } from './gi.ts';
import { hostIn, Timer } from './gjs-helpers.ts';
import type { DaemonLink } from './link.ts';
import type { Notices } from './notices.ts';
import type { Tabs } from './tabs.ts';

const MAX_HELD = 20;
const HELD_MS = 600_000;
/** An agent's call claims its download within this time. The owner is asked about any other. */
const CLAIM_MS = 1000;

interface HeldDownload {
  download: WebKit.Download;
  /** Takes the question to the owner away. */
  withdraw(): void;
}

export class Downloads {
  private readonly held = new Map<number, HeldDownload>();
  private made = 0;

  constructor(
    context: WebKit.WebContext,
    private readonly tabs: Tabs,
    private readonly notices: Notices,
    private readonly link: DaemonLink,
  ) {
    context.connect('download-started', (_, download: WebKit.Download) => {
      let wasHeld = false;
      download.connect('failed', (_, error) => {
        const tab = tabs.all.find(({ view }) => view === download.get_web_view());
        if (!wasHeld)
          tab?.report({
            type: 'download-failed',
            url: download.get_request().get_uri().slice(0, 2000),
            why: error.message,
          });
      });
      download.connect('decide-destination', (_, name: string) => {
        wasHeld = true;
        this.hold(download, name);
        return true;
      });
    });
  }

  save(id: number, path: string): Promise<void> {
    const held = this.held.get(id);
    if (!held) throw new Error('the download has ended');
    held.withdraw();
    return new Promise((resolve, reject) => {
      held.download.connect('failed', (_, error) => reject(error));
      held.download.connect('finished', () => resolve());
      held.download.set_destination(GLib.filename_to_uri(path, null));
    });
  }

  cancel(id: number): void {
    const held = this.held.get(id);
    held?.withdraw();
    held?.download.cancel();
  }

  progress(id: number): { received: number; total: number | null } {
    const download = this.held.get(id)?.download;
    if (!download) throw new Error('the download has ended');
    return {
      received: download.get_received_data_length(),
      total: download.get_response()?.get_content_length() || null,
    };
  }

  private hold(download: WebKit.Download, name: string): void {
    const loader = this.tabs.all.find(({ view }) => view === download.get_web_view());
    if (!loader || this.held.size >= MAX_HELD) {
      const url = download.get_request().get_uri().slice(0, 2000);
      loader?.report({ type: 'download-failed', url, why: `${MAX_HELD} downloads are waiting already` });
      download.cancel();
      return;
    }
    // A link with a target opens a tab that never gets a page.
    const opener = loader.recentDocuments.length === 0 && this.tabs.all.find((tab) => tab === loader.opener);
    const tab = opener || loader;
    const url = download.get_response()?.get_uri() ?? '';
    const redirects = loader.redirectChain.at(-1) === url.slice(0, 4000) ? loader.redirectChain : [url];
    const hops = hostIn(url) ? redirects : [tab.url];
    const id = ++this.made;
    const timer = new Timer();
    let dismiss = () => {};
    const withdraw = () => {
      timer.clear();
      dismiss();
    };
    const ask = () => {
      if (tab.isAgentActing) return timer.set(CLAIM_MS, ask);
      timer.set(HELD_MS, () => this.cancel(id));
      dismiss = this.notices.ask(`Save ${clip(printable(name), 80)} from ${hostIn(url) || tab.host || 'this page'}?`, {
        Discard: () => this.cancel(id),
        Save: () => this.link.send({ type: 'download-wanted', download: id }),
      });
    };
    download.connect('finished', () => {
      withdraw();
      this.held.delete(id);
      this.link.send({ type: 'download-dropped', download: id });
    });
    this.held.set(id, { download, withdraw });
    tab.report({
      type: 'download',
      download: id,
      name,
      status: download.get_response()?.get_status_code() ?? 0,
      hops: hops.map((hop) => hop.slice(0, 2000)),
    });
    ask();
    if (opener) this.tabs.close(loader);
  }
}
