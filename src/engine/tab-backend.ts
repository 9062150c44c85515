import type { Cookie } from '../common/cookie.ts';
import type { Modifier, PointerStep } from '../protocol/page/input.ts';
import type { DialogType, PageReply, PageRequest } from '../protocol/page/messages.ts';
import type { Overrides } from '../protocol/page/overrides.ts';
import type { FrameKey } from '../protocol/page/places.ts';
import type { Region } from '../protocol/window/messages.ts';
import type { Size } from '../system/images.ts';

/** The commands for one tab. They start things and report facts; all waiting and judging is done in `src/browser`. */
export interface TabBackend {
  /** An earlier command still has no answer. */
  readonly isStuck: boolean;

  /** Readies a tab that the daemon has opened. */
  setUp(isInFront: boolean): Promise<void>;
  /** Opens a blank tab from within this one. See `Backend.listTabs` for why the handle goes to a callback. */
  openAnother(takeIn: (handle: string) => void): Promise<void>;
  /** False if the page is stuck where the backend cannot reach it. */
  close(): Promise<boolean>;
  /** Asks the system to minimise the tab's window. Only `doctor --deep` does, to get a hidden page. */
  minimize(): Promise<void>;
  resizeViewport(wanted: Size, current: Size): Promise<void>;

  /** These three return once the load has been asked for. */
  load(url: string): Promise<void>;
  reload(): Promise<void>;
  traverse(direction: 'back' | 'forward'): Promise<void>;
  /** The browser's word, which no page can forge. It is already the address of a load that is under way or has failed. */
  address(): Promise<string>;

  /** Whether the document that is shown has come from this address's site, and is not merely being left for it. */
  shows(address: string): Promise<boolean>;
  callPageScript<Result>(call: PageScriptCall<Result>): Promise<Result>;

  /** Points are in the top document's viewport. */
  sendPointer(steps: PointerStep[], held: Modifier[], sending: Sending): Promise<void>;
  /** Keys are named as by `KeyboardEvent.key`. */
  sendKeys(frames: FrameKey[], keys: string[], held: Modifier[], sending: Sending): Promise<void>;
  /** A button or a key is still down, in any tab, since a dialog or a closing page came before its release. */
  readonly owesRelease: boolean;
  releaseInput(): Promise<void>;
  /** Puts files into a file input. False if the browser runs on another machine. */
  chooseFiles(frames: FrameKey[], ref: number, paths: string[]): Promise<boolean>;

  dialog(): Promise<Dialog | undefined>;
  /** False if the dialog had gone already. */
  answerDialog(dialog: Dialog, accepts: boolean, promptText: string | undefined): Promise<boolean>;

  /** These three concern only the cookies of the document that is shown. */
  cookies(frames: FrameKey[]): Promise<Cookie[]>;
  addCookie(cookie: Cookie): Promise<void>;
  deleteCookies(): Promise<void>;

  /** A PNG of the viewport. */
  screenshot(): Promise<Buffer>;
  /** A PNG that is painted for the occasion, whichever tab is current and without disturbing the page. */
  paint?(region: Region): Promise<Buffer>;
  /** A PDF with real text and vector graphics. */
  print?(): Promise<Buffer>;
  /** For the header and for scripts. Null goes back to the browser's own. */
  setUserAgent?(userAgent: string | null): Promise<void>;
  /** Has each new document get them before its first script. */
  setOverrides?(overrides: Overrides): Promise<void>;
  setZoom?(zoom: number): Promise<void>;
}

export interface Sending {
  /** Called as the input leaves, after which it may have had its effect even if the command fails. */
  onSent(): void;
  /** Hears how long the press of a single click took. If it says no, the release waits for `releaseInput`. */
  mayRelease?: ((pressMs: number) => boolean) | undefined;
}

export interface CommandOptions {
  /** Withdraws a command that has not been sent yet. */
  signal?: AbortSignal;
  /** Deals with a dialog that opened as a command was on its way, which is then too late to take back. */
  onDialog?: () => Promise<void>;
}

/** `request` and `takeIn` run right before and after the command, with no other tab's command between them as a rule. */
export interface PageScriptCall<Result> {
  frames: FrameKey[];
  /** Put the page script into the document if it is absent. */
  install: boolean;
  /** The body of an async function, for `eval_js`. */
  agentScript: string | undefined;
  request(): PageRequest;
  takeIn(answer: PageScriptAnswer): Result;
}

/** `cut off`: a dialog opened before the answer came. */
export type PageScriptAnswer = { url: string; reply: PageReply } | 'absent' | 'cut off';

export interface Dialog {
  /** `dialog` if it opened before the page script arrived, which is when its kind can't be told. */
  type: DialogType | 'dialog';
  text: string;
  /** What a prompt's field starts with. */
  defaultText?: string | undefined;
}
