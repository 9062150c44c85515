/** Finds what a selector names in this document, shadow roots included. */

import { messageOf, ToolError } from '../../common/errors.ts';
import type { Selector, TextSelector } from '../../common/selector.ts';
import { collapse } from '../../common/text.ts';
import type { PageApi } from '../../protocol/page/api.ts';
import type { Identity, Match, Matches, Target } from '../../protocol/page/places.ts';
import { visibleFrames } from './frames.ts';
import { findLike } from './likeness.ts';
import { openModal } from './modal.ts';
import { labelFor, roleAndNameOf } from './names.ts';
import { elementOf, liveElement, refAndLabel } from './refs.ts';
import { isControl } from './roles.ts';
import { isInSameRow, rowTextOf } from './rows.ts';
import { childrenOf, closest, isElement, isText, isWithin, queryAll } from './tree.ts';
import { holdsNoContent, isVisible, visibleLabelOf } from './visibility.ts';

const MAX_LISTED = 10;
const MAX_RANKED = 2000;
const VISIBLE = 4;
const IN_FRONT = 2;
const WHOLE = 1;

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
  const modal = found.length > 1 ? openModal() : undefined;
  const ranks = found.map(([element, isWhole]) => {
    const isShown = isVisible(element) || visibleLabelOf(element);
    return (isShown ? VISIBLE : 0) + (!modal || isWithin(element, modal) ? IN_FRONT : 0) + (isWhole ? WHOLE : 0);
  });
  const rank = Math.max(0, ...ranks);
  return {
    elements: found.filter((_, index) => ranks[index] === rank).map(([element]) => element),
    rank,
    unranked: all.length - found.length,
  };
}

export const countVisible: PageApi['countVisible'] = (selector) =>
  [...candidates(selector).keys()].filter((element) => isVisible(element) || visibleLabelOf(element)).length;

/** Each element, and whether the selector names the whole of it. */
function candidates(selector: Selector): Map<Element, boolean> {
  if (selector.kind === 'text') return byText(selector);
  if (selector.kind === 'ref') {
    const element = liveElement(selector.ref);
    return new Map(element ? [[element, true]] : []);
  }
  try {
    const elements = selector.kind === 'css' ? byCss(selector.query) : byXPath(selector.query);
    return new Map(elements.map((element) => [element, true]));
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

/** The innermost elements that hold the text, or the controls that they are part of. */
function byText({ query, exact }: TextSelector): Map<Element, boolean> {
  const fold = (text: string) => (exact ? collapse(text) : collapse(text).toLowerCase());
  const wanted = fold(query);
  const found = new Map<Element, boolean>();

  /** The element's text, or undefined once the match has been found further in. */
  const search = (element: Element): string | undefined => {
    if (holdsNoContent(element) || element.localName === 'textarea') return '';
    const isButton = element instanceof HTMLInputElement && /^(submit|button|reset)$/.test(element.type);
    const parts = childrenOf(element).map((child) =>
      isElement(child) ? search(child) : isText(child) ? child.data : '',
    );
    if (parts.includes(undefined)) return undefined;
    const text = isButton ? element.value : element.localName === 'br' ? ' ' : parts.join('');
    if (text.length < wanted.length) return text;
    const folded = fold(text);
    if (exact ? folded !== wanted : !folded.includes(wanted)) return text;
    const control = element.localName === 'option' ? element : closest(element, (each) => isControl(each));
    const target = control && !(control as HTMLElement).isContentEditable ? control : element;
    found.set(target, folded === wanted || found.get(target) === true);
    return undefined;
  };
  if (document.documentElement) search(document.documentElement);
  if (found.size > 0) return found;

  const names = ['aria-label', 'placeholder', 'alt', 'title'];
  for (const element of queryAll(names.map((name) => `[${name}]`).join())) {
    if (names.some((name) => fold(element.getAttribute(name) ?? '') === wanted)) found.set(element, true);
  }
  return found;
}
