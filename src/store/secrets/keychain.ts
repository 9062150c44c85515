import { SetupError } from '../../common/errors.ts';
import type { SecretName, SecretStore } from './secret-store.ts';

const SERVICE = 'mcp-browser';
const FORMAT_PREFIX = 'v1.';
const MAX_LINE_BYTES = 4096;
const UNLOCK_WAIT_MS = 60_000;

/** Secrets in the macOS Keychain, through the `security` program. */
export class Keychain implements SecretStore {
  constructor(private readonly program: string) {}

  read(name: SecretName): string | undefined {
    const { ok, output, complaint } = this.run(['find-generic-password', '-s', SERVICE, '-a', name, '-w']);
    if (!ok && /could not be found/.test(complaint)) return undefined;
    if (!ok) throw keychainError(complaint);
    if (!output.startsWith(FORMAT_PREFIX)) {
      throw new SetupError(
        `The Keychain item ${SERVICE}/${name} has an unknown format; upgrade mcp-browser, or delete it.`,
      );
    }
    return Buffer.from(output.slice(FORMAT_PREFIX.length), 'base64url').toString();
  }

  write(name: SecretName, value: string): void {
    const complaint = this.store(name, value, '-U ');
    if (this.read(name) !== value) throw keychainError(complaint);
  }

  add(name: SecretName, value: string): void {
    const complaint = this.store(name, value, '');
    if (this.read(name) === undefined) throw keychainError(complaint);
  }

  /** The secret goes through stdin to stay out of argv, and as base64url since that input has its own quoting. */
  private store(name: SecretName, value: string, flags: string): string {
    const encoded = FORMAT_PREFIX + Buffer.from(value).toString('base64url');
    const line = `add-generic-password ${flags}-s ${SERVICE} -a ${name} -w ${encoded}\n`;
    if (line.length >= MAX_LINE_BYTES) throw new SetupError(`The ${name} are too long for the Keychain; remove some.`);
    return this.run(['-i'], line).complaint.replaceAll(encoded, '…');
  }

  private run(args: string[], input = '') {
    const result = process
      .getBuiltinModule('node:child_process')
      .spawnSync(this.program, args, { input, encoding: 'utf8', timeout: UNLOCK_WAIT_MS });
    return {
      ok: result.status === 0,
      output: result.stdout?.trim() ?? '',
      complaint: result.error?.message ?? result.stderr.trim(),
    };
  }
}

function keychainError(complaint: string): SetupError {
  return new SetupError(
    `The Keychain refused (${complaint || 'no reason given'}); unlock it, or set MCP_BROWSER_HOME to keep secrets in files.`,
  );
}
