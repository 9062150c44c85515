const ROTATED_FILES = 5;

export interface ActionEntry {
  time: string;
  client: string;
  tab?: string | undefined;
  url?: string | undefined;
  tool: string;
  arguments: Record<string, unknown>;
  /** A summary, never what was read from a page. */
  result: string;
  /** What was seen to happen after an action. */
  evidence?: string[] | undefined;
  durationMs: number;
  /** `ok`, or an error code. */
  outcome: string;
}

/** Every name that the log can have, oldest first. */
export function logFiles(path: string): string[] {
  return [...Array.from({ length: ROTATED_FILES }, (_, index) => `${path}.${ROTATED_FILES - index}`), path];
}
