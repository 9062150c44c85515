/** Downloads what an element leads to. The file may come from its address, or be built by the page's script. */

import { withoutFragment } from '../../common/address.ts';
import { ToolError } from '../../common/errors.ts';
import { poll } from '../../system/waiting.ts';
import { initiatorsIn } from '../core/frame-tree.ts';
import { unlessInterrupted } from '../core/interruptions.ts';
import { waitForElement } from '../core/locate.ts';
import type { Frame, TabContext } from '../core/tab-context.ts';
import { tryClick } from '../input/pointer.ts';
import { trySubmit } from '../input/submit.ts';
import { startWatch } from '../observe/action-watch.ts';
import { logsOf } from '../observe/tab-logs.ts';
import { downloadsOf } from './action-downloads.ts';
import { download, PageInsteadOfFile } from './download.ts';

/** For a script that takes its time over a file, beyond what settling waits for. */
const LATE_DOWNLOAD_MS = 3000;

export async function downloadBehind(
  context: TabContext,
  selector: string,
  filename: string | undefined,
): Promise<string> {
  const { frame, request } = await waitForElement(context, selector, async ({ frame, target }) => ({
    frame,
    request: await frame.seen.requestBehind(target),
  }));
  const isToItself = request && withoutFragment(request.url) === withoutFragment(frame.url);
  if (!request || request.source === 'form' || isToItself)
    return downloadByAction(context, selector, filename, request?.source);
  try {
    const mayBePage = /\.x?html?$/i.test(new URL(request.url).pathname) && !request.hasHandler;
    return await download(frame, request, await initiatorsIn(frame), { filename, mayBePage });
  } catch (error) {
    if (!(error instanceof PageInsteadOfFile) || request.source !== 'link') throw error;
    // The address may be only a fallback, for where the link's script does not run.
    return downloadByAction(context, selector, filename, 'link', { url: request.url, error });
  }
}

/** Clicks or submits, and makes the request that the browser would have. `tried` is one that gave no file. */
async function downloadByAction(
  context: TabContext,
  selector: string,
  filename: string | undefined,
  source: string | undefined,
  tried?: { url: string; error: ToolError },
): Promise<string> {
  const { policy, signal, remarks } = context.scope;
  let frame: Frame | undefined;
  const endCatching = async () =>
    frame && unlessInterrupted(frame.pinned(context.despiteCancellation()).seen.caughtRequest());
  try {
    await waitForElement(context, selector, async (element) => {
      frame = element.frame;
      const site = await frame.provenSite();
      // A link or a form may lead to another site, and the policy then rules on that.
      if (!source) await policy.demand('download', site);
      await frame.seen.catchRequest();
      return source === 'form' ? trySubmit(element) : tryClick(element);
    });
    await (await startWatch(context)).settle();
  } catch (error) {
    await endCatching();
    throw error;
  }
  const request = await endCatching();
  const watch = await startWatch(context);
  if (frame && request && request.url !== tried?.url && downloadsOf(watch).length === 0)
    return download(frame, request, await initiatorsIn(frame), { filename });
  const startedDownloads = async () => {
    await watch.settle();
    const started = downloadsOf(watch, filename);
    return started.length > 0 && started;
  };
  const [first, ...others] = (await poll(startedDownloads, request ? 0 : LATE_DOWNLOAD_MS, signal)) ?? [];
  if (first) {
    const path = await first.save();
    for (const other of others) remarks.push(`It also gave ${await other.save()}`);
    const requests = logsOf(context.tab).network.since(watch.before.counts.network);
    const failed = requests.find(
      ({ status = 0, url, site }) => status >= 400 && [url, site].every(policy.admits, policy),
    );
    if (failed)
      remarks.push(`The page got HTTP ${failed.status} meanwhile, so the file may hold only an error. Check it.`);
    return path;
  }
  const action = source === 'form' ? 'That form was submitted' : 'That element was clicked';
  throw tried?.error ?? new ToolError('not_found', `${action}, and started no download. Read the page.`);
}
