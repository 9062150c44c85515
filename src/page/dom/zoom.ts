/** Under CSS `zoom`, most versions of WebKit give an element's box in its own enlarged pixels. */
import { parentOf } from './tree.ts';

let measuresUnzoomed: boolean | undefined;

function zoomOf(element: Element): number {
  let zoom = 1;
  for (let each: Element | undefined = element; each; each = parentOf(each))
    zoom *= Number(getComputedStyle(each).getPropertyValue('zoom')) || 1;
  return zoom;
}

function probe(): boolean {
  const sample = document.documentElement.appendChild(document.createElement('div'));
  const widthAt = (zoom: number) => {
    sample.style.cssText = `all: initial; position: fixed; width: 100px; zoom: ${zoom}`;
    return sample.getBoundingClientRect().width;
  };
  const isUnzoomed = widthAt(2) < widthAt(1) * 1.5;
  sample.remove();
  return isUnzoomed;
}

/** The element's box, or another that was measured in it, in the pixels of the viewport. */
export function onScreen(element: Element, box = element.getBoundingClientRect()): DOMRect {
  const zoom = zoomOf(element);
  if (zoom === 1) return box;
  measuresUnzoomed ??= probe();
  if (!measuresUnzoomed) return box;
  // The scroll position has been taken off afterwards, as it is.
  return new DOMRect(
    (box.x + scrollX) * zoom - scrollX,
    (box.y + scrollY) * zoom - scrollY,
    box.width * zoom,
    box.height * zoom,
  );
}
