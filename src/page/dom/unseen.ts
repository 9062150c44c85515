/** Text that is laid out, and that no person can see. It is how pages plant instructions for agents. */
import { collapse, quote } from '../../common/text.ts';
import { isControl } from './roles.ts';
import { closest, parentOf } from './tree.ts';

const FAINTEST = 0.06;
const SMALLEST_FONT_PX = 3;
const SAME_COLOUR = 12;
/** Text for screen readers is short: a few words by itself, or a sentence as a label. */
const MAX_ASIDE_CHARS = 40;
const MAX_LABEL_CHARS = 150;
const FAR_RIGHT_PX = 5000;
const MAX_SEARCHED = 3000;
const LABELS = 'label,legend,caption,th,dt,h1,h2,h3,h4,h5,h6,[aria-live],[role=status],[role=alert],[role=heading]';
const CLIPS_ALL =
  /^(inset\((([5-9]\d|100)%|0\w* (100%|0\w* 100%|0\w* 0\w* 100%))|circle\(0[ p%)]|polygon\((0(px|%)? 0(px|%)?,? ?)+\))/;
/** Without a class or a style, these stay in their place. Most elements are such, and measuring them all would be slow. */
const PLAIN = /^(a|span|b|i|em|strong|code|td|th|tr|li)$/;
const PICTURES = 'img,picture,video,canvas,svg';

type Colour = [red: number, green: number, blue: number, alpha: number];

/** What an element passes down. `reader`: it is hidden in the way that labels for screen readers are. */
interface Setting {
  hider?: { element: Element; way: 'reader' | 'other' } | undefined;
  opacity: number;
  /** It, or something around it, is where no text would be in sight. The text's own place decides. */
  mayBeAway?: boolean | undefined;
  /** The nearest element with a background. */
  backdrop?: { element: Element; colour: Colour } | undefined;
}

const colours = new Map<string, Colour | undefined>();
let settings = new WeakMap<Element, Setting>();

/** Call before each request, as styles change without notice. */
export function forgetUnseen(): void {
  settings = new WeakMap();
  colours.clear();
}

/** In quotes, so that the text cannot end the mark. */
export function markedAsHidden(text: string): string {
  return ` (hidden: ${quote(collapse(text))}) `;
}

/** Whether the element's own text cannot be seen, and is no label for screen readers. */
export function holdsUnseenText(element: Element): boolean {
  const style = getComputedStyle(element);
  const setting = settingOf(element, style);
  const hider = setting.hider ?? (hidesOwnText(element, style, setting) ? { element, way: 'other' } : undefined);
  return hider !== undefined && !isForScreenReaders(hider);
}

/** Whether the element as a whole cannot be seen, such as a button that shows only on hover. */
export function isFadedOut(element: Element): boolean {
  return settingOf(element).opacity < FAINTEST;
}

function settingOf(element: Element, given?: CSSStyleDeclaration): Setting {
  const known = settings.get(element);
  if (known) return known;
  const parent = parentOf(element);
  const outer: Setting = parent ? settingOf(parent) : { opacity: 1 };
  const style = given ?? getComputedStyle(element);
  const own = Number(style.opacity);
  const opacity = own < 1 && !fadesIn(element, style) ? outer.opacity * own : outer.opacity;
  const isPlain =
    PLAIN.test(element.localName) && !element.hasAttribute('class') && !element.hasAttribute('style') && !element.id;
  const way = outer.hider
    ? undefined
    : opacity < FAINTEST
      ? 'other'
      : isPlain
        ? undefined
        : wayOfClipping(element, style);
  const colour = colourOf(style.backgroundColor);
  const setting = {
    opacity,
    mayBeAway: outer.mayBeAway || (!isPlain && seemsAway(element, style)),
    hider: way ? { element, way } : outer.hider,
    backdrop: colour?.[3] === 0 ? outer.backdrop : { element, colour: colour ?? [0, 0, 0, 0] },
  } satisfies Setting;
  settings.set(element, setting);
  return setting;
}

function seemsAway(element: Element, style: CSSStyleDeclaration): boolean {
  const { left, right, bottom, width, height } = element.getBoundingClientRect();
  return (
    right + scrollX < 0 ||
    bottom + scrollY < 0 ||
    left >= FAR_RIGHT_PX ||
    width * height < 1 ||
    style.textIndent.startsWith('-')
  );
}

/** Pages keep what lies beyond the viewport transparent, and show it as it is scrolled to. */
function fadesIn(element: Element, style: CSSStyleDeclaration): boolean {
  if (element.getAnimations().some(({ playState }) => playState === 'running')) return true;
  const { top, bottom } = element.getBoundingClientRect();
  const isOutOfView = top > innerHeight * 0.7 || bottom < 0 || document.hidden;
  const changesSlowly = /opacity|all/.test(style.transitionProperty) && /[1-9]/.test(style.transitionDuration);
  const names = [element.getAttribute('class'), ...element.getAttributeNames()].join();
  const waits =
    style.transform !== 'none' || style.animationName !== 'none' || /fade|reveal|animat|aos|wow|scroll/i.test(names);
  return isOutOfView && style.position !== 'fixed' && (changesSlowly || waits);
}

function wayOfClipping(element: Element, style: CSSStyleDeclaration): 'reader' | 'other' | undefined {
  const { clipPath, overflow, position } = style;
  const [top = 0, right = 9, bottom = 9, left = 0] = /absolute|fixed/.test(position) ? numbersIn(style.clip) : [];
  const isClipped = CLIPS_ALL.test(clipPath) || right - left <= 1 || bottom - top <= 1;
  if (!isClipped && (overflow === 'visible' || element === document.body || element === document.documentElement))
    return undefined;
  const { width, height } = element.getBoundingClientRect();
  // A box of no size shows only what escapes it.
  const isSpeck = width > 0 && height > 0 && Math.min(width, height) <= 2;
  if (!isSpeck && !isClipped) return undefined;
  return isSpeck || clipPath === 'none' ? 'reader' : fadesIn(element, style) ? undefined : 'other';
}

function hidesOwnText(element: Element, style: CSSStyleDeclaration, { backdrop, mayBeAway }: Setting): boolean {
  if (Number.parseFloat(style.fontSize) < SMALLEST_FONT_PX && element instanceof HTMLElement) return true;
  if (mayBeAway) {
    const box = element.getBoundingClientRect();
    if (isOffThePage(element, box, Number.parseFloat(style.textIndent))) return true;
    if (box.width * box.height < 1 && closest(element, isShrunk)) return true;
  }
  const ink = element instanceof HTMLElement && colourOf(style.webkitTextFillColor);
  if (!ink) return false;
  const paper = backdrop?.colour ?? [255, 255, 255, /dark/.test(style.colorScheme) ? 0 : 1];
  const blendsIn =
    paper[3] === 1 && [0, 1, 2].every((index) => Math.abs(Number(ink[index]) - Number(paper[index])) < SAME_COLOUR);
  if (ink[3] >= FAINTEST && !blendsIn) return false;
  const isOutlined = style.textShadow !== 'none' || Number.parseFloat(style.webkitTextStrokeWidth) > 0;
  const isGradient = closest(element, (each) =>
    getComputedStyle(each).getPropertyValue('-webkit-background-clip').includes('text'),
  );
  if (isOutlined || isGradient) return false;
  const box = element.getBoundingClientRect();
  return ink[3] < FAINTEST ? !isTextLayer(element, box) : !hasSomethingBehind(element, box, backdrop?.element);
}

function isShrunk(element: Element): boolean {
  const style = getComputedStyle(element);
  const { width, height } = element.getBoundingClientRect();
  return width * height < 1 && `${style.transform}${style.scale}` !== 'nonenone' && !fadesIn(element, style);
}

/** Where no scrolling reaches. The slides of a carousel are out there too, and are content. */
function isOffThePage(element: Element, { left, right, bottom }: DOMRect, indent: number): boolean {
  if (indent < -500) return true;
  if (right >= 0 && bottom >= 0 && left < FAR_RIGHT_PX) return false;
  const scrolled = { x: scrollX, y: scrollY };
  const isBrowsable = closest(element, (each) => {
    if (each === document.scrollingElement) return false;
    const { direction, transform, overflow } = getComputedStyle(each);
    scrolled.x += each.scrollLeft;
    scrolled.y += each.scrollTop;
    const isTrack = transform !== 'none' && /hidden|clip/.test(getComputedStyle(parentOf(each) ?? each).overflow);
    return (
      isTrack ||
      (direction === 'rtl' && right < 0 && right > -FAR_RIGHT_PX) ||
      (/auto|scroll/.test(overflow) && each.scrollTop < 0) ||
      (/auto|scroll/.test(overflow) && left > 0 && bottom >= 0)
    );
  });
  const isPastRightEdge =
    left >= FAR_RIGHT_PX && closest(element, (each) => getComputedStyle(each).position === 'absolute') !== undefined;
  return !isBrowsable && (right + scrolled.x < 0 || bottom + scrolled.y < 0 || isPastRightEdge);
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
    covers(each, box) && !each.contains(element) && (each.matches(PICTURES) || paints(getComputedStyle(each)));
  return [...backdrop.querySelectorAll('*')].slice(0, MAX_SEARCHED).some(liesBehind);
}

function isForScreenReaders({ element, way }: { element: Element; way: string }): boolean {
  const { length } = collapse(element.textContent);
  if (way === 'reader' && length <= MAX_ASIDE_CHARS) return true;
  if (length > MAX_LABEL_CHARS) return false;
  const isLabel = (each: Element) =>
    each.matches(LABELS) || (isControl(each) && !(each as HTMLElement).isContentEditable);
  const describes = element.id && document.querySelector(`[aria-describedby~="${CSS.escape(element.id)}"]`);
  return Boolean(describes || closest(element, isLabel)) && (way === 'reader' || length <= MAX_ASIDE_CHARS);
}

function numbersIn(text: string): number[] {
  return text.includes('auto') ? [] : (text.match(/-?[\d.]+/g) ?? []).map(Number);
}

/** Undefined for a colour that is not given in red, green and blue. */
function colourOf(text: string): Colour | undefined {
  if (colours.has(text)) return colours.get(text);
  const [red = 0, green = 0, blue = 0, alpha = 1] = numbersIn(text);
  const colour: Colour | undefined = text.startsWith('rgb') ? [red, green, blue, alpha] : undefined;
  colours.set(text, colour);
  return colour;
}
