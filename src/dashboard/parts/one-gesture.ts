/** One action for one gesture. */
import { useRef } from 'preact/hooks';

const DOUBLE_CLICK_MS = 500;
const DOUBLE_CLICK_PX = 6;
const CONTROLS = 'a,button,canvas,input,label,select,summary,textarea';

/** The second press of a double click would repeat the action, or land on whatever has taken the first one's place. */
export function ignoreSecondClicks(): void {
  let first: { control: Element | null; at: number; x: number; y: number } | undefined;
  let isIgnoring = false;
  const judge = ({ target, timeStamp: at, clientX: x, clientY: y }: MouseEvent) => {
    const control = (target as Element).closest(CONTROLS);
    const isSecond = first && at - first.at < DOUBLE_CLICK_MS && Math.hypot(x - first.x, y - first.y) < DOUBLE_CLICK_PX;
    isIgnoring = Boolean(isSecond && (control !== first?.control || control?.matches('a,button:not([data-repeats])')));
    first = { control: isIgnoring ? (first?.control ?? null) : control, at, x, y };
  };
  const guard = (event: MouseEvent) => {
    if (event.type === 'pointerdown') judge(event);
    // A click by the keyboard has no count.
    if (!isIgnoring || (event.type === 'click' && event.detail === 0)) return;
    event.preventDefault();
    event.stopPropagation();
  };
  for (const type of ['pointerdown', 'mousedown', 'pointerup', 'mouseup', 'click', 'dblclick'] as const)
    addEventListener(type, guard, { capture: true });
}

/** Does nothing while an earlier use is still under way. */
export function useOneAtATime<Args extends unknown[]>(
  act: (...args: Args) => unknown,
): (...args: Args) => Promise<void> {
  const isBusy = useRef(false);
  return async (...args) => {
    if (isBusy.current) return;
    isBusy.current = true;
    try {
      await act(...args);
    } finally {
      isBusy.current = false;
    }
  };
}
