/** The WebDriver commands that the daemon uses, and what their errors mean. */

import { BackendError, type Fault } from '../common/backend-error.ts';
import type { Cookie } from '../common/cookie.ts';
import { messageOf } from '../common/errors.ts';
import { collapse } from '../common/text.ts';

type Size = number | null;

export interface Driver {
  sessionId: string;
  capabilities: { browserVersion?: string; platformName?: string };
  deleteSession(): Promise<void>;
  getUrl(): Promise<string>;
  navigateTo(url: string): Promise<void>;
  back(): Promise<void>;
  forward(): Promise<void>;
  refresh(): Promise<void>;
  getWindowHandles(): Promise<string[]>;
  switchToWindow(handle: string): Promise<void>;
  createWindow(type: 'tab' | 'window'): Promise<{ handle: string }>;
  closeWindow(): Promise<void>;
  getWindowRect(): Promise<{ x: number; y: number; width: number; height: number }>;
  setWindowRect(x: Size, y: Size, width: Size, height: Size): Promise<void>;
  minimizeWindow(): Promise<void>;
  switchToFrame(id: object | number | null): Promise<void>;
  executeScript<Result = unknown>(script: string, args: unknown[]): Promise<Result>;
  performActions(actions: object[]): Promise<void>;
  elementSendKeys(element: string, text: string): Promise<void>;
  takeScreenshot(): Promise<string>;
  getAllCookies(): Promise<Cookie[]>;
  addCookie(cookie: object): Promise<void>;
  deleteAllCookies(): Promise<void>;
  getAlertText(): Promise<string>;
  sendAlertText(text: string): Promise<void>;
  acceptAlert(): Promise<void>;
  dismissAlert(): Promise<void>;
}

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
  const isUnreachable = /ECONNREFUSED|EPIPE|ECONNRESET|UND_ERR_SOCKET|session has been deleted/.test(message);
  const isUnloaded = /unload event|document unloaded/i.test(message);
  return new BackendError(
    FAULTS[name] ?? (isUnreachable ? 'browser-gone' : isUnloaded ? 'frame-gone' : 'other'),
    message,
    handle,
  );
}

export function driverMessage(error: unknown): string {
  return collapse(messageOf(error)).slice(0, 500);
}
