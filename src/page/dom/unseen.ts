/** Text that is laid out, and that no person can see. It is how pages plant instructions for agents. */
import { collapse, quote } from '../../common/text.ts';
import { type Backdrop, blendsIn, FAINTEST } from './blending.ts';
import { type Colour, colourOf, numbersIn } from './colours.ts';
import { isControl } from './roles.ts';
import { StyleSnapshot } from './style.ts';
import { closest, parentOf } from './tree.ts';

const SMALLEST_FONT_PX = 3;
/** Text for screen readers is short: a few words by itself, or a sentence as a label. */
const MAX_ASIDE_CHARS = 40;
const MAX_LABEL_CHARS = 150;
const UNREADABLE_BLUR_PX = 10;
const FAR_RIGHT_PX = 5000;
const MAX_TOAST_CHARS = 400;
const LABELS = 'label,legend,caption,th,dt,h1,h2,h3,h4,h5,h6,[aria-live],[role=status],[role=alert],[role=heading]';
const CLIPS_ALL =
  /^(inset\((([5-9]\d|100)%|0\w* (100%|0\w* 100%|0\w* 0\w* 100%))|circle\(0[ p%)]|polygon\((0(px|%)? 0(px|%)?,? ?)+\))/;
/** Unless named or positioned, these stay in their place. Most elements are such, and measuring them all would be slow. */
const PLAIN = new Set(['a', 'span', 'b', 'i', 'em', 'strong', 'code', 'td', 'th', 'tr', 'li']);
const NO_COLOUR = 'rgba(0, 0, 0, 0)';
const CLEAR: Colour = [0, 0, 0, 0];

/** `reader`: as labels for screen readers are hidden today. `away`: as they used to be, and as a logo replaces its words. */
type Way = 'reader' | 'away' | 'other';

/** What an element passes down. */
interface Setting {
  hider: { element: Element; way: Way } | undefined;
  opacity: number;
  /** Its place is known, by its own box or by that of the line that it stays in. */
  isMeasured: boolean;
  /** It, or something around it, is where no text would be in sight. The text's own place decides. */
  mayBeAway: boolean;
  /** Drawers, menus and pop-ups are such, which a rule alone may move out of sight. */
  isOutOfFlow: boolean;
  /** It lies in a small box that is fixed to the viewport. */
  isInToast: boolean;
  /** The nearest element with a background. */
  backdrop: Backdrop | undefined;
}

const OUTERMOST: Setting = {
  opacity: 1,
  isMeasured: false,
  mayBeAway: false,
  isOutOfFlow: false,
  isInToast: false,
  hider: undefined,
  backdrop: undefined,
};

let settings = new WeakMap<Element, Setting>();

/** Call before each request, as styles change without notice. */
export function forgetUnseen(): void {
  settings = new WeakMap();
}

/** In quotes, so that the text cannot end the mark. */
export function markedAsHidden(text: string): string {
  return ` (hidden: ${quote(collapse(text))}) `;
}

/** Whether the element's own text cannot be seen, and is no label for screen readers. */
export function holdsUnseenText(element: Element, snapshot = new StyleSnapshot(element)): boolean {
  const style = snapshot.computed;
  const setting = settingOf(element, snapshot);
  const way =
    !setting.hider &&
    (isTextAway(element, style, setting) ? 'away' : blendsIn(element, style, setting.backdrop) && 'other');
  const hider = way ? ({ element, way } as const) : setting.hider;
  return hider !== undefined && !isForScreenReaders(hider);
}

/** Whether the element as a whole cannot be seen, such as a button that shows only on hover. */
export function isFadedOut(element: Element): boolean {
  return settingOf(element).opacity < FAINTEST;
}

function settingOf(element: Element, given?: StyleSnapshot): Setting {
  const known = settings.get(element);
  if (known) return known;
  const parent = given?.outer?.element ?? parentOf(element);
  const outer = parent ? settingOf(parent, given?.outer) : OUTERMOST;
  const snapshot = given ?? new StyleSnapshot(element);
  const style = snapshot.computed;
  const { position } = style;
  const isPlain = PLAIN.has(element.localName) && !isStyledByName(element) && position === 'static';
  const own = Number(snapshot.opacity) * (isPlain ? 1 : opacityLeftBy(style.filter));
  const opacity = own < 1 && !fadesIn(element, style) ? outer.opacity * own : outer.opacity;
  const needsMeasuring = !isPlain && !(outer.isMeasured && staysInItsLine(element, snapshot));
  const way = outer.hider
    ? undefined
    : opacity < FAINTEST
      ? 'other'
      : needsMeasuring
        ? wayOfClipping(element, style, position)
        : undefined;
  const { backgroundColor } = style;
  const colour = backgroundColor === NO_COLOUR ? CLEAR : colourOf(backgroundColor);
  const setting: Setting = {
    opacity,
    isMeasured: !isPlain,
    mayBeAway: outer.mayBeAway || (needsMeasuring && seemsAway(element, style)),
    isOutOfFlow: position === 'absolute' || position === 'fixed',
    isInToast:
      position === 'fixed'
        ? element.textContent.length <= MAX_TOAST_CHARS && element.clientHeight < innerHeight / 3
        : outer.isInToast,
    hider: way ? { element, way } : outer.hider,
    backdrop: colour?.[3] === 0 ? outer.backdrop : { element, colour: colour ?? CLEAR },
  };
  settings.set(element, setting);
  return setting;
}

/** Whether the text that was read in this request lay in this element, and it is positioned. */
export function isPositionedText(element: Element): boolean {
  return settings.get(element)?.isOutOfFlow ?? false;
}

/** For an element whose text was read in this request. */
export function isInToast(element: Element): boolean {
  return settings.get(element)?.isInToast ?? false;
}

/** Changes when the element is moved, clipped or faded into sight or out of it. */
export function sightOf(element: Element): string {
  const { hider, mayBeAway } = settingOf(element);
  return `${hider?.way} ${mayBeAway}`;
}

function isStyledByName(element: Element): boolean {
  return element.hasAttribute('class') || element.hasAttribute('style') || element.hasAttribute('id');
}

/** Such text is wherever its parent is, which saves measuring each word of a highlighted listing. */
function staysInItsLine(element: Element, { display, computed }: StyleSnapshot): boolean {
  const isText = display === 'inline' && PLAIN.has(element.localName);
  return isText && computed.position === 'static' && computed.clipPath === 'none' && computed.marginLeft === '0px';
}

function opacityLeftBy(filter: string): number {
  if (filter === 'none') return 1;
  return Number(/blur\(([\d.]+)/.exec(filter)?.[1]) >= UNREADABLE_BLUR_PX
    ? 0
    : Number(/opacity\(([\d.]+)/.exec(filter)?.[1] ?? 1);
}

function seemsAway(element: Element, style: CSSStyleDeclaration): boolean {
  const { left, right, bottom, width, height } = element.getBoundingClientRect();
  return (
    (right < 0 && right + scrollX < 0) ||
    (bottom < 0 && bottom + scrollY < 0) ||
    left >= FAR_RIGHT_PX ||
    width * height < 1 ||
    style.textIndent.startsWith('-')
  );
}

/** Pages keep what lies beyond the viewport transparent, and show it as it is scrolled to. */
function fadesIn(element: Element, style: CSSStyleDeclaration): boolean {
  if (element.getAnimations().some(({ playState }) => playState === 'running')) return true;
  const { top, bottom } = element.getBoundingClientRect();
  const isOutOfView = top >= innerHeight || bottom < 0;
  const changesSlowly = /opacity|all/.test(style.transitionProperty) && /[1-9]/.test(style.transitionDuration);
  const names = [element.getAttribute('class'), ...element.getAttributeNames()].join();
  const waits =
    style.transform !== 'none' || style.animationName !== 'none' || /fade|reveal|animat|aos|wow|scroll/i.test(names);
  // A hidden window reveals nothing as it is scrolled.
  return style.position !== 'fixed' && (isOutOfView ? changesSlowly || waits : document.hidden && waits);
}

function wayOfClipping(element: Element, style: CSSStyleDeclaration, position: string): Way | undefined {
  const { clipPath, overflow } = style;
  if (clipPath === 'none' && overflow === 'visible' && position === 'static') return undefined;
  const [top = 0, right = 9, bottom = 9, left = 0] = /absolute|fixed/.test(position) ? numbersIn(style.clip) : [];
  if (position === 'fixed' && !closest(parentOf(element), (each) => getComputedStyle(each).transform !== 'none')) {
    const box = element.getBoundingClientRect();
    if (box.left >= innerWidth || box.top >= innerHeight) return 'away';
  }
  if (position === 'absolute' && liesBelowFixedBox(element)) return 'other';
  if (overflow !== 'visible' && style.textIndent === '100%') return 'away';
  const isClipped = CLIPS_ALL.test(clipPath) || right - left <= 1 || bottom - top <= 1;
  if (!isClipped && (overflow === 'visible' || element === document.body || element === document.documentElement))
    return undefined;
  const { width, height } = element.getBoundingClientRect();
  // A box of no size shows only what escapes it.
  const isSpeck = width > 0 && height > 0 && Math.min(width, height) <= 2;
  if (!isSpeck && !isClipped) return undefined;
  return isSpeck || clipPath === 'none' ? 'reader' : fadesIn(element, style) ? undefined : 'other';
}

/** Scrolling the page does not move what a fixed box holds. */
function liesBelowFixedBox(element: Element): boolean {
  if (element.getBoundingClientRect().top < innerHeight) return false;
  const holder = closest(parentOf(element), (each) => {
    const { position, overflow, transform } = getComputedStyle(each);
    return position === 'fixed' || /auto|scroll/.test(overflow) || transform !== 'none';
  });
  const style = holder && getComputedStyle(holder);
  return style?.position === 'fixed' && !/auto|scroll/.test(style.overflow);
}

function isTextAway(element: Element, style: CSSStyleDeclaration, { mayBeAway }: Setting): boolean {
  if (Number.parseFloat(style.fontSize) < SMALLEST_FONT_PX && element instanceof HTMLElement) return true;
  if (!mayBeAway) return false;
  const box = element.getBoundingClientRect();
  return (
    isOffThePage(element, box, Number.parseFloat(style.textIndent)) ||
    (box.width * box.height < 1 && closest(element, isShrunk) !== undefined)
  );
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
    const { direction, transform, overflow, flexDirection } = getComputedStyle(each);
    scrolled.x += each.scrollLeft;
    scrolled.y += each.scrollTop;
    const isTrack = transform !== 'none' && /hidden|clip/.test(getComputedStyle(parentOf(each) ?? each).overflow);
    return (
      isTrack ||
      (direction === 'rtl' && right < 0 && right > -FAR_RIGHT_PX) ||
      (/auto|scroll/.test(overflow) && flexDirection.endsWith('reverse')) ||
      (/auto|scroll/.test(overflow) && left > 0 && bottom >= 0)
    );
  });
  const isPastRightEdge =
    left >= FAR_RIGHT_PX && closest(element, (each) => getComputedStyle(each).position === 'absolute') !== undefined;
  return !isBrowsable && (right + scrolled.x < 0 || bottom + scrolled.y < 0 || isPastRightEdge);
}

function isForScreenReaders({ element, way }: { element: Element; way: Way }): boolean {
  const { length } = collapse(element.textContent);
  if (way === 'reader' && length <= MAX_ASIDE_CHARS) return true;
  if (length > MAX_LABEL_CHARS) return false;
  const isLabel = (each: Element) =>
    each.matches(LABELS) || (isControl(each) && !(each as HTMLElement).isContentEditable);
  const describes = element.id && document.querySelector(`[aria-describedby~="${CSS.escape(element.id)}"]`);
  return (
    Boolean(describes || closest(element, isLabel)) &&
    (way === 'reader' || (way === 'away' && length <= MAX_ASIDE_CHARS))
  );
}
