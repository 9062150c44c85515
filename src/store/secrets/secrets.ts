import { join } from 'node:path';
import { SetupError } from '../../common/errors.ts';
import { setAsideDamaged } from '../disk/damaged-files.ts';
import { createPrivateFile, readStore, writePrivateFile } from '../disk/files.ts';
import type { Paths } from '../disk/paths.ts';
import { Keychain } from './keychain.ts';
import type { KeyName, SecretName, SecretStore } from './secret-store.ts';

const FORMAT_VERSION = 1;

const AFTER_DAMAGE: Record<SecretName, string> = {
  token: 'A new token takes its place: restart a daemon that was running, and register your clients again.',
  'owner-key': 'A new key takes its place: restart a daemon that was running, and open the dashboard again.',
  'http-credentials': 'Set your HTTP logins again.',
  'logins-key': 'The saved logins cannot be read without it.',
  'site-secrets-key': 'Set your secrets again, with "mcp-browser secrets set".',
};

export function openSecrets(paths: Paths): SecretStore {
  return paths.secrets ? new SecretFiles(paths.secrets) : new Keychain('/usr/bin/security');
}

/** The stored key, made at first use. */
export function ensureKey(store: SecretStore, name: KeyName): string {
  const stored = store.read(name);
  if (stored) return stored;
  store.add(name, newKey());
  // Read again: another process may have added its key first.
  const winner = store.read(name);
  if (!winner) throw new SetupError(`The ${name} could not be stored; run "mcp-browser doctor".`);
  return winner;
}

/** The token, or undefined if there is none or it cannot be read. */
export function tokenIfAny(store: SecretStore): string | undefined {
  try {
    return store.read('token');
  } catch {
    return undefined;
  }
}

export function rotateToken(store: SecretStore): string {
  const token = newKey();
  store.write('token', token);
  return token;
}

function newKey(): string {
  return process.getBuiltinModule('node:crypto').randomBytes(32).toString('base64url');
}

class SecretFiles implements SecretStore {
  constructor(private readonly folder: string) {}

  read(name: SecretName): string | undefined {
    const path = this.pathOf(name);
    const record = readStore(path, FORMAT_VERSION);
    if (!record) return undefined;
    if (typeof record.value === 'string' && record.value) return record.value;
    setAsideDamaged(path, AFTER_DAMAGE[name]);
    return undefined;
  }

  write(name: SecretName, value: string): void {
    // Sets a damaged file aside, and refuses a newer one.
    this.read(name);
    writePrivateFile(this.pathOf(name), encode(value));
  }

  add(name: SecretName, value: string): void {
    createPrivateFile(this.pathOf(name), encode(value));
  }

  private pathOf(name: SecretName): string {
    return join(this.folder, `${name}.json`);
  }
}

function encode(value: string): string {
  return `${JSON.stringify({ version: FORMAT_VERSION, value })}\n`;
}
