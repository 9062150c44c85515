import { useState } from 'preact/hooks';
import type { Lender } from '../../protocol/owner/lending.ts';
import { BROWSER_LABELS } from '../../protocol/owner/lending.ts';
import type { LiveTab } from '../../protocol/owner/live-api.ts';
import type { LoginsApi } from '../../protocol/owner/settings-api.ts';
import { apiClient } from '../api.ts';
import { useLoad } from '../use-load.ts';
import { offer, toast, toastOnError } from './toasts.tsx';

const CHOICE_KEY = 'lending-browser';

export const loginsApi = apiClient<LoginsApi>('logins');

/** Takes a login, and offers that of each site which it signs in through. */
export async function lend(
  from: Lender,
  to: { tab?: string | undefined; profile?: string | undefined },
): Promise<void> {
  const lent = await toastOnError(loginsApi.lend({ from, ...to }));
  if (!lent) return;
  toast(`Your ${BROWSER_LABELS[from.browser]} login for ${from.domains.join(', ')} is in use.`);
  for (const site of lent.signsInThrough)
    offer(`It signs in through ${site}.`, 'Use that login too', () => lend({ ...from, domains: [site] }, to));
}

/** The site stands beside the button, since an agent chooses where the tab is. */
export function LendLogin({ tab: { id, site } }: { tab: LiveTab }) {
  const { data: browsers = [] } = useLoad(() => loginsApi.browsers({}), []);
  const [chosen, setChosen] = useState(localStorage.getItem(CHOICE_KEY));
  const [isBusy, setBusy] = useState(false);
  const choices = browsers.flatMap(({ browser, name, profiles }) =>
    profiles.map((profile) => ({
      browser,
      name,
      folder: profile.folder,
      label: profiles.length > 1 ? `${name}: ${profile.name}` : name,
    })),
  );
  const choice = choices.find(({ folder }) => folder === chosen) ?? choices[0];
  if (!site || !choice) return null;
  const use = async () => {
    setBusy(true);
    await lend(
      { browser: choice.browser, browserProfile: choice.folder.split('/').at(-1), domains: [site] },
      { tab: id },
    );
    setBusy(false);
  };
  const choose = (folder: string) => {
    localStorage.setItem(CHOICE_KEY, folder);
    setChosen(folder);
  };
  return (
    <span class="row wraps lend-login">
      <button type="button" disabled={isBusy} onClick={use}>
        {isBusy ? `Waiting for ${choice.name}…` : `Use my login from ${choice.name}`}
      </button>
      <span class="muted">for {site}</span>
      {choices.length > 1 && (
        <select
          aria-label="Browser to take the login from"
          value={choice.folder}
          onChange={(event) => choose(event.currentTarget.value)}
        >
          {choices.map(({ folder, label }) => (
            <option key={folder} value={folder}>
              {label}
            </option>
          ))}
        </select>
      )}
    </span>
  );
}
