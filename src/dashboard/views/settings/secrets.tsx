import { useState } from 'preact/hooks';
import type { SecretSummary, SecretsApi } from '../../../protocol/owner/settings-api.ts';
import { apiClient } from '../../api.ts';
import { FormDialog } from '../../parts/form-dialog.tsx';
import { deleteWithUndo } from '../../parts/toasts.tsx';
import { useLoad } from '../../use-load.ts';
import { Section } from './parts.tsx';

const POLL_MS = 5000;
const KINDS: Record<SecretSummary['kind'], string> = {
  password: 'Password',
  totp: 'One-time code',
  command: 'From a command',
};

const secrets = apiClient<SecretsApi>('secrets');

export function Secrets() {
  const { data, error, reload } = useLoad(() => secrets.list({}), [], POLL_MS);
  const [question, ask] = useState<'add' | SecretSummary>();
  const close = () => ask(undefined);
  return (
    <Section
      title="Secrets"
      about="Passwords that agents use by name, on the sites that you choose. Their values are never shown."
    >
      {error && <p>{error}</p>}
      <ul class="rules">
        {data?.map((secret) => (
          <li key={secret.name} class="row">
            <strong>{secret.name}</strong>
            <span class="grow">{secret.sites.join(', ')}</span>
            <span class="muted">{KINDS[secret.kind]}</span>
            <button type="button" aria-label={`Remove ${secret.name}`} onClick={() => ask(secret)}>
              Remove…
            </button>
          </li>
        ))}
      </ul>
      <div class="row">
        <button type="button" onClick={() => ask('add')}>
          Add a secret…
        </button>
      </div>
      {question === 'add' && <AddDialog onAdded={reload} onClose={close} />}
      {typeof question === 'object' && (
        <FormDialog
          title={`Remove ${question.name}?`}
          action="Remove"
          onSubmit={() =>
            deleteWithUndo(
              `${question.name} is removed.`,
              (undoId) => secrets.remove({ name: question.name, undoId }),
              reload,
            )
          }
          onClose={close}
        >
          <p>Agents can no longer use it.</p>
        </FormDialog>
      )}
    </Section>
  );
}

function AddDialog({ onAdded, onClose }: { onAdded(): void; onClose(): void }) {
  const add = (fields: FormData) => {
    const text = (name: string) => String(fields.get(name));
    return secrets.add({ name: text('name'), sites: text('sites'), value: text('value'), isTotp: fields.has('totp') });
  };
  return (
    <FormDialog title="Add a secret" action="Add" onSubmit={(fields) => add(fields).then(onAdded)} onClose={onClose}>
      <label class="column">
        Name
        <input name="name" placeholder="SHOP_PASSWORD" autocomplete="off" required />
      </label>
      <label class="column">
        Sites where it may be typed
        <input name="sites" placeholder="shop.example.com" autocomplete="off" required />
      </label>
      <label class="column">
        Value
        <input type="password" name="value" autocomplete="new-password" required />
      </label>
      <label class="row">
        <input type="checkbox" name="totp" />
        The value is the setup key for one-time codes
      </label>
    </FormDialog>
  );
}
