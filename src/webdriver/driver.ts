/** The WebDriver commands that the daemon uses, and what their errors mean. */

import { BackendError, type Fault } from '../common/backend-error.ts';
import { messageOf } from '../common/errors.ts';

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
  | 'minimizeWindow'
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

const FAULTS: Record<string, Fault> = {
  'unexpected alert open': 'dialog',
  'no such alert': 'no-dialog',
  'no such window': 'tab-gone',
  'no such frame': 'frame-gone',
  // Safari swaps these two.
  'stale element reference': 'frame-gone',
  'no such element': 'frame-gone',
  'invalid session id': 'browser-gone',
  'script timeout': 'tab-stuck',
};

export function toBackendError(error: unknown, handle?: string): BackendError {
  if (error instanceof BackendError) return error;
  const message = driverMessage(error);
  const name = error instanceof Error ? error.name : '';
  const isUnreachable = /ECONNREFUSED|EPIPE|ECONNRESET|UND_ERR_SOCKET|fetch failed|session has been deleted/.test(
    message,
  );
  const isUnloaded = /unload event|document unloaded/i.test(message);
  return new BackendError(
    FAULTS[name] ?? (isUnreachable ? 'browser-gone' : isUnloaded ? 'frame-gone' : 'other'),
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
