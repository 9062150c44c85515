import { DEFAULT_RULINGS, PERMISSIONS, type Permission, RULINGS, type Ruling } from '../../../common/permissions.ts';
import { PERMISSION_NAMES } from '../../parts/plain-names.ts';
import { Override, Section, type SettingsEditorProps, settingsApi } from './parts.tsx';

const COVERS: Record<Permission, string> = {
  download: 'Saving a file',
  secret: 'Typing a stored secret, on one of its own sites',
  upload: 'Giving one of your files to a page',
  dialog_accept: 'Accepting a confirm or prompt',
  dialog_dismiss: 'Dismissing one, or closing an alert',
  page_tool: "Calling a page's own tool (WebMCP)",
  clear_session: 'Signing out everywhere',
  eval: 'Running a script, which can do whatever the page can',
  cookies: 'Reading and writing cookies and storage',
  sensitive: 'Acting on a sensitive site',
  external_url: 'Handing a link to another app',
  file_url: 'Loading file: URLs',
  signed_in: 'Scripts, and the values of cookies and storage, on a site where you are signed in',
  cross_site: 'Sending its own words to another site, after it has read one where you are signed in',
  task: 'Starting a task, and leaving its sites. You are asked unless this is denied',
  save_script: 'Keeping a script for later',
};

export function RulingSelect(props: { label: string; value: Ruling | undefined; onChange(value: string): unknown }) {
  return (
    <select
      aria-label={props.label}
      value={props.value}
      onChange={(event) => props.onChange(event.currentTarget.value)}
    >
      {RULINGS.map((ruling) => (
        <option key={ruling}>{ruling}</option>
      ))}
    </select>
  );
}

export function Permissions({ values, overrides, save }: SettingsEditorProps) {
  const allowed = (overrides.allow?.value as Permission[] | undefined) ?? values.allow;
  const set = async (permission: Permission, value: string) => {
    await settingsApi.set({ name: 'permissions', keys: [permission], value });
    // The file's `allow` list would beat the choice that was just made.
    return values.allow.includes(permission)
      ? settingsApi.setListed({ name: 'allow', item: permission, isListed: false })
      : null;
  };
  return (
    <Section title="Permissions" about="What agents may do, where no site rule says otherwise. Changes apply at once.">
      <Override name="permissions" overrides={overrides} />
      <ul class="rules">
        {PERMISSIONS.map((permission) => (
          <li key={permission} class="row">
            <strong class="term" title={`${permission} in the settings file`}>
              {PERMISSION_NAMES[permission]}
            </strong>
            <span class="grow">{COVERS[permission]}</span>
            {allowed.includes(permission) && (
              <span class="badge">{`${overrides.allow?.by ?? 'The allow setting'} overrides this: allowed`}</span>
            )}
            <RulingSelect
              label={`Permission ${permission}`}
              value={values.permissions[permission] ?? DEFAULT_RULINGS[permission]}
              onChange={(value) => save(set(permission, value))}
            />
          </li>
        ))}
      </ul>
      <Override name="elicitation" overrides={overrides} />
      <label class="row">
        <input
          type="checkbox"
          name="elicitation"
          checked={values.elicitation}
          onChange={() => save(settingsApi.set({ name: 'elicitation', keys: [], value: !values.elicitation }))}
        />
        <span>
          Let MCP clients ask for approval themselves (elicitation).{' '}
          <span class="muted">Whoever holds the token can then approve.</span>
        </span>
      </label>
    </Section>
  );
}
