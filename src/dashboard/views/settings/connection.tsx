import { useState } from 'preact/hooks';
import type { ClientState, TokenReport } from '../../../protocol/owner/settings-api.ts';
import { FormDialog } from '../../parts/form-dialog.tsx';
import { IconButton } from '../../parts/icons.tsx';
import { toast, toastOnError } from '../../parts/toasts.tsx';
import { useLoad } from '../../use-load.ts';
import { Section, settingsApi } from './parts.tsx';

const POLL_MS = 5000;

const copy = (text = '') => toastOnError(navigator.clipboard.writeText(text).then(() => toast('Copied.')));

export function Connection() {
  const [reports, setReports] = useState<TokenReport[]>();
  const [isShown, setShown] = useState(false);
  const [isAsking, setAsking] = useState(false);
  const { data } = useLoad(() => settingsApi.endpoint({}), [reports], POLL_MS);
  const clients = useLoad(() => settingsApi.clients({}), [reports]);
  const isHere = ({ installed, registered, problem }: ClientState) => installed || registered || problem !== null;
  const rows = (wanted: boolean) =>
    clients.data
      ?.filter((state) => isHere(state) === wanted)
      .map((state) => <Client key={state.client + state.path} state={state} onChange={clients.reload} />);
  return (
    <>
      <Section title="Endpoint" about="MCP clients connect here with the token. It opens nothing else.">
        <div class="row">
          <span class="term">URL</span>
          <code class="grow">{data?.url}</code>
          <IconButton icon="copy" label="Copy the URL" onClick={() => copy(data?.url)} />
        </div>
        <div class="row">
          <span class="term">Token</span>
          <code class="grow">{isShown ? data?.token : '•'.repeat(24)}</code>
          <button type="button" onClick={() => setShown(!isShown)}>
            {isShown ? 'Hide' : 'Show'}
          </button>
          <button type="button" onClick={() => setAsking(true)}>
            Regenerate…
          </button>
          <IconButton icon="copy" label="Copy the token" onClick={() => copy(data?.token)} />
        </div>
        {reports && (
          <div class="banner" role="status">
            <p>The old token no longer works.</p>
            {reports.map(({ isFresh, message }) => (
              <p key={message} class={isFresh ? undefined : 'bad'}>
                {message}
              </p>
            ))}
          </div>
        )}
        {isAsking && (
          <FormDialog
            title="Regenerate the token?"
            action="Regenerate"
            onSubmit={() => settingsApi.regenerateToken({}).then(setReports)}
            onClose={() => setAsking(false)}
          >
            <p>Connected clients are cut off at once. Registered ones get the new token, and need a restart.</p>
          </FormDialog>
        )}
      </Section>
      <Section
        title="Clients"
        about="Adding one writes an entry into its config file. Over stdio, the file holds no token."
      >
        {clients.error && <p class="banner error">{clients.error}</p>}
        {rows(true)?.length === 0 ? <p>No known client seems to be installed.</p> : <ul class="rules">{rows(true)}</ul>}
        <details>
          <summary>Clients that were not found</summary>
          <ul class="rules">{rows(false)}</ul>
        </details>
      </Section>
    </>
  );
}

function Client({ state, onChange }: { state: ClientState; onChange(): void }) {
  const { client, path, transport, outOfDate, problem } = state;
  const button = (label: string, to: ClientState['transport']) => {
    const change = () =>
      settingsApi
        .setClient({ client, path, transport: to })
        .then(() => toast(`Done. Restart ${client} for it to notice.`));
    return (
      <button type="button" aria-label={`${label}: ${client}`} onClick={() => toastOnError(change()).then(onChange)}>
        {label}
      </button>
    );
  };
  return (
    <li class="row">
      <div class="grow">
        <strong>{client}</strong> {transport && <span class="badge">registered ({transport})</span>}
        <p class="muted mono">{path}</p>
        {problem && <p class="bad">{problem}</p>}
      </div>
      {outOfDate.length > 0 && button('Update', transport)}
      {!transport && button('Add over stdio', 'stdio')}
      {transport ? button('Remove', null) : button('Add', 'http')}
    </li>
  );
}
