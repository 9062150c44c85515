import { START_TURNS } from '../../common/times.ts';
import type { Size } from '../../system/images.ts';
import type { TabContext } from '../core/tab-context.ts';
import { startWatch } from '../observe/action-watch.ts';

/** Gives the size that the viewport really has. */
export async function resizeViewport(
  context: TabContext,
  wanted: Partial<Record<keyof Size, number | undefined>>,
): Promise<Size> {
  const { top } = context;
  const size = () => top.current.viewport().then(({ width, height }) => ({ width, height }));
  const before = await size();
  const { width = before.width, height = before.height } = wanted;
  if (width === before.width && height === before.height) return before;
  const watch = await startWatch(context, 'bare');
  await context.send((backend) => backend.resizeViewport({ width, height }, before));
  const hasChanged = async () => {
    await top.current.nextFrame();
    const now = await size();
    return now.width !== before.width || now.height !== before.height;
  };
  await watch.awaitOutside(START_TURNS, hasChanged);
  await watch.settle();
  return size();
}
