/** Decrypts the cookies of the Chromium family. */

import { execFile } from 'node:child_process';
import { createDecipheriv, createHash, pbkdf2Sync } from 'node:crypto';
import { promisify } from 'node:util';
import { SetupError } from '../../common/errors.ts';
import { clip, collapse, withoutFinalLineEnds } from '../../common/text.ts';
import { findProgram } from '../../system/child-program.ts';

/** The owner may have to find their password first. */
const PROMPT_WAIT_MS = 55_000;
const LINUX_PASSWORD = 'peanuts';
const EXPORT = 'or export the cookies and import that file';

export interface KeyPlace {
  label: string;
  /** In the Keychain, where the profile is a Mac's. */
  service: string | undefined;
  /** In the desktop's keyring. */
  application: string;
}

export class ChromiumKeys {
  private readonly keys = new Map<string, Buffer>();

  constructor(private readonly place: KeyPlace) {}

  /** From version 24 of the store on, a digest of the host comes before the value. */
  async decrypt(encrypted: Buffer, host: string | undefined): Promise<string> {
    const scheme = encrypted.subarray(0, 3).toString('latin1');
    const key = this.keys.get(scheme) ?? (await this.keyFor(scheme));
    this.keys.set(scheme, key);
    const digest = host === undefined ? Buffer.alloc(0) : createHash('sha256').update(host).digest();
    try {
      const decipher = createDecipheriv('aes-128-cbc', key, ' '.repeat(16));
      const plain = Buffer.concat([decipher.update(encrypted.subarray(3)), decipher.final()]);
      if (plain.subarray(0, digest.length).equals(digest)) return plain.subarray(digest.length).toString();
    } catch {
      // Wrong padding is a wrong key too.
    }
    throw new SetupError(`The key of ${this.place.label} does not fit its cookies. Sign in there again, ${EXPORT}.`);
  }

  private async keyFor(scheme: string): Promise<Buffer> {
    const { label, service } = this.place;
    const derive = (password: string, rounds: number) => pbkdf2Sync(password, 'saltysalt', rounds, 16, 'sha1');
    if (scheme === 'v10') return service ? derive(await this.fromKeychain(service), 1003) : derive(LINUX_PASSWORD, 1);
    if (scheme === 'v11') return derive(await this.fromKeyring(), 1);
    throw new SetupError(
      `${label} encrypts its cookies in a newer way than this mcp-browser reads. Upgrade mcp-browser, ${EXPORT}.`,
    );
  }

  private async fromKeychain(service: string): Promise<string> {
    const { password, complaint } = await ask('security', ['find-generic-password', '-w', '-s', service]);
    if (password) return password;
    const fix = /could not be found/.test(complaint)
      ? `Open ${this.place.label} once, ${EXPORT}`
      : 'Unlock the Keychain, try again, and choose Allow when macOS asks';
    throw new SetupError(`The Keychain did not give "${service}" (${complaint || 'the prompt was refused'}). ${fix}.`);
  }

  private async fromKeyring(): Promise<string> {
    const { label, application } = this.place;
    const { password, complaint } = await ask('secret-tool', ['lookup', 'application', application]);
    if (password) return password;
    const fix = findProgram('secret-tool') ? 'Unlock the keyring' : 'Install libsecret-tools, unlock the keyring';
    throw new SetupError(
      `The key of ${label} is in the desktop's keyring, which is locked or did not give it${complaint && ` (${complaint})`}. ${fix} and try again, ${EXPORT}.`,
    );
  }
}

async function ask(name: string, args: string[]): Promise<{ password?: string; complaint: string }> {
  const program = findProgram(name);
  if (!program) return { complaint: `there is no program ${name}` };
  return promisify(execFile)(program, args, { timeout: PROMPT_WAIT_MS }).then(
    ({ stdout }) => ({ password: withoutFinalLineEnds(stdout), complaint: '' }),
    ({ stderr = '', killed }) => ({ complaint: killed ? 'nobody answered its prompt' : clip(collapse(stderr), 200) }),
  );
}
