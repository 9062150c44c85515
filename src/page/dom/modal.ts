import { closest, hitTest, isWithin, queryAll } from './tree.ts';
import { boxesOf, isInViewport, isVisible } from './visibility.ts';

/** The frontmost modal dialog. */
export function openModal(): Element | undefined {
  const modals = queryAll('dialog:modal, [aria-modal=true]').filter(
    (dialog) => isVisible(dialog) && boxesOf(dialog).some(isInViewport) && !isClosed(dialog) && !isEdgeBanner(dialog),
  );
  const isInFront = (dialog: Element) => {
    const { left, top, width, height } = dialog.getBoundingClientRect();
    return isWithin(hitTest(left + width / 2, top + height / 2), dialog);
  };
  return modals.findLast(isInFront) ?? modals.at(-1);
}

/** Pages leave `aria-modal` on a dialog that is closed. */
function isClosed(dialog: Element): boolean {
  const hides = (each: Element) => each.matches('[inert],[aria-hidden=true]') || getComputedStyle(each).opacity === '0';
  return !dialog.matches('dialog:modal') && closest(dialog, hides) !== undefined;
}

/** Cookie notices often call themselves modal, and cover only an edge of a page that still works. */
function isEdgeBanner(dialog: Element): boolean {
  const isFixed = (each: Element) =>
    getComputedStyle(each).position === 'fixed' && getComputedStyle(each).opacity !== '0';
  const middle = hitTest(innerWidth / 2, innerHeight / 2);
  return !dialog.matches('dialog:modal') && closest(dialog, isFixed) !== undefined && !closest(middle, isFixed);
}
