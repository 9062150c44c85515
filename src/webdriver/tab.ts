import { parseUrl } from '../common/address.ts';
import { hasFault } from '../common/backend-error.ts';
import type { Cookie } from '../common/cookie.ts';
import type { CommandOptions, Dialog, PageScriptCall, Sending, TabBackend } from '../engine/tab-backend.ts';
import { readMarkedText } from '../protocol/page/dialog-marks.ts';
import type { Modifier, PointerStep } from '../protocol/page/input.ts';
import type { FrameKey } from '../protocol/page/places.ts';
import type { Size } from '../system/images.ts';
import type { Queue } from '../system/waiting.ts';
import type { Driver } from './driver.ts';
import { keyStages, pointerStages } from './input-actions.ts';
import type { InputSender } from './input-sender.ts';
import { callScript, ELEMENT, parseAnswer } from './page-script.ts';
import type { Command, Session } from './session.ts';

const PROBE_LIFE_S = 300;
const WINDOW_SIZE = [1280, 838] as const;

/** What all tabs of one browser share. */
export interface Connection {
  session: Session;
  listing: Queue;
  input: InputSender;
  isRemote: boolean;
  runsScriptEarly: boolean;
}

/** A tab's commands in plain WebDriver, where each tab is a window. */
export class WebDriverTab implements TabBackend {
  constructor(
    private readonly connection: Connection,
    protected readonly handle: string,
    private readonly options: CommandOptions = {},
  ) {}

  get isStuck(): boolean {
    return this.connection.session.isStalled(this.handle);
  }

  async setUp(_isInFront: boolean): Promise<void> {
    // A phone's window has one size.
    const unlessFixed = (error: Error) => (error.name === 'unsupported operation' ? null : Promise.reject(error));
    await this.run((driver) => driver.setWindowRect(null, null, ...WINDOW_SIZE).catch(unlessFixed));
  }

  openAnother(takeIn: (handle: string) => void): Promise<void> {
    const { session, listing } = this.connection;
    return listing.run(async () => takeIn(await session.openWindow(this.handle)));
  }

  close(): Promise<boolean> {
    return this.connection.session.closeWindow(this.handle);
  }

  async minimize(): Promise<void> {
    await this.run((driver) => driver.minimizeWindow());
  }

  /** WebDriver sizes the window, so the browser's own bars are added. */
  async resizeViewport({ width, height }: Size, current: Size): Promise<void> {
    const outer = await this.run((driver) => driver.getWindowRect());
    await this.run((driver) =>
      driver.setWindowRect(null, null, width + outer.width - current.width, height + outer.height - current.height),
    );
  }

  async load(url: string): Promise<void> {
    await this.run((driver) => driver.navigateTo(url));
  }

  reload(): Promise<void> {
    return this.run((driver) => driver.refresh());
  }

  traverse(direction: 'back' | 'forward'): Promise<void> {
    return this.run((driver) => driver[direction]());
  }

  address(): Promise<string> {
    return this.run((driver) => driver.getUrl());
  }

  /** The driver reads the cookies of the document that is shown, and sets one for the address that it gives. */
  shows(address: string): Promise<boolean> {
    const { hostname, protocol } = new URL(address);
    const isOwn = ({ domain }: { domain?: string }) => domain === hostname;
    const probe = {
      name: 'mcp-browser-probe',
      value: '1',
      path: '/',
      httpOnly: true,
      secure: protocol === 'https:',
      sameSite: 'Lax',
    };
    return this.run(async (driver) => {
      if ((await driver.getAllCookies()).some(isOwn)) return true;
      // A load that has moved on meanwhile would take the cookie to another site.
      if (parseUrl(await driver.getUrl())?.hostname !== hostname) return false;
      // It ends by itself, should the commands that follow fail.
      await driver.addCookie({ ...probe, expiry: Math.ceil(Date.now() / 1000) + PROBE_LIFE_S });
      const isShown = (await driver.getAllCookies()).some(isOwn);
      await driver.addCookie({ ...probe, expiry: 1 });
      return isShown;
    });
  }

  callPageScript<Result>({ frames, install, agentScript, request, takeIn }: PageScriptCall<Result>): Promise<Result> {
    const script = callScript({ install, agentScript, isEarly: this.connection.runsScriptEarly });
    return this.run(
      async (driver) => takeIn(parseAnswer(await driver.executeScript(script, [JSON.stringify(request())]))),
      frames,
    );
  }

  sendPointer(steps: PointerStep[], held: Modifier[], sending: Sending): Promise<void> {
    return this.connection.input.send(pointerStages(steps, held), (command) => this.run(command), sending);
  }

  sendKeys(frames: FrameKey[], keys: string[], held: Modifier[], sending: Sending): Promise<void> {
    return this.connection.input.send(keyStages(keys, held), (command) => this.run(command, frames), sending);
  }

  get owesRelease(): boolean {
    return this.connection.input.owesRelease;
  }

  releaseInput(): Promise<void> {
    return this.run((driver) => this.connection.input.release(driver));
  }

  async chooseFiles(frames: FrameKey[], ref: number, paths: string[]): Promise<boolean> {
    if (this.connection.isRemote) return false;
    await this.run(async (driver) => {
      const [id] = Object.values<string>((await driver.executeScript(ELEMENT, [ref])) ?? {});
      if (id) await driver.elementSendKeys(id, paths.join('\n'));
    }, frames);
    return true;
  }

  /** The driver can reach only the dialog of its current window. */
  async dialog(): Promise<Dialog | undefined> {
    if (this.handle !== this.connection.session.currentHandle) return undefined;
    const shown = await this.onDialog((driver) => driver.getAlertText());
    if (shown === undefined) return undefined;
    return readMarkedText(shown) ?? { type: 'dialog', text: shown };
  }

  async answerDialog({ type }: Dialog, accepts: boolean, promptText: string | undefined): Promise<boolean> {
    const answer = async (driver: Driver) => {
      // A dialog of unknown kind may take no text.
      if (accepts && promptText !== undefined && type !== 'confirm')
        await driver.sendAlertText(promptText).catch((error) => (type === 'prompt' ? Promise.reject(error) : null));
      await (accepts ? driver.acceptAlert() : driver.dismissAlert());
      return true;
    };
    const isAnswered = (await this.onDialog(answer)) ?? false;
    await this.connection.session.awaitCommandBehindDialog(this.handle);
    return isAnswered;
  }

  async cookies(frames: FrameKey[]): Promise<Cookie[]> {
    const cookies = (await this.run((driver) => driver.getAllCookies(), frames)) as unknown as Cookie[];
    // A cookie with no SameSite reads back as None, which browsers don't allow without Secure.
    return cookies.map((cookie) =>
      cookie.sameSite === 'None' && !cookie.secure ? { ...cookie, sameSite: 'Lax' } : cookie,
    );
  }

  addCookie({ domain, expiry, ...cookie }: Cookie): Promise<void> {
    // Given a domain, the driver puts a dot before it. So a host-only cookie is sent without.
    const given = { ...cookie, ...(domain.startsWith('.') && { domain }), ...(expiry !== undefined && { expiry }) };
    return this.run((driver) => driver.addCookie(given));
  }

  deleteCookies(): Promise<void> {
    return this.run((driver) => driver.deleteAllCookies());
  }

  async screenshot(): Promise<Buffer> {
    return Buffer.from(await this.run((driver) => driver.takeScreenshot()), 'base64');
  }

  protected run<Result>(command: Command<Result>, frames: FrameKey[] = []): Promise<Result> {
    return this.connection.session.run({ handle: this.handle, frames }, command, this.options);
  }

  /** Undefined if the dialog has gone. */
  private onDialog<Result>(command: Command<Result>): Promise<Result | undefined> {
    return this.connection.session
      .runOnDialog(this.handle, command)
      .catch((error) => (hasFault(error, 'no-dialog') ? undefined : Promise.reject(error)));
  }
}
