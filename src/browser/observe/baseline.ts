/** How a tab stood just before an action, to compare with how it stands afterwards. */

import type { DocumentStatus, FrameKey } from '../../protocol/page/api.ts';
import { dialogsOf } from '../core/dialogs.ts';
import { type JoinedText, readOutline } from '../core/frame-tree.ts';
import { ifReadable } from '../core/interruptions.ts';
import type { Tab } from '../core/tab.ts';
import { Frame, type TabContext } from '../core/tab-context.ts';
import { unclaimedDownloads } from './download-claims.ts';
import { logsOf } from './tab-logs.ts';

/** Each frame costs several commands before and after every action. */
const MAX_COMPARED_FRAMES = 12;
const FOR_COMPARING = { forComparing: true };

export interface Baseline {
  url: string;
  doc: string | undefined;
  status: DocumentStatus;
  wasLeaving: boolean;
  /** On an error page, the address that failed. The backend gives it as the tab's, though the page is `about:blank`. */
  failedAddress: string | undefined;
  outline: OutlineBaseline | undefined;
  tabs: readonly Tab[];
  heldDownloads: string[];
  /** The running counts of the tab's logs. */
  counts: Record<'console' | 'dialogs' | 'externalLinks' | 'downloads' | 'prints' | 'network', number>;
}

/** Also gives the frames below the top document that were compared, in which the page script has begun to watch. */
export async function takeBaseline(context: TabContext, comparesOutlines: boolean): Promise<[Baseline, Frame[]]> {
  const { tab, top } = context;
  await context.syncTabs();
  const outline = comparesOutlines ? await readComparable(top) : undefined;
  const frames = outline?.frames.slice(1) ?? [];
  for (const frame of frames) await ifReadable(frame.seen.beginWatch());
  const { doc } = top;
  const status = await top.current.beginWatch();
  const { console, externalLinks, downloads, prints, network } = logsOf(tab);
  const baseline = {
    url: top.url,
    doc: top.doc,
    status,
    wasLeaving: top.isLeaving,
    failedAddress: status.failure ? await context.address() : undefined,
    outline: outline && top.doc === doc ? new OutlineBaseline(outline) : undefined,
    tabs: [...context.tabs.all],
    heldDownloads: unclaimedDownloads(context.profile).map(({ id }) => id),
    counts: {
      console: console.count,
      dialogs: dialogsOf(tab).answered.count,
      externalLinks: externalLinks.count,
      downloads: downloads.count,
      prints: prints.count,
      network: network.count,
    },
  };
  return [baseline, frames];
}

/** Has the next command to the top document bring all that `takeBaseline` asks there. */
export function prefetchBaseline(context: TabContext): void {
  prefetchComparableOutline(context);
  context.top.prefetch.beginWatch();
}

export function prefetchComparableOutline({ top }: TabContext): void {
  top.prefetch.outline({ ...FOR_COMPARING, depth: 0 });
}

function readComparable(frame: Frame): Promise<JoinedText> {
  return readOutline(frame, FOR_COMPARING, MAX_COMPARED_FRAMES);
}

/** The outline of the page before an action, and of any further frame that was acted in. */
class OutlineBaseline {
  private readonly pageText: string;
  private readonly skipped: FrameKey[][];
  private readonly further: { path: FrameKey[]; text: string }[] = [];

  constructor({ text, skipped }: JoinedText) {
    this.pageText = text;
    this.skipped = skipped.map(({ path }) => path);
  }

  get text(): string {
    return [this.pageText, ...this.further.map(({ text }) => text)].join('\n');
  }

  /** Adds a frame that the page's outline had no room for. */
  async include(frame: Frame): Promise<void> {
    const { context, path } = frame;
    if (!this.skipped.some((outer) => outer.every((key, depth) => path[depth] === key))) return;
    this.further.push({ path, text: await outlineAt(context, path) });
    await ifReadable(frame.seen.beginWatch());
  }

  /** The counterpart of `text`, and the number of frames that are in neither. */
  async readAgain(context: TabContext): Promise<{ text: string; skipped: number }> {
    const { text, skipped } = await readComparable(context.top);
    const texts = [text];
    for (const { path } of this.further) texts.push(await outlineAt(context, path));
    const isCompared = (frame: Frame) => this.further.some(({ path }) => path.join() === frame.path.join());
    return { text: texts.join('\n'), skipped: skipped.filter((frame) => !isCompared(frame)).length };
  }
}

async function outlineAt(context: TabContext, path: FrameKey[]): Promise<string> {
  return (await ifReadable(readComparable(new Frame(context, path))))?.text ?? '';
}
