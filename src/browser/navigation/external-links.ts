import { spawn } from 'node:child_process';
import { opensInBrowser, parseUrl } from '../../common/address.ts';
import { ToolError } from '../../common/errors.ts';
import { clip } from '../../common/text.ts';
import { findProgram } from '../../system/child-program.ts';
import type { TabContext } from '../core/tab-context.ts';

/** Hands `mailto:` and the like to the app that the system has for it, if the owner allows. */
export async function openExternally(context: TabContext, address: string): Promise<string> {
  const url = parseUrl(address);
  if (!url || opensInBrowser(url))
    throw new ToolError('invalid_argument', 'That is no link to another app. Use navigate.');
  await context.scope.policy.demandToLoad(url, context.tab.site);
  const opener = findProgram(process.platform === 'darwin' ? '/usr/bin/open' : 'xdg-open');
  if (!opener) throw new ToolError('unsupported', 'There is no xdg-open to hand the link to. Give it to your user.');
  // The app is the owner's, and outlives the daemon.
  spawn(opener, [url.href], { detached: true, stdio: 'ignore' })
    .on('error', () => {})
    .unref();
  return `handed to the system's opener: ${clip(url.href, 200)}`;
}
