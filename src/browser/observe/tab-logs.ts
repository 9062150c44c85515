/** What has happened in each tab. The page script runs among the page's own scripts, so nothing of it is taken on trust. */

import { BoundedLog } from '../../common/bounded-log.ts';
import { stateFor } from '../../common/state-for.ts';
import { clip } from '../../common/text.ts';
import type { DownloadRequest, FrameKey } from '../../protocol/page/api.ts';
import type { ConsoleEntry, PageEvent } from '../../protocol/page/messages.ts';
import { dialogsOf } from '../core/dialogs.ts';
import type { BrowserEvents } from '../core/events.ts';
import { overridesOf } from '../core/overrides.ts';
import type { Tab } from '../core/tab.ts';
import { isPrivateAt } from '../core/takeover.ts';
import { NetworkLog } from './network-log.ts';

/** What came from a page keeps that page's site, since the policy decides by it who may read it. */
type FromSite<Entry> = Entry & { site: string };

class TabLogs {
  readonly console = new BoundedLog<FromSite<ConsoleEntry>>(1000);
  readonly network: NetworkLog;
  readonly externalLinks = new BoundedLog<string>(10);
  /** The site of each page that asked to print. */
  readonly prints = new BoundedLog<string>(1);
  /** Downloads that the page script caught. A `data:` URL can be large, so few are kept. */
  readonly downloads = new BoundedLog<FromSite<{ request: DownloadRequest; frames: FrameKey[] }>>(5);
  private dropped = 0;

  constructor(private readonly tab: Tab) {
    this.network = new NetworkLog((at) => isPrivateAt(tab, at));
  }

  /** How many events the page script had no room for. */
  get droppedEvents(): number {
    return this.dropped;
  }

  takeIn(event: PageEvent, site: string, frames: FrameKey[]): void {
    if (event.type === 'console') {
      const { level, message, stack, doc, at } = event.entry;
      const origin = { stack: stack && clip(String(stack), 4000), doc: doc && clip(String(doc), 100), site };
      if (!isPrivateAt(this.tab, Number(at)))
        this.console.add({ level, message: clip(String(message), 2000), at: Number(at) || 0, ...origin });
    } else if (event.type === 'dialog-dismissed') {
      const [text, by] = [
        clip(String(event.text), 500),
        `the browser, which was busy ${event.wasTyping ? 'typing' : 'in another tab'}`,
      ];
      dialogsOf(this.tab).noteAnswered({ type: event.dialog, text, answer: 'dismissed', by, site });
    } else if (event.type === 'request') {
      this.network.update(clip(String(event.key), 100), event.details, site);
    } else if (event.type === 'download') {
      const { url, filename = '' } = event.request;
      this.downloads.add({ request: { url: String(url), filename: String(filename) }, frames, site });
    } else if (event.type === 'external-link') {
      this.externalLinks.add(clip(String(event.url), 2000));
    } else if (event.type === 'form-body') {
      this.network.noteForm({ ...event, site });
    } else if (event.type === 'mock-used') {
      overridesOf(this.tab).noteUse(event.rule, clip(String(event.request), 100));
    } else if (event.type === 'print') {
      this.prints.add(site);
    } else if (event.type === 'dropped') {
      this.dropped += Number(event.count) || 0;
    }
  }
}

export const logsOf = stateFor((tab: Tab) => new TabLogs(tab));

export function keepTabLogs(events: BrowserEvents): void {
  events.on('page-event', (tab, ...told) => logsOf(tab).takeIn(...told));
  events.on('tab-event', (tab, event) => {
    if (event.type === 'request') logsOf(tab).network.updateFromEngine(event.key, event.details, event.page);
    if (event.type === 'external-link') logsOf(tab).externalLinks.add(event.url);
    if (event.type !== 'page-events') return;
    try {
      for (const each of JSON.parse(event.events)) events.emit('page-event', tab, each, event.page, []);
    } catch {
      // A page can hand over anything in place of its events.
    }
  });
}
