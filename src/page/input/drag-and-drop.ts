/** HTML drag and drop by script: WebDriver's pointer starts such a drag, and never drops. */

import type { PageApi } from '../../protocol/page/api.ts';
import type { FileData } from '../../protocol/page/input.ts';
import type { Point } from '../../protocol/page/places.ts';
import { nextFrame, nextTask, sleep } from '../clock.ts';
import { resolveTarget } from '../dom/query.ts';
import { closest, hitTest } from '../dom/tree.ts';
import { afterHandlers, onWindow } from '../natives.ts';
import { enterAction } from '../observe/activity.ts';
import { isAgentActing } from '../observe/driver-presence.ts';
import { insertText } from './editors.ts';
import { takesText } from './field-kinds.ts';
import { withholdRelease } from './landing.ts';
import { fire as firePointer } from './script-pointer/events.ts';
import { dropScriptPress } from './script-pointer/index.ts';
import { addFile, toFile, transferForDrag, watchReading } from './transfers.ts';

/** Libraries look at a `dragover` only every so often. */
const DWELL_MS = 60;

let press: { element: Element | undefined; point: Point; events: Event[] } | undefined;
let drag: { source: Element; transfer: DataTransfer; point: Point } | undefined;

export function followPresses(): void {
  onWindow<MouseEvent>(['pointerdown', 'mousedown'], (event) => {
    const point = { x: event.clientX, y: event.clientY };
    if (event.type === 'mousedown') press?.events.push(event);
    else press = isAgentActing() ? { element: hitTest(point.x, point.y), point, events: [event] } : undefined;
  });
  // A drag of the browser's own, as of selected text, would take the agent's pointer and never give it back.
  onWindow(['dragstart'], (event) => event.isTrusted && press && afterHandlers(event, () => event.preventDefault()));
}

/** False if the page prevents the default. */
function fire(target: Element, type: string, dataTransfer: DataTransfer, { x, y }: Point, related?: Element): boolean {
  const cancelable = !/leave|end/.test(type);
  const place = { clientX: x, clientY: y, screenX: x + screenX, screenY: y + screenY, relatedTarget: related ?? null };
  const init = { bubbles: true, cancelable, composed: true, view: window, buttons: /drop|end/.test(type) ? 0 : 1 };
  enterAction();
  return target.dispatchEvent(new DragEvent(type, { ...init, ...place, dataTransfer }));
}

function isDraggable(element: Element): boolean {
  const byStyle = getComputedStyle(element).getPropertyValue('-webkit-user-drag');
  return byStyle === 'element' || (byStyle !== 'none' && (element as HTMLElement).draggable);
}

/** Asked only now, because libraries make an element draggable as it is pressed. */
export async function startDrag(): Promise<ReturnType<PageApi['startDrag']>> {
  const source = closest(press?.element, isDraggable);
  if (!press || !source || press.events.some(({ defaultPrevented }) => defaultPrevented)) return undefined;
  const { point } = press;
  const transfer = transferForDrag('uninitialized');
  const address = Reflect.get(source, 'href') ?? Reflect.get(source, 'src');
  if (typeof address === 'string') for (const type of ['text/uri-list', 'text/plain']) transfer.setData(type, address);
  if (!fire(source, 'dragstart', transfer, point)) return undefined;
  drag = { source, transfer, point };
  firePointer(source, 'pointercancel', { clientX: point.x, clientY: point.y, buttons: 0, isOwners: false });
  await nextFrame().then(nextTask);
  fire(source, 'drag', transfer, point);
  return transfer.types.map((type) => [type, transfer.getData(type)]);
}

export async function drop(point: Point, data: [string, string][]): Promise<boolean> {
  const transfer = drag?.transfer ?? transferForDrag('all');
  if (drag) drag.point = point;
  else for (const [type, value] of data) transfer.setData(type, value);
  const { target, isAccepted } = await hoverAt(point, transfer);
  const field = isAccepted ? undefined : (closest(target, takesText) as HTMLElement | undefined);
  const text = transfer.getData('text/plain');
  if (!isAccepted && !(field && text)) return leave(target, transfer, point);
  if (fire(target, 'drop', transfer, point) && field) {
    field.focus();
    insertText(text);
  }
  return true;
}

/** Many pages accept any drop only to keep the browser from opening the file. */
export async function dropFiles(point: Point, files: FileData[]): Promise<boolean> {
  const transfer = transferForDrag('all');
  // Held on to, since the items would lose their entries if they were collected.
  const items = files.map((file) => addFile(transfer, toFile(file)));
  const { target, isAccepted } = await hoverAt(point, transfer);
  // An editor gets a drop without asking for it.
  if (!isAccepted && !closest(target, takesText)) return leave(target, transfer, point);
  const wasRead = watchReading(transfer);
  fire(target, 'drop', transfer, point);
  return wasRead() && items.length > 0;
}

/** The page may put something else under the pointer as it hears of it, such as a placeholder or an overlay. */
async function hoverAt(point: Point, transfer: DataTransfer): Promise<{ target: Element; isAccepted: boolean }> {
  let over: Element | undefined;
  for (let round = 0; ; round++) {
    const target = hitTest(point.x, point.y) ?? document.documentElement;
    const isNew = target !== over;
    if (isNew) fire(target, 'dragenter', transfer, point, over);
    if (isNew && over) fire(over, 'dragleave', transfer, point, target);
    over = target;
    if (drag) fire(drag.source, 'drag', transfer, point);
    const allowed = /^(all|uninitialized)$/.test(transfer.effectAllowed) ? 'copy move link' : transfer.effectAllowed;
    const effects = (['copy', 'move', 'link'] as const).filter((effect) => allowed.toLowerCase().includes(effect));
    transfer.dropEffect = effects[0] ?? 'none';
    const isAccepted =
      !fire(target, 'dragover', transfer, point) && effects.some((each) => each === transfer.dropEffect);
    if (round >= (isNew ? 3 : 1)) return { target, isAccepted };
    await nextFrame().then(() => sleep(DWELL_MS));
  }
}

function leave(target: Element, transfer: DataTransfer, point: Point): false {
  fire(target, 'dragleave', transfer, point);
  transfer.dropEffect = 'none';
  return false;
}

export function endDrag(): void {
  if (drag) fire(drag.source, 'dragend', drag.transfer, drag.point);
  drag = undefined;
  dropScriptPress();
  withholdRelease(true);
}

export const placeOf: PageApi['placeOf'] = (target) => {
  const element = resolveTarget(target);
  if (element.matches('canvas,:has(canvas)')) return undefined;
  const { x, y, width, height } = element.getBoundingClientRect();
  const unseenRegions = [...document.querySelectorAll('[aria-live]')].filter(({ clientWidth }) => clientWidth <= 1);
  const announced = unseenRegions.map(({ textContent }) => textContent).join('');
  const rest = [document.getElementsByTagName('*').length, (document.body?.textContent.length ?? 0) - announced.length];
  return { box: [x + scrollX, y + scrollY, width, height].map(Math.round).join(), announced, rest: rest.join() };
};
