/** Pointer capture for a pointer that the browser knows nothing of. */
import { wrapMethod } from '../../natives.ts';
import { fire, POINTER_ID, type PointerFacts } from './events.ts';

let isPressed = false;
let wanted: Element | undefined;
let holder: Element | undefined;

export function notePressed(isDown: boolean): void {
  isPressed = isDown;
  if (!isDown) wanted = undefined;
}

/** Call before each event. Tells the page of a change of holder, and gives the holder. */
export function settleCapture(facts: PointerFacts): Element | undefined {
  if (!wanted?.isConnected) wanted = undefined;
  if (wanted === holder) return holder;
  if (holder) fire(holder, 'lostpointercapture', facts);
  holder = wanted;
  if (holder) fire(holder, 'gotpointercapture', facts);
  return holder;
}

export function standInForPointerCapture(): void {
  const isOurs = ([id]: unknown[]) => isPressed && id === POINTER_ID;
  wrapMethod(Element.prototype, 'setPointerCapture', (proceed, args, element) => {
    if (isOurs(args)) wanted = element;
    else proceed(...args);
  });
  wrapMethod(Element.prototype, 'releasePointerCapture', (proceed, args, element) => {
    if (!isOurs(args)) proceed(...args);
    else if (wanted === element) wanted = undefined;
  });
  wrapMethod(Element.prototype, 'hasPointerCapture', (proceed, args, element) =>
    isOurs(args) ? wanted === element : proceed(...args),
  );
}
