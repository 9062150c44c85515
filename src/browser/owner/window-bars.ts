/** Feeds the bookmarks bar and the address bar of the browser's own window. */
import { parseUrl } from '../../common/address.ts';
import { messageOf } from '../../common/errors.ts';
import { clip } from '../../common/text.ts';
import type { Backend } from '../../engine/backend.ts';
import { canOpen } from '../../protocol/owner/library.ts';
import type { BarEntry } from '../../protocol/window/messages.ts';
import type { Library } from '../../store/library/library.ts';
import { repeat } from '../../system/repeat.ts';

/** The command line changes bookmarks too, and tells nobody. */
const POLL_MS = 1000;
const UNDO_MS = 20_000;
const MAX_PER_FOLDER = 50;
const MAX_ENTRIES = 500;

export function serveLibraryBars(
  { bookmarks, history, favicons }: Library,
  { ownersWindow: bars, ended }: Backend,
): void {
  if (!bars) return;
  let shown = '';
  const refresh = async () => {
    const revision = bookmarks.revision && `${bookmarks.revision} ${favicons.revision}`;
    if (revision === shown) return;
    shown = revision;
    await bars.showBookmarks(barEntries({ bookmarks, favicons }));
  };
  // The dashboard says what is wrong with a library that can't be read.
  void ended.then(repeat(refresh, POLL_MS));

  const toggle = async (url: string, title: string) => {
    const found = bookmarks.find(url);
    const restore = found && bookmarks.remove(found.id);
    if (!found) bookmarks.add('bar', { url, title });
    await refresh();
    if (!restore) return bars.tell('Added to the bookmarks bar');
    if (await bars.offer('Bookmark removed', 'Undo', AbortSignal.timeout(UNDO_MS))) restore();
  };
  const suggest = async (text: string) => bars.suggest(text, history.complete(text));
  bars.onLibraryEvent((event) => {
    const answer =
      event.type === 'address-typed'
        ? suggest(event.text)
        : toggle(event.url, event.title).catch((error) => bars.tell(messageOf(error)));
    answer.catch(() => {});
  });
}

function barEntries({ bookmarks, favicons }: Pick<Library, 'bookmarks' | 'favicons'>): BarEntry[] {
  const bar: BarEntry[] = [];
  // Level by level, so that what is left out lies deepest.
  const folders: [number | 'bar', BarEntry[]][] = [['bar', bar]];
  let room = MAX_ENTRIES;
  for (const [folder, entries] of folders) {
    if (room <= 0) break;
    const { rows } = bookmarks.list({ folder, query: '', offset: 0, limit: MAX_PER_FOLDER });
    room -= rows.length + 1;
    const origins = rows.map(({ url }) => parseUrl(url ?? '')?.origin ?? '');
    const icons = favicons.of(origins);
    for (const [place, { id, title, url }] of rows.entries()) {
      if (url !== null && !canOpen(url)) continue;
      const children: BarEntry[] = [];
      entries.push({ title: clip(title || (url ?? ''), 100), url, png: icons.get(origins[place] ?? ''), children });
      if (url === null) folders.push([id, children]);
    }
  }
  return bar;
}
