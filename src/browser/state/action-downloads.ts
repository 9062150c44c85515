import { initiatorsIn } from '../core/frame-tree.ts';
import { Frame } from '../core/tab-context.ts';
import { releaseDownload } from '../navigation/held-downloads.ts';
import type { ActionWatch } from '../observe/action-watch.ts';
import { logsOf } from '../observe/tab-logs.ts';
import { download } from './download.ts';

/** Each download that an action started, whether the page script caught it or the browser made it. */
export function downloadsOf(watch: ActionWatch, filename?: string): { name: string; save(): Promise<string> }[] {
  const { context, before } = watch;
  const caught = logsOf(context.tab)
    .downloads.since(before.counts.downloads)
    .map(({ request, frames, site }) => ({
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
  return [...caught, ...held];
}
