/** One heading's part of a page: from that heading to the next of its rank. */

import { unescape as decodePercent } from 'node:querystring';
import type { ErrorCode } from '../../common/errors.ts';
import { clip, collapse, quote } from '../../common/text.ts';
import { allIn, type HtmlElement } from './html-tree.ts';

const HEADINGS = 'h1,h2,h3,h4,h5,h6';
/** A heading in one of these does not end the section around it. */
const INSETS = 'aside,blockquote,figure,td,[role=note],[role=alert],.admonition,.callout';
const MAX_LISTED = 30;

export interface SectionProblem {
  code: ErrorCode;
  message: string;
}

/** Without the link that documentation puts after each heading. */
const titleOf = ({ textContent }: HtmlElement) => collapse(textContent.replace(/[¶§#🔗\u200b]|\[edit\]/gu, ''));
const anchorOf = (heading: HtmlElement) => heading.id || heading.querySelector('[id]')?.id || heading.parentElement?.id;

export function sectionOf(body: HtmlElement, wanted: string): string | SectionProblem {
  const headings = allIn(body, HEADINGS);
  const anchor = wanted.startsWith('#') ? anchorNamed(body, wanted.slice(1)) : undefined;
  const byAnchor = anchor && headingAt(anchor, body);
  if (anchor?.localName === 'dt') return anchor.outerHTML + definitionOf(anchor);
  if (anchor && (!byAnchor || anchor.matches('section,article'))) return anchor.outerHTML;
  const [heading, ...others] = byAnchor ? [byAnchor] : headingsTitled(headings, wanted);
  const list = (some: HtmlElement[]) =>
    [
      ...some
        .slice(0, MAX_LISTED)
        .map((each) => `${quote(clip(titleOf(each), 60))}${anchorOf(each) ? ` #${anchorOf(each)}` : ''}`),
      ...(some.length > MAX_LISTED ? [`and ${some.length - MAX_LISTED} more`] : []),
    ].join(', ');
  const name = quote(clip(wanted, 100));
  if (!heading) {
    const known =
      headings.length > 0 ? `Its headings are ${list(headings)}.` : 'It has no headings; leave out section.';
    return { code: 'not_found', message: `The page has no section ${name}. ${known}` };
  }
  if (others.length > 0) {
    const message = `Several headings match ${name}: ${list([heading, ...others])}. Give one's #fragment, or a selector around it.`;
    return { code: 'ambiguous', message };
  }
  const isInInset = (other: HtmlElement) => other.closest(INSETS)?.contains(heading) === false;
  const next = headings
    .slice(headings.indexOf(heading) + 1)
    .find((each) => each.localName <= heading.localName && !isInInset(each));
  // The last section ends with the content, and does not run on into the footer.
  const root = heading.closest('main,[role=main],article,aside,nav,footer,dialog') ?? body;
  cutAway(heading, root, 'previousSibling');
  const end =
    next && root.contains(next)
      ? next
      : root === body
        ? allIn(body, 'footer').find((each) => !each.closest('section,blockquote'))
        : undefined;
  if (end) cutAway(end, root, 'nextSibling');
  end?.remove();
  return root.innerHTML;
}

/** A reference manual gives each function a term, and its text after that. */
function definitionOf(term: HtmlElement): string {
  for (let node = term.nextSibling; node; node = node.nextSibling) if (node.localName === 'dd') return node.outerHTML;
  return '';
}

function anchorNamed(body: HtmlElement, fragment: string): HtmlElement | undefined {
  // GitHub puts a prefix before the ids in what its users write.
  const names = [fragment, decodePercent(fragment), `user-content-${fragment}`];
  return allIn(body, '[id],a[name]').find((each) => names.includes(each.id || (each.getAttribute('name') ?? '')));
}

/** The anchor may be the heading, lie in it, hold it, or stand empty beside it. */
function headingAt(anchor: HtmlElement, body: HtmlElement): HtmlElement | undefined {
  const inside = anchor.querySelector(HEADINGS);
  if (inside) return anchor.textContent.trim().startsWith(inside.textContent.trim()) ? inside : undefined;
  const around = anchor.closest(HEADINGS);
  if (around || titleOf(anchor)) return around ?? undefined;
  const beside = anchor.parentElement?.querySelector(HEADINGS);
  if (beside && anchor.parentElement && titleOf(anchor.parentElement) === titleOf(beside)) return beside;
  const inOrder = allIn(body, `${HEADINGS},[id],a[name]`);
  return inOrder.slice(inOrder.indexOf(anchor)).find((each) => each.matches(HEADINGS));
}

function headingsTitled(headings: HtmlElement[], wanted: string): HtmlElement[] {
  const words = collapse(wanted.replace(/^#+/, '')).toLowerCase();
  const whole = headings.filter((each) => titleOf(each).toLowerCase() === words);
  return whole.length > 0 || wanted.startsWith('#')
    ? whole
    : headings.filter((each) => titleOf(each).toLowerCase().includes(words));
}

function cutAway(from: HtmlElement, root: HtmlElement, side: 'previousSibling' | 'nextSibling'): void {
  for (let node: HtmlElement | null = from; node && node !== root; node = node.parentElement) {
    while (node[side]) node[side].remove();
  }
}
