/** What the daemon can ask of the script that runs in each document. */

import type { Selector } from '../../common/selector.ts';
import type { DocumentTools, ToolRegistration, ToolRun, ToolSummary } from './tools.ts';

export interface Point {
  x: number;
  y: number;
}

/** Presses closer together than this, in quick succession, count up to a double click. */
const DOUBLE_CLICK_PX = 12;

export function isSameSpot(a: Point, b: Point | undefined): boolean {
  return b !== undefined && Math.max(Math.abs(a.x - b.x), Math.abs(a.y - b.y)) < DOUBLE_CLICK_PX;
}

export interface Box extends Point {
  width: number;
  height: number;
}

/** The part of the scrolled content that the viewport shows. */
export interface Tile extends Box {
  onScreen: Point;
}

/** Names one frame element of one document. */
export type FrameKey = string;

/** An element. Where a selector found it, that selector finds its successor after a re-render. */
export interface Target {
  ref: number;
  selector?: Selector;
}

/** A PDF that a document is, or that it embeds without a frame. */
export interface PdfSlot {
  pdf: string;
  isEmbedded: boolean;
}

/** Lines of one document, with a slot wherever a child frame's lines or a PDF's belong. */
export type Fragment = (string | PdfSlot | { frame: FrameKey; depth: number; hasSource?: boolean })[];

interface TableData {
  /** Empty where the table has no header row. */
  headers: string[];
  rows: string[][];
  /** What of the table is not in the page. */
  notice?: string | undefined;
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
}

/** The most that `links` gives, and `forms` for each form. */
export const MAX_LINKS = 20_000;
export const MAX_FIELDS = 200;

export interface Match {
  ref: number;
  /** `role "name"` */
  label: string;
  /** Higher is better: visible over hidden, in front of a modal over behind it, whole text over part of it. */
  rank: number;
  visible: boolean;
}

export interface Matches {
  /** The first few of the best rank. */
  best: Match[];
  count: number;
  frames: FrameKey[];
}

export function targetOf({ ref }: Match, selector: Selector): Target {
  return selector.kind === 'ref' ? { ref } : { ref, selector };
}

/** What a selector names for certain, with no frame left to search. */
export function soleTarget({ best: [first], count, frames }: Matches, selector: Selector): Target | undefined {
  return first?.visible && count === 1 && frames.length === 0 ? targetOf(first, selector) : undefined;
}

export interface DocumentStatus {
  /** It has so many elements that its outline is cached. */
  isLarge: boolean;
  /** Its scripts ran before ours, so `pending` lacks what they started. */
  mayHideWork: boolean;
  readyState: 'loading' | 'interactive' | 'complete';
  contentType: string;
  /** Work that the last action started and that has not ended. */
  pending: string[];
  /** Work of the last action that goes round and round, and so is no longer waited for. */
  repeating: string[];
  /** Intervals, and timers too long to wait for, that the last action set. */
  postponed: string[];
  /** The first few changes of `class`, `style` or `src` that the last action made. */
  restyled: string[];
  scrollY: number;
  /** Counts loads that began and ended with this document still in place: a 204, a download, a stop. */
  abandonedLoads: number;
  /** The address that the last load was for, if a link began it. */
  leftFor?: string;
  /** Counts moves through history that stayed in this document. */
  traversals: number;
  /** Counts the times that this document came back from the history's cache. */
  returns: number;
  /** Counts windows that the page asked for. */
  popups: number;
  /** Since the last action began. */
  gestureNeeds: GestureNeed[];
  /** The address as the driver reports it, user info included. */
  documentUrl: string;
  /** The address before any `pushState`. */
  loadedFrom: string;
  userAgent: string;
  wasRedirected: boolean;
  /** Where its first few forms that post would go. */
  postsTo: string[];
  /** The text of the browser's own error page. */
  failure?: string;
  /** Absent where the document offers none. */
  tools?: ToolSummary;
}

export type Aim =
  | {
      point: Point;
      center: Point;
      box: Box;
      endlesslyAnimated: boolean;
      /** No timer, animation or scroll could move the element by the next frame. */
      isAtRest: boolean;
      hasScrolled: boolean;
      hasNativeList: boolean;
      isOption: boolean;
      link?: string | undefined;
      /** A control inside the element: the one in its middle that the point keeps clear of, or else the one that it is on. */
      inner?: { name: string; isAvoided: boolean } | undefined;
    }
  | { problem: string };

export interface AimOptions {
  mustBeEnabled: boolean;
  afterNextFrame: boolean;
  /** The last press. Another close to it would count as a double click. */
  awayFrom?: Point | undefined;
  /** From the element's top-left. The point is the first, and all must be in the viewport. */
  offsets?: Point[] | undefined;
  /** A drop goes to the middle, whatever control lies there. */
  isDrop?: boolean | undefined;
}

interface Hit {
  ref: number;
  label: string;
  isDisabled: boolean;
  /** Where the point lies in the frame, if it is a frame that was hit. */
  inside?: { frame: FrameKey; point: Point };
}

export type Gesture = 'click' | 'hover' | 'keys';

/** `pressed`: the button went down on the element, and came up elsewhere. `missed`: stopped before it hit another. */
export type InputDelivery = 'landed' | 'pressed' | 'missed' | 'nothing';

export type Modifier = 'ctrl' | 'shift' | 'alt' | 'meta';

/** Points are CSS pixels in a viewport. `count` is for input by script: a real press is counted by the browser. */
export type PointerStep = ({ type: 'move' } & Point) | { type: 'down' | 'up'; button: number; count?: number };

/** Something that the page asked for after input by script, and that the browser allows only after real input. */
export type GestureNeed = { kind: 'tab'; url: string } | { kind: 'popup' | 'clipboard' | 'full screen' };

export interface PointerInput {
  button: number;
  count: number;
  modifiers: Modifier[];
  holdMs?: number | undefined;
}

export interface FocusedElement {
  ref: number;
  label: string;
  isPassword: boolean;
  /** `keys`: any other element, which may act on keys and keeps no text. */
  takes: 'text' | 'code' | 'date' | 'choice' | 'keys';
  isOneLine: boolean;
  /** After this many characters the page may move the focus on, as in a row of boxes for a code. */
  room?: number | undefined;
}

/** Where typed text has ended up. A password's `holds` is left out. */
export type TypingResult =
  | { is: 'there' }
  | { is: 'elsewhere'; field: string }
  | { is: 'unchanged' }
  | { is: 'missing'; field: string; holds?: string | undefined };

export interface FileData {
  name: string;
  type: string;
  base64: string;
}

export interface Field {
  target: Target;
  /** `boxes`: the first of a row that takes one character each. `code`: an editor whose text lies outside its field. */
  kind: 'text' | 'boxes' | 'editor' | 'code' | 'select' | 'toggle' | 'picker' | 'stepper';
  isPassword: boolean;
  /** Its text may be only a search among the options of a custom select. */
  searchesList: boolean;
  /** What the value means for a checkbox, radio button or switch. */
  shouldBeChecked?: boolean | undefined;
}

export interface DownloadRequest {
  url: string;
  /** The name that the link suggests. */
  filename?: string;
  /** Present for a POST. */
  form?: { fields: [string, string][]; isMultipart: boolean };
}

/** Boxes are in the viewport. */
export interface TextLayer {
  words: (Box & { text: string; isSpaced: boolean })[];
  links: (Box & { url: string })[];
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

export type Evaluation = { running: true } | { text: string } | { thrown: string };

/** The options of a select, whose own list can't be seen in a picture. */
export interface Choices {
  options: { label: string; isDisabled: boolean }[];
  chosen: number;
}

export interface PageApi {
  /** Does nothing. Every reply tells the document's address and title. */
  ping(): void;
  status(): DocumentStatus;
  /** The same while an action is followed: input of the next moment still counts as the agent's. */
  watchedStatus(): DocumentStatus;
  /** For how long the document and the network have been still. */
  quietTimes(): { documentMs: number; networkMs: number; isLoading: boolean };
  /** From now on, `status` reports the work that starts. */
  beginWatch(): DocumentStatus;
  stopLoading(): void;
  /** For a hidden page, which cannot tell by itself that the load which was to replace it has ended. */
  noteLoadAbandoned(): void;
  goTo(url: string): void;
  outline(options: OutlineOptions): Fragment;
  /** `onlyShown`: nothing but what a person sees now, so no notices, no unseen text, and of a PDF only its viewer. */
  text(options: { ref?: number | undefined; includeHidden?: boolean; onlyShown?: boolean }): Fragment;
  /** Walks a large page for a moment, so that the first action there finds most of it walked. True if more is left. */
  readAhead(): boolean;
  match(selector: Selector): Matches;
  /** For a recording: selectors that name only this element, and will after a reload. */
  stableSelectors(target: Target): string[];
  frames(): FrameKey[];
  /** Whether a frame shares this document's origin. If not, its origin (`null` if unknown), and the address it was given. */
  originOfFrame(frame: FrameKey): { isSame: boolean; origin: string; source: string };
  /** In the coordinates of the page. */
  viewport(): Box;
  /** Counts those in the viewport. */
  loadingImages(): number;

  /** Scrolls the element into reach, and finds a point at which input hits it. */
  aim(target: Target, options: AimOptions): Aim;
  /** Carries a point in a child frame over to this document. */
  aimThroughFrame(frame: FrameKey, point: Point): { point: Point } | { problem: string };
  /** What a click at this point hits. */
  elementAt(point: Point): Hit | undefined;
  /** Starts to check where real input lands. */
  expectInput(gesture: Gesture, target?: Target, point?: Point): void;
  /** As `expectInput`. With `dismissesDialogs`, none can open until `landing`. */
  expectKeys(dismissesDialogs: boolean): void;
  landing(): InputDelivery;
  /** Keeps the release of a real button or key from the page, for a moment or until this is called with false. */
  withholdRelease(isOn: boolean): void;
  /** Input made by script. With a `target`, a press that would hit another element is withheld. */
  scriptPointer(
    steps: PointerStep[],
    options: { modifiers: Modifier[]; target?: Target | undefined; isOwners?: boolean },
  ): { delivery: InputDelivery; unreadableSheets: number };
  /** The same in two parts, with a real Shift key between them during which the steps run. */
  preparePointer(...given: Parameters<PageApi['scriptPointer']>): void;
  finishPointer(): ReturnType<PageApi['scriptPointer']>;
  scriptKeys(keys: string[], modifiers: Modifier[], isOwners?: boolean): void;
  /** Ends the time in which real input counts as an agent's. `ownerHit` does so too. */
  expectOwnersInput(): void;
  /** Counts the real presses of a key or button. */
  inputCount(): number;
  /** What lies under the owner's press: a frame to enter, or a select whose options to show. */
  ownerHit(point: Point): { inside?: Hit['inside']; choices?: Choices };
  ownerChoose(index: number): void;
  /** Only prepares the steps, as `preparePointer` does. `at` is when the daemon heard of it, in milliseconds. */
  ownerPointer(action: 'down' | 'up' | 'move', point: Point, modifiers: Modifier[], at: number): void;
  ownerWheel(point: Point, dx: number, dy: number): boolean;
  /** Scrolls to one match of a text. `index` wraps around. */
  showMatch(query: string, index: number): { count: number; index: number; box: Box } | undefined;
  holdsFocusedElement(): boolean;

  /** The focused element of this document, if it has one. */
  focused(): FocusedElement | undefined;
  /** Lets a real Shift key pass unseen by the page. Another site's frame can take the focus only after real input. */
  expectGestureKey(): void;
  focus(target: Target, caretAtEnd: boolean): void;
  field(target: Target, value: string): Field;
  /** Focuses a text field, and types over its whole value. Returns false if the page took none of it. */
  replaceValue(target: Target, text: string): boolean;
  /** Only an input or a text area can be kept out of readings. */
  takesSecret(target: Target): boolean;
  /** False if the page has moved the focus on. */
  focusForSecret(target: Target, caretAtEnd: boolean): boolean;
  /** Types over the whole value of a field that has the focus. */
  insertSecret(target: Target, text: string): 'taken' | 'refused' | 'moved';
  /** Stops when the field loses the focus, and gives the number of keys that went in. */
  typeSecret(target: Target, keys: string[], replaces: boolean): number;
  /** Types over the selection of the focused editor. */
  replaceSelection(text: string): void;
  /** Sets a select or a picker, and returns how the value will read if the page keeps it. */
  setValue(target: Target, value: string): string;
  readValue(target: Target): string;
  /** The values of a box and of those beside it, over which a page may have spread a code. */
  readRow(target: Target): string | undefined;
  isListOpen(target: Target): boolean;
  /** What the focused editor would copy, where it says. The real clipboard is left alone. */
  copySelection(): string | undefined;
  /** Looks for the text in the fields that have had keys since the action began, or since the last success or final check. */
  checkTyping(text: string, meant: number, isFinal: boolean): TypingResult;
  /** `taken`: by the page's own handler. `inserted`: into the focused field, for `checkTyping` to find. */
  paste(target: Target | null, text: string, html: string | null): 'taken' | 'inserted' | 'blocked' | 'ignored';
  /** The text around each place where these words stand. */
  placesOfText(words: string, within: Target | null, caseSensitive: boolean): string[];
  /** Selects the first such place. */
  selectText(words: string, within: Target | null, caseSensitive: boolean): void;
  /** Gives the selected text. `focus` then leaves that selection alone. */
  keepSelection(): string;

  bounds(ref: number, reveal: boolean): Box;
  /** Carries a box in a child frame over to this document. For null, gives the frame's own. */
  boundsThroughFrame(frame: FrameKey, box: Box | null, reveal: boolean): Box;
  /** The box of the whole page or of one element, in the coordinates of the content that scrolls. */
  beginStitching(ref?: number): Box;
  showTile(corner: Point): Tile;
  /** Prepares the document for capture in one piece. False if only stitching would show it right. */
  prepareFullCapture(medium: 'screen' | 'print'): boolean;
  endStitching(): void;

  nextFrame(): void;
  /** Asks for a frame and does not wait. WebKit confirms a move of the pointer only with one, and idles until asked. */
  startDrawing(): void;
  /**
   * Where the element is, and a digest of the page but for its announcements to screen readers. Undefined for a canvas,
   * where what is dragged is only drawn.
   */
  placeOf(target: Target): { box: string; announced: string; rest: string } | undefined;
  /** Call during a press. Begins an HTML drag if a move would, and gives its data. */
  startDrag(): [string, string][] | undefined;
  /** Whether the page accepted it. `data` is for a drag that began in another frame. */
  drop(point: Point, data: [string, string][]): boolean;
  /** Whether the page took the files. */
  dropFiles(point: Point, files: FileData[]): boolean;
  /** The release that follows is kept from the page. */
  endDrag(): void;
  /** `scroller` is a ref, or null for the document. `wasHandled`: the page took the wheel, so nothing was scrolled. */
  scroll(
    target: Target | null,
    distance: Partial<Record<'x' | 'y' | 'dx' | 'dy', number | undefined>>,
  ): { scroller: number | null; wasHandled: boolean; from: Point };
  scrollPosition(ref: number | null): Point & { maxX: number; maxY: number };
  /**
   * Takes the focus to the button of this field's form, as the click on it will. Gives those of the fields that the
   * browser would not send with that form.
   */
  leaveFields(last: Target, fields: number[]): number[];
  planSubmit(target: Target): { form: number; invalid: string[]; button: { ref: number; label: string } | undefined };
  requestSubmit(form: number): void;
  /** Since `planSubmit`. `refused`: the page left it to the browser, which began no load. */
  submission(): 'none' | 'made' | 'refused';

  /** `input`: the element is, labels or holds a file input. Otherwise the next chooser that opens is caught. */
  findFileInput(target: Target): 'input' | 'clickable' | 'plain';
  /** The input that was found or caught, and the names of the files that it has received since. */
  fileInput(): { ref: number | undefined; received: string[]; takesMany: boolean; accept: string } | undefined;
  clearFileInput(): void;
  /** Whether that input is one that a person clicked. */
  awaitsOwnersFiles(): boolean;
  giveFiles(files: FileData[]): void;
  /** What following this link or sending this form would ask for. Undefined if only a click can tell. */
  requestBehind(
    target: Target,
  ): (DownloadRequest & { source: 'link' | 'image' | 'form'; hasHandler?: boolean }) | undefined;
  /** Holds back the next link or form that the browser would follow, once the page's handlers have had it. */
  catchRequest(): void;
  /** Ends that, and gives what was held back. */
  caughtRequest(): DownloadRequest | undefined;
  readBlob(url: string, offset: number): { base64: string; type: string; isLast: boolean };

  elementFacts(ref: number): { bounds: Box } & Record<string, unknown>;
  boxesInViewport(refs: number[]): (Box & { ref: number })[];
  metadata(): Record<string, unknown>;
  links(): { text: string; href: string; ref: string }[];
  forms(): { fields: unknown[] }[];
  findText(query: string, caseSensitive: boolean, limit: number): { match: string; context: string; bounds: Box }[];
  textLayer(): TextLayer;
  drawnTexts(scope: 'viewport' | 'document'): DrawnText[];
  markup(ref?: number): Fragment;
  /** The tables that an element or the document holds, or the one that the element lies in. */
  tables(ref?: number): { ref: number; label: string }[];
  table(ref: number): TableData;
  pdfs(): PdfSlot[];
  /** The notices of lists that are in the page only in part. */
  gaps(): string[];
  /** Asks by GET as the page would, with its cookies and its service worker. Undefined if that fails. */
  openStream(url: string, options: { followsRedirects: boolean }): StreamHead | undefined;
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
  /** False where the document has no localStorage. */
  fillStorage(items: [string, string][]): boolean;
  writeDocument(html: string): void;
  formToolValues(name: string): [string, string][];
  evaluation(id: number): Evaluation;

  /** The WebMCP tools of this document: those of one name, or all for null. */
  pageTools(name: string | null): DocumentTools;
  /** Starts exactly this registration, with JSON text as its input. For null, tells how that run stands. */
  runPageTool(id: number, start: (ToolRegistration & { input: string }) | null): ToolRun;
  cancelPageTool(id: number): void;
}
