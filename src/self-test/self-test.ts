/** Tries each thing that is assumed of an engine, through the engine interface alone. */
import { messageOf } from '../common/errors.ts';
import type { Findings } from '../engine/assumptions.ts';
import type { Backend } from '../engine/backend.ts';
import type { Engine } from '../engine/engine.ts';
import { inputProbes } from './input-probes.ts';
import { pageProbes } from './page-probes.ts';
import type { Probes } from './probe.ts';
import { ProbeSite } from './probe-site.ts';
import { timingProbes } from './timing-probes.ts';
import { NotTried, Trial } from './trial.ts';

const PROBES: Probes = { ...inputProbes, ...pageProbes, ...timingProbes };

/** Each round has a fresh browser, since a window that is behind or hidden can't be brought back. */
const ROUNDS: (keyof Findings)[][] = [
  [
    'focusAtStart',
    'pointer',
    'doubleClick',
    'keys',
    'animationFrames',
    'screenshot',
    'httpOnlyCookie',
    'otherPathsCookie',
    'addedCookie',
    'frameCookies',
    'upload',
    'focusInLoginForm',
    'crossOriginFrame',
    'dialog',
    'popup',
  ],
  ['focusBack', 'pointerBehind', 'keysBehind', 'chordBehind', 'switchBehind', 'newWindowBehind', 'pendingLoad'],
  ['animationFramesHidden', 'timersHidden', 'screenshotHidden'],
  ['dialogInLoad', 'loginInAddress'],
];

export interface ProbeResult {
  name: keyof Findings;
  title: string;
  assumed: string;
  /** Null unless the probe ran to its end. */
  found: string | null;
  verdict: 'same' | 'differs' | 'not tried' | 'failed';
  /** Why it was not tried. */
  reason?: string;
}

export interface SelfTest {
  engine: Engine;
  /** Some of `probesFor(engine)`. */
  names: string[];
  launch(): Promise<Backend>;
  signal: AbortSignal;
  /** Hears why a probe failed. That may hold paths, so it stays out of the results. */
  warn(message: string): void;
}

export function probesFor(engine: Engine): string[] {
  return ROUNDS.flat().filter((name) => engine.assumptions[name] !== null);
}

/** Gives each result as it comes. Throws if the browser does not start. */
export async function* runSelfTest({ engine, names, launch, signal, warn }: SelfTest): AsyncGenerator<ProbeResult> {
  const [site, otherSite] = [await new ProbeSite(signal).listen(), await new ProbeSite(signal).listen()];
  let backend: Backend | undefined;
  try {
    for (const round of ROUNDS) {
      let trial: Trial | undefined;
      for (const name of round) {
        const [probe, assumed] = [PROBES[name], engine.assumptions[name]];
        if (assumed === null || !names.includes(name)) continue;
        if (!trial) {
          await backend?.stop();
          backend = undefined;
        }
        backend ??= await launch();
        let outcome: Pick<ProbeResult, 'found' | 'verdict' | 'reason'>;
        try {
          trial ??= await Trial.begin({ engine, site, otherSite, signal }, backend);
          const found = await probe.run(trial);
          outcome = { found, verdict: found === assumed ? 'same' : 'differs' };
        } catch (error) {
          signal.throwIfAborted();
          if (error instanceof NotTried) outcome = { found: null, verdict: 'not tried', reason: error.message };
          else {
            warn(`The probe "${probe.title}" failed: ${messageOf(error)}`);
            outcome = { found: null, verdict: 'failed' };
          }
        }
        // After a surprise, a dialog may be open or a command under way.
        if (probe.spoilsBrowser || outcome.verdict === 'failed' || outcome.verdict === 'differs') trial = undefined;
        yield { name, title: probe.title, assumed, ...outcome };
      }
    }
  } finally {
    site.close();
    otherSite.close();
    await backend?.stop();
  }
}
