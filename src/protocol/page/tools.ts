/** What the page script and the daemon say to each other about the tools that a page offers (WebMCP). */

export const TOOL_NAME = /^[\w.-]{1,128}$/;
export const HINTS = ['consequentialHint', 'debugging', 'readOnlyHint', 'untrustedContentHint'] as const;
export const MAX_LISTED_TOOLS = 500;
export const MAX_DEFINITION_CHARS = 50_000;
export const MAX_ANSWER_CHARS = 20_000;

export interface ToolDefinition {
  name: string;
  title: string;
  description: string;
  inputSchema?: unknown;
  outputSchema?: unknown;
  annotations?: Partial<Record<(typeof HINTS)[number], boolean>> | undefined;
  /** For a form. Where it sends its fields is a part of what it does. */
  form?: { action: string; method: string; submits: boolean };
}

export interface ToolRegistration {
  /** Never used for another registration in the same document. */
  key: string;
  /** A `ToolDefinition`, as JSON text. */
  definition: string;
}

export interface ToolFrame {
  key: string;
  /** The origins that `allow` grants tools to, `*` among them. Absent if it doesn't name the feature. */
  allowed?: string[] | undefined;
  /** Sandboxed into an origin of its own. */
  isOpaque: boolean;
}

export interface DocumentTools {
  tools: ToolRegistration[];
  /** How many more there are, which were too many or too large. */
  omitted: number;
  /** The page has asked for time to register more. */
  isWaiting: boolean;
  /** The page's own polyfill did not give its list. */
  isIncomplete: boolean;
  frames: ToolFrame[];
}

/** Sent with a document's status, so that pages without tools cost no extra command. */
export interface ToolSummary {
  count: number;
  /** The first few names that were not there when the action began. */
  appeared: string[];
  mayBeInFrames: boolean;
  /** The start of the action's own tool's answer, for when a dialog has held it up. */
  lateAnswer?: string | undefined;
}

export interface ToolAnswer {
  /** `filled` and `submitted` are forms that gave no answer. `invalid` is one that was filled, and refused to go. */
  state: 'answered' | 'failed' | 'filled' | 'submitted' | 'invalid';
  text: string;
  /** The length of `text` before it was cut. */
  length: number;
}

/** `stale`: that registration is gone or has changed, and nothing ran. */
export type ToolRun = ToolAnswer | { state: 'running' } | { state: 'stale' };
