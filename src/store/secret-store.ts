export type SecretName = 'token' | 'owner-key' | 'http-credentials' | 'logins-key';

export interface SecretStore {
  read(name: SecretName): string | undefined;
  write(name: SecretName, value: string): void;
  /** Stores the value unless there is one already. */
  add(name: SecretName, value: string): void;
}
