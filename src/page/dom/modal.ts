import { colourOf } from './colours.ts';
import { viewportBox } from './geometry.ts';
import { textOf } from './text.ts';
import { childrenOf, closest, hitTest, isElement, isText, isWithin, queryAll } from './tree.ts';
import { boxesOf, hidesSubtree, isInViewport, isVisible } from './visibility.ts';
import { onScreen } from './zoom.ts';

const MAX_SEARCHED = 2000;

/** The frontmost modal dialog. */
export function openModal(): Element | undefined {
  const modals = queryAll('dialog:modal, [aria-modal=true]').filter(
    (dialog) => isVisible(dialog) && boxesOf(dialog).some(isInViewport) && !isClosed(dialog) && !isEdgeBanner(dialog),
  );
  const isInFront = (dialog: Element) => {
    const { left, top, width, height } = onScreen(dialog);
    return isWithin(hitTest(left + width / 2, top + height / 2), dialog);
  };
  return modals.findLast(isInFront) ?? modals.at(-1) ?? openOverlay();
}

/** A layer that dims or covers the whole page, and has something on it. An app's own fixed frame covers nothing. */
function openOverlay(): Element | undefined {
  const { clientWidth, clientHeight } = viewportBox();
  const coversAll = (each: Element) => {
    const { position, backgroundColor, opacity } = getComputedStyle(each);
    if (position !== 'fixed' && position !== 'absolute') return false;
    const { left, top, right, bottom } = onScreen(each);
    const isPainted = Number(colourOf(backgroundColor)?.[3]) * Number(opacity) > 0.05;
    return isPainted && left <= 1 && top <= 1 && right >= clientWidth - 1 && bottom >= clientHeight - 1;
  };
  const layer = [hitTest(2, 2), hitTest(clientWidth - 3, clientHeight - 3)]
    .map((hit) =>
      closest(hit, (each) => each !== document.body && each !== document.documentElement && coversAll(each)),
    )
    .find(Boolean);
  if (!layer) return undefined;
  const isCovered = (each: Element) => {
    const [box] = isWithin(each, layer) || isWithin(layer, each) || !isVisible(each) ? [] : boxesOf(each);
    const isInSight = box && box.width > 2 && isInViewport(box) && holdsOwnContent(each);
    return (
      isInSight &&
      document.elementsFromPoint(box.left + 1, box.top + 1).filter((hit) => hit === layer || hit === each)[0] === layer
    );
  };
  const coversContent = queryAll('a,button,input,h1,h2,p,td,li,span,div').slice(0, MAX_SEARCHED).some(isCovered);
  const hasContent = () =>
    [layer, ...floatingOver(layer)].some((each) => textOf(each, 10) || each.querySelector('input,button,iframe'));
  return coversContent && hasContent() ? layer : undefined;
}

function holdsOwnContent(element: Element): boolean {
  return element.matches('a,button,input') || childrenOf(element).some((child) => isText(child) && child.data.trim());
}

export function isDeclaredModal(modal: Element): boolean {
  return modal.matches('dialog,[aria-modal=true]');
}

/** Menus and toasts that belong to a modal dialog often stand elsewhere in the document, and are drawn above it. */
export function floatingOver(modal: Element, element: Element = document.documentElement): Element[] {
  const style = getComputedStyle(element);
  if (element === modal || hidesSubtree(element, style)) return [];
  if (/fixed|absolute/.test(style.position) && !isWithin(modal, element)) {
    const { left, top, width, height } = onScreen(element);
    const isOnTop = () => [0.5, 0.1].some((part) => isWithin(hitTest(left + width / 2, top + height * part), element));
    if (width > 1 && height > 1 && isOnTop()) return [element];
  }
  return childrenOf(element).flatMap((child) => (isElement(child) ? floatingOver(modal, child) : []));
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
