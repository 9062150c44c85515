/** What the daemon can ask of the script that runs in each document. */

import type { Selector } from '../../common/selector.ts';
import type { FormApi, KeyboardApi, OwnerApi, PointerApi } from './input.ts';
import type { Box, Fragment, FrameKey, Identity, Matches, PdfSlot, Point, Target } from './places.ts';
import type { DocumentTools, ToolRegistration, ToolRun } from './tools.ts';
import type { WatchApi } from './watch.ts';

/** The part of the scrolled content that the viewport shows. */
export interface Tile extends Box {
  onScreen: Point;
}

interface TableData {
  /** Empty where the table has no header row. */
  headers: string[];
  rows: string[][];
}

/** The start of an answer whose bytes `readStream` then gives. */
export interface StreamHead {
  id: number;
  status: number;
  headers: Record<string, string>;
}

export interface OutlineOptions {
  ref?: number | undefined;
  interactive?: boolean | undefined;
  maxDepth?: number | undefined;
  depth?: number;
  /** For an action's evidence: keeps the page behind a modal dialog, so that opening one doesn't look like a loss. */
  forComparing?: boolean;
  /** Takes nothing from the cache, even for comparing. */
  isAfresh?: boolean;
}

/** The most that `links` gives, and `forms` for each form. */
export const MAX_LINKS = 20_000;
export const MAX_FIELDS = 200;

/** Boxes are in the viewport. */
export interface TextLayer {
  words: (Box & { text: string; isSpaced: boolean })[];
  links: (Box & { url: string })[];
  isCut: boolean;
}

export interface AuditFinding {
  rule: string;
  impact: string;
  help: string;
  count: number;
  /** The first so many, each as its label and ref. */
  elements: string[];
}

export interface DrawnText {
  text: string;
  box: Box;
  /** A field that a stored secret was typed into. */
  holdsSecret: boolean;
}

export type Evaluation = { running: true } | { text: string; isString: boolean } | { thrown: string };

export interface PageApi extends WatchApi, PointerApi, KeyboardApi, FormApi, OwnerApi {
  /** Does nothing. Every reply tells the document's address and title. */
  ping(): void;
  outline(options: OutlineOptions): Fragment;
  /** `onlyShown`: nothing but what a person sees now, so no notices, no unseen text, and of a PDF only its viewer. */
  text(options: { ref?: number | undefined; includeHidden?: boolean; onlyShown?: boolean }): Fragment;
  /** Walks a large page for a moment, so that the first action there finds most of it walked. True if more is left. */
  readAhead(): boolean;
  /** `seen` is what the agent was shown of a ref. */
  match(selector: Selector, seen?: Identity): Matches;
  /** For a recording: selectors that name only this element, and will after a reload. */
  stableSelectors(target: Target): string[];
  frames(): FrameKey[];
  /** Whether a frame shares this document's origin. If not, its origin (`null` if unknown), and the address it was given. */
  originOfFrame(frame: FrameKey): { isSame: boolean; origin: string; source: string };
  /** In the coordinates of the page. */
  viewport(): Box;
  /** The same, with the number of images in it that are still loading. */
  viewportToCapture(): Box & { loadingImages: number };
  /** Scrolls to one match of a text. `index` wraps around. */
  showMatch(query: string, index: number): { count: number; index: number; box: Box } | undefined;
  bounds(ref: number, reveal: boolean): Box;
  /** Carries a box in a child frame over to this document. For null, gives the frame's own. */
  boundsThroughFrame(frame: FrameKey, box: Box | null, reveal: boolean): Box;
  /** The box of the whole page or of one element, in the coordinates of the content that scrolls. */
  beginStitching(ref?: number, ofContent?: boolean): Box;
  scrollsWithin(ref: number): boolean;
  showTile(corner: Point): Tile;
  /** Prepares the document for capture in one piece. False if only stitching would show it right. */
  prepareFullCapture(medium: 'screen' | 'print'): boolean;
  endStitching(): void;

  nextFrame(): void;
  readBlob(url: string, offset: number): { base64: string; type: string; isLast: boolean };

  elementFacts(ref: number): { bounds: Box } & Record<string, unknown>;
  boxesInViewport(refs: number[]): (Box & { ref: number })[];
  metadata(): Record<string, unknown>;
  links(): { text: string; href: string; ref: string }[];
  forms(): { fields: unknown[] }[];
  findText(query: string, caseSensitive: boolean, limit: number): { match: string; context: string; bounds: Box }[];
  /** What starts above `bottom`, in the viewport's coordinates. */
  textLayer(bottom: number): TextLayer;
  drawnTexts(scope: 'viewport' | 'document'): DrawnText[];
  markup(ref?: number): Fragment;
  /** The tables that an element or the document holds, or the one that the element lies in. */
  tables(ref?: number): { ref: number; label: string }[];
  table(ref: number): TableData;
  pdfs(): PdfSlot[];
  /** Has the reply name the lists that are in the page only in part. */
  surveyGaps(): void;
  /** Asks by GET as the page would, with its cookies and its service worker. Undefined if that fails. What `isShown` comes from the cache if it can. */
  openStream(url: string, options: { isShown: boolean }): StreamHead | undefined;
  /** For the frame in which WebKitGTK shows a PDF: the very bytes that it shows. */
  openViewersPdf(): StreamHead | 'loading' | 'encrypted' | 'broken';
  /** The next bytes. With `cancel`, ends the stream instead. */
  readStream(id: number, cancel: boolean): { base64: string; isLast: boolean };
  isUnderServiceWorker(): boolean;

  /** How many style sheets of other origins keep their own media queries in spite of an emulation. */
  sheetsOutOfReach(): number;
  /** When its load began, or it came back from the cache, and the address that was loaded. */
  pageStart(): { startedAt: number; url: string };
  /** Rises whenever one of its frames has loaded a document. */
  frameLoads(): number;
  /** Needs axe-core as the call's script. Null stands for the whole document. */
  startAudit(id: number, ref: number | null): void;
  /** Null while it runs. */
  auditResult(id: number): { faults: AuditFinding[]; doubts: AuditFinding[] } | { thrown: string } | null;
  /** In milliseconds since the load began. 0 for what the engine has not measured. */
  loadTimings(): Record<string, number>;
  computedStyles(ref: number, names: string[]): Record<string, string>;
  countVisible(selector: Selector): number;
  hideCaret(isHidden: boolean): void;
  /** A field's value as it reads, and for a select as its form would send it too. */
  valueSpellings(target: Target): string[];

  /** Gives the entries that `key` names after the operation, or all of them for null. */
  storage(kind: 'local' | 'session', op: string, key: string | null, value: string | null): [string, string | null][];
  /** localStorage, without `items` if it still has the known digest. Null where the document has none. */
  readStorage(maxChars: number, knownDigest?: string): { digest: string; items?: [string, string][] } | null;
  /** Changes with the document, its cookies and its storage, and with each request, whose answer may set a cookie. */
  loginStamp(): string;
  cookieNames(): string[];
  /** Where an element's link and form lead. Null is the focused element. */
  destinationsOf(ref: number | null): { links: string[]; forms: string[] };
  linkAddresses(): string[];
  /** False where the document has no localStorage. */
  fillStorage(items: [string, string][]): boolean;
  looksSignedOut(): boolean;
  writeDocument(html: string): void;
  formToolValues(name: string): [string, string][];
  evaluation(id: number): Evaluation;

  /** The WebMCP tools of this document: those of one name, or all for null. */
  pageTools(name: string | null): DocumentTools;
  /** Starts exactly this registration, with JSON text as its input. For null, tells how that run stands. */
  runPageTool(id: number, start: (ToolRegistration & { input: string }) | null): ToolRun;
  cancelPageTool(id: number): void;
}
