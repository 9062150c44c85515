/** Giving files to a page: through a file input, the chooser that a button opens, or a drop. */

import { hasCode, ToolError } from '../../common/errors.ts';
import { possibleOriginsOf } from '../../common/site.ts';
import { clip, quote } from '../../common/text.ts';
import { SCRIPT_TURNS, START_TURNS } from '../../common/times.ts';
import type { Needs } from '../../protocol/page/watch.ts';
import { DONE, fellShort, noted, type Verdict } from '../core/findings.ts';
import { eachFrame } from '../core/frame-tree.ts';
import { isInterruption, unlessInterrupted } from '../core/interruptions.ts';
import { Retry } from '../core/locate.ts';
import { authorityOf } from '../core/site-proof.ts';
import type { Frame, TabContext } from '../core/tab-context.ts';
import { type Action, cutOff } from './action.ts';
import { aimAtElement } from './aim.ts';
import { press } from './pointer.ts';
import type { Upload } from './upload-files.ts';
import { asSubject, isAccepted, readForScript, uploadable } from './upload-files.ts';

const NO_CHOOSER = fellShort(
  'That element was clicked, and opened no file chooser. It takes no dropped file either. Name the file input.',
  'not_actionable',
);
const DROPPED: Verdict = {
  is: 'done',
  ifNothingChanged: 'The page read the dropped files, and shows nothing of them.',
};

/** `replaces`: an input that takes several files loses those that it has, as by a person's choice. */
export async function upload(action: Action, selector: string, given: string[], replaces: boolean): Promise<Verdict> {
  const { context } = action;
  // Its failure waits for the gate, so that a refused agent learns nothing about the owner's files.
  const resolving = uploadable(context, given);
  const subject = await resolving.then(
    (chosen) => asSubject(context, chosen),
    () => ({ facts: { file: 'none that can be sent' } }),
  );
  const findAllowed = async () => {
    const element = await action.find(selector);
    if (element instanceof Retry) return element;
    await element.frame.demand('upload', subject);
    await resolving;
    return { ...element, kind: await element.frame.seen.findFileInput({ ref: element.ref }) };
  };
  const aim = (needs: Needs) => async () => {
    const element = await findAllowed();
    return element instanceof Retry ? element : aimAtElement(action, element, needs);
  };
  const { kind, ...found } = await action.untilReady(findAllowed);
  const frame = found.frame.pinned();
  const chosen = await resolving;
  const { paths, folder } = chosen;
  const dropFiles = async () => {
    const files = await readForScript(chosen);
    return action.run({
      prepare: aim({ isDrop: true }),
      commit: ({ frame, pointInFrame }) => frame.seen.dropFiles(pointInFrame, files),
      verify: (_, wasTaken) => (wasTaken === undefined ? cutOff(action, 'the drop') : wasTaken ? DROPPED : NO_CHOOSER),
    });
  };

  const dropped = kind === 'plain' ? await dropFiles() : NO_CHOOSER;
  if (dropped !== NO_CHOOSER) return dropped;
  if (kind !== 'input') {
    await action.run({
      prepare: aim({}),
      question: () => ({}),
      commit: (aimed) => press(action, aimed),
      verify: () => DONE,
    });
    const hasOpened = await action.watch.awaitOutside(SCRIPT_TURNS, async () => Boolean(await frame.seen.fileInput()));
    if (!hasOpened)
      return kind === 'clickable'
        ? dropFiles().catch((error) =>
            hasCode(error, 'not_actionable', 'stale_ref', 'not_found') ? NO_CHOOSER : Promise.reject(error),
          )
        : NO_CHOOSER;
  }
  const input = await frame.seen.fileInput();
  if (input?.takesFolder && !folder)
    return fellShort('That input takes a folder, so it got nothing. Give one as path.', 'invalid_argument');
  if (paths.length > 1 && !input?.takesMany && !input?.takesFolder)
    return fellShort('That input takes one file at a time, so it got none. Give path.', 'invalid_argument');
  return action.run({
    prepare: async () => ({ frame }),
    async commit() {
      if (replaces || folder) await frame.seen.clearFileInput();
      await fillInput(frame, input?.ref, input?.takesFolder ? chosen : { paths });
      // The page may load another as soon as it has read them.
      return (await frame.seen.fileInput())?.received;
    },
    verify(_, received) {
      if (!received)
        return action.watch.openDialog
          ? noted('A dialog opened as the page got the files.')
          : cutOff(action, 'the files');
      if (received.length < paths.length)
        return fellShort(`The input took ${received.length} of the ${paths.length} files.`);
      const accept = String(input?.accept);
      return paths.every((path) => isAccepted(path, accept))
        ? DONE
        : noted(`The input asks for ${quote(clip(accept, 100))}, so the page may refuse another kind of file.`);
    },
  });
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
  await fillInput(asker, (await asker.seen.fileInput())?.ref, { paths });
}

async function fillInput(frame: Frame, ref: number | undefined, chosen: Upload): Promise<void> {
  // The driver would give a folder as one empty file.
  if (ref !== undefined && !chosen.folder && (await chooseNatively(frame, ref, chosen.paths))) return;
  await unlessInterrupted(frame.seen.giveFiles(await readForScript(chosen)));
}

/** Returns false where it fails, as it has for some on Safari, and on any browser that runs on another machine. */
async function chooseNatively(frame: Frame, ref: number, paths: string[]): Promise<boolean> {
  try {
    if (!(await frame.context.send((backend) => backend.chooseFiles(frame.path, ref, paths)))) return false;
    for (let turn = 0; turn < START_TURNS * 2; turn++) {
      if ((await frame.seen.fileInput())?.received.length) return true;
      await frame.seen.passTurns(1);
    }
    return false;
  } catch (error) {
    if (isInterruption(error)) return true;
    if (error instanceof ToolError && error.code === 'page_error') return false;
    throw error;
  }
}
