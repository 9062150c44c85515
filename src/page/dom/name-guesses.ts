/** What a control without a name is probably for. */

import { clip, collapse } from '../../common/text.ts';
import { looksLikeSwitch } from './looks.ts';
import { withoutGlyphs } from './names.ts';
import { seenTextOf } from './text.ts';
import { isElement, isText, labelsOf } from './tree.ts';

const MAX_CHARS = 60;
const MAX_PARTS = 12;
const TOOLTIPS = ['title', 'data-tooltip', 'data-original-title', 'data-bs-title', 'data-tip', 'data-title'];
const ICON_NAMES = ['data-icon', 'data-lucide', 'data-feather', 'icon', 'data-testid'];
const ICON_CLASS =
  /^(?:.*?[-_])??(?:fa|bi|mdi|ti|ri|ph|pi|la|bx|lucide|feather|octicon|codicon|glyphicon|dashicons|icons?)[-_]+(.+)/i;
/** Words that say how a control looks, and not what it does. */
const NOISE =
  /^(icons?|btn|button|link|svg|img|png|gif|js|ui|ag|fa|solid|regular|light|thin|brands|sharp|duotone|fw|lg|sm|xs|xl|md|\d+x?|primary|secondary|default|outlined?|rounded|fill|line|small|large|active|form|control|input|field|wrapper|root|base|mui|css|material|symbols)$/;
const ACTIONS =
  /close|delete|remove|trash|edit|add|save|search|menu|next|prev|back|play|pause|print|share|copy|download|upload|setting|expand|collapse|toggle|refresh|filter|sort|clear|send|help|like|star|zoom|drag|handle|resiz/;

export function guessName(element: Element): string {
  const parts = [element, ...[...element.querySelectorAll('*')].slice(0, MAX_PARTS)];
  const first = (read: (part: Element) => string | undefined) => parts.map(read).find(Boolean);
  const attribute = (names: string[]) => (part: Element) =>
    names.map((name) => part.getAttribute(name) ?? '').find(Boolean);
  const isField =
    element.matches(
      'input:not([type=button],[type=image]),select,textarea,[contenteditable],[role=checkbox],[role=switch],[role=combobox],[role=slider]',
    ) || looksLikeSwitch(element);
  const guess =
    first((part) => (part.localName === 'title' ? part.textContent : attribute(TOOLTIPS)(part))) ||
    first(titleOfSymbol) ||
    (isField && (namesOfCell(element) || nearbyLabel(element))) ||
    first((part) => wordsIn(attribute(ICON_NAMES)(part)) || iconOf(part)) ||
    wordsIn(element.getAttribute('name')) ||
    wordsIn(element.id) ||
    first((part) => [...part.classList].map(wordsIn).find((words) => ACTIONS.test(words))) ||
    element.parentElement?.getAttribute('title') ||
    wordsIn(lastStepOf(element.getAttribute('href'))) ||
    '';
  return clip(collapse(guess), MAX_CHARS);
}

/** For a name that says little: a symbol has its tooltip, and a field that goes by its placeholder has the label beside it. */
export function hintBeyondName(element: Element, name: string): string {
  const isSymbol = name.length <= 8 && name !== '' && !/[\p{L}\p{N}]{2}/u.test(name);
  const isPlaceholder = element.localName !== 'a' && name === collapse(element.getAttribute('placeholder') ?? '\0');
  const hint = isSymbol
    ? TOOLTIPS.map((each) => element.getAttribute(each)).find(Boolean)
    : isPlaceholder && labelsOf(element).length === 0 && (namesOfCell(element) || nearbyLabel(element));
  return hint && !name.toLowerCase().includes(hint.toLowerCase()) ? clip(collapse(hint), MAX_CHARS) : '';
}

function titleOfSymbol(part: Element): string | undefined {
  const id = part instanceof SVGUseElement && part.href.baseVal.split('#')[1];
  return id ? document.getElementById(id)?.querySelector('title')?.textContent : undefined;
}

/** A field in a table goes by its column and its row. */
function namesOfCell(field: Element): string | undefined {
  const cell = field.closest('td');
  const header = cell?.closest('table')?.rows[0]?.cells[cell.cellIndex];
  if (!cell || header?.localName !== 'th' || header.parentElement === cell.parentElement) return undefined;
  return [header, cell.parentElement?.firstElementChild]
    .map((each) => each && seenTextOf(each, MAX_CHARS))
    .filter(Boolean)
    .join(', ');
}

function iconOf(part: Element): string | undefined {
  const address =
    part.matches('use,img,input') &&
    (part.getAttribute('href') ?? part.getAttribute('xlink:href') ?? part.getAttribute('src'));
  const picture = address || /^url\("(.*?)"/.exec(getComputedStyle(part).backgroundImage)?.[1];
  return [...[...part.classList].map((name) => ICON_CLASS.exec(name)?.[1]), lastStepOf(picture)]
    .map(wordsIn)
    .find(Boolean);
}

function lastStepOf(address: string | null | undefined): string | undefined {
  if (!address || /^(data|javascript|blob):/.test(address)) return undefined;
  return address
    .replace(/\?[^#]*/, '')
    .split(/[/#]/)
    .findLast(Boolean)
    ?.replace(/\.\w+$/, '');
}

/** Empty for a name that a program made up, such as `a8f3k2`. */
function wordsIn(name: string | null | undefined): string {
  const words = (name ?? '')
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .split(/[^\p{L}\d]+/u);
  return words.filter((word) => /^\p{L}{2,}$|^x$/u.test(word) && !NOISE.test(word)).join(' ');
}

/** The words before a field, or after a box to tick, within a few levels. */
function nearbyLabel(field: Element): string | undefined {
  const siblings = [...(field.parentElement?.children ?? [])];
  const fields = siblings.filter((each) => each.matches('input,select,textarea'));
  const alternates = siblings.length === fields.length * 2 && fields.every((each) => siblings.indexOf(each) % 2 === 0);
  // Fields side by side have their labels somewhere else.
  if (fields.some((each) => each !== field && (each.nextSibling === field || each.previousSibling === field)))
    return undefined;
  const sides =
    alternates || field.matches('[type=checkbox],[type=radio],[role=checkbox],[role=switch]')
      ? (['nextSibling', 'previousSibling'] as const)
      : (['previousSibling'] as const);
  let level: Element | null = field;
  for (let depth = 0; level && depth < 3; depth++, level = level.parentElement) {
    for (const side of sides) {
      for (let node = level[side]; node; node = node[side]) {
        // Beyond another field, the words are that one's.
        if (isElement(node) && node.matches('input,select,textarea,button,h1,:has(input,select,textarea)')) break;
        const text = withoutGlyphs(isElement(node) ? seenTextOf(node, MAX_CHARS * 2) : isText(node) ? node.data : '');
        if (/\p{L}/u.test(text)) return text.length <= MAX_CHARS ? text.replace(/[:*\s]+$/, '') : undefined;
      }
    }
    if (Number(level.parentElement?.querySelectorAll('input,select,textarea').length) > 1) return undefined;
  }
  return undefined;
}
