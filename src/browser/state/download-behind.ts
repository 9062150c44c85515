/** Downloads what an element leads to. The file may come from its address, or be built by the page's script. */

import { withoutFragment } from '../../common/address.ts';
import { orRefusal, ToolError } from '../../common/errors.ts';
import { clip, quote } from '../../common/text.ts';
import { SCRIPT_TURNS } from '../../common/times.ts';
import type { DownloadRequest } from '../../protocol/page/input.ts';
import { DONE } from '../core/findings.ts';
import { initiatorsIn } from '../core/frame-tree.ts';
import { unlessInterrupted } from '../core/interruptions.ts';
import { Retry } from '../core/locate.ts';
import type { Frame, TabContext } from '../core/tab-context.ts';
import { type Action, withAction } from '../input/action.ts';
import { aimAtElement } from '../input/aim.ts';
import { planSubmission, type Submission, sendForm } from '../input/submit.ts';
import { takeDownloadsOf } from './action-downloads.ts';
import { download, PageInsteadOfFile } from './download.ts';

export function downloadBehind(context: TabContext, selector: string, filename: string | undefined): Promise<string> {
  return withAction(context, async (action) => {
    const { frame, ref } = await action.untilReady(() => action.find(selector));
    const request = await frame.seen.requestBehind({ ref });
    const isToItself = request && withoutFragment(request.url) === withoutFragment(frame.url);
    if (!request || request.source === 'form' || isToItself)
      return downloadByAction(action, selector, filename, request?.source);
    try {
      const mayBePage = /\.x?html?$/i.test(new URL(request.url).pathname) && !request.hasHandler;
      return await download(frame, request, await initiatorsIn(frame), { filename, mayBePage });
    } catch (error) {
      if (!(error instanceof PageInsteadOfFile) || request.source !== 'link') throw error;
      // The address may be only a fallback, for where the link's script does not run.
      return downloadByAction(action, selector, filename, 'link', { url: request.url, error });
    }
  });
}

/** Clicks or submits, and makes the request that the browser would have. `tried` is one that gave no file. */
async function downloadByAction(
  action: Action,
  selector: string,
  filename: string | undefined,
  source: string | undefined,
  tried?: { url: string; error: ToolError },
): Promise<string> {
  const { context } = action;
  const { policy, remarks } = context.scope;
  let frame: Frame | undefined;
  let request: DownloadRequest | undefined;
  try {
    await action.run({
      async prepare(): Promise<Submission | Retry> {
        const element = await action.find(selector);
        if (element instanceof Retry) return element;
        frame = element.frame.pinned();
        // A link or a form may lead to another site, and the policy then rules on that.
        if (!source) await element.frame.demand('download', { file: { name: filename ?? '' } });
        await frame.seen.catchRequest();
        if (source === 'form') return planSubmission(action, element);
        const button = await aimAtElement(action, element);
        return button instanceof Retry ? button : { frame, form: 0, invalid: [], button };
      },
      question: () => ({}),
      commit: (plan) => sendForm(action, plan),
      verify: () => DONE,
    });
  } finally {
    request = frame && (await unlessInterrupted(frame.pinned(context.despiteCancellation()).seen.caughtRequest()));
  }
  const { watch } = action;
  const hasStarted = () => context.tab.logs.hasDownloads || watch.newDownloads.length > 0;
  if (frame && request && request.url !== tried?.url && !hasStarted())
    return download(frame, request, await initiatorsIn(frame), { filename });
  // A script may take its time over a file, beyond what settling waits for.
  await unlessInterrupted(watch.awaitOutside(request ? 0 : SCRIPT_TURNS, hasStarted));
  const [first, ...others] = await takeDownloadsOf(watch, filename);
  const what = source === 'form' ? 'That form was submitted' : 'That element was clicked';
  if (!first) throw tried?.error ?? new ToolError('not_found', `${what}, and started no download.`);
  const path = await first.save();
  for (const { name, save } of others)
    remarks.push(
      await orRefusal(
        `It also gave ${quote(clip(name, 100))}:`,
        save().then((other) => `It also gave ${other}`),
      ),
    );
  const requests = context.tab.logs.network.since(watch.before.counts.network);
  const failed = requests.find(
    ({ status = 0, url, site }) => status >= 400 && [url, site].every(policy.admits, policy),
  );
  if (failed)
    remarks.push(`The page got HTTP ${failed.status} meanwhile, so the file may hold only an error. Check it.`);
  return path;
}
