import type { Decision } from '../common/permissions.ts';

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
  /** What a page said of its tool or in its dialog. */
  claim?: Record<string, string> | undefined;
  /** Each permission that the call needed, and who or what ruled on it. */
  decision?: Decision[] | undefined;
  /** The start of a page tool's answer: the page's word. */
  pageAnswer?: string | undefined;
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
