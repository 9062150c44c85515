const ROTATED_FILES = 5;

/** Every name that the log can have, oldest first. */
export function logFiles(path: string): string[] {
  return [...Array.from({ length: ROTATED_FILES }, (_, index) => `${path}.${ROTATED_FILES - index}`), path];
}
