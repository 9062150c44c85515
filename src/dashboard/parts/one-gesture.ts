/** One action for one gesture. */
import { useRef } from 'preact/hooks';

/** The second click of a double click would repeat the action, or meet the next row's button as that moves up. */
export function ignoreSecondClicks(): void {
  const guard = (event: MouseEvent) => {
    if (event.detail < 2 || !(event.target as Element).closest('button:not([data-repeats])')) return;
    event.preventDefault();
    event.stopPropagation();
  };
  addEventListener('click', guard, { capture: true });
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
