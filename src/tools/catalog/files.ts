import { z } from 'zod';
import { initiatorsIn } from '../../browser/core/frame-tree.ts';
import { waitForElement } from '../../browser/core/locate.ts';
import type { TabContext } from '../../browser/core/tab-context.ts';
import { tryClick } from '../../browser/input/pointer.ts';
import { upload } from '../../browser/input/upload.ts';
import { startWatch } from '../../browser/observe/action-watch.ts';
import { downloadsOf } from '../../browser/state/action-downloads.ts';
import { download as save } from '../../browser/state/download.ts';
import { parseAddress, parseUrl } from '../../common/address.ts';
import { ToolError } from '../../common/errors.ts';
import { poll } from '../../system/waiting.ts';
import { defineTool, selector, text } from '../tool.ts';
import { address } from './navigation.ts';
import { filename } from './output.ts';

/** For a script that takes its time over a file, beyond what settling waits for. */
const LATE_DOWNLOAD_MS = 3000;

const download = defineTool({
  name: 'download',
  description: "Save a url, or what a link, form or button leads to, with the browser's cookies. Gives the path.",
  result:
    'The path. It streams, and handles redirects, `blob:` and `data:`. For a link or form it makes that request exactly once, without a click; any other element is clicked, and the download that it starts is saved. Each hop needs the `download` permission.',
  effect: 'acts',
  page: 'leaves',
  returnsData: 'public',
  input: { url: address.optional(), selector: selector.optional(), filename },
  async run(context, args) {
    const { scope } = context;
    if ((args.url === undefined) === (args.selector === undefined)) {
      throw new ToolError('invalid_argument', 'download needs one source. Give either url or selector.');
    }
    if (args.selector !== undefined) return text(await downloadBehind(context, args.selector, args.filename));
    await context.top.current.ping();
    const given = args.url ?? '';
    const url =
      (/^\.{0,2}\//.test(given) && parseUrl(given, context.top.url)) || parseAddress(given, scope.settings.search_url);
    // On an empty tab no page can have suggested the address, so it counts as typed, like one for navigate.
    const initiators = (await initiatorsIn(context.top)).filter((site) => site !== 'about:blank');
    return text(await save(context.top, { url: url.href }, initiators, args.filename));
  },
});

async function downloadBehind(context: TabContext, selector: string, name: string | undefined): Promise<string> {
  const { frame, request } = await waitForElement(context, selector, async (element) => {
    const { frame } = element;
    const request = await frame.seen.requestBehind(element.target);
    if (request) return { frame, request };
    await context.scope.policy.demand('download', await frame.provenSite());
    const clicked = await tryClick(element);
    return typeof clicked === 'string' ? clicked : { frame, request };
  });
  if (request) return save(frame, request, await initiatorsIn(frame), name);
  const watch = await startWatch(context);
  const startedDownload = async () => {
    await watch.settle();
    return downloadsOf(watch, name)[0];
  };
  const started = await poll(startedDownload, LATE_DOWNLOAD_MS, context.scope.signal);
  if (!started) throw new ToolError('not_found', 'That element was clicked, and started no download. Read the page.');
  return started.save();
}

const uploadFile = defineTool({
  name: 'upload_file',
  description: 'Give a local file to a file input, hidden or not, or to the button that opens its chooser.',
  result:
    '`uploaded`, then evidence. `path` is absolute or starts with `~`. It needs the `upload` permission on the origin that gets the file.',
  effect: 'acts',
  input: { selector, path: z.string().min(1).max(4096) },
  async run(context, args) {
    await upload(context, args.selector, args.path);
    return text('uploaded');
  },
});

export const fileTools = [download, uploadFile];
