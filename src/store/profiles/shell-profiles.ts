import { readStore, writePrivateFile } from '../disk/files.ts';

const FORMAT_VERSION = 1;
const MAX_SHELLS = 100;

/** The profile that each shell last worked in, where that is not the default one. A shell outlasts the daemon. */
export class ShellProfiles {
  private readonly profiles: Map<string, unknown>;

  constructor(private readonly path: string) {
    this.profiles = new Map(Object.entries(Object(readStore(path, FORMAT_VERSION)?.profiles)));
  }

  of(shell: string): string | undefined {
    return this.profiles.has(shell) ? String(this.profiles.get(shell)) : undefined;
  }

  note(shell: string, profile: string | undefined): void {
    if (this.of(shell) === profile) return;
    if (profile === undefined) this.profiles.delete(shell);
    else this.profiles.set(shell, profile);
    const profiles = Object.fromEntries([...this.profiles].slice(-MAX_SHELLS));
    writePrivateFile(this.path, `${JSON.stringify({ version: FORMAT_VERSION, profiles })}\n`);
  }
}
