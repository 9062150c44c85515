/** Whether text is transparent, or has the colour of what lies behind it. */
import { type Colour, colourOf } from './colours.ts';
import { closest } from './tree.ts';

export const FAINTEST = 0.06;
const SAME_COLOUR = 12;
const WHITE: Colour = [255, 255, 255, 1];
const MAX_SEARCHED = 3000;
const PICTURES = 'img,picture,video,canvas,svg';

export interface Backdrop {
  element: Element;
  colour: Colour;
}

export function blendsIn(element: Element, style: CSSStyleDeclaration, backdrop: Backdrop | undefined): boolean {
  const paint = element instanceof SVGElement ? style.fill : style.webkitTextFillColor;
  const ink = paint === 'none' ? (style.stroke === 'none' ? colourOf('transparent') : undefined) : colourOf(paint);
  if (!ink) return false;
  const behind = backdrop?.colour ?? WHITE;
  const isSameColour = behind[3] === 1 && distanceBetween(ink, behind) < SAME_COLOUR;
  if (ink[3] >= FAINTEST && !isSameColour) return false;
  if (ink[3] >= FAINTEST && !backdrop && !isPaperWhite()) return false;
  const isOutlined = style.textShadow !== 'none' || Number.parseFloat(style.webkitTextStrokeWidth) > 0;
  const isGradient = closest(element, (each) =>
    getComputedStyle(each).getPropertyValue('-webkit-background-clip').includes('text'),
  );
  if (isOutlined || isGradient) return false;
  const box = element.getBoundingClientRect();
  return ink[3] < FAINTEST ? !isTextLayer(element, box) : !hasSomethingBehind(element, box, backdrop?.element);
}

function distanceBetween(a: Colour, b: Colour): number {
  return Math.max(Math.abs(a[0] - b[0]), Math.abs(a[1] - b[1]), Math.abs(a[2] - b[2]));
}

/** A frame shows what lies behind it, and a dark scheme has a colour of its own. */
function isPaperWhite(): boolean {
  const isDark = /dark/.test(getComputedStyle(document.documentElement).colorScheme);
  return window === top && !isDark && !document.querySelector('meta[name=color-scheme][content*=dark]');
}

function covers(element: Element, { x, y, width, height }: DOMRect): boolean {
  const { left, top, right, bottom } = element.getBoundingClientRect();
  return left <= x + width / 2 && x + width / 2 <= right && top <= y + height / 2 && y + height / 2 <= bottom;
}

/** A viewer of PDFs or scans lays transparent words over its picture of them. */
function isTextLayer(element: Element, box: DOMRect): boolean {
  let levels = 0;
  const showsPicture = (each: Element) => [...each.querySelectorAll(PICTURES)].some((picture) => covers(picture, box));
  const isPlaced = closest(element, (each) => getComputedStyle(each).position === 'absolute');
  const around = isPlaced && closest(isPlaced, (each) => ++levels > 4 || showsPicture(each));
  return element.closest('.textLayer') !== null || (around !== undefined && levels <= 4);
}

/** White words on a white page can be seen all the same, if a picture or a coloured box lies between. */
function hasSomethingBehind(element: Element, box: DOMRect, backdrop: Element = document.documentElement): boolean {
  const paints = (style: CSSStyleDeclaration) =>
    style.backgroundImage !== 'none' || colourOf(style.backgroundColor)?.[3] !== 0;
  const isDecorated = (each: Element) => {
    const style = getComputedStyle(each);
    const layers = ['::before', '::after'].map((side) => getComputedStyle(each, side));
    const isAltered =
      style.backgroundImage !== 'none' || style.mixBlendMode !== 'normal' || /inset/.test(style.boxShadow);
    return isAltered || layers.some((layer) => layer.content !== 'none' && paints(layer));
  };
  const decorated = closest(element, (each) => each === backdrop || isDecorated(each));
  if (decorated && isDecorated(decorated)) return true;
  const liesBehind = (each: Element) =>
    covers(each, box) &&
    !each.contains(element) &&
    (each.matches(PICTURES) || paints(getComputedStyle(each)) || isFilledShape(each));
  return [...backdrop.querySelectorAll('*')].slice(0, MAX_SEARCHED).some(liesBehind);
}

function isFilledShape(element: Element): boolean {
  if (!element.matches('rect,circle,ellipse,path,polygon,image,use')) return false;
  const { fill } = getComputedStyle(element);
  const colour = fill === 'none' ? WHITE : colourOf(fill);
  return !colour || (colour[3] >= FAINTEST && distanceBetween(colour, WHITE) >= SAME_COLOUR);
}
