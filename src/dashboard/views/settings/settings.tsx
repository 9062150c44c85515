import { offerUndo } from '../../parts/toasts.tsx';
import { Scripts } from './scripts.tsx';
import { Secrets } from './secrets.tsx';
import { SitePairs } from './sites.tsx';
import './settings.css';
import { View } from '../../parts/layout.tsx';
import { toast, toastOnError } from '../../parts/toasts.tsx';
import { useLoad } from '../../use-load.ts';
import { Connection } from './connection.tsx';
import { Logins } from './logins.tsx';
import { Override, Section, type SettingsEditorProps, settingsApi } from './parts.tsx';
import { Permissions } from './permissions.tsx';
import { PageToolRules, SiteLists, SiteRules } from './sites.tsx';

const POLL_MS = 3000;
const SEARCH_ENGINES = {
  DuckDuckGo: 'https://duckduckgo.com/?q=%s',
  Google: 'https://www.google.com/search?q=%s',
  Bing: 'https://www.bing.com/search?q=%s',
  Brave: 'https://search.brave.com/search?q=%s',
};

export function Settings() {
  const { data, error, reload } = useLoad(() => settingsApi.read({}), [], POLL_MS);
  const save: SettingsEditorProps['save'] = async (change, undo) => {
    const isSaved = (await toastOnError(change)) === null;
    if (isSaved && undo) offerUndo(`Removed ${undo.what}.`, () => undo.run().then(reload));
    else if (isSaved) toast('Saved.');
    reload();
    return isSaved;
  };
  const editing = data && { ...data, save };
  return (
    <View title="Settings" error={error}>
      <div class="settings column">
        <Connection />
        {editing && (
          <>
            <Permissions {...editing} />
            <SiteRules {...editing} />
            <PageToolRules {...editing} />
            <SitePairs {...editing} />
            <SiteLists {...editing} />
            <SearchEngine {...editing} />
          </>
        )}
        <Logins />
        <Secrets />
        <Scripts />
        {data && (
          <p class="muted">
            The other settings are in <code>{data.path}</code>, and under <code>mcp-browser config</code>.
          </p>
        )}
      </div>
    </View>
  );
}

function SearchEngine({ values, overrides, save }: SettingsEditorProps) {
  const set = (value: string) => save(settingsApi.set({ name: 'search_url', keys: [], value }));
  const known = Object.values(SEARCH_ENGINES).find((url) => url === values.search_url);
  return (
    <Section title="Search engine" about="Where words go that are no address. In the URL, %s takes them.">
      <Override name="search_url" overrides={overrides} />
      <form
        class="row"
        onSubmit={(event) => {
          event.preventDefault();
          void set(String(new FormData(event.currentTarget).get('url')).trim());
        }}
      >
        <select aria-label="Search engine" value={known ?? ''} onChange={(event) => set(event.currentTarget.value)}>
          {Object.entries(SEARCH_ENGINES).map(([name, url]) => (
            <option key={name} value={url}>
              {name}
            </option>
          ))}
          {!known && <option value="">Your own</option>}
        </select>
        <input
          key={values.search_url}
          class="grow"
          name="url"
          aria-label="Search URL"
          defaultValue={values.search_url}
          required
        />
        <button type="submit">Save</button>
      </form>
    </Section>
  );
}
