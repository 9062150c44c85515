/** HTTP Basic credentials by origin, each as `user:password`. They are secrets, so the settings file doesn't hold them. */

import type { SecretStore } from './secret-store.ts';

export function readHttpLogins(secrets: SecretStore): Map<string, string> {
  return new Map(Object.entries<string>(JSON.parse(secrets.read('http-credentials') ?? '{}')));
}

/** Undefined removes the origin's credentials. */
export function writeHttpLogin(secrets: SecretStore, origin: string, login: string | undefined): void {
  const logins = readHttpLogins(secrets);
  if (login === undefined) logins.delete(origin);
  else logins.set(origin, login);
  secrets.write('http-credentials', JSON.stringify(Object.fromEntries(logins)));
}
