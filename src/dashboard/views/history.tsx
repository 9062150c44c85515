import { clip } from '../../common/text.ts';
import { deleteWithUndo } from '../parts/toasts.tsx';
import './library.css';
import { useState } from 'preact/hooks';
import { historyApi } from '../library-api.ts';
import { FormDialog } from '../parts/form-dialog.tsx';
import { IconButton } from '../parts/icons.tsx';
import { EmptyState, SearchField, Time, View } from '../parts/layout.tsx';
import { PageLink } from '../parts/page-link.tsx';
import { Pager, usePaging } from '../parts/paging.tsx';
import { toastOnError } from '../parts/toasts.tsx';
import { useLoad } from '../use-load.ts';

const POLL_MS = 2000;
const HOUR_MS = 3_600_000;
const SPANS = { 'The last hour': 1, 'The last 24 hours': 24, 'The last 7 days': 168, 'All time': Infinity };

export function History() {
  const [query, setQuery] = useState('');
  const [isClearing, setClearing] = useState(false);
  const [range, setOffset] = usePaging(query);
  const { data, error, reload } = useLoad(() => historyApi.list({ query, ...range }), [query, range.offset], POLL_MS);
  const clear = (form: FormData) => {
    const since = Math.max(Date.now() - Number(form.get('hours')) * HOUR_MS, 0);
    const [span] = Object.entries(SPANS).find(([, hours]) => hours === Number(form.get('hours'))) ?? [];
    return deleteWithUndo(
      since === 0 ? 'The history is cleared.' : `The history of ${span?.toLowerCase()} is cleared.`,
      (undoId) => historyApi.clear({ since, undoId }),
      reload,
    );
  };
  const remove = (url: string, title: string) =>
    toastOnError(
      deleteWithUndo(
        `“${clip(title || url, 60)}” is deleted from the history.`,
        (undoId) => historyApi.remove({ url, undoId }),
        reload,
      ),
    );
  const actions = (
    <>
      <SearchField label="Search history" value={query} onInput={setQuery} />
      <button type="button" class="danger" onClick={() => setClearing(true)}>
        Clear history…
      </button>
    </>
  );
  return (
    <View title="History" actions={actions} error={error}>
      {data?.isKept === false && (
        <p class="banner">
          The daemon runs with <code>--ephemeral</code>, so visits are not being recorded.
        </p>
      )}
      {data && data.rows.length > 0 && (
        <ul class="list library">
          {data.rows.map(({ url, title, visitedAt, visits: count }) => (
            <li key={url} class="row">
              <PageLink url={url} title={title} />
              {count > 1 && <span class="badge">{count} visits</span>}
              <Time at={visitedAt} />
              <span class="tools">
                <IconButton icon="delete" label={`Delete ${title || url}`} onClick={() => remove(url, title)} />
              </span>
            </li>
          ))}
        </ul>
      )}
      {data?.rows.length === 0 && range.offset === 0 && (
        <EmptyState icon={query ? 'search' : 'history'} title={query ? 'No page matches' : 'No history yet'}>
          {query
            ? 'Every word must be in its title or its address.'
            : 'Pages that you and your agents visit are listed here.'}
        </EmptyState>
      )}
      <Pager range={range} slice={data} onPageChange={setOffset} />
      {isClearing && (
        <FormDialog title="Clear history" action="Clear" onSubmit={clear} onClose={() => setClearing(false)}>
          <label>
            Pages visited in
            <select name="hours">
              {Object.entries(SPANS).map(([label, hours]) => (
                <option key={label} value={hours}>
                  {label}
                </option>
              ))}
            </select>
          </label>
          <p class="muted">Bookmarks, logins and the action log stay.</p>
        </FormDialog>
      )}
    </View>
  );
}
