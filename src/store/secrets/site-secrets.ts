/** The passwords that the owner has stored for agents to use by name. A file for each, so that no two writers collide. */

import { readdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { UsageError } from '../../common/errors.ts';
import { parseOriginPattern } from '../../common/origin-pattern.ts';
import { isSecureOrigin } from '../../common/site.ts';
import { readSites } from '../../common/site-list.ts';
import type { SecretSummary } from '../../protocol/owner/settings-api.ts';
import { registrableDomain } from '../logins/registrable-domain.ts';
import { EncryptedFile } from './encrypted-file.ts';
import { parseSeed } from './one-time-codes.ts';
import type { SecretStore } from './secret-store.ts';

const NAME = /^[a-z_][\w.-]{0,63}$/i;
const MAX_SECRETS = 200;
const MAX_SITES = 50;
export const MAX_SECRET_CHARS = 20_000;

const siteSecret = z.object({
  name: z.string(),
  sites: z.array(z.string()),
  isTotp: z.boolean(),
  /** Whether `text` is a command line that prints the value. */
  isCommand: z.boolean(),
  text: z.string(),
});

export type SiteSecret = z.infer<typeof siteSecret>;

export class SiteSecrets {
  /** By file name. Opening a file may ask the Keychain, so each is opened only when it has changed. */
  private opened = new Map<string, { stamp: string; secret: SiteSecret | undefined }>();

  constructor(
    private readonly folder: string,
    private readonly keys: SecretStore,
    private readonly warn: (message: string) => void,
  ) {}

  /** As they are on disk now, so that a change by the command line applies at once. */
  all(): SiteSecret[] {
    const files = statSync(this.folder, { throwIfNoEntry: false }) ? readdirSync(this.folder).sort() : [];
    const current = files
      .filter((file) => file.endsWith('.json'))
      .map((file) => {
        const stat = statSync(join(this.folder, file), { throwIfNoEntry: false });
        const stamp = `${stat?.ino} ${stat?.mtimeMs}`;
        const known = this.opened.get(file);
        return [
          file,
          known?.stamp === stamp ? known : { stamp, secret: this.file(file).read(siteSecret.parse) },
        ] as const;
      });
    this.opened = new Map(current);
    return current.flatMap(([, { secret }]) => secret ?? []);
  }

  list(): SecretSummary[] {
    return this.all().map(({ name, sites, isTotp, isCommand }) => ({
      name,
      kind: isTotp ? 'totp' : isCommand ? 'command' : 'password',
      sites,
    }));
  }

  named(name: string): SiteSecret | undefined {
    return this.all().find((each) => fileOf(each.name) === fileOf(name));
  }

  set(secret: SiteSecret): void {
    const { name, text, isTotp, isCommand } = secret;
    checkSecretName(name);
    if (text.trim() === '')
      throw new UsageError(`Nothing was stored: the ${isCommand ? 'command' : 'value'} is empty.`);
    if (text.length > MAX_SECRET_CHARS)
      throw new UsageError(`Nothing was stored: a secret has at most ${MAX_SECRET_CHARS} characters.`);
    if (isTotp && !isCommand) parseSeed(text);
    if (!this.named(name) && this.opened.size >= MAX_SECRETS)
      throw new UsageError(`Nothing was stored: ${MAX_SECRETS} secrets are the most. Remove one.`);
    this.file(fileOf(name)).write(JSON.stringify(secret));
  }

  remove(name: string): boolean {
    if (!this.named(name)) return false;
    rmSync(join(this.folder, fileOf(name)), { force: true });
    return true;
  }

  private file(file: string): EncryptedFile {
    return new EncryptedFile(join(this.folder, file), this.keys, {
      kind: 'site-secrets',
      onUnreadable: (cause, aside) =>
        this.warn(`A secret cannot be read: ${cause}. It was moved to ${aside}; set it again.`),
    });
  }
}

/** Letter case does not count, as it does not in a Mac's file names. */
function fileOf(name: string): string {
  return `${name.toLowerCase()}.json`;
}

export function checkSecretName(name: string): void {
  if (NAME.test(name)) return;
  throw new UsageError(
    "A secret's name starts with a letter, and has up to 64 letters, digits, dots, dashes and underscores, as in SHOP_PASSWORD.",
  );
}

/** The sites of a secret, from a list as the owner typed it. */
export function secretSitesIn(text: string): string[] {
  const { sites, refused } = readSites(text, 'grants');
  const [mistake] = refused;
  if (mistake) throw new UsageError(`Nothing was stored: each site ${mistake.problem}.`);
  if (sites.length === 0 || sites.length > MAX_SITES)
    throw new UsageError(`Nothing was stored: name 1 to ${MAX_SITES} sites, such as example.com.`);
  const plain = sites.find((site) => site.startsWith('http://') && !isSecureOrigin(new URL(site.replace('*.', ''))));
  if (plain)
    throw new UsageError(`Nothing was stored: a secret is never typed over plain http. Use https for ${plain}.`);
  const suffix = sites.find(coversOthersSites);
  if (suffix)
    throw new UsageError(
      `Nothing was stored: ${suffix} covers the sites of others too. Name the site itself, or one origin with https://.`,
    );
  return [...new Set(sites)];
}

function coversOthersSites(site: string): boolean {
  const { host = '', subdomains } = parseOriginPattern(site) ?? {};
  return (
    Boolean(subdomains) && !/^(localhost|[\d.]+|\[.*)$/.test(host) && registrableDomain(`any.${host}`) === `any.${host}`
  );
}
