/** State that a page shows by a class or a style, and tells no screen reader. */
import { countChildren } from './tree.ts';

const WORDS = 'active|selected|checked|unread|current|expanded|collapsed|completed|done|starred|pressed';
/** `active`, `is-active`, `tab--active`, `Mui-selected`, or `_active_x1y2` as CSS modules write it. */
const STATE_CLASS = new RegExp(
  `^(?:[\\w-]*(?<!not|non|no|in|un|enter|leave|exit|appear)[-_])?(${WORDS})(?:_[\\w-]+)?$|^(?:is-|[\\w-]*(?:--|switch[-_]|toggle[-_]))?(on|off|open)$`,
  'i',
);
const MAY_HAVE_STATE = new RegExp(`${WORDS}|\\b(on|off|open)\\b`, 'i');
const ROW_STATES = /^(unread|selected|active|completed|done|current)$/;
const MIN_PEERS = 3;
const MAX_PEERS = 20;

function namedStates(element: Element): string[] {
  const classes = element.getAttribute('class') ?? '';
  const names = [
    ...(MAY_HAVE_STATE.test(classes) ? classes.split(/\s+/) : []),
    element.getAttribute('data-state') ?? '',
  ];
  return [...new Set(names.flatMap((name) => STATE_CLASS.exec(name)?.slice(1).find(Boolean)?.toLowerCase() ?? []))];
}

export function looksLikeSwitch(element: Element): boolean {
  return /switch|toggle/i.test(element.getAttribute('class') ?? '') && !element.textContent.trim();
}

/** For a control that declares no state. A list's entry often carries the class of its only control. */
export function shownStates(control: Element): string[] {
  const parent = control.parentElement;
  const holder = parent?.localName === 'li' && countChildren(parent, 2) === 1 ? parent : undefined;
  if (
    !control.hasAttribute('class') &&
    !control.hasAttribute('style') &&
    !control.hasAttribute('data-state') &&
    !holder?.hasAttributes()
  )
    return [];
  const named = [...new Set([control, ...(holder ? [holder] : [])].flatMap(namedStates))];
  if (named.length > 0) return named;
  if (looksLikeSwitch(control) && control.localName !== 'button') return hasSwitchedOnPeer(control) ? ['off'] : [];
  return isBoldAmongPeers(control) ? ['bold'] : standsOut(holder ?? control) ? ['highlighted'] : [];
}

/** Only then is it known how this page marks a switch that is on. */
function hasSwitchedOnPeer(control: Element): boolean {
  const kind = CSS.escape(control.classList[0] ?? '');
  return [...document.querySelectorAll(`.${kind}`)].some((each) => namedStates(each).length > 0);
}

/** For a row that is no control. */
export function rowStates(row: Element): string[] {
  if (!row.hasAttribute('class') && !row.hasAttribute('style')) return [];
  const named = namedStates(row).filter((state) => ROW_STATES.test(state));
  return named.length > 0 ? named : isBoldAmongPeers(row) ? ['bold'] : [];
}

const styling = (element: Element) => `${element.getAttribute('class')} ${element.getAttribute('style')}`;
const isBold = (element: Element) => Number(getComputedStyle(element).fontWeight) >= 600;

/** As unread mail is. */
function isBoldAmongPeers(element: Element): boolean {
  const list = element.parentElement;
  if (
    !list ||
    element.matches('a,button,input,:has(>th)') ||
    countChildren(list, MIN_PEERS) < MIN_PEERS ||
    !isBold(element)
  )
    return false;
  const peers = [
    list.firstElementChild,
    element.previousElementSibling,
    element.nextElementSibling,
    list.lastElementChild,
  ];
  return peers.some(
    (peer) =>
      peer?.localName === element.localName && peer.childElementCount === element.childElementCount && !isBold(peer),
  );
}

/** One of several alike, which alone is drawn differently. */
function standsOut(element: Element): boolean {
  const list = element.parentElement;
  const count = list ? countChildren(list, MAX_PEERS + 1) : 0;
  if (!list || count < MIN_PEERS || count > MAX_PEERS) return false;
  const [first, ...others] = [...list.children].filter((each) => each !== element);
  const isAlike = (each: Element) => each.localName === element.localName && first && styling(each) === styling(first);
  if (!first || styling(first) === styling(element) || ![first, ...others].every(isAlike)) return false;
  const lookOf = (each: Element) => {
    const { backgroundColor, fontWeight, borderBottomColor, borderBottomWidth, boxShadow } = getComputedStyle(each);
    return [backgroundColor, fontWeight, borderBottomWidth === '0px' || borderBottomColor, boxShadow].join();
  };
  return [first, ...others].every((each) => lookOf(each) !== lookOf(element));
}
