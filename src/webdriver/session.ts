import { BackendError, hasFault } from '../common/backend-error.ts';
import type { CommandOptions } from '../engine/tab-backend.ts';
import type { FrameKey } from '../protocol/page/places.ts';
import { settlesWithin } from '../system/waiting.ts';
import { CommandQueue } from './command-queue.ts';
import { type Driver, toBackendError } from './driver.ts';
import { FRAME_ELEMENT, LEAVE } from './page-script.ts';

/** A command that takes longer than this gives up its turn, where the driver can take another meanwhile. */
const PATIENCE_MS = 400;
/** Longer, since a switch that is given up on takes effect later, in the middle of another's turn. */
const SWITCH_PATIENCE_MS = 2500;
const DIALOG_LOOK_MS = 200;
/** The driver answers a command that a dialog cuts off. One that it has not by then is waiting behind the dialog. */
const CUT_OFF_WAIT_MS = 1500;
const JUST_LISTED_MS = 5;
/** Where a second command may hang the driver, it is risked only after this share of the time, as the session would be lost otherwise. */
const SUSPICION = { usual: 0.6, measured: 0.15 };

/** A window, and the path to a frame in it. Without `frames`, any frame will do. */
export interface Place {
  handle: string;
  frames?: FrameKey[] | undefined;
}

export type Command<Result> = (driver: Driver) => Promise<Result>;

/** WebDriver has one current window and frame, so every command takes its turn here and brings the driver along. */
export class Session {
  /** The driver stopped answering, whoever's command it was that met that. */
  hasStalled = false;
  /** Where the browser tells of dialogs by itself, one holds up only its own window. */
  private showsDialog: ((handle: string) => boolean) | undefined;
  private readonly queue = new CommandQueue();
  private at: Place | undefined;
  /** Each window's command that outlasted its turn. Nothing more is sent to that window until it answers. */
  private readonly stalled = new Map<string, { ends: Promise<unknown>; since: number }>();
  /** Windows that the driver has opened and not yet been to. They are blank, but their process takes time to start. */
  private readonly unvisited = new Set<string>();
  /** The windows, if listing them was the last command. */
  private listed: { handles: string[]; at: number } | undefined;
  private suspicion = SUSPICION.usual;
  private lastHandles: string[] = [];
  private lateSwitches = 0;
  private isDeleted = false;
  private hasEnded = false;
  /** Each fails a command that is under way. */
  private readonly unanswered = new Set<(error: BackendError) => void>();

  constructor(
    readonly driver: Driver,
    private readonly overlapsCommands: boolean,
    private readonly timeoutMs: number,
  ) {}

  get currentHandle(): string | undefined {
    return this.at?.handle;
  }

  get isIdle(): boolean {
    return this.queue.isIdle;
  }

  /** Where commands may not overlap, the window whose command waits behind a dialog holds up all others. */
  private get blocker(): string | undefined {
    return this.overlapsCommands ? undefined : [...this.stalled.keys()][0];
  }

  isStalled(handle: string): boolean {
    return this.stalled.has(handle);
  }

  suspectDialogsSooner(): void {
    this.suspicion = SUSPICION.measured;
  }

  learnOfDialogsFrom(showsDialog: (handle: string) => boolean): void {
    this.showsDialog = showsDialog;
  }

  async run<Result>(
    place: Place,
    command: Command<Result>,
    { signal, onDialog }: CommandOptions = {},
  ): Promise<Result> {
    let deadline = Date.now() + this.timeoutMs;
    const awaitAnswer = async (answer: Promise<unknown>, until = deadline) => {
      if (await settlesWithin(answer, until - Date.now(), signal)) return;
      throw new BackendError('tab-stuck', 'no answer', place.handle);
    };
    for (;;) {
      const holder = this.blocker ?? place.handle;
      if (await this.knowsOfDialog(holder)) throw new BackendError('dialog', 'a dialog is open', holder);
      const earlier = this.stalled.get(holder);
      if (earlier) {
        // A window that has timed out once gets only a short second look.
        const until = Math.min(deadline, Math.max(earlier.since + this.timeoutMs, Date.now() + PATIENCE_MS));
        await this.untilAnswerOrDialog(earlier.ends, place.handle, until - Date.now(), signal);
        if (this.showsDialog?.(place.handle)) continue;
        await awaitAnswer(earlier.ends, until);
      }
      const sent = await this.queue.run(() => this.send(place, command), place.handle, signal);
      // Finding the dialog has taken most of the time.
      if (this.blocker) deadline = Date.now() + this.timeoutMs;
      if (!sent) continue;
      while (onDialog && (await this.waitsBehindDialog(sent.answer, place.handle, deadline, signal))) await onDialog();
      return awaitAnswer(sent.answer).then(() => sent.answer);
    }
  }

  /** For reading or answering a window's dialog, which need not wait for a command that is stuck behind it. */
  async runOnDialog<Result>(handle: string, command: Command<Result>): Promise<Result> {
    const done = await this.besideStuckCommand(handle, command);
    return done ? done.result : this.run({ handle }, command);
  }

  /** Call after answering a dialog. Without one, a second command hangs a driver that takes one at a time. */
  async awaitCommandBehindDialog(handle: string): Promise<void> {
    const stuck = this.blocker === handle && this.stalled.get(handle);
    if (stuck) await this.queue.run(() => settlesWithin(stuck.ends, this.timeoutMs * this.suspicion));
  }

  /** A call's health check and its action both begin with this, and one command does for the two. */
  async windowHandles(): Promise<string[]> {
    if (this.listed && this.isIdle && performance.now() - this.listed.at < JUST_LISTED_MS) return this.listed.handles;
    return this.inTurn(async (driver) => {
      const handles = this.blocker ? this.lastHandles : await driver.getWindowHandles();
      this.lastHandles = handles;
      // A browser that tells of its dialogs also tells of its tabs, and that news must not be answered from memory.
      if (!this.showsDialog) this.listed = { handles, at: performance.now() };
      return handles;
    });
  }

  /** A window, not a tab: MiniBrowser draws no frames for a tab that isn't in front. */
  async openWindow(from: string): Promise<string> {
    const { handle } = await this.run({ handle: from, frames: [] }, (driver) => driver.createWindow('window'));
    this.unvisited.add(handle);
    return handle;
  }

  /** Returns false if the window is stuck where the driver cannot get to it. */
  async closeWindow(handle: string): Promise<boolean> {
    const close = async (driver: Driver) => {
      await driver.closeWindow();
      this.at = undefined;
      this.stalled.delete(handle);
      return true;
    };
    if (!this.isStalled(handle) || this.blocker) return this.run({ handle }, close);
    return this.inTurn(async (driver) => this.at?.handle === handle && close(driver));
  }

  /** Ends the session in turn if it can, and out of turn if the driver is stuck. */
  async delete(waitMs: number): Promise<void> {
    this.isDeleted = true;
    await settlesWithin(this.queue.drained(), waitMs);
    if (!this.hasEnded) await settlesWithin(this.driver.deleteSession(), waitMs);
  }

  /** Call when the browser has ended. The driver may never answer what it had passed on. */
  noteEnd(): void {
    this.hasEnded = true;
    for (const fail of this.unanswered) fail(sessionEnded());
  }

  /** For commands that the browser answers without asking any page. */
  private inTurn<Result>(command: Command<Result>): Promise<Result> {
    return this.queue.run(async () => {
      const answer = this.start(command);
      if (!(await settlesWithin(answer, this.timeoutMs))) throw this.abandon();
      return answer;
    });
  }

  /** Undefined if the way there took too long, and the command was not sent. */
  private async send<Result>(place: Place, command: Command<Result>): Promise<{ answer: Promise<Result> } | undefined> {
    if (this.isStalled(this.blocker ?? place.handle) || !(await this.enterWindow(place.handle))) return undefined;
    if (place.frames && !(await this.enterFrame(place.handle, place.frames))) return undefined;
    const switchesBefore = this.lateSwitches;
    const answer = this.start(command, place.handle);
    await this.answersInTurn(answer, place.handle);
    if (this.lateSwitches !== switchesBefore) {
      answer.catch(() => {});
      throw new BackendError('tab-switched', 'the window changed', place.handle);
    }
    return { answer };
  }

  private async enterWindow(handle: string): Promise<boolean> {
    const from = this.at?.handle;
    if (from === handle) return true;
    if (from && !this.showsDialog && !this.isStalled(from) && !(await this.leaveWindow(from))) return false;
    let isLate = false;
    const switchTo = async (driver: Driver) => {
      await driver.switchToWindow(handle);
      this.at = { handle, frames: [] };
      // The driver switches whenever the page gets round to answering, even in the middle of another's turn.
      if (isLate) this.lateSwitches++;
    };
    const arrived = await this.step(
      handle,
      switchTo,
      this.unvisited.delete(handle) ? this.timeoutMs : SWITCH_PATIENCE_MS,
    );
    isLate = !arrived;
    return arrived;
  }

  /** Throws if the window shows a dialog: the driver could never switch back to answer it. */
  private async leaveWindow(handle: string): Promise<boolean> {
    try {
      return (
        (await this.enterFrame(handle, [])) && (await this.step(handle, (driver) => driver.executeScript(LEAVE, [])))
      );
    } catch (error) {
      if (hasFault(error, 'dialog', 'browser-gone')) throw error;
      return true;
    }
  }

  private async enterFrame(handle: string, frames: FrameKey[]): Promise<boolean> {
    const here = this.at?.frames;
    const isOnTheWay = here?.every((key, index) => key === frames[index]);
    const switchTo = (frame: object | number | null, path: FrameKey[]) =>
      this.step(handle, async (driver) => {
        const before = this.at;
        await driver.switchToFrame(frame);
        if (this.at) this.at = { handle: this.at.handle, frames: this.at === before ? path : undefined };
      });
    if (!isOnTheWay && !(await switchTo(null, []))) return false;
    for (let depth = isOnTheWay && here ? here.length : 0; depth < frames.length; depth++) {
      let element: object | number | null = null;
      const found = await this.step(handle, async (driver) => {
        element = await driver.executeScript(FRAME_ELEMENT, [frames[depth] ?? '']);
      });
      if (!found) return false;
      if (element === null) throw new BackendError('frame-gone', 'the frame is gone', handle);
      if (!(await switchTo(element, frames.slice(0, depth + 1)))) return false;
    }
    return true;
  }

  private async step(handle: string, command: Command<unknown>, patienceMs = PATIENCE_MS): Promise<boolean> {
    const answer = this.start(command, handle);
    const isPrompt = await this.answersInTurn(answer, handle, patienceMs);
    if (isPrompt) await answer;
    return isPrompt;
  }

  private async start<Result>(command: Command<Result>, handle?: string): Promise<Result> {
    if (this.hasStalled) throw this.abandon(handle);
    if (this.isDeleted || this.hasEnded) throw sessionEnded();
    this.listed = undefined;
    try {
      return await new Promise<Result>((resolve, reject) => {
        command(this.driver)
          .then(resolve, reject)
          .finally(() => this.unanswered.delete(reject));
        this.unanswered.add(reject);
      });
    } catch (thrown) {
      const error = toBackendError(thrown, handle);
      if (this.at && error.fault !== 'dialog') this.at = { handle: this.at.handle };
      throw error;
    }
  }

  private async answersInTurn(answer: Promise<unknown>, handle: string, patienceMs = PATIENCE_MS): Promise<boolean> {
    if (
      await (this.overlapsCommands
        ? this.untilAnswerOrDialog(answer, handle, patienceMs)
        : this.answersAlone(answer, handle))
    )
      return true;
    const ends = Promise.allSettled([answer]).then(() => this.stalled.delete(handle));
    this.stalled.set(handle, { ends, since: Date.now() });
    return false;
  }

  /** For a driver that takes one command at a time. False if the command waits behind a dialog. */
  private async answersAlone(answer: Promise<unknown>, handle: string): Promise<boolean> {
    if (await settlesWithin(answer, this.timeoutMs * this.suspicion)) return true;
    const isBehindDialog = this.driver.getAlertText().then(
      () => false,
      () =>
        answer.then(
          () => true,
          () => true,
        ),
    );
    const outcome = Promise.race([
      answer.then(
        () => true,
        () => true,
      ),
      isBehindDialog,
    ]);
    if (!(await settlesWithin(outcome, this.timeoutMs * (1 - this.suspicion)))) throw this.abandon(handle);
    return outcome;
  }

  /** Whether it answered. Switching to a window waits for as long as that shows a dialog. */
  private async untilAnswerOrDialog(
    answer: Promise<unknown>,
    handle: string,
    ms: number,
    signal?: AbortSignal,
  ): Promise<boolean> {
    const until = Date.now() + ms;
    do {
      if (await settlesWithin(answer, Math.min(until - Date.now(), DIALOG_LOOK_MS), signal)) return true;
    } while (Date.now() < until && !this.showsDialog?.(handle));
    return false;
  }

  private async waitsBehindDialog(
    answer: Promise<unknown>,
    handle: string,
    deadline: number,
    signal?: AbortSignal,
  ): Promise<boolean> {
    while (this.isStalled(handle) && Date.now() < deadline) {
      const wasShown = await this.knowsOfDialog(handle);
      if (await settlesWithin(answer, wasShown ? CUT_OFF_WAIT_MS : DIALOG_LOOK_MS, signal)) break;
      if (wasShown && (await this.knowsOfDialog(handle))) return true;
    }
    return false;
  }

  /** Plain WebDriver is asked only where a command is stuck: otherwise it tells by refusing the next one. */
  private async knowsOfDialog(handle: string): Promise<boolean> {
    if (this.showsDialog) return this.showsDialog(handle);
    const asking = this.besideStuckCommand(handle, (driver) => driver.getAlertText());
    return (await asking.catch(() => undefined)) !== undefined;
  }

  /** Undefined if the window has no stuck command, or the driver has left it. */
  private async besideStuckCommand<Result>(
    handle: string,
    command: Command<Result>,
  ): Promise<{ result: Result } | undefined> {
    if (!this.isStalled(handle)) return undefined;
    return this.inTurn(async (driver) => (this.at?.handle === handle ? { result: await command(driver) } : undefined));
  }

  private abandon(handle?: string): BackendError {
    this.hasStalled = true;
    return new BackendError('browser-stuck', 'the driver stopped answering', handle);
  }
}

function sessionEnded(): BackendError {
  return new BackendError('browser-gone', 'the session has ended');
}
