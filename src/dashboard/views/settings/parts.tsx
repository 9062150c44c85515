import type { ComponentChildren } from 'preact';
import type { EditableSetting, SettingsApi, SettingsState } from '../../../protocol/owner/settings-api.ts';
import { apiClient } from '../../api.ts';
import { useOneAtATime } from '../../parts/one-gesture.ts';

export const settingsApi = apiClient<SettingsApi>('settings');

export interface SettingsEditorProps extends SettingsState {
  /** Shows how the change went, and says whether it was made. A removal brings the change that undoes it. */
  save(change: Promise<null>, undo?: { what: string; run(): Promise<null> }): Promise<boolean>;
}

export function Section(props: { title: string; about: string; children: ComponentChildren }) {
  return (
    <section class="card column" aria-label={props.title}>
      <div>
        <h2>{props.title}</h2>
        <p class="muted">{props.about}</p>
      </div>
      {props.children}
    </section>
  );
}

export function Override({ name, overrides }: { name: EditableSetting } & Pick<SettingsState, 'overrides'>) {
  const override = overrides[name];
  if (!override) return null;
  return (
    <p class="claims">
      <code>{override.by}</code> overrides this with <code>{JSON.stringify(override.value)}</code>. A change here is
      saved, and applies once the daemon starts without it.
    </p>
  );
}

/** Keeps what was typed unless it was saved. */
export function AddForm(props: {
  label: string;
  onAdd(fields: FormData): Promise<boolean>;
  children?: ComponentChildren;
}) {
  const add = useOneAtATime(async (form: HTMLFormElement) => {
    if (await props.onAdd(new FormData(form))) form.reset();
  });
  return (
    <form
      class="row"
      onSubmit={(event) => {
        event.preventDefault();
        void add(event.currentTarget);
      }}
    >
      <input class="grow" name="site" aria-label={props.label} placeholder="example.com" pattern=".*\S.*" required />
      {props.children}
      <button type="submit">Add</button>
    </form>
  );
}

export const siteIn = (fields: FormData) => String(fields.get('site')).trim();
