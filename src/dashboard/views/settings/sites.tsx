import type { Permission } from '../../../common/permissions.ts';
import { PERMISSIONS, RULINGS } from '../../../common/permissions.ts';
import { SITE_LISTS, type SiteList } from '../../../protocol/owner/settings-api.ts';
import { IconButton } from '../../parts/icons.tsx';
import { PERMISSION_NAMES } from '../../parts/plain-names.ts';
import { AddForm, Override, Section, type SettingsEditorProps, settingsApi, siteIn } from './parts.tsx';
import { RulingSelect } from './permissions.tsx';

const LISTS: Record<SiteList, { title: string; about: string }> = {
  sensitive_sites: { title: 'Sensitive sites', about: 'Acting there needs the sensitive permission.' },
  blocked_origins: { title: 'Blocked sites', about: 'No tool reads or acts on these.' },
  allowed_origins: { title: 'Allowed sites', about: 'Once one is listed, all others are blocked.' },
};

function flatten<Value>(bySite: Record<string, Record<string, Value>>): [string, string, Value][] {
  return Object.entries(bySite).flatMap(([site, rules]) =>
    Object.entries(rules).map(([name, value]): [string, string, Value] => [site, name, value]),
  );
}

function removeRule(save: SettingsEditorProps['save'], name: 'sites' | 'page_tools', keys: string[], value: string) {
  return save(settingsApi.set({ name, keys }), {
    what: `the rule for ${keys[1]?.replaceAll('_', ' ')} on ${keys[0]}`,
    run: () => settingsApi.set({ name, keys, value }),
  });
}

export function SiteRules({ values, overrides, save }: SettingsEditorProps) {
  const set = (site: string, permission: string, value?: unknown) =>
    save(settingsApi.set({ name: 'sites', keys: [site, permission], value }));
  return (
    <Section
      title="Site rules"
      about="example.com covers its subdomains; https://example.com is one origin. The most specific wins."
    >
      <Override name="sites" overrides={overrides} />
      <ul class="rules">
        {flatten(values.sites).map(([site, permission, ruling]) => (
          <li key={`${site} ${permission}`} class="row">
            <code class="grow">{site}</code>
            <span>{PERMISSION_NAMES[permission as Permission]}</span>
            <RulingSelect
              label={`${permission} on ${site}`}
              value={ruling}
              onChange={(value) => set(site, permission, value)}
            />
            <IconButton
              icon="close"
              label={`Remove ${permission} on ${site}`}
              onClick={() => removeRule(save, 'sites', [site, permission], ruling)}
            />
          </li>
        ))}
      </ul>
      <AddForm
        label="Site of a new rule"
        onAdd={(fields) => set(siteIn(fields), String(fields.get('permission')), fields.get('ruling'))}
      >
        <select name="permission" aria-label="Its permission">
          {PERMISSIONS.map((permission) => (
            <option key={permission} value={permission}>
              {PERMISSION_NAMES[permission]}
            </option>
          ))}
        </select>
        <select name="ruling" aria-label="Its ruling">
          {RULINGS.map((ruling) => (
            <option key={ruling}>{ruling}</option>
          ))}
        </select>
      </AddForm>
    </Section>
  );
}

export function PageToolRules({ values, overrides, save }: SettingsEditorProps) {
  const rules = flatten(values.page_tools);
  return (
    <Section
      title="Page tools that always run"
      about="Each rule covers one definition. If the page changes the tool, you are asked again."
    >
      <Override name="page_tools" overrides={overrides} />
      {rules.length === 0 && <p>None. Answering a page tool's approval with “always” adds one.</p>}
      <ul class="rules">
        {rules.map(([site, name, hash]) => (
          <li key={`${site} ${name}`} class="row">
            <code class="grow">{site}</code>
            <code>{name}</code>
            <code class="muted" title={hash}>
              {hash.slice(0, 8)}
            </code>
            <IconButton
              icon="close"
              label={`Remove ${name} on ${site}`}
              onClick={() => removeRule(save, 'page_tools', [site, name], hash)}
            />
          </li>
        ))}
      </ul>
    </Section>
  );
}

export function SiteLists({ values, overrides, save }: SettingsEditorProps) {
  return (
    <div class="site-lists">
      {SITE_LISTS.map((name) => {
        const { title } = LISTS[name];
        const list = (item: string, isListed: boolean) => settingsApi.setListed({ name, item, isListed });
        return (
          <Section key={name} {...LISTS[name]}>
            <Override name={name} overrides={overrides} />
            <ul class="rules">
              {values[name].map((site) => (
                <li key={site} class="row">
                  <code class="grow">{site}</code>
                  <IconButton
                    icon="close"
                    label={`Remove ${site} from ${title}`}
                    onClick={() =>
                      save(list(site, false), { what: `${site} from ${title}`, run: () => list(site, true) })
                    }
                  />
                </li>
              ))}
            </ul>
            <AddForm label={`Add to ${title}`} onAdd={(fields) => save(list(siteIn(fields), true))} />
          </Section>
        );
      })}
    </div>
  );
}

export function SitePairs({ values, overrides, save }: SettingsEditorProps) {
  const list = (item: string, isListed: boolean) => settingsApi.setListed({ name: 'site_pairs', item, isListed });
  if (values.site_pairs.length === 0) return null;
  return (
    <Section
      title="Text that may leave a signed-in site"
      about="What an agent has read on the first site may go to the second."
    >
      <Override name="site_pairs" overrides={overrides} />
      <ul class="rules">
        {values.site_pairs.map((pair) => (
          <li key={pair} class="row">
            <code class="grow">{pair}</code>
            <IconButton
              icon="close"
              label={`Remove ${pair}`}
              onClick={() => save(list(pair, false), { what: pair, run: () => list(pair, true) })}
            />
          </li>
        ))}
      </ul>
    </Section>
  );
}
