import { useState } from 'preact/hooks';
import { plural } from '../../../common/text.ts';
import type { LoginsApi } from '../../../protocol/owner/settings-api.ts';
import { apiClient } from '../../api.ts';
import { FormDialog } from '../../parts/form-dialog.tsx';
import { Time } from '../../parts/layout.tsx';
import { useLoad } from '../../use-load.ts';
import { Section } from './parts.tsx';

const POLL_MS = 5000;

const logins = apiClient<LoginsApi>('logins');

export function Logins() {
  const { data, error, reload } = useLoad(() => logins.list({}), [], POLL_MS);
  const [asked, ask] = useState<string>();
  return (
    <Section
      title="Saved logins"
      about="The cookies and storage that keep the browser signed in. Cookies are stored encrypted, and so is storage unless it says otherwise."
    >
      {error && <p>{error}</p>}
      {data?.length === 0 && (
        <p>
          None yet. Sign in to a site in the browser, or use <code>mcp-browser cookies import</code>.
        </p>
      )}
      <ul class="rules">
        {data?.map(({ site, hosts, cookies, storageItems, unencryptedItems: plain = 0, savedAt }) => (
          <li key={site} class="row">
            <strong class="grow one-line" title={hosts.join(', ')}>
              {site}
            </strong>
            <span class="muted">{`${plural(cookies, 'cookie')}, ${plural(storageItems + plain, 'stored item')}${plain ? ' (not encrypted)' : ''}`}</span>
            <Time at={savedAt} />
            <button type="button" aria-label={`Forget ${site}`} onClick={() => ask(site)}>
              Forget…
            </button>
          </li>
        ))}
      </ul>
      {asked && (
        <FormDialog
          title={`Forget ${asked}?`}
          action="Forget"
          onSubmit={() => logins.forget({ site: asked }).then(reload)}
          onClose={() => ask(undefined)}
        >
          <p>
            The browser is signed out of it. On some engines that takes a restart, which reloads its tabs. This cannot
            be undone.
          </p>
        </FormDialog>
      )}
    </Section>
  );
}
