/** Giving files to a page: through a file input, the chooser that a button opens, or a drop. */

import { ToolError } from '../../common/errors.ts';
import { possibleOriginsOf } from '../../common/site.ts';
import { clip, quote } from '../../common/text.ts';
import { poll } from '../../system/waiting.ts';
import { eachFrame } from '../core/frame-tree.ts';
import { isInterruption, unlessInterrupted } from '../core/interruptions.ts';
import { type Located, waitForElement } from '../core/locate.ts';
import { authorityOf } from '../core/site-proof.ts';
import type { Frame, TabContext } from '../core/tab-context.ts';
import { startWatchIn } from '../observe/action-watch.ts';
import { takeAim } from './aim.ts';
import { tryClick } from './pointer.ts';
import { asSubject, isAccepted, readForScript, uploadablePath } from './upload-files.ts';
import { DONE, fellShort, qualified, type Verdict } from './verdict.ts';

const CHOOSER_WAIT_MS = 2000;
const ARRIVAL_WAIT_MS = 1000;
const DROPPED: Verdict = {
  is: 'done',
  ifNothingChanged: 'The page read the dropped files, and shows nothing of them.',
};

/** `replaces`: an input that takes several files loses those that it has, as by a person's choice. */
export async function upload(
  context: TabContext,
  selector: string,
  given: string[],
  replaces: boolean,
): Promise<Verdict> {
  const { policy, signal } = context.scope;
  // Its failure waits for the gate, so that a refused agent learns nothing about the owner's files.
  const resolving = Promise.all(given.map((path) => uploadablePath(context, path)));
  const subject = await resolving.then(asSubject, () => ({ facts: { file: 'none that can be sent' } }));
  const { element, kind } = await waitForElement(context, selector, async (element) => {
    const { frame } = element;
    await policy.demand('upload', await frame.provenSite(), { ...subject, frames: frame.path });
    await resolving;
    const kind = await frame.seen.findFileInput(element.target);
    const aimed = kind === 'input' ? element : kind === 'clickable' ? await tryClick(element) : await takeAim(element);
    return typeof aimed === 'string' ? aimed : { element, kind };
  });
  const { frame } = element;
  const paths = await resolving;
  await startWatchIn(frame);
  if (kind === 'plain' && (await dropOn(element, paths))) return DROPPED;
  if (kind === 'plain') await tryClick(element);
  const input = await poll(() => frame.seen.fileInput(), CHOOSER_WAIT_MS, signal);
  if (!input && kind === 'clickable' && (await dropOn(element, paths))) return DROPPED;
  if (!input) {
    const problem = 'That element was clicked, and opened no file chooser. It takes no dropped file either.';
    throw new ToolError('not_actionable', `${problem} Name the file input.`);
  }
  if (paths.length > 1 && !input.takesMany)
    throw new ToolError('invalid_argument', 'That input takes one file at a time, so it got none. Give path.');
  if (replaces) await frame.seen.clearFileInput();
  await fillInput(frame, input.ref, paths);
  const received = (await unlessInterrupted(frame.seen.fileInput()))?.received ?? paths;
  if (received.length < paths.length)
    return fellShort(`The input took ${received.length} of the ${paths.length} files.`);
  const accept = String(input.accept);
  return paths.every((path) => isAccepted(path, accept))
    ? DONE
    : qualified(`The input asks for ${quote(clip(accept, 100))}, so the page may refuse another kind of file.`);
}

async function dropOn(element: Located, paths: string[]): Promise<boolean> {
  const aimed = await takeAim(element, { isDrop: true }).catch((error) =>
    error instanceof ToolError ? error.message : Promise.reject(error),
  );
  if (typeof aimed === 'string') return false;
  return (
    (await unlessInterrupted(element.frame.seen.dropFiles(aimed.pointInFrame, await readForScript(paths)))) ?? true
  );
}

/** Gives the files that the owner chose to the input that they clicked, in the document at `site`. */
export async function uploadForOwner(context: TabContext, site: string, paths: string[]): Promise<void> {
  let asker: Frame | undefined;
  await eachFrame(context.top, async (frame) => {
    const mayBeThere = async () =>
      possibleOriginsOf(await frame.provenSite()).some((each) => authorityOf(each) === authorityOf(site));
    if ((await frame.current.awaitsOwnersFiles()) && (await mayBeThere())) asker ??= frame;
    return frame.seen.frames();
  });
  if (!asker) throw new ToolError('not_found', 'The page that asked for a file has gone. Choose the file again.');
  await fillInput(asker, (await asker.seen.fileInput())?.ref, paths);
}

async function fillInput(frame: Frame, ref: number | undefined, paths: string[]): Promise<void> {
  if (ref !== undefined && (await chooseNatively(frame, ref, paths))) return;
  await unlessInterrupted(frame.seen.giveFiles(await readForScript(paths)));
}

/** Returns false where it fails, as it has for some on Safari, and on any browser that runs on another machine. */
async function chooseNatively(frame: Frame, ref: number, paths: string[]): Promise<boolean> {
  const hasArrived = async () => ((await frame.seen.fileInput())?.received.length ?? 0) > 0;
  try {
    if (!(await frame.context.send((backend) => backend.chooseFiles(frame.path, ref, paths)))) return false;
    return (await poll(hasArrived, ARRIVAL_WAIT_MS, frame.context.scope.signal)) ?? false;
  } catch (error) {
    if (isInterruption(error)) return true;
    if (error instanceof ToolError && error.code === 'page_error') return false;
    throw error;
  }
}
