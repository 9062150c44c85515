export type KeyName = 'token' | 'owner-key' | 'logins-key' | 'site-secrets-key';
export type SecretName = KeyName | 'http-credentials';

export interface SecretStore {
  read(name: SecretName): string | undefined;
  write(name: SecretName, value: string): void;
  /** Stores the value unless there is one already. */
  add(name: SecretName, value: string): void;
}
