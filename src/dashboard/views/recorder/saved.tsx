import { useState } from 'preact/hooks';
import { plural } from '../../../common/text.ts';
import type { Placeholder } from '../../../protocol/owner/recording.ts';
import {
  placeholdersIn,
  type RecorderApi,
  type Recording,
  type RecordingSummary,
} from '../../../protocol/owner/recording.ts';
import type { SecretsApi } from '../../../protocol/owner/settings-api.ts';
import { apiClient } from '../../api.ts';
import { FormDialog } from '../../parts/form-dialog.tsx';
import { IconButton } from '../../parts/icons.tsx';
import { Time } from '../../parts/layout.tsx';
import { deleteWithUndo, toastOnError } from '../../parts/toasts.tsx';
import { useLoad } from '../../use-load.ts';
import { Steps } from './steps.tsx';

const URL_LIFE_MS = 60_000;

const recorder = apiClient<RecorderApi>('recorder');

function download(recording: Recording): void {
  const href = URL.createObjectURL(new Blob([`${JSON.stringify(recording, null, 2)}\n`], { type: 'application/json' }));
  const name = recording.name.replace(/[^\p{L}\p{N}]+/gu, '-').replace(/^-|-$/g, '') || 'recording';
  Object.assign(document.createElement('a'), { href, download: `${name}.json` }).click();
  setTimeout(() => URL.revokeObjectURL(href), URL_LIFE_MS);
}

export function SavedRecording(props: { summary: RecordingSummary; mayReplay: boolean; onChange(): void }) {
  const { summary, mayReplay, onChange } = props;
  const { id, name, createdAt, steps, problem } = summary;
  const [shown, show] = useState<Recording>();
  const [question, ask] = useState<
    'rename' | 'delete' | { recording: Recording; missing: Placeholder[]; typed: string[] }
  >();
  const close = () => ask(undefined);
  const withRecording = (use: (recording: Recording) => unknown) => () => toastOnError(recorder.read({ id }).then(use));
  const replay = (recording: Recording, fields = new FormData()) => {
    const given = [...fields].map(([name, value]) => [name, String(value)] as const);
    const ties = given.flatMap(([name, value]) => (name.startsWith('tie ') && value ? [[name.slice(4), value]] : []));
    const secrets = given.filter(([name]) => !name.startsWith('tie '));
    return recorder
      .replay({ recording, secrets: Object.fromEntries(secrets), ties: Object.fromEntries(ties) })
      .then(onChange);
  };
  const askOrReplay = async (recording: Recording) => {
    const { stored, typed } = await recorder.check({ recording });
    const missing = placeholdersIn(recording.steps).filter(({ $secret }) => !stored.includes($secret));
    return missing.length > 0 ? ask({ recording, missing, typed }) : replay(recording);
  };
  const isBroken = problem !== undefined;
  return (
    <li class="column">
      <div class="row">
        <button
          type="button"
          class="grow title"
          aria-expanded={shown !== undefined}
          disabled={isBroken}
          onClick={shown ? () => show(undefined) : withRecording(show)}
        >
          <span class="one-line">{name}</span>
        </button>
        {!isBroken && <span class="muted">{plural(steps, 'step')}</span>}
        {createdAt && <Time at={createdAt} />}
        <IconButton
          icon="play"
          label={`Replay ${name}`}
          disabled={isBroken || !mayReplay}
          onClick={withRecording(askOrReplay)}
        />
        <IconButton icon="download" label={`Download ${name}`} disabled={isBroken} onClick={withRecording(download)} />
        <IconButton icon="edit" label={`Rename ${name}`} disabled={isBroken} onClick={() => ask('rename')} />
        <IconButton icon="delete" label={`Delete ${name}`} onClick={() => ask('delete')} />
      </div>
      {problem && <p class="bad">{problem}</p>}
      {shown && <Steps recording={shown} />}
      {question === 'rename' && (
        <FormDialog
          title="Rename the recording"
          action="Rename"
          onSubmit={(fields) => recorder.rename({ id, name: String(fields.get('name')) }).then(onChange)}
          onClose={close}
        >
          <input name="name" aria-label="Name" defaultValue={name} maxLength={200} pattern=".*\S.*" required />
        </FormDialog>
      )}
      {question === 'delete' && (
        <FormDialog
          title={`Delete ${name}?`}
          action="Delete"
          onSubmit={() => deleteWithUndo(`${name} is deleted.`, (undoId) => recorder.delete({ id, undoId }), onChange)}
          onClose={close}
        >
          <p>Its file is deleted too.</p>
        </FormDialog>
      )}
      {typeof question === 'object' && (
        <FormDialog
          title="Values for this replay"
          action="Replay"
          onSubmit={(fields) => replay(question.recording, fields)}
          onClose={close}
        >
          <p class="muted">They were left out of the recording, and are not stored now either.</p>
          {question.missing.map((each) => (
            <ValueField key={each.$secret} placeholder={each} isTyped={question.typed.includes(each.$secret)} />
          ))}
        </FormDialog>
      )}
    </li>
  );
}

function ValueField({ placeholder: { $secret, hint }, isTyped }: { placeholder: Placeholder; isTyped: boolean }) {
  const { data: stored = [] } = useLoad(() => apiClient<SecretsApi>('secrets').list({}), []);
  const [tie, setTie] = useState('');
  return (
    <>
      <label class="column">
        <span>
          <strong>{$secret}</strong> <code>{hint}</code>
        </span>
        <input type="password" name={$secret} autocomplete="off" required disabled={tie !== ''} />
      </label>
      {isTyped && stored.length > 0 && (
        <select
          name={`tie ${$secret}`}
          aria-label={`Stored secret for ${$secret}`}
          onChange={(event) => setTie(event.currentTarget.value)}
        >
          <option value="">Type it here</option>
          {stored.map(({ name, sites }) => (
            <option key={name} value={name}>{`Use ${name} (${sites.join(', ')})`}</option>
          ))}
        </select>
      )}
    </>
  );
}
