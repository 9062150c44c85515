/** No engine lets one tab have its own colour scheme, so the conditions in the page's queries are rewritten instead. */
import { BoundedMap } from '../../common/bounded-map.ts';
import type { PageApi } from '../../protocol/page/api.ts';
import { allRoots } from '../dom/tree.ts';
import { listen, wrapMethod } from '../natives.ts';
import { once, overrideGetter, overrides } from './current.ts';

const FEATURE = /\(\s*(?:any-)?(prefers-color-scheme|prefers-reduced-motion|hover|pointer)\s*(?::\s*([\w-]+)\s*)?\)/gi;
const [ALWAYS, NEVER] = ['(min-width: 0px)', '(min-width: 9999999px)'];
const MAX_QUERIES = 500;

const nativeMatchMedia = window.matchMedia.bind(window);
const nativeMatches = Object.getOwnPropertyDescriptor(MediaQueryList.prototype, 'matches')?.get;
/** The page's own queries about such features, and what each told last. */
const queries = new BoundedMap<MediaQueryList, boolean>(MAX_QUERIES);
const originals = new WeakMap<object, string>();
let schemeSheet: CSSStyleSheet | undefined;
let unreadSheets = 0;
let wasActive = false;

function pretendedValues(): Record<string, string | undefined> {
  const { colorScheme, reducedMotion, device } = overrides;
  return {
    'prefers-color-scheme': colorScheme,
    'prefers-reduced-motion': reducedMotion === undefined ? undefined : reducedMotion ? 'reduce' : 'no-preference',
    hover: device && 'none',
    pointer: device && 'coarse',
  };
}

const isActive = () => Object.values(pretendedValues()).some(Boolean);

function rewritten(query: string): string {
  return query.replace(FEATURE, (whole, feature: string, wanted: string | undefined) => {
    const value = pretendedValues()[feature.toLowerCase()];
    if (!value) return whole;
    const holds = wanted === undefined ? !/^(none|no-preference)$/.test(value) : wanted.toLowerCase() === value;
    return holds ? ALWAYS : NEVER;
  });
}

/** From the start, since a page listens to its queries long before anything is emulated. */
export function noteMediaQueries(): void {
  wrapMethod(window, 'matchMedia', (proceed, args) => {
    const list = proceed(...args);
    if (list.media.search(FEATURE) >= 0) queries.set(list, list.matches);
    return list;
  });
}

const followPage = once(() => {
  overrideGetter(MediaQueryList.prototype, 'matches', ({ media }) =>
    rewritten(media) === media ? undefined : nativeMatches?.call(nativeMatchMedia(rewritten(media))),
  );
  let isDue = false;
  const applySoon = () => {
    if (isDue || !isActive()) return;
    isDue = true;
    queueMicrotask(() => {
      isDue = false;
      applyMediaFeatures();
    });
  };
  const bringsStyles = (node: Node) =>
    node instanceof Element
      ? node.matches('style,link,source,meta,:has(style,link,source)') || node.shadowRoot
      : node.parentNode instanceof HTMLStyleElement;
  new MutationObserver(
    (records) => records.some(({ addedNodes }) => [...addedNodes].some(bringsStyles)) && applySoon(),
  ).observe(document, { childList: true, subtree: true });
  listen(document, 'load', ({ target }) => target instanceof Node && bringsStyles(target) && applySoon(), {
    capture: true,
  });
  listen(document, 'DOMContentLoaded', applySoon);
  for (const method of ['insertRule', 'replaceSync'] as const) {
    wrapMethod(CSSStyleSheet.prototype, method, (proceed, args, sheet) => {
      if (sheet !== schemeSheet && /@media|color-scheme/.test(String(args[0]))) applySoon();
      return proceed(...args);
    });
  }
});

export function applyMediaFeatures(): void {
  if (!isActive() && !wasActive) return;
  wasActive = isActive();
  followPage();
  unreadSheets = 0;
  for (const root of allRoots()) {
    for (const sheet of [...root.styleSheets, ...(root.adoptedStyleSheets ?? [])]) rewriteSheet(sheet);
    for (const source of root.querySelectorAll<HTMLSourceElement>('source[media]'))
      rewrite(source, source.media, (text) => source.setAttribute('media', text));
  }
  chooseRootScheme();
  for (const [list, told] of [...queries]) {
    const { matches, media } = list;
    if (matches === told) continue;
    queries.set(list, matches);
    list.dispatchEvent(new MediaQueryListEvent('change', { matches, media }));
  }
}

function rewrite(holder: object, current: string, write: (text: string) => void): void {
  const original = originals.get(holder) ?? current;
  const wanted = rewritten(original);
  if (wanted === current) return;
  originals.set(holder, original);
  write(wanted);
}

function rewriteSheet(sheet: CSSStyleSheet): void {
  rewriteMedia(sheet.media);
  try {
    rewriteRules(sheet.cssRules);
  } catch {
    unreadSheets++;
  }
}

function rewriteMedia(media: MediaList | null): void {
  if (media) rewrite(media, media.mediaText, (text) => Reflect.set(media, 'mediaText', text));
}

function rewriteRules(rules: CSSRuleList): void {
  for (const rule of rules) {
    if (rule instanceof CSSMediaRule) rewriteMedia(rule.media);
    // An import's query is left as it is, so it counts as out of reach.
    if (rule instanceof CSSImportRule && rewritten(rule.media.mediaText) !== rule.media.mediaText) unreadSheets++;
    if (rule instanceof CSSImportRule && rule.styleSheet) rewriteSheet(rule.styleSheet);
    if ('cssRules' in rule) rewriteRules(rule.cssRules as CSSRuleList);
  }
}

/** Default colours, form controls and `light-dark()` go by the scheme that a page which offers both is given. */
function chooseRootScheme(): void {
  if (!document.documentElement) return;
  schemeSheet?.replaceSync('');
  const own = getComputedStyle(document.documentElement).colorScheme;
  const offered =
    own === 'normal' ? (document.querySelector('meta[name=color-scheme i]')?.getAttribute('content') ?? '') : own;
  if (!overrides.colorScheme || !/light/.test(offered) || !/dark/.test(offered)) return;
  schemeSheet ??= new CSSStyleSheet();
  schemeSheet.replaceSync(`:root { color-scheme: ${overrides.colorScheme} !important }`);
  if (!document.adoptedStyleSheets.includes(schemeSheet))
    document.adoptedStyleSheets = [...document.adoptedStyleSheets, schemeSheet];
}

export const sheetsOutOfReach: PageApi['sheetsOutOfReach'] = () => {
  applyMediaFeatures();
  return isActive() ? unreadSheets : 0;
};
