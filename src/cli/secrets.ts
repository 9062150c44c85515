/** `secrets set`, `secrets list` and `secrets remove`. A running daemon sees a change at its next call. */
import { SetupError, UsageError } from '../common/errors.ts';
import { clip } from '../common/text.ts';
import { resolvePaths } from '../store/disk/paths.ts';
import { openSecrets } from '../store/secrets/secrets.ts';
import { checkSecretName, SiteSecrets, secretSitesIn } from '../store/secrets/site-secrets.ts';
import { MIN_MASKED_CHARS } from '../tools/pipeline/secret-mask.ts';
import { complain, print, printJson, readSecret } from './terminal.ts';

interface SetOptions {
  site: string[];
  totp?: boolean;
  command?: string;
  yes?: boolean;
}

function openStore(): SiteSecrets {
  const paths = resolvePaths();
  return new SiteSecrets(paths.siteSecrets, openSecrets(paths), complain);
}

export async function set(
  name: string,
  strays: string[],
  { site, totp = false, command, yes }: SetOptions,
): Promise<void> {
  if (strays.length > 0)
    throw new UsageError(
      'Other users can see a command line, so the value comes from a prompt or standard input. Leave it out.',
    );
  checkSecretName(name);
  const sites = secretSitesIn(site.join('\n'));
  if (!process.stdin.isTTY && !yes)
    throw new SetupError(
      'Nothing was stored: run this in a terminal, or add --yes and give the value on standard input.',
    );
  const text = command ?? (await readSecret(totp ? 'Setup key or otpauth:// address' : `Value of ${name}`));
  const store = openStore();
  const wasThere = store.named(name) !== undefined;
  store.set({ name, sites, isTotp: totp, isCommand: command !== undefined, text });
  print(`${name} is ${wasThere ? 'replaced' : 'stored'}. Agents can type it on ${sites.join(', ')}.`);
  if (command === undefined && text.trim().length < MIN_MASKED_CHARS)
    complain('A value this short is masked in its field, but not where a page repeats it.');
}

export function list(options: { json?: boolean }): void {
  const secrets = openStore().list();
  const width = Math.max(...secrets.map(({ name }) => name.length));
  if (options.json) printJson(secrets);
  else if (secrets.length === 0) print('No secrets are stored.');
  else
    for (const { name, kind, sites } of secrets) print(`${name.padEnd(width)}  ${kind.padEnd(8)}  ${sites.join(', ')}`);
}

export function remove(name: string): void {
  if (!openStore().remove(name))
    throw new SetupError(`There is no secret named ${clip(name, 64)}; "mcp-browser secrets list" shows them.`);
  print(`${name} is removed.`);
}
