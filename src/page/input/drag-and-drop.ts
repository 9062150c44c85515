/** HTML drag and drop by script: WebDriver's pointer starts such a drag, and never drops. */
import type { PageApi, Target } from '../../protocol/page/api.ts';
import { nextFrame } from '../clock.ts';
import { resolveTarget } from '../dom/query.ts';
import { closest } from '../dom/tree.ts';

export const isDraggable: PageApi['isDraggable'] = (target) => draggableAround(resolveTarget(target)) !== undefined;

function draggableAround(element: Element): Element | undefined {
  const isByDefault = element.matches('a[href],img') && element.getAttribute('draggable') !== 'false';
  return closest(element, (each) => each.getAttribute('draggable') === 'true') ?? (isByDefault ? element : undefined);
}

let drag: { source: Element; dataTransfer: DataTransfer } | undefined;

function fire(element: Element, type: string, dataTransfer: DataTransfer): boolean {
  const { left, top, width, height } = element.getBoundingClientRect();
  const init = {
    bubbles: true,
    cancelable: true,
    composed: true,
    view: window,
    clientX: left + width / 2,
    clientY: top + height / 2,
  };
  // Some libraries make an element ready to drag on the press that comes first.
  const event = type.startsWith('pointer')
    ? new PointerEvent(type, init)
    : type.startsWith('mouse')
      ? new MouseEvent(type, init)
      : new DragEvent(type, { ...init, dataTransfer });
  return element.dispatchEvent(event);
}

export async function startDrag(target: Target): Promise<ReturnType<PageApi['startDrag']>> {
  const handle = resolveTarget(target);
  const source = draggableAround(handle) ?? handle;
  const dataTransfer = new DataTransfer();
  for (const type of ['pointerdown', 'mousedown']) fire(handle, type, dataTransfer);
  const address = Reflect.get(source, 'href') ?? Reflect.get(source, 'src');
  if (typeof address === 'string')
    for (const type of ['text/uri-list', 'text/plain']) dataTransfer.setData(type, address);
  if (!fire(source, 'dragstart', dataTransfer)) return undefined;
  drag = { source, dataTransfer };
  await nextFrame();
  fire(source, 'drag', dataTransfer);
  return dataTransfer.types.map((type) => [type, dataTransfer.getData(type)]);
}

export async function drop(target: Target, data: [string, string][]): Promise<boolean> {
  const element = resolveTarget(target);
  // The drag may have begun in another frame.
  const dataTransfer = drag?.dataTransfer ?? new DataTransfer();
  if (!drag) for (const [type, value] of data) dataTransfer.setData(type, value);
  fire(element, 'dragenter', dataTransfer);
  fire(element, 'dragover', dataTransfer);
  await nextFrame();
  const isAccepted = !fire(element, 'dragover', dataTransfer);
  fire(element, isAccepted ? 'drop' : 'dragleave', dataTransfer);
  return isAccepted;
}

export function endDrag(): void {
  if (drag) fire(drag.source, 'dragend', drag.dataTransfer);
  drag = undefined;
}
