import { execFile } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { promisify } from 'node:util';

/** Downloaded, and not yet approved by the user. */
const FLAGS = '0081';
const WAIT_MS = 5000;

/** Marks a file as coming from the web, so that macOS checks it before it first runs. `path` is absolute. */
export async function quarantine(path: string, xattr = '/usr/bin/xattr'): Promise<void> {
  const time = Math.floor(Date.now() / 1000).toString(16);
  const mark = [FLAGS, time, 'mcp-browser', randomUUID().toUpperCase()].join(';');
  await promisify(execFile)(xattr, ['-w', 'com.apple.quarantine', mark, path], { timeout: WAIT_MS });
}
