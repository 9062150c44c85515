import type { Size } from '../../system/images.ts';
import { poll } from '../../system/waiting.ts';
import type { TabContext } from '../core/tab-context.ts';
import { startWatch } from '../observe/action-watch.ts';

const RESIZE_WAIT_MS = 1000;

/** Gives the size that the viewport really has. */
export async function resizeViewport(
  context: TabContext,
  wanted: Partial<Record<keyof Size, number | undefined>>,
): Promise<Size> {
  const { top, scope } = context;
  const size = () => top.current.viewport().then(({ width, height }) => ({ width, height }));
  const before = await size();
  const { width = before.width, height = before.height } = wanted;
  if (width === before.width && height === before.height) return before;
  const watch = await startWatch(context, { compareOutlines: false });
  await context.send((backend) => backend.resizeViewport({ width, height }, before));
  const hasChanged = async () => {
    await top.current.nextFrame();
    const now = await size();
    return now.width !== before.width || now.height !== before.height;
  };
  await poll(hasChanged, RESIZE_WAIT_MS, scope.signal);
  await watch.settle();
  return size();
}
