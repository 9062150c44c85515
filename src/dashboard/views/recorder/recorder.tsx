import './recorder.css';
import { useContext } from 'preact/hooks';
import { plural } from '../../../common/text.ts';
import type { RecorderApi, ReplayState } from '../../../protocol/owner/recording.ts';
import { apiClient } from '../../api.ts';
import { Icon } from '../../parts/icons.tsx';
import { EmptyState, View } from '../../parts/layout.tsx';
import { toast, toastOnError } from '../../parts/toasts.tsx';
import { useLoad } from '../../use-load.ts';
import { ApprovalCard, ApprovalsContext } from '../approvals.tsx';
import { SavedRecording } from './saved.tsx';
import { Steps } from './steps.tsx';

const POLL_MS = 500;

const recorder = apiClient<RecorderApi>('recorder');

export function Recorder() {
  const state = useLoad(() => recorder.state({}), [], POLL_MS);
  const { live, replay } = state.data ?? {};
  const list = useLoad(() => recorder.list({}), [live?.id]);
  const saved = list.data?.filter(({ id }) => id !== live?.id);
  const isReplaying = replay?.state === 'running' || replay?.state === 'waiting';
  const reload = () => {
    state.reload();
    list.reload();
  };
  const toggle = async () => {
    const when = new Date().toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' });
    const stopped = await toastOnError<{ id: string | null } | null>(
      live ? recorder.stop({}) : recorder.start({ name: `Recording of ${when}` }),
    );
    if (stopped) toast(stopped.id ? 'The recording is saved.' : 'There was no step, so nothing was saved.');
    reload();
  };
  const action = (
    <button type="button" class="primary" disabled={!state.data} onClick={toggle}>
      <Icon name="record" />
      {live ? 'Stop recording' : 'Start recording'}
    </button>
  );
  return (
    <View title="Recorder" actions={action} error={state.error ?? list.error}>
      {live && (
        <section class="card column" aria-label="Running recording">
          <h2 class="row">
            <span class="badge bad">Recording</span>
            {plural(live.steps.length, 'step')} so far
          </h2>
          {live.steps.length === 0 && (
            <p class="muted">Use the browser, or let an agent. Passwords are never stored.</p>
          )}
          <Steps recording={live} />
        </section>
      )}
      {replay && <Progress replay={replay} isRunning={isReplaying} />}
      {saved && saved.length > 0 && (
        <ul class="list recordings">
          {saved.map((summary) => (
            <SavedRecording key={summary.id} summary={summary} mayReplay={!isReplaying} onChange={reload} />
          ))}
        </ul>
      )}
      {saved?.length === 0 && !live && (
        <EmptyState icon="record" title="No recordings yet">
          Record what you and your agents do, then run it again here or with <code>mcp-browser replay</code>.
        </EmptyState>
      )}
    </View>
  );
}

function Progress({ replay, isRunning }: { replay: ReplayState; isRunning: boolean }) {
  const { id, name, state, done, total, message } = replay;
  const approvals = useContext(ApprovalsContext).data?.filter(({ client }) => client === 'replay') ?? [];
  const word = { running: 'Replaying', waiting: 'Replaying', done: 'Replayed', failed: 'Could not replay' }[state];
  return (
    <>
      <section class="card column" aria-label="Replay">
        <div class="row">
          <h2 class="grow one-line" aria-live="polite">{`${word} ${name}`}</h2>
          <span class="muted">{`${done} of ${plural(total, 'step')}`}</span>
          {isRunning && (
            <button type="button" onClick={() => toastOnError(recorder.cancel({ id }))}>
              Cancel the replay
            </button>
          )}
        </div>
        {isRunning && <progress class="replayed" aria-label="Steps done" value={done} max={total} />}
        {message && (
          <pre class={state === 'failed' ? 'banner error' : 'banner'}>
            {message.replace(/(?<=^[^:]*: )[a-z_]+: /, '')}
          </pre>
        )}
      </section>
      {approvals.map((approval, place) => (
        <ApprovalCard key={approval.id} approval={approval} place={place} />
      ))}
    </>
  );
}
