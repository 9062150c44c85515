/** A recording as it is stored, and the recorder's side of the owner API. */
import type { Undoable } from './undo.ts';

export const RECORDING_VERSION = 1;
export const MAX_STEPS = 1000;
/** With its secrets, a recording must fit into one request to the daemon. */
export const MAX_RECORDING_BYTES = 800_000;
export const MAX_FILLED_CHARS = 20_000;

/** Stands where a value was not stored. */
export interface Placeholder {
  $secret: string;
  /** What it is for, or the value as the action log would show it. */
  hint?: string | undefined;
  /** The value is no string, and is given as JSON. */
  json?: boolean | undefined;
}

export interface Step {
  tool: string;
  arguments: Record<string, unknown>;
  /** The recording's own number for a tab. */
  tab: number;
  /** On a tab's first step: a page opens this tab, and the replay waits for that. */
  popup?: boolean | undefined;
  by?: string | undefined;
  saw?: Effects | undefined;
}

/** What a step did as it was recorded. */
export interface Effects {
  /** Where it led: a path, or an address if that is on another origin. */
  address?: string | undefined;
  /** Each field has a digest, `any`, or `step 3` for what that step typed. */
  sent?: { method: string; path: string; fields: Record<string, string> }[] | undefined;
}

export interface Recording {
  version: typeof RECORDING_VERSION;
  name: string;
  createdAt?: string | undefined;
  steps: Step[];
  /** What happened and could not be recorded. */
  gaps: string[];
}

export const GAP_KINDS = ['unnamed', 'file', 'long', 'option', 'gesture', 'keys', 'scroll'] as const;

/** What the page script says that a person did. A `fill` of a secret field has no `value`. */
export type PersonsStep = { at: number; url?: string | undefined } & (
  | {
      tool: 'click';
      selector: string;
      count: number;
      modifiers: string[] /** It takes the place of the single clicks before it. */;
      isRepeat?: boolean | undefined;
    }
  | {
      tool: 'fill';
      selector: string;
      value?: string | undefined;
      /** Only to tell two passwords apart. It is never stored. */
      password?: string | undefined;
      /** Where the page reacted to the keys. `base` is what the person had put there before them. */
      typed?: { base?: string | undefined; keys: string; isKept: boolean } | undefined;
      /** It is an entry of its own, and not more of the last one. */
      isNew?: boolean | undefined;
    }
  /** `text` is left out for a prompt that asks for a credential. */
  | { tool: 'dialog'; accepts: boolean; isPrompt: boolean; text?: string | undefined }
  | { tool: 'press_key'; selector?: string | undefined; key: string }
  | { tool: 'gap'; what: (typeof GAP_KINDS)[number] }
);

export interface RecordingSummary {
  id: string;
  name: string;
  createdAt?: string | undefined;
  steps: number;
  /** Why the file can't be read. */
  problem?: string;
}

export interface ReplayState {
  id: string;
  name: string;
  total: number;
  /** How many steps have succeeded. */
  done: number;
  state: 'running' | 'waiting' | 'done' | 'failed';
  /** Where it stopped and why, or the approval that it waits for. */
  message?: string | undefined;
  /** What the engine could not emulate. */
  limits?: string[];
  /** Of a test that failed: the path of a screenshot, and the console as JSON. Or why there is none. */
  evidence?: { screenshot?: string; console?: string; problems: string[] };
}

/** The stored secret that the owner has chosen for each placeholder. */
export type Ties = Record<string, string> | undefined;

export interface RecorderApi {
  state(body: object): { live: (Recording & { id: string }) | null; replay: ReplayState | null };
  start(body: { name: string }): null;
  stop(body: object): { id: string | null };
  list(body: object): RecordingSummary[];
  read(body: { id: string }): Recording;
  rename(body: { id: string; name: string }): null;
  delete(body: { id: string } & Undoable): null;
  /** Refuses a recording with a step that could not run. `stored` are the placeholders that a stored secret stands for, and `typed` all that one could. */
  check(body: { recording: unknown; ties?: Ties }): { stored: string[]; typed: string[] };
  /** `asTest` gathers evidence if it fails, and closes its tabs. */
  replay(body: {
    recording: unknown;
    secrets: Record<string, string>;
    ties?: Ties;
    asTest?: boolean | undefined;
  }): ReplayState;
  progress(body: { id: string }): ReplayState;
  cancel(body: { id: string }): null;
}

export function isPlaceholder(value: unknown): value is Placeholder {
  return typeof value === 'object' && value !== null && '$secret' in value;
}

/** A copy with each placeholder replaced. */
export function mapPlaceholders(value: unknown, replace: (placeholder: Placeholder) => unknown): unknown {
  if (isPlaceholder(value)) return replace(value);
  if (Array.isArray(value)) return value.map((item) => mapPlaceholders(item, replace));
  if (typeof value !== 'object' || value === null) return value;
  return Object.fromEntries(Object.entries(value).map(([key, member]) => [key, mapPlaceholders(member, replace)]));
}

/** Each one once, in the order of use. */
export function placeholdersIn(steps: Step[]): Placeholder[] {
  const found = new Map<string, Placeholder>();
  mapPlaceholders(steps, (each) => found.has(each.$secret) || found.set(each.$secret, each));
  return [...found.values()];
}

export function describeArguments(args: Record<string, unknown>): string {
  return Object.entries(mapPlaceholders(args, ({ $secret }) => `‹${$secret}›`) as object)
    .map(([name, value]) => `${name}: ${typeof value === 'string' ? value : JSON.stringify(value)}`)
    .join(', ');
}
