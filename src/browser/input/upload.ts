import { lstat, readFile, realpath, stat } from 'node:fs/promises';
import { basename, isAbsolute } from 'node:path';
import { lookup } from 'mime-types';
import { messageOf, ToolError } from '../../common/errors.ts';
import type { PermissionSubject } from '../../common/permissions.ts';
import { possibleOriginsOf } from '../../common/site.ts';
import { clip, plural } from '../../common/text.ts';
import { expandHome } from '../../system/home.ts';
import { poll } from '../../system/waiting.ts';
import { eachFrame } from '../core/frame-tree.ts';
import { isInterruption, unlessInterrupted } from '../core/interruptions.ts';
import { waitForElement } from '../core/locate.ts';
import { authorityOf } from '../core/site-proof.ts';
import type { Frame, TabContext } from '../core/tab-context.ts';
import { startWatchIn } from '../observe/action-watch.ts';
import { tryClick } from './pointer.ts';

const CHOOSER_WAIT_MS = 2000;
const ARRIVAL_WAIT_MS = 1000;
const MAX_BYTES_BY_SCRIPT = 25 * 1024 * 1024;

export async function upload(context: TabContext, selector: string, givenPath: string): Promise<void> {
  const { policy, signal } = context.scope;
  // Its failure waits for the gate, so that a refused agent learns nothing about the owner's files.
  const resolving = uploadablePath(context, givenPath);
  const subject = await resolving.then(asSubject, () => ({ facts: { file: 'none that can be sent' } }));
  const { frame, path } = await waitForElement(context, selector, async (element) => {
    const { frame } = element;
    await policy.demand('upload', await frame.provenSite(), { ...subject, frames: frame.path });
    const path = await resolving;
    if (await frame.seen.findFileInput(element.target)) return { frame, path };
    const clicked = await tryClick(element);
    return typeof clicked === 'string' ? clicked : { frame, path };
  });
  await startWatchIn(frame);
  const input = await poll(() => frame.seen.fileInput(), CHOOSER_WAIT_MS, signal);
  if (!input)
    throw new ToolError('not_actionable', 'That element was clicked, and opened no file chooser. Name the file input.');
  await fillInput(frame, input.ref, path);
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
  for (const path of paths) await fillInput(asker, (await asker.seen.fileInput())?.ref, path);
}

async function fillInput(frame: Frame, ref: number | undefined, path: string): Promise<void> {
  if (ref !== undefined && (await chooseNatively(frame, ref, path))) return;
  if ((await stat(path)).size > MAX_BYTES_BY_SCRIPT) {
    throw new ToolError(
      'unsupported',
      'The driver could not set that input, and a script can pass only 25 MB. Use a smaller file.',
    );
  }
  await unlessInterrupted(frame.seen.giveFile(basename(path), lookup(path) || '', await readFile(path, 'base64')));
}

async function asSubject(path: string): Promise<PermissionSubject> {
  const look = async () => {
    const { ino, size, mtimeMs } = await lstat(path);
    return { size, stamp: `${await realpath(path)} ${ino} ${size} ${mtimeMs}` };
  };
  const { size, stamp } = await look();
  return {
    facts: { file: path, size: plural(size, 'byte') },
    async recheck() {
      if ((await look().catch(() => undefined))?.stamp !== stamp)
        throw new ToolError('not_found', 'The file has changed.');
    },
  };
}

async function uploadablePath({ scope }: TabContext, given: string): Promise<string> {
  const expanded = expandHome(given);
  if (!isAbsolute(expanded)) throw new ToolError('invalid_argument', 'path is relative. Start it with / or ~/.');
  const path = await realpath(expanded).catch((error) => {
    throw new ToolError('not_found', `There is no file at that path (${clip(messageOf(error), 300)}). Check it.`);
  });
  if (scope.policy.isStateFile(path))
    throw new ToolError('denied', "That file is among the daemon's own state. Choose another.");
  // The driver would read a line feed as the start of a second path.
  if (!(await stat(path)).isFile() || path.includes('\n'))
    throw new ToolError('invalid_argument', 'That is no ordinary file. Name one.');
  return path;
}

/** Returns false where it fails, as it has for some on Safari, and on any browser that runs on another machine. */
async function chooseNatively(frame: Frame, ref: number, path: string): Promise<boolean> {
  const hasArrived = async () => ((await frame.seen.fileInput())?.received.length ?? 0) > 0;
  try {
    if (!(await frame.context.send((backend) => backend.chooseFile(frame.path, ref, path)))) return false;
    return (await poll(hasArrived, ARRIVAL_WAIT_MS, frame.context.scope.signal)) ?? false;
  } catch (error) {
    if (isInterruption(error)) return true;
    if (error instanceof ToolError && error.code === 'page_error') return false;
    throw error;
  }
}
