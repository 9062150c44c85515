/**
 * Leaves out what a page marks as standing around its content. Nothing is dropped for its looks: scoring by the length of
 * paragraphs would keep the terms of use of a thread, and lose its comments.
 */
import { allIn, type HtmlElement, lengthOf } from './html-tree.ts';

const MAIN = 'main,[role=main]';
const CONTENT = `${MAIN},article`;
const ENTRIES = '.post,.card,.comment,.message,.quote';
const URGENT = 'dialog,[role=dialog],[role=alertdialog],[role=alert]';
const NAMED_AS_FRAME =
  /(?:^|[\s_-])(nav|navbar|navigation|menu|breadcrumbs?|sidebar|footer|cookies?|masthead|ads?|advert\w*)(?:$|[\s_-])/i;
const KINDS: [css: string, name: string][] = [
  ['nav,[role=navigation]', 'navigation'],
  ['header,[role=banner]', 'header'],
  ['footer,[role=contentinfo]', 'footer'],
  ['aside,[role=complementary]', 'side bar'],
];
/** A `main` with less of the text than this is taken for a mistake. */
const LEAST_OF_MAIN = 0.25;
/** A part with more of the text than this is content, whatever it is called. */
const MOST_OF_PART = 0.4;

/** `leftOut` names the kinds of part, and `share` is that of the text which is kept. */
export function mainContent(body: HtmlElement): { html: string; leftOut: string[]; share: number } {
  const total = lengthOf(body);
  const heading = body.querySelector('main h1,[role=main] h1,article h1') ?? body.querySelector('h1');
  const leftOut = new Set<string>();
  const proseIn = (part: HtmlElement) =>
    lengthOf(part) - allIn(part, 'a').reduce((sum, link) => sum + lengthOf(link), 0);
  const prose = proseIn(body);
  const hasLandmark = Boolean(body.querySelector(CONTENT));
  const marked = allIn(body, 'nav,header,footer,aside,div,ul,section').flatMap((part) => {
    const kind = kindOfFrame(part);
    return kind
      ? {
          part,
          kind,
          looks: `${part.localName} ${part.getAttribute('class')} ${part.parentElement?.getAttribute('class')} ${part.parentElement?.localName}`,
        }
      : [];
  });
  const counts = new Map<string, number>();
  for (const { looks } of marked) counts.set(looks, (counts.get(looks) ?? 0) + 1);
  for (const { part, kind, looks } of marked) {
    // What comes again and again belongs to the posts of a thread, or to cards.
    if (kind !== 'navigation' && (Number(counts.get(looks)) > 1 || part.closest(ENTRIES))) continue;
    if (!body.contains(part) || (heading && part.contains(heading)) || lengthOf(part) === 0) continue;
    if (part.closest(URGENT) || part.querySelector(`${MAIN},${URGENT}`)) continue;
    const isLarge = kind === 'navigation' ? lengthOf(part) > total * 0.9 : proseIn(part) > prose * MOST_OF_PART;
    if (isLarge && !hasLandmark) continue;
    leftOut.add(kind);
    part.remove();
  }
  const [main, another] = allIn(body, MAIN);
  const isSound = main && !another && lengthOf(main) >= lengthOf(body) * LEAST_OF_MAIN;
  const worthKeeping = `h1,${CONTENT},[role=region],${URGENT}`;
  const parts = isSound
    ? allIn(body, worthKeeping).filter((each) => !each.parentElement?.closest(worthKeeping))
    : [body];
  const kept = parts.reduce((sum, part) => sum + lengthOf(part), 0);
  if (kept < lengthOf(body)) leftOut.add('text outside its main part');
  return {
    html: isSound ? parts.map(({ outerHTML }) => outerHTML).join('') : body.innerHTML,
    leftOut: [...leftOut],
    share: kept / (total || 1),
  };
}

/** Inside the content, a header or an aside belongs to it. */
function kindOfFrame(part: HtmlElement): string | undefined {
  if (part.matches(CONTENT) || part.parentElement?.closest(CONTENT)) return undefined;
  const [, kind] = KINDS.find(([css]) => part.matches(css)) ?? [];
  const names = `${part.id} ${part.getAttribute('class') ?? ''}`;
  const word =
    kind ?? NAMED_AS_FRAME.exec(names.replace(/\S*(has|with|no|content|item|comment|post|card)\S*/gi, ''))?.[1];
  // A list's entries have headers and menus of their own.
  if (!word || (word !== 'navigation' && part.parentElement?.closest('section,li,td'))) return undefined;
  const isMostlyLinks = allIn(part, 'a').reduce((sum, link) => sum + lengthOf(link), 0) > lengthOf(part) / 2;
  return !kind && /^(nav|menu)/i.test(word) && !isMostlyLinks ? undefined : word.toLowerCase();
}
