/** The two whole questions of an action: `prepare` before its input, and `observe` after it. */

import type { Selector } from '../../common/selector.ts';
import type { AimOptions, Arrival, Field, FieldState, PointerInput, Spot } from './input.ts';
import type { Fragment, Identity, Matches, Target } from './places.ts';
import type { ToolSummary } from './tools.ts';

/** Something that the page asked for after input by script, and that the browser allows only after real input. */
export type GestureNeed = { kind: 'tab'; url: string } | { kind: 'popup' | 'clipboard' | 'full screen' };

export interface DocumentStatus {
  /** It has so many elements that its outline is cached. */
  isLarge: boolean;
  /** Its scripts ran before ours, so what they started then is not known. */
  mayHideWork: boolean;
  /** A PDF counts as loaded, though it stays "loading" for as long as it is shown. */
  progress: 'arriving' | 'parsed' | 'loaded';
  contentType: string;
  /** Since the document began to arrive. */
  ageMs: number;
  scrollY: number;
  /** Counts loads that began and ended with this document still in place: a 204, a download, a stop. */
  abandonedLoads: number;
  /** The address that the last load was for, if a link began it. */
  leftFor?: string | undefined;
  /** Counts moves through history that stayed in this document. */
  traversals: number;
  /** Counts the times that this document came back from the history's cache. */
  returns: number;
  /** Counts windows that the page asked for, and apart from these, whatever else might have opened one. */
  popups: number;
  possiblePopups: number;
  /** The address as the driver reports it, user info included. */
  documentUrl: string;
  /** The address before any `pushState`. */
  loadedFrom: string;
  userAgent: string;
  wasRedirected: boolean;
  hasFrames: boolean;
  /** Where its first few forms that post would go. */
  postsTo: string[];
  /** The text of the browser's own error page. */
  failure?: string | undefined;
}

/** What an action needs of its element. */
export interface Needs extends AimOptions {
  /** It is to be filled with this. */
  value?: string | undefined;
  /** It is to be clicked. `byScriptBehind`: a real pointer does not reach a window that lacks the focus. */
  click?: (PointerInput & { byScriptBehind: boolean }) | undefined;
}

/** `expects` is how the page has been readied for the click. */
export type Readiness = (Spot & { field?: Field | undefined; expects?: 'real' | 'script' }) | { problem: string };

export interface WatchStart {
  status: DocumentStatus;
  outline?: Fragment | undefined;
}

export interface Prepared extends WatchStart {
  matches: Matches;
  /** Absent unless the selector names one element for certain, in a page with no frames that is not leaving. */
  readiness?: Readiness;
}

/** What a look after input should wait for, and bring back once the wait is over. */
export interface Question {
  /** A field's page gets time for a longer debounce. */
  isPatient?: boolean;
  fields?: Target[];
  /** The browser has been asked for another page, so the work of the one that is there is not waited for. */
  isToBeLeft?: boolean;
  /** It is the call's last step, so the outline is wanted too. */
  isFinal?: boolean;
}

export const TRACE_KINDS = [
  'shortfall',
  'unfinished',
  'repeating',
  'postponed',
  'unfollowed',
  'restyled',
  'moved',
  'passed',
  'alert',
  'passed alert',
  'toast',
] as const;

/** A sign of the action that no outline shows. A minor one matters only where the outline is unchanged. */
export interface Trace {
  kind: (typeof TRACE_KINDS)[number];
  text: string;
  isMinor?: boolean;
}

export interface Observed extends WatchStart {
  /** Where input was expected. */
  arrival?: Arrival | undefined;
  /** What the action started and is still waited for. The members below come only once the wait is over. */
  pending: string[];
  hasWaited: boolean;
  traces?: Trace[];
  gestureNeeds?: GestureNeed[];
  fields?: (FieldState | null)[] | undefined;
  /** Absent where the document offers none. */
  tools?: ToolSummary | undefined;
}

export interface WatchApi {
  status(): DocumentStatus;
  /** `match`, `ready` and, with `begins`, `beginWatch`, as far as each allows the next. */
  prepare(selector: Selector, needs: Needs, options: { seen: Identity | undefined; begins: boolean }): Prepared;
  /** Whether the element is visible, enabled, still and uncovered, once it has been scrolled into reach. */
  ready(target: Target, needs: Needs): Readiness;
  /** From now on, `observe` waits for the work that starts. */
  beginWatch(withOutline: boolean): WatchStart;
  /**
   * Waits a moment for that work. Any document but `doc` is new, and must load first. With `givesUp`, the wait is over,
   * and what has not ended is never waited for again.
   */
  observe(question: Question, look: { doc: string | undefined; givesUp: boolean; endsWait: boolean }): Observed;
  /** Lets time pass by the page's and the browser's own clocks, which slow down on a busy machine. */
  passTurns(count: number): void;
  /** For how long the document and the network have been still, and what actions have started that is not over. */
  quietTimes(): { documentMs: number; networkMs: number; isLoading: boolean; work: string[] };
  /** Whether the page's handlers would have a person asked before it is left this way. */
  warnsOfLeaving(way: 'back' | 'forward' | 'load'): boolean;
  stopLoading(): void;
  /** For a hidden page, which cannot tell by itself that the load which was to replace it has ended. */
  noteLoadAbandoned(): void;
  goTo(url: string): void;
}
