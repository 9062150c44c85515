import type { FastifyInstance } from 'fastify';
import { z } from 'zod';
import { BoundedMap } from '../../common/bounded-map.ts';
import { SetupError } from '../../common/errors.ts';
import type { RecorderApi } from '../../protocol/owner/recording.ts';
import { parseRecording, type Recordings } from '../../store/outputs/recordings.ts';
import type { SiteSecrets } from '../../store/secrets/site-secrets.ts';
import type { Recorder } from '../../tools/recorder/recorder.ts';
import { Replay, type ReplayOptions } from '../../tools/recorder/replay.ts';
import { runnableSteps } from '../../tools/recorder/runnable-steps.ts';
import { storedPlaceholders, tiedSecrets, withStoredSecrets } from '../../tools/recorder/stored-placeholders.ts';
import { type Undos, undoId } from '../undos.ts';
import { serveApi } from './serve-api.ts';

const nothing = z.object({});
const id = z.string().min(1).max(250);
const name = z.string().trim().min(1).max(200);
const recording = z.unknown();
const ties = z.record(z.string(), z.string()).optional();

export function recorderRoutes(
  app: FastifyInstance,
  options: ReplayOptions & { recorder: Recorder; store: Recordings; siteSecrets: SiteSecrets; undos: Undos },
): void {
  const { recorder, store, tools } = options;
  const isStored = (name: string) => options.siteSecrets.named(name) !== undefined;
  const replays = new BoundedMap<string, Replay>(10);
  let last: Replay | undefined;
  const replayOf = (id: string) => {
    const replay = replays.get(id);
    if (!replay) throw new SetupError('The daemon has restarted since that replay began; start it again.');
    return replay;
  };
  const whenStored = (id: string, change: () => void) => {
    if (recorder.live?.id === id) throw new SetupError('That recording is still running; stop it first.');
    change();
    return null;
  };
  app.addHook('preClose', async () => {
    last?.cancel();
    recorder.close();
  });

  serveApi<RecorderApi>(app, 'recorder', {
    state: [nothing, () => ({ live: recorder.live ?? null, replay: last?.state ?? null })],
    start: [z.object({ name }), ({ name }) => recorder.start(name).then(() => null)],
    stop: [nothing, async () => ({ id: (await recorder.stop()) ?? null })],
    list: [nothing, () => store.list()],
    read: [z.object({ id }), ({ id }) => store.read(id)],
    rename: [
      z.object({ id, name }),
      ({ id, name }) => whenStored(id, () => store.write(id, { ...store.read(id), name })),
    ],
    delete: [
      z.object({ id, undoId }),
      (body) => whenStored(body.id, () => options.undos.keep(body, store.delete(body.id))),
    ],
    check: [
      z.object({ recording, ties }),
      (body) => {
        const parsed = parseRecording(body.recording, 'the recording');
        runnableSteps(parsed, tools);
        return {
          stored: storedPlaceholders(parsed.steps, tiedSecrets(body.ties, isStored)),
          typed: storedPlaceholders(parsed.steps, (name) => name),
        };
      },
    ],
    replay: [
      z.object({ recording, ties, secrets: z.record(z.string(), z.string()), asTest: z.boolean().optional() }),
      (body) => {
        if (last?.isRunning)
          throw new SetupError('Another replay is running; wait for it, or cancel it in the dashboard.');
        const parsed = parseRecording(body.recording, 'the recording');
        const secretFor = tiedSecrets(body.ties, isStored);
        const steps = withStoredSecrets(parsed.steps, (name) =>
          Object.hasOwn(body.secrets, name) ? undefined : secretFor(name),
        );
        last = new Replay(
          options,
          parsed.name,
          runnableSteps({ ...parsed, steps }, tools, body.secrets),
          Object.values(body.secrets),
          body.asTest,
        );
        replays.set(last.state.id, last);
        return last.state;
      },
    ],
    progress: [z.object({ id }), ({ id }) => replayOf(id).state],
    cancel: [
      z.object({ id }),
      ({ id }) => {
        replayOf(id).cancel();
        return null;
      },
    ],
  });
}
