/** The parts of a page that no picture may show an agent. Their boxes are in the top document's viewport. */
import type { Box } from '../../protocol/page/places.ts';
import { boxOnScreen, eachFrame, restoreFocus } from '../core/frame-tree.ts';
import { ifReadable } from '../core/interruptions.ts';
import type { Frame, TabContext } from '../core/tab-context.ts';

export async function withheldBoxes(context: TabContext, scope: 'viewport' | 'document'): Promise<Box[]> {
  const blocked = context.scope.policy.blocksSites ? await blockedFrameBoxes(context) : [];
  return [...blocked, ...(await secretBoxes(context, scope))];
}

export async function secretBoxes(context: TabContext, scope: 'viewport' | 'document'): Promise<Box[]> {
  const { secrets } = context.scope;
  if (!secrets.hasValues) return [];
  const boxes: Box[] = [];
  const unchecked = await eachFrame(context.top, async (frame) => {
    for (const { text, box, holdsSecret } of await frame.current.drawnTexts(scope))
      if (holdsSecret || secrets.mask(text) !== text) boxes.push(await boxOnScreen(frame, box));
    return frame.current.frames();
  });
  if (boxes.length > 0 && scope === 'viewport') remarkOnce(context, 'A stored secret is painted over.');
  if (unchecked.length > 0)
    remarkOnce(context, 'The page has too many frames to check each for a secret, so the rest are painted over.');
  return [...boxes, ...(await boxesOfFrames(context, unchecked))];
}

async function blockedFrameBoxes(context: TabContext): Promise<Box[]> {
  const blocked: Frame[] = [];
  const unchecked = await eachFrame(context.top, async (frame) => {
    await frame.current.ping();
    if (!frame.parent || context.scope.policy.admits(frame.site)) return frame.current.frames();
    blocked.push(frame);
    return [];
  });
  if (unchecked.length > 0)
    remarkOnce(context, 'The page has too many frames to check each for a blocked site, so the rest are painted over.');
  return boxesOfFrames(context, [...blocked, ...unchecked]);
}

async function boxesOfFrames(context: TabContext, frames: Frame[]): Promise<Box[]> {
  const boxes: Box[] = [];
  for (const { parent = context.top, path } of frames) {
    const box = await ifReadable(parent.current.boundsThroughFrame(path.at(-1) ?? '', null, false));
    if (box) boxes.push(await boxOnScreen(parent, box));
  }
  await restoreFocus(context.top);
  return boxes;
}

function remarkOnce({ scope }: TabContext, remark: string): void {
  if (!scope.remarks.includes(remark)) scope.remarks.push(remark);
}
