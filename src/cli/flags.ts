import type { Flags } from '../store/settings/settings.ts';

export type Options = Record<string, string | boolean | undefined>;

/** Commander names `--driver-path` driverPath, and the setting is driver_path. */
export function toFlags(options: Options): Flags {
  return Object.fromEntries(
    Object.entries(options).map(([name, value]) => [name.replace(/[A-Z]/g, '_$&').toLowerCase(), value]),
  );
}
