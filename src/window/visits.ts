/** Tells the daemon which pages a tab has really shown. During a load, the view's own address is already the next one. */
import { WebKit } from './gi.ts';
import { Timer } from './gjs-helpers.ts';
import type { Tab } from './tab.ts';

const SETTLE_MS = 50;

export function reportVisits(tab: Tab): void {
  const { view } = tab;
  const settled = new Timer();
  let documents = 0;
  let isPending = false;
  let isPage = false;
  let entries = 0;
  let lastItem: unknown;
  const currentEntry = () => {
    const item = view.get_back_forward_list().get_current_item();
    if (item !== lastItem) entries++;
    lastItem = item;
    return entries;
  };
  const report = () => {
    if (isPage && !isPending)
      tab.report({
        type: 'seen',
        url: tab.url,
        title: view.title ?? '',
        doc: String(documents),
        entry: currentEntry(),
      });
  };
  view.connect('load-changed', (_: unknown, event: WebKit.LoadEvent) => {
    if (event === WebKit.LoadEvent.STARTED) isPending = true;
    if (event === WebKit.LoadEvent.FINISHED) isPending = false;
    if (event === WebKit.LoadEvent.COMMITTED) {
      documents++;
      isPending = false;
      // Our error page has no response of its own.
      isPage = Boolean(view.get_main_resource()?.get_response()?.get_status_code());
      if (isPage) tab.report({ type: 'seen', url: tab.url, title: '', doc: String(documents), entry: currentEntry() });
    }
  });
  view.connect('notify::title', () => view.title && report());
  // For a page that changes its address without a load. One that was only asked for has the view loading by then.
  for (const property of ['uri', 'is-loading']) {
    view.connect(`notify::${property}`, () => settled.set(SETTLE_MS, () => view.is_loading || report()));
  }
  view.connect('destroy', () => settled.clear());
}
