import { z } from 'zod';
import { initiatorsIn } from '../../browser/core/frame-tree.ts';
import { upload } from '../../browser/input/upload.ts';
import { download as save } from '../../browser/state/download.ts';
import { downloadBehind } from '../../browser/state/download-behind.ts';
import { addressIn, parseUrl } from '../../common/address.ts';
import { ToolError } from '../../common/errors.ts';
import { defineAction, defineTool, selector, text } from '../tool.ts';
import { address } from './navigation.ts';
import { filename } from './output.ts';

/** `report.pdf` would pass for a host, and `data.zip` is one. */
const isFileName = (text: string) =>
  /^[^/:]+\.(pdf|zip|csv|tsv|txt|json|xml|html?|docx?|xlsx?|pptx?|png|jpe?g|gif|svg|mp[34]|mov|gz|tar|dmg|exe|md|sh|py)$/i.test(
    text.trim().replace(/[?#].*/, ''),
  );

const download = defineTool({
  name: 'download',
  description: "Save a url, or what a link, form or button leads to, with the browser's cookies. Gives the path.",
  result:
    'The path. It streams, and handles redirects, `blob:` and `data:`. A link is fetched without a click. A form is submitted and any other element is clicked, so that the script of the page can build the file; the daemon then makes the request once. A web page in place of a file, such as a sign-in, is an error. Each hop needs the `download` permission.',
  effect: 'acts',
  page: 'leaves',
  returnsData: 'public',
  input: { url: address.optional(), selector: selector.optional(), filename },
  async run(context, args) {
    if ((args.url === undefined) === (args.selector === undefined)) {
      throw new ToolError('invalid_argument', 'download needs one source. Give either url or selector.');
    }
    if (args.selector !== undefined) return text(await downloadBehind(context, args.selector, args.filename));
    await context.top.current.ping();
    const given = args.url ?? '';
    const url =
      (/^\.{0,2}\//.test(given) && parseUrl(given, context.top.url)) || (!isFileName(given) && addressIn(given));
    if (!url)
      throw new ToolError(
        'invalid_argument',
        'url is no address, so nothing was requested. Give a whole URL, a path that starts with / or ./, or a selector.',
      );
    await context.scope.policy.demandToName(url);
    // On an empty tab no page can have suggested the address, so it counts as typed, like one for navigate.
    const initiators = (await initiatorsIn(context.top)).filter((site) => site !== 'about:blank');
    return text(await save(context.top, { url: url.href }, initiators, { filename: args.filename, mayBePage: true }));
  },
});

const path = z.string().min(1).max(4096);

const uploadFile = defineAction({
  name: 'upload_file',
  word: 'uploaded',
  sendsWords: () => true,
  description:
    'Give a local file or folder, or several paths, to a file input, the button that opens its chooser, or a drop zone.',
  result:
    '`uploaded`, then evidence. Each path is absolute or starts with `~`. In an input for several files, `paths` replaces the choice and `path` adds to it. It needs the `upload` permission on the origin that gets the files.',
  input: { selector, path: path.optional(), paths: z.array(path).min(1).max(20).optional() },
  async act(action, { selector, path, paths }) {
    if (paths && path === undefined) return upload(action, selector, paths, true);
    if (!paths && path !== undefined) return upload(action, selector, [path], false);
    throw new ToolError('invalid_argument', 'upload_file needs files. Give either path or paths.');
  },
});

export const fileTools = [download, uploadFile];
