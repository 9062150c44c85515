import './library.css';
import { useEffect, useRef, useState } from 'preact/hooks';
import { messageOf } from '../../common/errors.ts';
import { plural } from '../../common/text.ts';
import { importSummary } from '../../protocol/owner/import-summary.ts';
import { type Bookmark, ROOT_ID } from '../../protocol/owner/library.ts';
import { bookmarksApi } from '../library-api.ts';
import { Icon, IconButton } from '../parts/icons.tsx';
import { EmptyState, SearchField, View } from '../parts/layout.tsx';
import { PageLink } from '../parts/page-link.tsx';
import { Pager, usePaging } from '../parts/paging.tsx';
import { toastOnError } from '../parts/toasts.tsx';
import { useLoad } from '../use-load.ts';
import { DeleteDialog, type Draft, EditDialog } from './bookmark-dialogs.tsx';
import { exportFile, importFile } from './bookmark-files.ts';

const POLL_MS = 3000;

/** `#bookmarks/12` shows that folder, so the browser's Back button works. */
function useFolder(onChange: () => void): number {
  const read = () => Number(/^#bookmarks\/(\d{1,15})$/.exec(location.hash)?.[1] ?? ROOT_ID);
  const [folder, setFolder] = useState(read);
  useEffect(() => {
    const follow = () => {
      setFolder(read());
      onChange();
    };
    // During a search a link may lead to the folder that the address still names, which changes no hash.
    const onClick = ({ target }: Event) => (target as Element).closest('a[href^="#bookmarks"]') && onChange();
    const ending = new AbortController();
    addEventListener('hashchange', follow, { signal: ending.signal });
    addEventListener('click', onClick, { signal: ending.signal });
    return () => ending.abort();
  }, []);
  return folder;
}

export function Bookmarks() {
  const [query, setQuery] = useState('');
  const folder = useFolder(() => setQuery(''));
  const [range, setOffset] = usePaging(`${folder} ${query}`);
  const { data, error, reload } = useLoad(
    () => bookmarksApi.list({ folder, query, ...range }),
    [folder, query, range.offset],
    POLL_MS,
  );
  const [draft, setDraft] = useState<Draft>();
  const [toDelete, setToDelete] = useState<Bookmark>();
  const [outcome, setOutcome] = useState<{ lines: string[]; isError?: boolean }>();
  const chooser = useRef<HTMLInputElement>(null);
  const isSearch = query.trim() !== '';

  const closeDialog = () => {
    setDraft(undefined);
    setToDelete(undefined);
    reload();
  };
  const takeFile = async (input: HTMLInputElement) => {
    const file = input.files?.[0];
    if (!file) return;
    setOutcome({ lines: [`Importing ${file.name}…`] });
    await importFile(file).then(
      (report) => setOutcome({ lines: importSummary(report) }),
      (thrown) => setOutcome({ lines: [messageOf(thrown)], isError: true }),
    );
    input.value = '';
    reload();
  };
  const shift = ({ id }: Bookmark, step: 1 | -1) => toastOnError(bookmarksApi.shift({ id, step })).then(reload);
  const actions = (
    <>
      <SearchField label="Search bookmarks" value={query} onInput={setQuery} />
      <input ref={chooser} type="file" hidden onChange={(event) => takeFile(event.currentTarget)} />
      <button type="button" onClick={() => chooser.current?.click()}>
        <Icon name="upload" /> Import
      </button>
      <button type="button" onClick={() => toastOnError(exportFile())}>
        <Icon name="download" /> Export
      </button>
    </>
  );
  return (
    <View title="Bookmarks" actions={actions} error={error}>
      {outcome && (
        <div class={`banner outcome row ${outcome.isError ? 'error' : ''}`} role="status">
          <p class="grow">{outcome.lines.join('\n')}</p>
          <IconButton icon="close" label="Dismiss" onClick={() => setOutcome(undefined)} />
        </div>
      )}
      <div class="row wraps">
        <nav class="trail row grow" aria-label="Folders">
          {[{ id: ROOT_ID, title: 'All bookmarks' }, ...(isSearch ? [] : (data?.trail ?? []))].map(({ id, title }) => (
            <a
              key={id}
              class="one-line"
              href={`#bookmarks/${id}`}
              aria-current={id === folder ? 'location' : undefined}
            >
              {title}
            </a>
          ))}
        </nav>
        <button type="button" onClick={() => setDraft({ parent: folder, title: '', url: null })}>
          <Icon name="folder" /> New folder
        </button>
        <button type="button" class="primary" onClick={() => setDraft({ parent: folder, title: '', url: '' })}>
          <Icon name="plus" /> New bookmark
        </button>
      </div>
      {data && data.rows.length > 0 && (
        <ul class="list library">
          {data.rows.map((entry) => (
            <li key={entry.id} class="row">
              {entry.url === null ? <FolderLink folder={entry} /> : <PageLink url={entry.url} title={entry.title} />}
              {entry.folder !== undefined && (
                <a class="one-line muted" href={`#bookmarks/${entry.parent}`}>
                  in {entry.folder || 'All bookmarks'}
                </a>
              )}
              <span class="tools">
                {entry.url === null && !entry.isBar && (
                  <IconButton
                    icon="bar"
                    label={`Use ${entry.title} as the bookmarks bar`}
                    onClick={() => toastOnError(bookmarksApi.useAsBar({ id: entry.id })).then(reload)}
                  />
                )}
                {!isSearch && (
                  <IconButton icon="up" label={`Move up ${entry.title}`} onClick={() => shift(entry, -1)} />
                )}
                {!isSearch && (
                  <IconButton icon="down" label={`Move down ${entry.title}`} onClick={() => shift(entry, 1)} />
                )}
                <IconButton icon="edit" label={`Edit or move ${entry.title}`} onClick={() => setDraft(entry)} />
                <IconButton icon="delete" label={`Delete ${entry.title}`} onClick={() => setToDelete(entry)} />
              </span>
            </li>
          ))}
        </ul>
      )}
      {data?.rows.length === 0 && range.offset === 0 && <NoBookmarks isSearch={isSearch} isTop={folder === ROOT_ID} />}
      <Pager range={range} slice={data} onPageChange={setOffset} />
      {draft && <EditDialog draft={draft} onClose={closeDialog} />}
      {toDelete && <DeleteDialog entry={toDelete} onChange={reload} onClose={closeDialog} />}
    </View>
  );
}

function FolderLink({ folder }: { folder: Bookmark }) {
  return (
    <a class="entry folder row grow" href={`#bookmarks/${folder.id}`}>
      <Icon name="folder" />
      <span class="one-line">{folder.title}</span>
      <span class="muted grow">{plural(folder.size, 'item')}</span>
      {folder.isBar === 1 && <span class="badge">Bookmarks bar</span>}
    </a>
  );
}

function NoBookmarks({ isSearch, isTop }: { isSearch: boolean; isTop: boolean }) {
  if (isSearch) {
    return (
      <EmptyState icon="search" title="No bookmark matches">
        Every word must be in its name or its address.
      </EmptyState>
    );
  }
  return isTop ? (
    <EmptyState icon="bookmark" title="No bookmarks yet">
      Import the HTML that any browser exports, or run <code>mcp-browser bookmarks import --from safari</code> (or{' '}
      <code>chrome</code>).
    </EmptyState>
  ) : (
    <EmptyState icon="folder" title="This folder is empty">
      Add a bookmark, or edit one to move it here.
    </EmptyState>
  );
}
