export const DEFAULT_PROFILE = 'default';
export const PROFILE_NAME = /^[a-z\d][\w-]{0,39}$/i;
export const PROFILE_NAME_RULE = 'not a profile name: use up to 40 letters, digits, dashes and underscores';

/** Letter case does not count, as it does not in a Mac's file names. */
export function isSameProfile(a: string, b: string): boolean {
  return a.toLowerCase() === b.toLowerCase();
}
