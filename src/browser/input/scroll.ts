import type { PageApi } from '../../protocol/page/api.ts';
import { boxOnScreen } from '../core/frame-tree.ts';
import { unlessInterrupted } from '../core/interruptions.ts';
import { type Located, waitForVisible } from '../core/locate.ts';
import type { TabContext } from '../core/tab-context.ts';
import { startWatchIn } from '../observe/action-watch.ts';

/** Tells the position once the page has reacted, since reaching the end often loads more. */
export async function scroll(
  context: TabContext,
  selector: string | undefined,
  distance: Parameters<PageApi['scroll']>[1],
): Promise<string> {
  const element: Located | undefined =
    selector === undefined ? undefined : await waitForVisible(context, selector, 'acts');
  const frame = element?.frame ?? context.top;
  const watch = await startWatchIn(frame);
  const { scroller, wasHandled, from } = await frame.seen.scroll(element?.target ?? null, distance);
  const isReveal = Object.values(distance).every((value) => value === undefined);
  if (element && frame.parent && isReveal) await boxOnScreen(frame, await frame.seen.bounds(element.ref, false), true);
  await watch.settle();
  const position = await unlessInterrupted(frame.seen.scrollPosition(scroller));
  if (!position) return 'scrolled';
  const { x, y, maxX, maxY } = position;
  const isSideways = (distance.x ?? distance.dx) !== undefined && (distance.y ?? distance.dy) === undefined;
  const isEnd = isSideways ? Math.abs(x) >= maxX - 1 : y >= maxY - 1;
  const place = `x=${x}${maxX > 0 ? ` of ${maxX}` : ''}, y=${y} of ${maxY}`;
  if (wasHandled)
    return `scrolled by the wheel, which the page handled itself${maxX + maxY > 0 ? `. It is at ${place}` : ''}`;
  const hadRoom = (by = 0, at: number, most: number) => (by > 1 && Math.abs(at) < most - 1) || (by < -1 && at > 0);
  if (x === from.x && y === from.y && (hadRoom(distance.dx, x, maxX) || hadRoom(distance.dy, y, maxY)))
    return `not scrolled as asked. The page put it back to ${place}, as one that snaps does. Give a larger distance.`;
  return `scrolled${scroller === null ? '' : ` [e${scroller}]`} to ${place}${isEnd ? ' (the end)' : ''}`;
}
