/** Finds what a selector names in this document, shadow roots included. */

import { messageOf, ToolError } from '../../common/errors.ts';
import type { Selector, TextSelector } from '../../common/selector.ts';
import { collapse } from '../../common/text.ts';
import type { PageApi } from '../../protocol/page/api.ts';
import type { Identity, Match, Matches, Target } from '../../protocol/page/places.ts';
import { clickability } from './clickable.ts';
import { visibleFrames } from './frames.ts';
import { withGeneratedText } from './generated-text.ts';
import { findLike } from './likeness.ts';
import { floatingOver, openModal } from './modal.ts';
import { labelFor, roleAndNameOf } from './names.ts';
import { elementOf, liveElement, refAndLabel } from './refs.ts';
import { isControl } from './roles.ts';
import { isInSameRow, rowTextOf } from './rows.ts';
import { childrenOf, closest, hitTest, isElement, isText, isWithin, queryAll } from './tree.ts';
import { holdsNoContent, isVisible, visibleLabelOf } from './visibility.ts';
import { onScreen } from './zoom.ts';

const MAX_LISTED = 10;
const MAX_RANKED = 2000;
const VISIBLE = 16;
const IN_FRONT = 8;
/** How well a selector fits an element: the whole of it, a control and no plain words, its content and no mere name. */
const WHOLE = 4;
const CONTROL = 2;
const CONTENT = 1;
/** Stands between the texts of two elements, which may or may not be drawn with a space between. */
const SEAM = '\u0001';
const NAMING = ['aria-label', 'placeholder', 'alt', 'title'];

export function match(selector: Selector, seen?: Identity): Matches {
  const { elements, rank, unranked } = bestMatches(selector);
  const best = elements.slice(0, MAX_LISTED).map((each) => {
    const known = { ...refAndLabel(each), rank, visible: rank >= VISIBLE };
    const changed = seen ? changeIn(each, seen, known.label) : undefined;
    return changed ? { ...known, changed, row: rowTextOf(each) } : known;
  });
  return {
    best,
    count: elements.length > 1 ? elements.length + unranked : elements.length,
    frames: selector.kind === 'ref' ? [] : visibleFrames(),
  };
}

export function changeIn(element: Element, seen: Identity, label = labelFor(roleAndNameOf(element))): Match['changed'] {
  // Whether a plain element looks clickable can change with the pointer, and makes it no other element.
  const [before, after] = [seen.label, label].map((each) => each.replace(/^clickable\b/, 'generic'));
  return before !== after ? 'label' : seen.row && !isInSameRow(element, seen.row) ? 'row' : undefined;
}

export function findTarget({ ref, like, selector }: Target): Element | undefined {
  const element = liveElement(ref) ?? findLike(like);
  const [successor, rival] = selector && !element ? bestMatches(selector).elements : [];
  return element ?? (rival ? undefined : successor);
}

export function resolveTarget(target: Target): Element {
  return findTarget(target) ?? elementOf(target.ref);
}

export function bestMatches(selector: Selector): { elements: Element[]; rank: number; unranked: number } {
  const all = [...candidates(selector)];
  const found = all.slice(0, MAX_RANKED);
  const isInFront =
    found.length > 1
      ? frontTest(
          found.map(([element]) => element),
          selector.kind === 'text',
        )
      : () => true;
  const ranks = found.map(([element, fit]) => {
    const isShown = isVisible(element) || visibleLabelOf(element);
    return (isShown ? VISIBLE : 0) + (isInFront(element) ? IN_FRONT : 0) + fit;
  });
  const rank = Math.max(0, ...ranks);
  return {
    elements: found.filter((_, index) => ranks[index] === rank).map(([element]) => element),
    rank,
    unranked: all.length - found.length,
  };
}

/** What merely lies under a bar, or out of view, can be scrolled to, and so is as good a match as any. */
function frontTest(rivals: Element[], byWords: boolean): (element: Element) => boolean {
  const modal = openModal();
  const inFront = modal && [modal, ...floatingOver(modal)];
  if (inFront) return (element) => inFront.some((each) => isWithin(element, each));
  if (!byWords || rivals.length > MAX_LISTED) return () => true;
  return (element) => {
    const { x, y, width, height } = onScreen(element);
    const isLayer = (each: Element) =>
      /fixed|absolute/.test(getComputedStyle(each).position) && !isWithin(element, each);
    const cover = closest(hitTest(x + width / 2, y + height / 2), isLayer);
    return !cover || !rivals.some((rival) => isWithin(rival, cover));
  };
}

export const countVisible: PageApi['countVisible'] = (selector) =>
  [...candidates(selector).keys()].filter((element) => isVisible(element) || visibleLabelOf(element)).length;

/** Each element, and how well the selector fits it. */
function candidates(selector: Selector): Map<Element, number> {
  if (selector.kind === 'text') return byText(selector);
  if (selector.kind === 'ref') {
    const element = liveElement(selector.ref);
    return new Map(element ? [[element, WHOLE]] : []);
  }
  try {
    const elements = selector.kind === 'css' ? byCss(selector.query) : byXPath(selector.query);
    return new Map(elements.map((element) => [element, WHOLE]));
  } catch (error) {
    const problem = `The selector is not valid ${selector.kind === 'css' ? 'CSS' : 'XPath'} (${messageOf(error)})`;
    throw new ToolError('invalid_argument', `${problem}. Give a ref (e12), CSS, text=… or xpath=….`);
  }
}

/** CSS stops at shadow boundaries. Where it finds nothing, each descendant combinator is tried as one. */
function byCss(css: string): Element[] {
  const direct = queryAll(css);
  const steps = css.match(/(?:\[[^\]]*\]|\([^)]*\)|\\.|[^\s>])+/g) ?? [];
  if (direct.length > 0 || steps.length < 2 || steps.some((step) => /^[+~]|[+~,]$/.test(step))) return direct;
  let scopes: (Document | Element)[] = [document];
  for (const step of steps) {
    scopes = [...new Set(scopes.slice(0, 100).flatMap((scope) => queryAll(step, scope)))];
  }
  // What lies in the document itself was out of the selector's reach for another reason, such as a ">".
  return (scopes as Element[]).filter((element) => element.getRootNode() !== document);
}

function byXPath(path: string): Element[] {
  const result = document.evaluate(path, document, null, XPathResult.ORDERED_NODE_SNAPSHOT_TYPE);
  const elements: Element[] = [];
  for (let index = 0; index < result.snapshotLength; index++) {
    const node = result.snapshotItem(index);
    const element = isElement(node) ? node : node?.parentElement;
    if (element) elements.push(element);
  }
  return elements;
}

/** The innermost elements that hold the text or are named so, or the controls that they are part of. */
function byText({ query, exact }: TextSelector): Map<Element, number> {
  const wanted = collapse(query);
  const escaped = (character: string) => character.replace(/[\\^$.*+?()[\]{}|/]/, '\\$&');
  const source = wanted
    .split(' ')
    .map((word) => [...word].map(escaped).join(`${SEAM}*`))
    .join(`[\\s${SEAM}]+`);
  const whole = new RegExp(`^[\\s${SEAM}]*${source}[\\s${SEAM}]*$`, exact ? 'u' : 'iu');
  const part = exact ? whole : new RegExp(source, 'iu');
  const found = new Map<Element, number>();
  const take = (element: Element, text: string, fit: number) => {
    const control = element.localName === 'option' ? element : closest(element, (each) => isControl(each));
    const target = control && !(control as HTMLElement).isContentEditable ? control : element;
    const isOperable =
      control ||
      (found.size < MAX_RANKED &&
        closest(element, (each) => labelsControl(each) || clickability(each, getComputedStyle(each)) === 'looks'));
    found.set(
      target,
      Math.max(found.get(target) ?? 0, fit + (whole.test(text) ? WHOLE : 0) + (isOperable ? CONTROL : 0)),
    );
  };

  /** The element's text, or undefined once the match has been found further in. */
  const search = (element: Element): string | undefined => {
    if (holdsNoContent(element) || element.localName === 'textarea') return '';
    const isButton = element instanceof HTMLInputElement && /^(submit|button|reset)$/.test(element.type);
    const parts = withGeneratedText(element, childrenOf(element)).map((child) =>
      isElement(child) ? search(child) : isText(child) ? child.data : '',
    );
    if (parts.includes(undefined)) return undefined;
    const text = isButton ? element.value : element.localName === 'br' ? ' ' : parts.filter(Boolean).join(SEAM);
    if (text.length < wanted.length || !part.test(text)) return text;
    take(element, text, CONTENT);
    return undefined;
  };
  if (document.documentElement) search(document.documentElement);

  for (const element of queryAll([...NAMING, 'aria-labelledby'].map((name) => `[${name}]`).join())) {
    const given = element.hasAttribute('aria-labelledby') && isControl(element) ? [roleAndNameOf(element).name] : [];
    const names = [...given, ...NAMING.map((name) => element.getAttribute(name) ?? '')];
    // A part of a tooltip names nothing.
    const isItsName = (name: string) =>
      part.test(name) && isControl(element) && collapse(name) === roleAndNameOf(element).name;
    const name = names.find((each) => whole.test(each)) ?? names.find(isItsName);
    if (name) take(element, name, 0);
  }
  return found;
}

const labelsControl = (element: Element) => element instanceof HTMLLabelElement && element.control !== null;
