/** Gives the value behind a secret's name to the one step that types it, and masks that value everywhere else. */

import { exec } from 'node:child_process';
import { homedir } from 'node:os';
import { promisify } from 'node:util';
import type { OwnersSecrets, UsableSecret } from '../../browser/core/call-scope.ts';
import { BoundedMap } from '../../common/bounded-map.ts';
import { messageOf, ToolError } from '../../common/errors.ts';
import { withoutFinalLineEnds } from '../../common/text.ts';
import type { SecretSummary } from '../../protocol/owner/settings-api.ts';
import { freshCode } from '../../store/secrets/one-time-codes.ts';
import { MAX_SECRET_CHARS, type SiteSecret, type SiteSecrets } from '../../store/secrets/site-secrets.ts';
import { maskFor } from './secret-mask.ts';

const MAX_MASKED_VALUES = 500;
/** A password manager may wait for a fingerprint. */
const COMMAND_WAIT_MS = 60_000;

export class StoredSecrets implements OwnersSecrets {
  /** By value. One that the owner has removed or replaced may still stand in a page. */
  private readonly masks = new BoundedMap<string, (text: string) => string>(MAX_MASKED_VALUES);
  private longestFirst: ((text: string) => string)[] = [];

  constructor(private readonly store: SiteSecrets) {}

  get hasValues(): boolean {
    return this.masks.size > 0;
  }

  /** Before each call, since a page may show a value that was typed before the daemon started. */
  learnValues(): void {
    try {
      for (const { text, isCommand } of this.store.all()) if (!isCommand) this.learn(text);
    } catch {
      // A locked Keychain must not stop all browsing. A call that needs a secret reports it.
    }
  }

  mask(text: string): string {
    return this.longestFirst.reduce((rest, mask) => mask(rest), text);
  }

  list(): SecretSummary[] {
    return this.read(() => this.store.list());
  }

  named(name: string): UsableSecret {
    const secret = this.read(() => this.store.named(name));
    if (secret) return { name: secret.name, sites: secret.sites, reveal: (signal) => this.reveal(secret, signal) };
    // What was given is not repeated: it may be a password itself.
    const names = this.list().map((each) => each.name);
    const known = names.length > 0 ? `The secrets are ${names.join(', ')}.` : 'None is stored.';
    throw new ToolError(
      'not_found',
      `No secret has that name. ${known} Your user adds one with "mcp-browser secrets set".`,
    );
  }

  private read<Result>(fromStore: () => Result): Result {
    try {
      return fromStore();
    } catch (error) {
      throw new ToolError('denied', `The secrets cannot be read. Tell your user: ${messageOf(error)}`);
    }
  }

  private async reveal(secret: SiteSecret, signal: AbortSignal): Promise<string> {
    const text = secret.isCommand ? await outputOf(secret, signal) : secret.text;
    this.learn(text);
    // A password manager may print the code itself.
    if (!secret.isTotp || (secret.isCommand && /^\d{6,10}$/.test(text))) return text;
    const code = await freshCode(text, signal).catch((error) => {
      signal.throwIfAborted();
      throw failure(secret, `printed something else than was expected. ${messageOf(error)}`);
    });
    this.learn(code);
    return code;
  }

  private learn(value: string): void {
    const known = this.masks.get(value);
    this.masks.set(value, known ?? maskFor(value));
    // One value may stand inside another.
    if (!known) this.longestFirst = [...this.masks].sort(([a], [b]) => b.length - a.length).map(([, mask]) => mask);
  }
}

/** What the command prints on standard error is dropped, as it may hold the value. */
async function outputOf(secret: SiteSecret, signal: AbortSignal): Promise<string> {
  const limits = { timeout: COMMAND_WAIT_MS, maxBuffer: MAX_SECRET_CHARS, killSignal: 'SIGKILL' } as const;
  const running = promisify(exec)(secret.text, { cwd: homedir(), signal, ...limits });
  running.child.stdin?.end();
  const { stdout } = await running.catch(({ code, killed }: { code?: number | string; killed?: boolean }) => {
    signal.throwIfAborted();
    if (code === 'ERR_CHILD_PROCESS_STDIO_MAXBUFFER') throw failure(secret, `printed over ${MAX_SECRET_CHARS} bytes.`);
    throw failure(secret, killed ? `did not end in ${COMMAND_WAIT_MS / 1000} s.` : `failed with exit code ${code}.`);
  });
  const value = withoutFinalLineEnds(stdout);
  if (value.trim() === '') throw failure(secret, 'printed nothing.');
  return value;
}

function failure({ name }: SiteSecret, what: string): ToolError {
  return new ToolError('denied', `Nothing was typed: the command behind ${name} ${what} Ask your user to check it.`);
}
