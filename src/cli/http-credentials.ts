/** The one setting that is a secret: it comes from standard input and goes to the secret store. */
import { isWebUrl, parseUrl } from '../common/address.ts';
import { UsageError } from '../common/errors.ts';
import { MASK } from '../common/redact.ts';
import { resolvePaths } from '../store/disk/paths.ts';
import { readHttpLogins, writeHttpLogin } from '../store/secrets/http-logins.ts';
import { openSecrets } from '../store/secrets/secrets.ts';
import { print, printJson, readSecret } from './terminal.ts';

const KEY = /^http[_-]credentials(?:\.(.*))?$/;

export function isHttpCredentialsKey(key: string | undefined): boolean {
  return KEY.test(key ?? '');
}

export function listHttpCredentials(): void {
  const logins = [...readHttpLogins(openSecrets(resolvePaths()))];
  printJson(Object.fromEntries(logins.map(([origin, login]) => [origin, `${login.split(':', 1)[0]}:${MASK}`])));
}

/** Undefined removes them. */
export async function setHttpCredentials(key: string, value: string | undefined): Promise<void> {
  const url = parseUrl(KEY.exec(key)?.[1] ?? '');
  if (!url || !isWebUrl(url))
    throw new UsageError('Name the origin too, as in http_credentials.https://intranet.example.com');
  if (value !== undefined && value !== '-') {
    throw new UsageError(
      'Other users can see a command line; give - as the value, and user:password on standard input.',
    );
  }
  const login = value === undefined ? undefined : await readSecret('user:password');
  if (login !== undefined && !/^[^:\p{Cc}]+:\P{Cc}{0,1000}$/u.test(login)) {
    throw new UsageError('Nothing was changed: give one line, written as user:password.');
  }
  writeHttpLogin(openSecrets(resolvePaths()), url.origin, login);
  print(
    `The credentials for ${url.origin} are ${login === undefined ? 'removed' : 'stored'}. It applies from the next start.`,
  );
}
