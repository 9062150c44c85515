/** The action log and the tabs' logs, as the dashboard reads them. */

import type { Decision } from '../../common/permissions.ts';
import type { ConsoleEntry, RequestEntry } from '../page/messages.ts';

export interface ActionEntry {
  time: string;
  client: string;
  tab?: string | undefined;
  /** A batch or a script has an id, which each of its steps names. */
  flow?: string;
  stepOf?: string;
  /** The id of the task that the call was made in. */
  task?: string | undefined;
  url?: string | undefined;
  tool: string;
  arguments: Record<string, unknown>;
  /** A summary, never what was read from a page. */
  result: string;
  /** What a page said of its tool or in its dialog. */
  claim?: Record<string, string> | undefined;
  /** Each permission that the call needed, and who or what ruled on it. */
  decision?: Decision[] | undefined;
  /** The start of a page tool's answer, which is not trusted. */
  pageAnswer?: string | undefined;
  /** What was seen to happen after an action. */
  evidence?: string[] | undefined;
  durationMs: number;
  /** `ok`, or an error code. */
  outcome: string;
}

/** `before` and `after` are entry ids, which stay valid across rotations. */
export interface LogQuery {
  /** Words that must all occur, in any case. */
  text: string;
  tool: string;
  errors: boolean;
  limit: number;
  before?: string | undefined;
  after?: string | undefined;
}

export interface LogPage {
  /** Newest first. */
  entries: (ActionEntry & { id: string })[];
  /** The newest line that was looked at. */
  head?: string | undefined;
  /** Where to go on, unless the search has reached the end. */
  next?: string | undefined;
}

export type LoggedRequest = Omit<RequestEntry, `request${string}` | `response${string}`> & { id: string };

export interface ActivityApi {
  search(body: LogQuery): LogPage;
  sources(body: object): { tools: string[]; tabs: { id: string; title: string; url: string }[]; startsLate: boolean };
  console(body: { tab: string }): ConsoleEntry[];
  network(body: { tab: string }): LoggedRequest[];
  request(body: { tab: string; id: string }): Partial<RequestEntry> | null;
}
