/** Selectors that still find an element after a reload, the most descriptive first. */

import { maskUrls } from '../../common/redact.ts';
import { parseSelector } from '../../common/selector.ts';
import { collapse } from '../../common/text.ts';
import type { PageApi } from '../../protocol/page/api.ts';
import { maskPasswords } from '../dom/passwords.ts';
import { bestMatches, resolveTarget } from '../dom/query.ts';
import { labelsOf } from '../dom/tree.ts';

const MAX_OFFERED = 4;
const MAX_TEXT_CHARS = 80;
const MAX_WINDOWS = 50;
const NAMING = ['name', 'aria-label', 'data-testid', 'data-test-id', 'data-test', 'data-cy', 'data-qa'];
const DESCRIBING = ['placeholder', 'title', 'alt', 'href'];
/** Ids that a framework counts up or makes at random. */
const GENERATED = /\d{3}|[:«]|^_r_|^(ember|mui-|radix-|react-|headlessui-|mat-|cdk-|ext-|yui)|[\da-f]{8}/i;

function withAttribute(element: Element, name: string): string[] {
  const value = element.getAttribute(name);
  if (!value || value.length > MAX_TEXT_CHARS || /[\p{Cc}\]]/u.test(value)) return [];
  return [`[${name}="${value.replace(/["\\]/g, '\\$&')}"]`];
}

function byAttributes(element: Element, names: string[]): string[] {
  const isChoice = element.matches('input[type=radio],input[type=checkbox],button');
  const [value = ''] = isChoice ? withAttribute(element, 'value') : [];
  return names
    .flatMap((name) => withAttribute(element, name))
    .map((attribute) => CSS.escape(element.localName) + attribute + value);
}

function byName(element: Element): string[] {
  const id = element.getAttribute('id');
  return [...(id && !GENERATED.test(id) ? [`#${CSS.escape(id)}`] : []), ...byAttributes(element, NAMING)];
}

function shortText(element: Element): string | undefined {
  const isButton = element instanceof HTMLInputElement && /^(submit|button|reset)$/.test(element.type);
  const text = collapse((isButton ? element.value : element.textContent) ?? '');
  return text && text.length <= MAX_TEXT_CHARS ? text : undefined;
}

function byText(element: Element): string[] {
  const labels = labelsOf(element).flatMap((label) => {
    const text = shortText(label);
    if (!text || text.includes('"')) return [];
    const path = `//label[normalize-space()="${text}"]`;
    return label.htmlFor ? `xpath=//*[@id=${path}/@for]` : `xpath=${path}//${element.localName}`;
  });
  // What a field holds is about to change.
  const isField = element.matches('textarea,select') || (element as HTMLElement).isContentEditable;
  const text = isField ? undefined : shortText(element);
  return [...labels, ...(text ? [`text="${text}"`] : [])];
}

/** Selectors by position: below each ancestor that has a name, and at last from the root. */
function* byPosition(element: Element): Generator<string> {
  const own = [...byName(element), ...byAttributes(element, DESCRIBING)];
  let path = '';
  for (let each: Element | null = element; each; each = each.parentElement) {
    for (const anchor of path ? byName(each) : []) yield* [...own.map((css) => `${anchor} ${css}`), anchor + path];
    const place = [...(each.parentNode?.children ?? [])].indexOf(each) + 1;
    path = ` > ${CSS.escape(each.localName)}:nth-child(${place})${path}`;
  }
  const whole = path.slice(' > '.length);
  const root = element.getRootNode();
  if (!(root instanceof ShadowRoot)) return yield whole;
  const host = selectorsOf(root.host, 1, (selector) => !/^(text|xpath)=/.test(selector));
  yield* host.flatMap((outer) => [...own, whole].map((inner) => `${outer} ${inner}`));
}

function* candidates(element: Element): Generator<string> {
  yield* byName(element);
  yield* byText(element);
  yield* byAttributes(element, DESCRIBING);
  yield* byPosition(element);
}

/** The other documents of this tab that are within reach. */
function otherDocuments(): Document[] {
  const windows = [window.top ?? window];
  const documents: Document[] = [];
  for (const each of windows) {
    try {
      for (let index = 0; index < each.length && windows.length < MAX_WINDOWS; index++)
        windows.push(each[index] as Window);
      if (each !== window) documents.push(each.document);
    } catch {
      // It is of another origin.
    }
  }
  return documents;
}

function isIn(other: Document, text: string): boolean {
  const { kind, query } = parseSelector(text) as { kind: string; query: string };
  if (kind === 'css') return other.querySelector(query) !== null;
  if (kind === 'xpath') return other.evaluate(query, other, null, XPathResult.BOOLEAN_TYPE).booleanValue;
  return [...other.querySelectorAll('body *')].some(
    (each) => each.childElementCount === 0 && shortText(each) === query,
  );
}

function matchesOnly(selector: string, element: Element): boolean {
  try {
    const [first, rival] = bestMatches(parseSelector(selector)).elements;
    return first === element && !rival && !otherDocuments().some((other) => isIn(other, selector));
  } catch {
    // An odd tag name makes no valid selector.
    return false;
  }
}

export function selectorsOf(element: Element, most: number, isWanted = (_selector: string) => true): string[] {
  const found: string[] = [];
  for (const selector of candidates(element)) {
    const isHarmless = maskUrls(maskPasswords(selector)) === selector;
    if (isHarmless && isWanted(selector) && matchesOnly(selector, element) && found.push(selector) >= most) break;
  }
  return found;
}

export const stableSelectors: PageApi['stableSelectors'] = (target) => selectorsOf(resolveTarget(target), MAX_OFFERED);
