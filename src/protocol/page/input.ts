/** The page script's part in giving input. */

import type { Box, FrameKey, Point, Target } from './places.ts';

interface Hit {
  ref: number;
  label: string;
  isDisabled: boolean;
  /** Where the point lies in the frame, if it is a frame that was hit. */
  inside?: { frame: FrameKey; point: Point };
}

export type Modifier = 'ctrl' | 'shift' | 'alt' | 'meta';

/** Points are CSS pixels in a viewport. `count` is for input by script: a real press is counted by the browser. */
export type PointerStep = ({ type: 'move' } & Point) | { type: 'down' | 'up'; button: number; count?: number };

export interface PointerInput {
  button: number;
  count: number;
  modifiers: Modifier[];
  holdMs?: number | undefined;
}

export interface FocusedElement extends Target {
  label: string;
  isPassword: boolean;
  /** `keys`: any other element, which may act on keys and keeps no text. */
  takes: 'text' | 'code' | 'date' | 'choice' | 'keys';
  isOneLine: boolean;
  /** For how long it has had the focus, where that is known. */
  focusedMs?: number | undefined;
  /** After this many characters the page may move the focus on, as in a row of boxes for a code. */
  room?: number | undefined;
}

export interface FileData {
  name: string;
  /** From the name of the folder that was given. */
  relativePath?: string;
  type: string;
  base64: string;
}

export interface DownloadRequest {
  url: string;
  /** The name that the link suggests. */
  filename?: string;
  /** Present for a POST. */
  form?: { fields: [string, string][]; isMultipart: boolean };
}

/** The options of a select, whose own list can't be seen in a picture. */
export interface Choices {
  options: { label: string; isDisabled: boolean }[];
  chosen: number;
}

export interface Spot {
  point: Point;
  center: Point;
  box: Box;
  endlesslyAnimated: boolean;
  hasNativeList: boolean;
  isOption: boolean;
  /** Where it leads, if it is a link or lies in one. */
  link?: string | undefined;
  /** A control inside the element: the one in its middle that the point keeps clear of, or else the one that it is on. */
  inner?: { name: string; isAvoided: boolean } | undefined;
}

type Aim = Spot | { problem: string };

export interface AimOptions {
  mayBeDisabled?: boolean | undefined;
  /** The last press. Another close to it would count as a double click. */
  awayFrom?: Point | undefined;
  /** From the element's top-left. The point is the first, and all must be in the viewport. */
  offsets?: Point[] | undefined;
  /** A drop goes to the middle, whatever control lies there. */
  isDrop?: boolean | undefined;
}

export interface Arrival {
  /** `pressed`: the button went down on the element, and came up elsewhere. `missed`: stopped before it hit another. */
  delivery: 'landed' | 'pressed' | 'missed' | 'nothing';
  /** For input by script: the style sheets of other origins, whose `:hover` rules stay unused. */
  unreadableSheets?: number;
  /** For keys that missed: how many went in before, and what has the focus. */
  stray?: { passed: number; focus: string | undefined };
}

export function stepsOfClick({ x, y }: Point, { button, count }: PointerInput): PointerStep[] {
  const press = (_: unknown, index: number) =>
    (['down', 'up'] as const).map((type) => ({ type, button, count: index + 1 }));
  return [{ type: 'move', x, y }, ...Array.from({ length: count }, press).flat()];
}

export interface Field {
  target: Target;
  /** `boxes`: the first of a row that takes one character each. `code`: an editor whose text lies outside its field. */
  kind: 'text' | 'boxes' | 'editor' | 'code' | 'select' | 'toggle' | 'picker' | 'stepper' | 'dropdown';
  /** Of a list that the page has built. */
  isOpen?: boolean;
  isPassword: boolean;
  /** For a checkbox, radio button or switch: what the value means, and whether it is so already. */
  toggle?: { wanted: boolean; isSo: boolean } | undefined;
}

export interface FieldState {
  value: string;
  /** The values of a box and of those beside it, over which a page may have spread a code. */
  row?: string | undefined;
  /** Its text is only a search among the options of a custom select, whose list is open. */
  isSearching: boolean;
  /** What a list that the page has built shows as its choice. */
  choice?: string | undefined;
  language: string;
}

/** Whether typed text is in its field. A password's `holds` is left out. */
export type TypingResult =
  { is: 'there' | 'unchanged' | 'gone' } | { is: 'missing' | 'unclear'; field: string; holds?: string | undefined };

export interface PointerApi {
  /** Scrolls the element into reach, and finds a point at which input hits it. */
  aim(target: Target, options: AimOptions): Aim;
  /** Carries a point in a child frame over to this document. */
  aimThroughFrame(frame: FrameKey, point: Point): { point: Point } | { problem: string };
  /** What a click at this point hits. */
  elementAt(point: Point): Hit | undefined;
  /** Starts to check where real input lands. A press that would hit anything but `target` is withheld. */
  expectPointer(gesture: 'click' | 'hover', target?: Target, point?: Point): void;
  /** What became of the input that was expected or prepared. */
  arrival(): Arrival;
  /** Keeps the release of a real button or key from the page, for a moment or until this is called with false. */
  withholdRelease(isOn: boolean): void;
  /** Input made by script. With a `target`, a press that would hit another element is withheld. */
  scriptPointer(
    steps: PointerStep[],
    options: { modifiers: Modifier[]; target?: Target | undefined; isOwners?: boolean },
  ): Arrival;
  /** The same, but the steps run during the real Shift key that follows, or else at `arrival`. */
  preparePointer(...given: Parameters<PointerApi['scriptPointer']>): void;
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
}

export interface CopiedText {
  text: string;
  html?: string;
}

export interface KeyboardApi {
  /** The page script runs the command of the next Command chord. */
  takeOverChord(clipboard: CopiedText | null): void;
  chordOutcome(): { copied?: CopiedText; problem?: string };
  holdsFocusedElement(): boolean;
  /** The focused element of this document, if it has one. */
  focused(): FocusedElement | undefined;
  /** Gives the element that took the focus, though the page may move that on at once. */
  focus(target: Target, caretAtEnd: boolean): FocusedElement | undefined;
  /** Lets a real Shift key pass unseen by the page. Another site's frame can take the focus only after real input. */
  expectGestureKey(): void;
  /** Keys that would reach anything but `meant` are withheld. With `dismissesDialogs`, none opens until `arrival`. */
  expectKeys(meant: Target | null, dismissesDialogs: boolean): void;
  scriptKeys(keys: string[], modifiers: Modifier[], options?: { meant?: Target | null; isOwners?: boolean }): Arrival;
  /** Looks for the text in the fields that have had keys since the action began, or since the last success or final check. */
  checkTyping(text: string, isFinal: boolean): TypingResult;
  /**
   * `taken`: by the page's own handler. `inserted`: for `checkTyping` to find. `diverted`: into a field that the handler
   * chose. `moved`: nothing was pasted, as the element has lost the focus.
   */
  paste(
    target: Target | null,
    content: { text: string; html?: string | undefined; needsFocus: boolean },
  ): 'taken' | 'inserted' | 'diverted' | 'blocked' | 'ignored' | 'moved';
  /** Types over the selection of the focused editor. False, with nothing typed, if that is not `meant`. */
  replaceSelection(text: string, meant?: Target): boolean;
  /** What the focused editor would copy, where it says. The real clipboard is left alone. */
  copySelection(): string | undefined;
  /** The text around each place where these words stand. */
  placesOfText(words: string, within: Target | null, caseSensitive: boolean): string[];
  /** Selects the first such place. */
  selectText(words: string, within: Target | null, caseSensitive: boolean): void;
  /** Gives the selected text. `focus` then leaves that selection alone. */
  keepSelection(): string;
  /** Only an input or a text area can be kept out of readings. */
  takesSecret(target: Target): boolean;
  /** The option of that name in the field's open list, or else the names of its options. */
  optionFor(
    target: Target,
    value: string,
  ): { ref: number; label: string; name: string; isChosen: boolean } | { others: string[] };
  /** What a copy, or a drag of `source`, could take along. The text is for the daemon's eyes alone. */
  carriedText(source: Target | null, wantsText: boolean): { isPassword: boolean; text: string };
  /** False if the page has moved the focus on. */
  focusForSecret(target: Target, caretAtEnd: boolean): boolean;
  /** Types over the whole value of a field that has the focus. */
  insertSecret(target: Target, text: string): 'taken' | 'refused' | 'moved';
  /** Stops when the field loses the focus, and gives the number of keys that went in. */
  typeSecret(target: Target, keys: string[], replaces: boolean): number;
}

export interface FormApi {
  /** The field that an element stands for. The value may name one of a group of radio buttons. */
  field(target: Target, value: string): Field;
  /** Focuses a text field, and types over its whole value. `refused`: the page took none of it. `moved`: none was typed. */
  replaceValue(target: Target, text: string): 'taken' | 'refused' | 'moved';
  /** Sets a select or a picker, and returns how the value will read if the page keeps it. */
  setValue(target: Target, value: string): string;
  /** Null for one that is gone. */
  readFields(targets: Target[]): (FieldState | null)[];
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
  fileInput():
    | { ref: number | undefined; received: string[]; takesMany: boolean; takesFolder: boolean; accept: string }
    | undefined;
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
}

export interface OwnerApi {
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
}
