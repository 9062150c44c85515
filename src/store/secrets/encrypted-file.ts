import { createCipheriv, createDecipheriv, hkdfSync, randomBytes } from 'node:crypto';
import { moveAside } from '../disk/damaged-files.ts';
import { readStore, writePrivateFile } from '../disk/files.ts';
import type { SecretStore } from './secret-store.ts';
import { ensureKey } from './secrets.ts';

const FORMAT_VERSION = 1;
const CIPHER = 'aes-256-gcm';
const TAG = { authTagLength: 16 };

interface Holding {
  /** Each kind has a key of its own in the secret store. */
  kind: 'logins' | 'site-secrets';
  /** The file could not be read, and has been moved to `aside`. */
  onUnreadable(cause: string, aside: string): void;
}

/** A version in the clear, and JSON that only the secret store's key opens. */
export class EncryptedFile {
  private key: Buffer | undefined;

  constructor(
    private readonly path: string,
    private readonly secrets: SecretStore,
    private readonly holding: Holding,
  ) {}

  /** Undefined if there is no file, or none that can be used. `check` throws on content of the wrong shape. */
  read<Content>(check: (content: unknown) => Content): Content | undefined {
    const record = readStore(this.path, FORMAT_VERSION);
    if (!record) return undefined;
    // A locked Keychain throws here, and the file stays where it is.
    const secret = this.secrets.read(`${this.holding.kind}-key`);
    if (!secret) return this.setAside('the key is missing from the secret store');
    this.key = this.deriveKey(secret);
    try {
      const bytes = (field: string) => Buffer.from(String(record[field]), 'base64');
      const decipher = createDecipheriv(CIPHER, this.key, bytes('iv'), TAG).setAuthTag(bytes('tag'));
      return check(JSON.parse(Buffer.concat([decipher.update(bytes('data')), decipher.final()]).toString()));
    } catch {
      return this.setAside('the file is damaged, or was written with another key');
    }
  }

  write(json: string): void {
    this.key ??= this.deriveKey(ensureKey(this.secrets, `${this.holding.kind}-key`));
    const iv = randomBytes(12);
    const cipher = createCipheriv(CIPHER, this.key, iv, TAG);
    const data = Buffer.concat([cipher.update(json), cipher.final()]).toString('base64');
    const tag = cipher.getAuthTag().toString('base64');
    writePrivateFile(
      this.path,
      `${JSON.stringify({ version: FORMAT_VERSION, iv: iv.toString('base64'), tag, data })}\n`,
    );
  }

  private setAside(cause: string): undefined {
    const aside = moveAside(this.path, 'unreadable');
    if (aside) this.holding.onUnreadable(cause, aside);
    return undefined;
  }

  private deriveKey(secret: string): Buffer {
    return Buffer.from(hkdfSync('sha256', secret, '', `mcp-browser ${this.holding.kind} ${FORMAT_VERSION}`, 32));
  }
}
