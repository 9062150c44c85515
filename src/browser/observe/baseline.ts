/** How a tab stood just before an action, to compare with how it stands afterwards. */

import type { Fragment, FrameKey } from '../../protocol/page/places.ts';
import type { DocumentStatus, WatchStart } from '../../protocol/page/watch.ts';
import { type JoinedText, readOutline } from '../core/frame-tree.ts';
import { ifReadable } from '../core/interruptions.ts';
import type { Tab } from '../core/tab.ts';
import { Frame, type TabContext } from '../core/tab-context.ts';
import { noteUnsavedDownloads, unclaimedDownloads } from './download-claims.ts';

/** Each frame costs several commands before and after every action. */
const MAX_COMPARED_FRAMES = 12;

export interface Baseline {
  url: string;
  doc: string | undefined;
  status: DocumentStatus;
  wasLeaving: boolean;
  outline: OutlineBaseline | undefined;
  tabs: readonly Tab[];
  heldDownloads: string[];
  /** The running counts of the tab's logs. */
  counts: Record<'console' | 'dialogs' | 'externalLinks' | 'ignored' | 'network', number>;
}

/** Also gives the frames below the top document that were compared, in which the page script has begun to watch. */
export async function takeBaseline(
  context: TabContext,
  { status, outline: first }: WatchStart,
): Promise<[Baseline, Frame[]]> {
  const { tab, top, profile } = context;
  const { url, doc, isLeaving: wasLeaving } = top;
  // Elsewhere the list would cost a command, and a tab that has come meanwhile is told with this action.
  if (profile.backend?.reports.tabs) await context.syncTabs();
  const outline = first && (await readComparable(top, first));
  const frames = outline?.frames.slice(1) ?? [];
  for (const frame of frames) await ifReadable(frame.seen.beginWatch(false));
  await noteUnsavedDownloads(context);
  const { console, externalLinks, ignored, network } = tab.logs;
  const logs = { console, externalLinks, ignored, network, dialogs: tab.dialogs.answered };
  const baseline = {
    ...{ url, doc, status, wasLeaving },
    outline: outline && top.doc === doc ? new OutlineBaseline(outline) : undefined,
    tabs: [...context.tabs.all],
    heldDownloads: unclaimedDownloads(profile).map(({ id }) => id),
    counts: Object.fromEntries(Object.entries(logs).map(([name, { count }]) => [name, count])) as Baseline['counts'],
  };
  return [baseline, frames];
}

function readComparable(frame: Frame, first?: Fragment): Promise<JoinedText> {
  return readOutline(frame, { forComparing: true }, { maxFrames: MAX_COMPARED_FRAMES, first });
}

/** The outline of the page before an action, and of any further frame that was acted in. */
class OutlineBaseline {
  private readonly further: { path: FrameKey[]; text: string }[] = [];

  constructor(private readonly page: JoinedText) {}

  get text(): string {
    return [this.page, ...this.further].map(({ text }) => text).join('\n');
  }

  /** Adds a frame that the page's outline had no room for. */
  async include(frame: Frame): Promise<void> {
    const { context, path } = frame;
    if (!this.page.skipped.some((outer) => outer.path.every((key, depth) => path[depth] === key))) return;
    this.further.push({ path, text: await outlineAt(context, path) });
    await ifReadable(frame.seen.beginWatch(false));
  }

  /** The counterpart of `text`, and the number of frames that are in neither. `first` is the top document's part. */
  async readAgain(context: TabContext, first: Fragment | undefined): Promise<{ text: string; skipped: number }> {
    const { text, skipped } = await readComparable(context.top, first);
    const texts = [text];
    for (const { path } of this.further) texts.push(await outlineAt(context, path));
    const isCompared = (frame: Frame) => this.further.some(({ path }) => path.join() === frame.path.join());
    return { text: texts.join('\n'), skipped: skipped.filter((frame) => !isCompared(frame)).length };
  }
}

async function outlineAt(context: TabContext, path: FrameKey[]): Promise<string> {
  return (await ifReadable(readComparable(new Frame(context, path))))?.text ?? '';
}
