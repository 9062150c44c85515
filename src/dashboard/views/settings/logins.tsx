import { useState } from 'preact/hooks';
import { plural } from '../../../common/text.ts';
import type { LoginSummary } from '../../../protocol/owner/command-line-api.ts';
import type { Lender } from '../../../protocol/owner/lending.ts';
import { BROWSER_LABELS } from '../../../protocol/owner/lending.ts';
import { FormDialog } from '../../parts/form-dialog.tsx';
import { Time } from '../../parts/layout.tsx';
import { lend, loginsApi } from '../../parts/lend-login.tsx';
import { useOneAtATime } from '../../parts/one-gesture.ts';
import { toastOnError } from '../../parts/toasts.tsx';
import { useLoad } from '../../use-load.ts';
import { Section } from './parts.tsx';

const POLL_MS = 5000;

export function Logins() {
  const { data, error, reload } = useLoad(() => loginsApi.list({}), [], POLL_MS);
  const [asked, ask] = useState<LoginSummary>();
  return (
    <Section
      title="Saved logins"
      about="The cookies and storage that keep the browser signed in. Cookies are stored encrypted, and so is storage unless it says otherwise."
    >
      {error && <p>{error}</p>}
      {data?.length === 0 && (
        <p>None yet. Open a site in the live view and use your login from another browser, or sign in there.</p>
      )}
      <ul class="rules">
        {data?.map((login) => (
          <Login key={`${login.profile} ${login.site}`} login={login} onChange={reload} onForget={() => ask(login)} />
        ))}
      </ul>
      {asked && (
        <FormDialog
          title={`Forget ${asked.site}?`}
          action="Forget"
          onSubmit={() => loginsApi.forget({ site: asked.site, profile: asked.profile }).then(reload)}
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

function Login({ login, onChange, onForget }: { login: LoginSummary; onChange(): void; onForget(): void }) {
  const {
    site,
    profile,
    hosts,
    cookies,
    storageItems,
    unencryptedItems: plain = 0,
    savedAt,
    signedIn,
    lentFrom,
  } = login;
  const name = profile ? `${site} in ${profile}` : site;
  const refresh = useOneAtATime((from: Lender) => lend(from, { profile }).then(onChange));
  return (
    <li class="row wraps">
      <strong class="grow one-line" title={hosts.join(', ')}>
        {site}
      </strong>
      {profile && <span class="badge profile">{profile}</span>}
      <span class="muted">{`${plural(cookies, 'cookie')}, ${plural(storageItems + plain, 'stored item')}${plain ? ' (not encrypted)' : ''}`}</span>
      <Time at={savedAt} />
      <label class="row" title="Agents must ask before they run scripts there, or carry what they read elsewhere.">
        <input
          type="checkbox"
          aria-label={`Signed in to ${name}`}
          checked={signedIn}
          onChange={() => toastOnError(loginsApi.mark({ site, profile, isSignedIn: !signedIn })).then(onChange)}
        />
        Signed in
      </label>
      {lentFrom && (
        <button type="button" title={name} onClick={() => refresh(lentFrom)}>
          Refresh from {BROWSER_LABELS[lentFrom.browser]}
        </button>
      )}
      <button type="button" aria-label={`Forget ${name}`} onClick={onForget}>
        Forget…
      </button>
    </li>
  );
}
