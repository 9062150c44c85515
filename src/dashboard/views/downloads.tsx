import { readableSize } from '../../common/text.ts';
import { deleteWithUndo } from '../parts/toasts.tsx';
import './library.css';
import type { Download } from '../../protocol/owner/library.ts';
import { downloadsApi } from '../library-api.ts';
import { Icon, IconButton } from '../parts/icons.tsx';
import { EmptyState, Time, View } from '../parts/layout.tsx';
import { Pager, usePaging } from '../parts/paging.tsx';
import { toast, toastOnError } from '../parts/toasts.tsx';
import { useLoad } from '../use-load.ts';

const POLL_MS = 600;

function statusOf({ state, received, total, detail, isGone }: Download): string {
  const size = readableSize(received);
  if (state === 'running') return total ? `${size} of ${readableSize(total)}` : `${size} so far`;
  if (isGone) return `Gone: it has been moved or deleted from ${detail}`;
  return { done: `${size}, saved as ${detail}`, failed: `Failed: ${detail}`, cancelled: `Cancelled. ${detail}` }[state];
}

const forget = (text: string, id: string | undefined, onChange: () => void) =>
  toastOnError(deleteWithUndo(text, (undoId) => downloadsApi.forget({ id, undoId }), onChange));

function Row({ download, onChange }: { download: Download; onChange(): void }) {
  const { id, name, url, state, received, total, detail } = download;
  const copyPath = () => toastOnError(navigator.clipboard.writeText(detail).then(() => toast('Path copied')));
  return (
    <li class="download row">
      <Icon name={state === 'running' ? 'download' : 'page'} />
      <div class="grow">
        <p class="row">
          <strong class="one-line">{name}</strong>
          <span class="one-line muted grow">{url}</span>
        </p>
        {state === 'running' && <progress aria-label={name} {...(total && { value: received / total })} />}
        <p class={state === 'failed' ? 'bad' : 'muted'}>{statusOf(download)}</p>
      </div>
      <Time at={download.startedAt} />
      <span class="tools">
        {state === 'done' && !download.isGone && (
          <IconButton icon="copy" label={`Copy the path of ${name}`} onClick={copyPath} />
        )}
        {state === 'running' ? (
          <button
            type="button"
            aria-label={`Cancel ${name}`}
            onClick={() => toastOnError(downloadsApi.cancel({ id })).then(onChange)}
          >
            Cancel
          </button>
        ) : (
          <IconButton
            icon="close"
            label={`Take ${name} off the list`}
            onClick={() => forget(`${name} is off the list.`, id, onChange)}
          />
        )}
      </span>
    </li>
  );
}

export function Downloads() {
  const [range, setOffset] = usePaging('');
  const { data, error, reload } = useLoad(() => downloadsApi.list(range), [range.offset], POLL_MS);
  const actions = (
    <button
      type="button"
      title="The files stay where they are"
      disabled={!data?.rows.some(({ state }) => state !== 'running')}
      onClick={() => forget('The list is cleared.', undefined, reload)}
    >
      Clear the list
    </button>
  );
  return (
    <View title="Downloads" actions={actions} error={error}>
      {data && data.rows.length > 0 && (
        <ul class="list library">
          {data.rows.map((download) => (
            <Row key={download.id} download={download} onChange={reload} />
          ))}
        </ul>
      )}
      {data?.rows.length === 0 && range.offset === 0 && (
        <EmptyState icon="download" title="No downloads yet">
          Files that you or your agents download are listed here. An agent's may first wait in{' '}
          <a href="#approvals">Approvals</a>.
        </EmptyState>
      )}
      <Pager range={range} slice={data} onPageChange={setOffset} />
    </View>
  );
}
