/**
 * The entry of the program. Agents run `call` at every step, so that, `status` and `token` load nothing but this.
 * What it imports takes Node's slower modules (crypto, child_process) only at their use.
 */
import { hasCode, SetupError } from '../common/errors.ts';
import type { ShellOutput } from '../protocol/owner/command-line-api.ts';
import { resolvePaths } from '../store/disk/paths.ts';
import { findDaemon } from '../store/records/daemon-record.ts';
import { ensureKey, openSecrets } from '../store/secrets/secrets.ts';
import { SHORT_WAIT_MS, send } from './daemon-request.ts';
import { emit } from './emit.ts';

/** False where the whole command line is needed. Nothing has been done then. */
export async function answerQuickly(words: string[]): Promise<boolean> {
  // `mcp-browser logs | head` is no failure, and a daemon outlives the terminal that it printed to.
  for (const stream of [process.stdout, process.stderr])
    stream.on('error', (error) => words[0] !== 'start' && process.exit(hasCode(error, 'EPIPE') ? 0 : 1));
  try {
    const output = await outputOf(words);
    if (output) emit(output);
    return output !== undefined;
  } catch (error) {
    // A daemon that has run since before an upgrade lacks the route.
    if (!(error instanceof SetupError) || error.cause === 404) return false;
    emit({ lines: [], notes: [`mcp-browser: ${error.message}`], exitCode: 1 });
    return true;
  }
}

async function outputOf(words: string[]): Promise<ShellOutput | undefined> {
  const line = words.join(' ');
  if (line === 'token') return { lines: [ensureKey(openSecrets(resolvePaths()), 'token')], notes: [], exitCode: 0 };
  if (!/^status( --json)?$/.test(line) && (words[0] !== 'call' || words.includes('-'))) return undefined;
  const paths = resolvePaths();
  const daemon = findDaemon(paths.daemonRecord);
  const variables = Object.fromEntries(Object.entries(process.env).filter(([name]) => name.startsWith('MCP_BROWSER_')));
  return daemon?.port
    ? send(paths, daemon, 'command', { words, variables }, words[0] === 'status' ? SHORT_WAIT_MS : undefined)
    : undefined;
}
