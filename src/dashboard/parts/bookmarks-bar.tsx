import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { clip } from '../../common/text.ts';
import { type Bookmark, canOpen } from '../../protocol/owner/library.ts';
import { bookmarksApi, noteBookmarksChanged, useBookmarksRevision } from '../library-api.ts';
import { useLoad } from '../use-load.ts';
import { Favicon } from './favicon.tsx';
import { Icon } from './icons.tsx';
import { useOneAtATime } from './one-gesture.ts';
import { deleteWithUndo, toast, toastOnError } from './toasts.tsx';

const POLL_MS = 3000;
const SHOWN = { query: '', offset: 0, limit: 50 };
const MENU_WIDTH = 280;

function Entry({ entry, isOpen, onPick }: { entry: Bookmark; isOpen?: boolean; onPick(button: HTMLElement): void }) {
  const { url, title } = entry;
  return (
    <button
      type="button"
      title={url ?? title}
      aria-expanded={url === null ? isOpen : undefined}
      disabled={url !== null && !canOpen(url)}
      onClick={(event) => onPick(event.currentTarget)}
    >
      {url === null ? <Icon name="folder" /> : <Favicon url={url} />}
      <span class="one-line">{title || url}</span>
    </button>
  );
}

function useCountThatFits(row: { current: HTMLElement | null }, entries: unknown): number {
  const [count, setCount] = useState(Number.POSITIVE_INFINITY);
  useLayoutEffect(() => {
    const measure = () => {
      const edge = row.current?.getBoundingClientRect().right ?? 0;
      setCount(
        [...(row.current?.children ?? [])].filter((each) => each.getBoundingClientRect().right <= edge + 1).length,
      );
    };
    const observer = new ResizeObserver(measure);
    if (row.current) observer.observe(row.current);
    return () => observer.disconnect();
  }, [entries]);
  return count;
}

export function BookmarksBar({ onOpen }: { onOpen(url: string): unknown }) {
  const revision = useBookmarksRevision();
  const { data: bar } = useLoad(() => bookmarksApi.list({ folder: 'bar', ...SHOWN }), [revision], POLL_MS);
  const [menu, setMenu] = useState<{ folder: number; opener: HTMLElement; offset?: number }>();
  const { data: inside } = useLoad(
    async () => menu && bookmarksApi.list({ folder: menu.folder, ...SHOWN, offset: menu.offset ?? 0 }),
    [menu],
  );
  const entries = useRef<HTMLDivElement>(null);
  const fitting = useCountThatFits(entries, bar?.rows);
  const folder = bar?.trail.at(-1);
  const overflows = folder && bar && (bar.hasMore || fitting < bar.rows.length);
  const isOverflowOpen = menu?.opener.dataset.overflow !== undefined;
  const close = () => {
    menu?.opener.focus();
    setMenu(undefined);
  };
  const pick = ({ id, url }: Bookmark, opener: HTMLElement) => {
    opener.focus();
    setMenu(url === null && id !== menu?.folder ? { folder: id, opener } : undefined);
    if (url !== null) void onOpen(url);
  };
  const popup = menu && inside?.trail.at(-1)?.id === menu.folder && (
    <div
      class="popup"
      style={{ left: `${Math.min(menu.opener.getBoundingClientRect().left, innerWidth - MENU_WIDTH)}px` }}
    >
      {inside.rows.map((entry) => (
        <Entry key={entry.id} entry={entry} onPick={() => pick(entry, menu.opener)} />
      ))}
      {inside.rows.length === 0 && <p class="muted">This folder is empty.</p>}
      {inside.hasMore && <a href={`#bookmarks/${menu.folder}`}>Show all</a>}
    </div>
  );
  return (
    <nav
      class="bookmarks-bar row"
      aria-label="Bookmarks bar"
      onKeyDown={(event) => event.key === 'Escape' && close()}
      // Safari gives a clicked button no focus, which would close the menu under the click.
      onMouseDown={(event) => event.preventDefault()}
      onFocusOut={(event) => event.currentTarget.contains(event.relatedTarget as Node | null) || setMenu(undefined)}
    >
      <div ref={entries} class="entries row grow">
        {bar?.rows.map((entry, place) => {
          const isOpen = menu?.opener.parentElement?.dataset.id === String(entry.id);
          return (
            <div key={entry.id} data-id={entry.id} style={{ visibility: place < fitting ? undefined : 'hidden' }}>
              <Entry entry={entry} isOpen={isOpen} onPick={(button) => pick(entry, button)} />
              {isOpen && popup}
            </div>
          );
        })}
        {bar?.rows.length === 0 && <span class="muted">Star a page to keep it here.</span>}
      </div>
      {overflows && (
        <div>
          <button
            type="button"
            aria-label="More bookmarks"
            aria-expanded={isOverflowOpen}
            data-overflow
            onClick={({ currentTarget: opener }) => {
              opener.focus();
              setMenu(isOverflowOpen ? undefined : { folder: folder.id, opener, offset: fitting });
            }}
          >
            <Icon name="more" />
          </button>
          {isOverflowOpen && popup}
        </div>
      )}
      <a href="#bookmarks" title={folder && `This bar shows the folder ${folder.title}. Choose another there.`}>
        All bookmarks
      </a>
    </nav>
  );
}

/** Puts the page on the bookmarks bar, or takes its bookmark away. */
export function BookmarkButton({ url, title }: { url: string; title: string }) {
  const revision = useBookmarksRevision();
  const isPage = /^(https?|file):/.test(url);
  const { data: saved } = useLoad(async () => (isPage ? bookmarksApi.find({ url }) : null), [url, revision], POLL_MS);
  const toggle = useOneAtATime(async () => {
    const found = await bookmarksApi.find({ url });
    if (found)
      return deleteWithUndo(
        `Bookmark removed: “${clip(found.title || url, 60)}”`,
        (undoId) => bookmarksApi.remove({ id: found.id, undoId }),
        noteBookmarksChanged,
      );
    await bookmarksApi.add({ parent: 'bar', title, url });
    toast('Added to the bookmarks bar');
    noteBookmarksChanged();
  });
  return (
    <button
      type="button"
      class="icon-button star"
      aria-label="Bookmark this page"
      title={saved ? 'Remove the bookmark' : 'Bookmark this page'}
      aria-pressed={Boolean(saved)}
      disabled={!isPage}
      onClick={() => void toastOnError(toggle())}
    >
      <svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
        <path d="M12 3l2.8 5.9 6.2.8-4.6 4.4 1.2 6.4-5.6-3.1-5.6 3.1 1.2-6.4L3 9.7l6.2-.8z" />
      </svg>
    </button>
  );
}
