import { clip } from '../../common/text.ts';
import type { PageEvent } from '../../protocol/page/messages.ts';
import type { FrameKey } from '../../protocol/page/places.ts';
import type { BrowserEvents } from '../core/events.ts';
import type { Tab } from '../core/tab.ts';

function takeIn(tab: Tab, event: PageEvent, site: string, frames: FrameKey[]): void {
  const { logs } = tab;
  if (event.type === 'console') {
    const { level, message, stack, doc, at } = event.entry;
    const origin = { stack: stack && clip(String(stack), 4000), doc: doc && clip(String(doc), 100), site };
    if (!tab.isPrivateAt(Number(at)))
      logs.console.add({ level, message: clip(String(message), 2000), at: Number(at) || 0, ...origin });
  } else if (event.type === 'dialog-dismissed') {
    const by = `the browser, which was busy ${event.wasTyping ? 'typing' : 'in another tab'}`;
    tab.dialogs.noteAnswered({
      type: event.dialog,
      text: clip(String(event.text), 500),
      answer: 'dismissed',
      by,
      site,
    });
  } else if (event.type === 'download') {
    const { url, filename = '' } = event.request;
    logs.addDownload({ request: { url: String(url), filename: String(filename) }, frames, site });
  } else if (event.type === 'request') logs.network.update(clip(String(event.key), 100), event.details, site);
  else if (event.type === 'external-link') logs.externalLinks.add(clip(String(event.url), 2000));
  else if (event.type === 'form-body') logs.network.noteForm({ ...event, site });
  else if (event.type === 'mock-used') tab.overrides.noteUse(event.rule, clip(String(event.request), 100));
  else if (event.type === 'print' || event.type === 'warning') logs.ignored.add(event.type);
  else if (event.type === 'dropped') logs.droppedEvents += Number(event.count) || 0;
}

export function keepTabLogs(events: BrowserEvents): void {
  events.on('page-event', takeIn);
  events.on('tab-event', (tab, event) => {
    if (event.type === 'request') tab.logs.network.updateFromEngine(event.key, event.details, event.page);
    if (event.type === 'external-link') tab.logs.externalLinks.add(event.url);
    if (event.type === 'download-failed' && !tab.takeover)
      tab.notices.add(`A download failed before it could be saved (${clip(event.why, 100)}).`);
    if (event.type !== 'page-events') return;
    try {
      for (const each of JSON.parse(event.events)) events.emit('page-event', tab, each, event.page, []);
    } catch {
      // A page can hand over anything in place of its events.
    }
  });
}
