import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf, SetupError, UsageError } from '../common/errors.ts';
import { clip, collapse, plural, printable } from '../common/text.ts';
import type { Ties } from '../protocol/owner/recording.ts';
import { describeArguments, placeholdersIn, type Recording, type ReplayState } from '../protocol/owner/recording.ts';
import { resolvePaths } from '../store/disk/paths.ts';
import { readRecording } from '../store/outputs/recordings.ts';
import { expandHome } from '../system/home.ts';
import { askForResult } from './daemon-client.ts';
import type { TestResult } from './junit.ts';
import { askSecret, complain, print } from './terminal.ts';

const POLL_MS = 100;
const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

const variableFor = (name: string) => `MCP_BROWSER_SECRET_${name}`;

interface Options {
  check?: boolean;
  junit?: string;
  secret?: string[];
}

export async function replay(files: string[], { check = false, junit, secret = [] }: Options): Promise<void> {
  if (check && junit !== undefined)
    throw new UsageError('--check runs nothing, so it has no report. Leave out --junit.');
  const runner = new Runner(check, files.length > 1 || junit !== undefined, tiesIn(secret));
  if (!runner.asTests) {
    const { failure } = await runner.run(String(files[0]));
    if (failure) throw new SetupError(failure.message);
    return;
  }
  const report =
    junit === undefined ? undefined : (await import('./junit.ts')).openReport(expandHome(junit), files.map(expandHome));
  const results: TestResult[] = [];
  for (const file of files) {
    print(`${file}:`);
    const result = await runner
      .run(file)
      .catch((error): TestResult => ({ file, name: file, seconds: 0, gaps: [], error: messageOf(error) }));
    const { error, failure } = result;
    for (const line of [error, failure?.message, failure?.evidence?.screenshot]) if (line) complain(line);
    results.push(result);
  }
  report?.write(results);
  const failed = results.filter(({ error, failure }) => error ?? failure).length;
  const fine = results.length - failed;
  print(check ? `${fine} valid, ${failed} not. Nothing was run.` : `${fine} passed, ${failed} failed.`);
  if (failed > 0) process.exitCode = 1;
}

function tiesIn(pairs: string[]): Ties {
  return Object.fromEntries(
    pairs.map((pair) => {
      const [, placeholder, name = placeholder] = /^([A-Z][A-Z\d_]*)(?:=([A-Z][A-Z\d_]*))?$/.exec(pair.trim()) ?? [];
      // What was given is not repeated: it may be a password itself.
      if (!placeholder)
        throw new UsageError(
          '--secret takes a placeholder and the name of a stored secret, as in PASSWORD=SHOP_PASSWORD.',
        );
      return [placeholder, String(name)];
    }),
  );
}

class Runner {
  private readonly paths = resolvePaths();
  private isInterrupted = false;

  constructor(
    private readonly onlyChecks: boolean,
    readonly asTests: boolean,
    private readonly ties: Ties,
  ) {}

  async run(file: string): Promise<TestResult> {
    const { paths, ties } = this;
    if (this.isInterrupted) throw new SetupError('It was not run, as the replay was cancelled.');
    const recording = readRecording(expandHome(file));
    const { name, steps, gaps } = recording;
    const lines = steps.map(
      (step, index) => `${index + 1}. ${clip(collapse(`${step.tool} ${describeArguments(step.arguments)}`), 200)}`,
    );
    const checked = await askForResult<{ stored: string[] } | null>(paths, 'checkRecording', { recording, ties });
    for (const gap of gaps) complain(`Not in this recording: ${gap}.`);
    if (this.onlyChecks) {
      print(lines.join('\n'));
      return { file, name, gaps, seconds: 0 };
    }
    const secrets = await gatherSecrets(recording, checked?.stored ?? []);
    const startedAt = Date.now();
    const state = await this.follow(
      await askForResult(paths, 'replay', { recording, secrets, ties, asTest: this.asTests }),
      lines,
    );
    const { limits = [] } = state;
    for (const limit of limits) complain(`Not emulated: ${limit}`);
    const result = { file, name, gaps, limits, seconds: (Date.now() - startedAt) / 1000 };
    if (state.state === 'failed') return { ...result, failure: state };
    print(
      `Replayed ${plural(state.total, 'step')}${gaps.length > 0 ? `, without ${plural(gaps.length, 'thing')} that could not be recorded` : ''}.`,
    );
    return result;
  }

  private async follow(first: ReplayState, lines: string[]): Promise<ReplayState> {
    const { id } = first;
    // The daemon runs the steps, and would go on without this process.
    const cancel = () => {
      this.isInterrupted = true;
      askForResult(this.paths, 'cancelReplay', { id }).catch(() => {});
    };
    for (const signal of SIGNALS) process.once(signal, cancel);
    let state = first;
    let printed = 0;
    let told: string | undefined;
    while (state.state === 'running' || state.state === 'waiting') {
      await sleep(POLL_MS);
      state = await askForResult<ReplayState>(this.paths, 'replayProgress', { id });
      for (; printed < state.done; printed++) print(lines[printed] ?? '');
      if (state.state !== 'waiting' || state.message === told) continue;
      told = state.message;
      complain(`${told} Answer in the dashboard, or with "mcp-browser approve".`);
    }
    for (const signal of SIGNALS) process.off(signal, cancel);
    return state;
  }
}

/** Reads secrets from variables or the terminal, never from arguments, which other users can read. */
async function gatherSecrets({ steps }: Recording, stored: string[]): Promise<Record<string, string>> {
  const placeholders = placeholdersIn(steps).filter(
    ({ $secret }) => variableFor($secret) in process.env || !stored.includes($secret),
  );
  const missing = placeholders.map(({ $secret }) => variableFor($secret)).filter((name) => !(name in process.env));
  if (missing.length > 0 && !process.stdin.isTTY)
    throw new SetupError(
      `Nothing has run: set ${missing.join(', ')}, name a stored secret with --secret, or run this in a terminal to be asked.`,
    );
  const secrets: Record<string, string> = {};
  for (const { $secret: name, hint } of placeholders) {
    const given = process.env[variableFor(name)];
    const question = `${name}${hint ? ` (${printable(clip(collapse(hint), 200))})` : ''}, hidden: `;
    secrets[name] = given ?? (await askSecret(question));
    if (given === undefined && !secrets[name]) throw new SetupError(`Nothing has run: ${name} was given no value.`);
  }
  return secrets;
}
