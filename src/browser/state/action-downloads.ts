import { orRefusal, ToolError } from '../../common/errors.ts';
import { clip, plural, quote } from '../../common/text.ts';
import { MAX_CAUGHT_DOWNLOADS } from '../../protocol/page/messages.ts';
import { initiatorsIn } from '../core/frame-tree.ts';
import { Frame } from '../core/tab-context.ts';
import { lostToFullDisk, releaseDownload } from '../navigation/held-downloads.ts';
import type { ActionWatch } from '../observe/action-watch.ts';
import { download } from './download.ts';

/** Each download that an action started, whether the page script caught it or the browser made it. */
export async function takeDownloadsOf(
  watch: ActionWatch,
  filename?: string,
): Promise<{ name: string; save(): Promise<string> }[]> {
  const { context } = watch;
  const { caught, lost } = await context.tab.logs.takeDownloads();
  const fromPage = caught.map(({ request, frames, site }) => ({
    name: request.filename || request.url,
    async save() {
      const frame = new Frame(context, frames);
      // The frame may show another document by now.
      return download(frame, request, [site, ...(await initiatorsIn(frame))], { filename });
    },
  }));
  const site = watch.destination ?? context.top.site;
  const held = watch.newDownloads.map((each) => ({
    name: each.name,
    save: () => releaseDownload(context, each, site, filename),
  }));
  const refusal = new ToolError(
    'unsupported',
    `One action saves at most ${MAX_CAUGHT_DOWNLOADS} files. Ask for fewer at a time.`,
  );
  return [
    ...fromPage,
    ...held,
    ...(lost > 0 ? [{ name: plural(lost, 'more file'), save: () => Promise.reject(refusal) }] : []),
  ];
}

/** Gives a line for each. */
export async function saveDownloadsOf(watch: ActionWatch): Promise<string[]> {
  const lost = lostToFullDisk(watch);
  const lines = lost ? [lost.message] : [];
  for (const { name, save } of await takeDownloadsOf(watch))
    lines.push(
      await orRefusal(
        `download of ${quote(clip(name, 100))}:`,
        save().then((path) => `download: ${path}`),
      ),
    );
  return lines;
}
