/** The request and the reply of each call to the page script, and the events that come with a reply. */

import type { ErrorCode } from '../../common/errors.ts';
import type { PersonsStep } from '../owner/recording.ts';
import type { PageApi } from './api.ts';
import type { DownloadRequest } from './input.ts';
import type { Overrides } from './overrides.ts';
import type { FrameKey } from './places.ts';

/** The page script sits on `window` under the symbol with this name. */
export const BRIDGE_KEY = 'mcp-browser';

/** Where the script runs early, it hands over events that no call has picked up in a DOM event of this name. */
export const HANDOVER_EVENT = 'mcp-browser:events';

/** The DOM event in which an early script asks for a file chooser. Its detail is `one` or `many`. */
export const CHOOSER_EVENT = 'mcp-browser:chooser';

export interface Bridge {
  document: unknown;
  /** Takes a `PageRequest` and gives a `PageReply`, as JSON text: a page's own `toJSON` would mangle objects. */
  /** Null if the page was put away before it could answer. */
  call(request: string, script?: () => Promise<unknown>): Promise<string | null>;
  frameElement(key: FrameKey): unknown;
  element(ref: number): unknown;
  /** Tells the script that the driver is about to switch to another window. */
  leave(): void;
  setRecording(isRecording: boolean): void;
  /** For a frame of the same origin, which may be gone before the daemon next visits it. */
  takeStep(step: PersonsStep): void;
  /** For a document to pass them on to its frames of the same origin. */
  setOverrides(overrides: Overrides): void;
}

export interface PageQuestion {
  method: keyof PageApi;
  args: unknown[];
}

export interface PageRequest extends PageQuestion {
  /** A request that is sent twice runs once. */
  id: number;

  /** Run only in this document. */
  doc: string | undefined;
  nextRef: number;
  /** Requests whose answers never arrived. The refs they handed out were given to others since. */
  lost: number[];
  /** Entering a frame took the focus from the top document, which should take it back. */
  refocus: boolean;
  isRecording: boolean;
  userAgent: string | undefined;
  /** Left out where the document is known to have the current ones. */
  overrides: Overrides | undefined;
}

export interface PageReply {
  /** By the browser's clock, in epoch milliseconds. */
  at: number;
  doc: string;
  title: string;
  /** The address of the favicon that it names, or empty. */
  icon: string;
  /** Differs from the URL's origin in `about:blank` and the like. A page can set it, so it only ever tightens a rule. */
  origin: string;
  /** Another document is being loaded in place of this one. */
  leaving: boolean;
  /** `behind`: its window is not the one that takes input. `hidden`: none of it can be seen, so it gets no frames. */
  windowState: 'front' | 'behind' | 'hidden';
  /** Whether input has arrived since the last reply. */
  hadInput: boolean;
  history: { length: number; isNewest: boolean };
  overridesVersion: string;
  /** As in `PageVisit`. */
  entry: number;
  value?: unknown;

  error?: { code: ErrorCode; message: string };
  nextRef: number;
  /** Each ref in the answer, with its `Identity`. */
  mentions: [ref: number, label: string, row: string][];
  /** The notices in the answer that tell of missing content. */
  gaps: string[];
  /** What is still on its way, so that a reading may be only a part. */
  arriving?: string | undefined;
  events: PageEvent[];
}

export const CONSOLE_LEVELS = ['log', 'info', 'warn', 'error', 'debug', 'exception', 'rejection'] as const;

export interface ConsoleEntry {
  level: (typeof CONSOLE_LEVELS)[number];
  message: string;
  /** As WebKit writes it: a line of `name@address:line:column` for each call. */
  stack?: string | undefined;
  /** Only from a top document. */
  doc?: string | undefined;
  /** Epoch milliseconds. */
  at: number;
}

export interface RequestEntry {
  kind: string;
  /** Empty where resource timing is all that is known. */
  method: string;
  url: string;
  /** Epoch milliseconds. */
  startedAt: number;
  status?: number;
  duration?: number;
  error?: string;
  /** A mock rule, or being offline, answered in the server's place. */
  mocked?: boolean;
  requestHeaders?: Record<string, string>;
  requestBody?: string | undefined;
  responseHeaders?: Record<string, string>;
  responseBody?: string | undefined;
  /** Of a WebSocket. Each report adds to the earlier ones. */
  messages?: { direction: 'sent' | 'received'; at: number; data: string; skippedBefore?: number }[];
}

export type DialogType = 'alert' | 'confirm' | 'prompt';

export type PageEvent =
  | { type: 'console'; entry: ConsoleEntry }
  | { type: 'dialog-dismissed'; dialog: DialogType; text: string; wasTyping: boolean }
  | { type: 'request'; key: string; details: Partial<RequestEntry> }
  | { type: 'download'; request: DownloadRequest }
  | { type: 'external-link'; url: string }
  | { type: 'print' }
  /** The page warned of unsaved work, and the browser left it all the same. */
  | { type: 'warning' }
  | { type: 'mock-used'; rule: number; request: string }
  /** What a form would post to one of these addresses. The engine does not tell. */
  | { type: 'form-body'; urls: string[]; body: string; at: number }
  | { type: 'step'; step: PersonsStep }
  /** From a top document: a frame of another origin has noted the step of that time, which may be lost with it. */
  | { type: 'step-in-frame'; at: number }
  /** What a password field holds. A later event with the same `entry` replaces this one. */
  | { type: 'password'; entry: string; field: string; value: string }
  | { type: 'dropped'; count: number };

/** How many downloads of one action the page script and the daemon keep. Further ones are only counted. */
export const MAX_CAUGHT_DOWNLOADS = 50;
