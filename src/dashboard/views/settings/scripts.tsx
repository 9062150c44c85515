import { printable } from '../../../common/text.ts';
import { sourceLines } from '../../../protocol/owner/approval-words.ts';
import type { ScriptsApi } from '../../../protocol/owner/settings-api.ts';
import { apiClient } from '../../api.ts';
import { IconButton } from '../../parts/icons.tsx';
import { deleteWithUndo, toastOnError } from '../../parts/toasts.tsx';
import { useLoad } from '../../use-load.ts';
import { Section } from './parts.tsx';

const POLL_MS = 5000;
const scripts = apiClient<ScriptsApi>('scripts');

export function Scripts() {
  const { data, error, reload } = useLoad(() => scripts.list({}), [], POLL_MS);
  const remove = (name: string) =>
    toastOnError(deleteWithUndo(`Removed the script ${name}.`, (undoId) => scripts.remove({ name, undoId }), reload));
  return (
    <Section
      title="Saved scripts"
      about="Agents can run these by name. Each works only on its own sites, and under your rules."
    >
      {error && <p>{error}</p>}
      {data?.length === 0 && <p>None. When an agent wants to save one, you see its source first.</p>}
      <ul class="rules">
        {data?.map(({ name, description, sites, script }) => (
          <li key={name} class="row">
            <details class="grow">
              <summary>
                <strong>{name}</strong> {printable(description)} <span class="muted">{sites.join(', ')}</span>
              </summary>
              <pre>{sourceLines(script).join('\n')}</pre>
            </details>
            <IconButton icon="close" label={`Remove the script ${name}`} onClick={() => remove(name)} />
          </li>
        ))}
      </ul>
    </Section>
  );
}
