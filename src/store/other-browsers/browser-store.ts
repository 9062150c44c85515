/** What the reader of each browser family does. None writes to the browser's files. */

import { existsSync, readdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { SetupError } from '../../common/errors.ts';
import type { BrowserName } from '../../protocol/owner/lending.ts';
import { BROWSER_LABELS } from '../../protocol/owner/lending.ts';
import type { LoginCollector } from '../logins/login-collector.ts';

export interface BrowserProfile {
  /** As the browser shows it. */
  name: string;
  folder: string;
}

export interface InstalledBrowser {
  browser: BrowserName;
  /** The one that was used last comes first. */
  profiles: BrowserProfile[];
  store: BrowserStore;
}

export interface BrowserStore {
  /** Adds what `collector` wants, and decrypts nothing else. */
  read(folder: string, collector: LoginCollector): Promise<void>;
  /** Redirects in the history, as far as the browser keeps them. */
  redirects?(folder: string): { source: string; target: string }[];
  /** While it runs: the files that show at once where it has been, as its cookies reach the disk only later. */
  traces?(folder: string): string[];
}

export const MAX_REDIRECTS = 20_000;

export function newerStore(browser: BrowserName, found: number, known: number): SetupError {
  return new SetupError(
    `${BROWSER_LABELS[browser]} keeps its cookies in a newer format (${found}) than this mcp-browser reads (${known}). Upgrade mcp-browser, or export the cookies and import that file.`,
  );
}

export function filesIn(folder: string): string[] {
  return existsSync(folder) ? readdirSync(folder).map((name) => join(folder, name)) : [];
}

export const configHome = () => process.env.XDG_CONFIG_HOME || join(homedir(), '.config');
export const applicationSupport = () => join(homedir(), 'Library/Application Support');
