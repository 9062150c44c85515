import type { PageApi } from '../../protocol/page/api.ts';
import { fellShort, type Verdict } from '../core/findings.ts';
import { boxOnScreen } from '../core/frame-tree.ts';
import { unlessInterrupted } from '../core/interruptions.ts';
import { ifVisible, type Retry } from '../core/locate.ts';
import type { Frame } from '../core/tab-context.ts';
import { type Action, cutOff } from './action.ts';

/** Tells the position once the page has reacted, since reaching the end often loads more. */
export function scroll(
  action: Action,
  selector: string | undefined,
  distance: Parameters<PageApi['scroll']>[1],
): Promise<Verdict> {
  const { top } = action.context;
  return action.run({
    async prepare(): Promise<{ frame: Frame; ref?: number } | Retry> {
      if (selector !== undefined) return ifVisible(await action.find(selector));
      await top.current.ping();
      return (await action.confirm(top, 'named')) ?? { frame: top };
    },
    async commit({ frame, ref }) {
      const scrolled = await frame.seen.scroll(ref === undefined ? null : { ref }, distance);
      const isReveal = Object.values(distance).every((value) => value === undefined);
      if (ref !== undefined && frame.parent && isReveal)
        await boxOnScreen(frame, await frame.seen.bounds(ref, false), true);
      return { ...scrolled, page: frame.pinned() };
    },
    async verify(_, sent) {
      const position = sent && (await unlessInterrupted(sent.page.seen.scrollPosition(sent.scroller)));
      if (!position) return cutOff(action, 'the position');
      const { scroller, wasHandled, from } = sent;
      const { x, y, maxX, maxY } = position;
      const isSideways = (distance.x ?? distance.dx) !== undefined && (distance.y ?? distance.dy) === undefined;
      const isEnd = isSideways ? Math.abs(x) >= maxX - 1 : y >= maxY - 1;
      const place = `x=${x}${maxX > 0 ? ` of ${maxX}` : ''}, y=${y} of ${maxY}`;
      if (wasHandled)
        return {
          is: 'done',
          detail: `by the wheel, which the page handled itself${maxX + maxY > 0 ? `. It is at ${place}` : ''}`,
        };
      const hadRoom = (to: number | undefined, given: number | undefined, at: number, most: number) => {
        const by = (to === undefined ? 0 : to - at) + (given ?? 0);
        return (by > 3 && Math.abs(at) < most - 1) || (by < -3 && at > 0);
      };
      if (
        x === from.x &&
        y === from.y &&
        (hadRoom(distance.x, distance.dx, x, maxX) || hadRoom(distance.y, distance.dy, y, maxY))
      )
        return fellShort(`The page put it back to ${place}, as one that snaps does. Give a larger distance.`);
      return {
        is: 'done',
        detail: `${scroller === null ? '' : `[e${scroller}] `}to ${place}${isEnd ? ' (the end)' : ''}`,
      };
    },
  });
}
