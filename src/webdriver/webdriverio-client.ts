/** The connection to a WebDriver server, through webdriverio's protocol commands alone. */
import { loginIn } from '../common/address.ts';
import { messageOf } from '../common/errors.ts';

/** Commands have shorter deadlines of their own. This only frees the socket of one that was abandoned. */
const SOCKET_LIFE_MS = 600_000;

export type Driver = Pick<
  WebdriverIO.Browser,
  | 'capabilities'
  | 'sessionId'
  | 'deleteSession'
  | 'getUrl'
  | 'navigateTo'
  | 'back'
  | 'forward'
  | 'refresh'
  | 'getWindowHandles'
  | 'switchToWindow'
  | 'createWindow'
  | 'closeWindow'
  | 'getWindowRect'
  | 'setWindowRect'
  | 'switchToFrame'
  | 'executeScript'
  | 'performActions'
  | 'elementSendKeys'
  | 'takeScreenshot'
  | 'getAllCookies'
  | 'addCookie'
  | 'deleteAllCookies'
  | 'getAlertText'
  | 'sendAlertText'
  | 'acceptAlert'
  | 'dismissAlert'
>;

/** The daemon does its own waiting, so that a slow page never holds the driver. */
export const OWN_WAITING = { pageLoadStrategy: 'none', unhandledPromptBehavior: 'ignore' } as const;

/** `hung`: one window gives no answer. `stalled`: the whole driver gives none. `crossed`: the window changed in mid-command. */
export type Fault =
  'dialog' | 'no-dialog' | 'window-gone' | 'frame-gone' | 'session-gone' | 'hung' | 'stalled' | 'crossed' | 'other';

export class DriverError extends Error {
  constructor(
    readonly fault: Fault,
    message: string,
    /** The window that the fault is about, which may be another than the one asked for. */
    readonly handle?: string,
  ) {
    super(message);
  }
}

const FAULTS: Record<string, Fault> = {
  'unexpected alert open': 'dialog',
  'no such alert': 'no-dialog',
  'no such window': 'window-gone',
  'no such frame': 'frame-gone',
  // Safari swaps these two.
  'stale element reference': 'frame-gone',
  'no such element': 'frame-gone',
  'invalid session id': 'session-gone',
  'script timeout': 'hung',
};

export function toDriverError(error: unknown, handle?: string): DriverError {
  if (error instanceof DriverError) return error;
  const message = driverMessage(error);
  const name = error instanceof Error ? error.name : '';
  const isUnreachable = /ECONNREFUSED|EPIPE|ECONNRESET|UND_ERR_SOCKET|fetch failed|session has been deleted/.test(
    message,
  );
  const isUnloaded = /unload event|document unloaded/i.test(message);
  return new DriverError(
    FAULTS[name] ?? (isUnreachable ? 'session-gone' : isUnloaded ? 'frame-gone' : 'other'),
    message,
    handle,
  );
}

/** webdriverio appends the command's arguments, which may hold what was typed. */
export function driverMessage(error: unknown): string {
  return messageOf(error)
    .replace(/^(Failed to create a session:\s*)?(WebDriverError: )?/, '')
    .replace(/ when running "[\s\S]*/, '')
    .replace(/\s+/g, ' ')
    .slice(0, 500);
}

/** The owner's NO_PROXY, and this machine. */
export function withoutProxy(): string {
  return [process.env.NO_PROXY ?? process.env.no_proxy, '127.0.0.1,localhost,[::1]'].filter(Boolean).join();
}

/** Slow to import, so it loads while the driver starts. */
export async function loadWebdriverio(): Promise<typeof import('webdriverio')> {
  // It would print typed text, and send loopback traffic to HTTP_PROXY. It reads NO_PROXY once, as it loads.
  process.env.WDIO_LOG_LEVEL = 'silent';
  process.env.DISABLE_WEBDRIVERIO_DEPRECATION_WARNINGS = 'true';
  process.env.NO_PROXY = withoutProxy();
  return import('webdriverio');
}

export async function createSession(url: URL, capabilities: WebdriverIO.Capabilities): Promise<Driver> {
  const { remote } = await loadWebdriverio();
  const login = loginIn(url);
  const driver = await remote({
    protocol: url.protocol.slice(0, -1),
    hostname: url.hostname,
    port: Number(url.port) || (url.protocol === 'https:' ? 443 : 80),
    path: url.pathname,
    ...(login && { headers: { Authorization: `Basic ${Buffer.from(login).toString('base64')}` } }),
    logLevel: 'silent',
    // By default it repeats a failed command, clicks included.
    connectionRetryCount: 0,
    connectionRetryTimeout: SOCKET_LIFE_MS,
    capabilities: {
      ...capabilities,
      'wdio:enforceWebDriverClassic': true,
    },
  });
  // One of its listeners switches windows behind our back after Close Window.
  driver.removeAllListeners('result');
  return driver;
}
