import { setTimeout as sleep } from 'node:timers/promises';
import { SetupError } from '../common/errors.ts';
import { clip, collapse, plural, printable } from '../common/text.ts';
import { describeArguments, placeholdersIn, type Recording, type ReplayState } from '../protocol/owner/recording.ts';
import { resolvePaths } from '../store/paths.ts';
import { readRecording } from '../store/recordings.ts';
import { expandHome } from '../system/home.ts';
import { askForResult } from './daemon-client.ts';
import { askSecret, complain, print } from './terminal.ts';

const POLL_MS = 100;
const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

const variableFor = (name: string) => `MCP_BROWSER_SECRET_${name}`;

export async function replay(file: string, options: { check?: boolean }): Promise<void> {
  const paths = resolvePaths();
  const recording = readRecording(expandHome(file));
  const { steps, gaps } = recording;
  const lines = steps.map(
    (step, index) => `${index + 1}. ${clip(collapse(`${step.tool} ${describeArguments(step.arguments)}`), 200)}`,
  );
  const checked = await askForResult<{ stored: string[] } | null>(paths, 'checkRecording', { recording });
  for (const gap of gaps) complain(`Not in this recording: ${gap}.`);
  if (options.check) return print(lines.join('\n'));

  const secrets = await gatherSecrets(recording, checked?.stored ?? []);
  let state = await askForResult<ReplayState>(paths, 'replay', { recording, secrets });
  const { id } = state;
  // The daemon runs the steps, and would go on without this process.
  for (const signal of SIGNALS) process.once(signal, () => askForResult(paths, 'cancelReplay', { id }).catch(() => {}));
  let printed = 0;
  let told: string | undefined;
  while (state.state === 'running' || state.state === 'waiting') {
    await sleep(POLL_MS);
    state = await askForResult<ReplayState>(paths, 'replayProgress', { id });
    for (; printed < state.done; printed++) print(lines[printed] ?? '');
    if (state.state !== 'waiting' || state.message === told) continue;
    told = state.message;
    complain(`${told} Answer in the dashboard, or with "mcp-browser approve".`);
  }
  if (state.state === 'failed') throw new SetupError(state.message);
  print(`Replayed ${plural(state.total, 'step')}.`);
}

/** Reads secrets from variables or the terminal, never from arguments, which other users can read. */
async function gatherSecrets({ steps }: Recording, stored: string[]): Promise<Record<string, string>> {
  const placeholders = placeholdersIn(steps).filter(
    ({ $secret }) => variableFor($secret) in process.env || !stored.includes($secret),
  );
  const missing = placeholders.map(({ $secret }) => variableFor($secret)).filter((name) => !(name in process.env));
  if (missing.length > 0 && !process.stdin.isTTY)
    throw new SetupError(`Nothing has run: set ${missing.join(', ')}, or run this in a terminal to be asked.`);
  const secrets: Record<string, string> = {};
  for (const { $secret: name, hint } of placeholders) {
    const given = process.env[variableFor(name)];
    const question = `${name}${hint ? ` (${printable(clip(collapse(hint), 200))})` : ''}, hidden: `;
    secrets[name] = given ?? (await askSecret(question));
    if (given === undefined && !secrets[name]) throw new SetupError(`Nothing has run: ${name} was given no value.`);
  }
  return secrets;
}
