/** Facts about a page and its elements, as plain data. */

import { parseUrl } from '../../common/address.ts';
import { MASK } from '../../common/redact.ts';
import { clip, collapse } from '../../common/text.ts';
import { MAX_LINKS, type PageApi } from '../../protocol/page/api.ts';
import { toBox } from '../dom/geometry.ts';
import { roleAndNameOf } from '../dom/names.ts';
import { isPassword, shownValue } from '../dom/passwords.ts';
import { elementOf, liveElement, refAndLabel } from '../dom/refs.ts';
import { textOf } from '../dom/text.ts';
import { queryAll } from '../dom/tree.ts';
import { isInViewport, isVisible } from '../dom/visibility.ts';
import { onScreen } from '../dom/zoom.ts';

const MAX_TAGS = 60;
const MAX_JSON_LD_CHARS = 10_000;

export const elementFacts: PageApi['elementFacts'] = (ref) => {
  const element = elementOf(ref);
  const isField = element.matches('input,textarea,select,button,option,output');
  const visible = isVisible(element);
  const attribute = ({ name, value }: Attr) => [
    clip(name, 100),
    name === 'value' && isPassword(element) ? MASK : clip(value, 500),
  ];
  return {
    tag: element.localName,
    text: clip(visible ? textOf(element, 5001) : collapse(element.textContent ?? ''), 5000),
    value: isField ? clip(shownValue(element as HTMLInputElement), 5000) : null,
    attributes: Object.fromEntries([...element.attributes].slice(0, 30).map(attribute)),
    bounds: toBox(onScreen(element)),
    visible,
  };
};

export const links: PageApi['links'] = () =>
  queryAll('a[href],area[href]')
    .slice(0, MAX_LINKS)
    .map((link) => {
      const identity = roleAndNameOf(link);
      const href = link.getAttribute('href') ?? '';
      return {
        text: identity.name || clip(collapse(link.textContent ?? ''), 200),
        href: clip(parseUrl(href, document.baseURI)?.href ?? href, 2000),
        ref: `e${refAndLabel(link, identity).ref}`,
      };
    });

export const boxesInViewport: PageApi['boxesInViewport'] = (refs) =>
  refs.flatMap((ref) => {
    const element = liveElement(ref);
    const box = element && onScreen(element);
    return box && box.width > 0 && isInViewport(box) ? { ref, ...toBox(box) } : [];
  });

export const metadata: PageApi['metadata'] = () => {
  const tags = [...document.querySelectorAll('meta[content]')].flatMap((tag) => {
    const name = tag.getAttribute('property') ?? tag.getAttribute('name');
    return name ? { name: clip(name.toLowerCase(), 100), content: clip(tag.getAttribute('content') ?? '', 500) } : [];
  });
  const first = (wanted: string) => tags.find(({ name }) => name === wanted)?.content ?? null;
  const named = (pattern: RegExp) => {
    const matching = tags.filter(({ name }) => pattern.test(name)).slice(0, MAX_TAGS);
    return Object.fromEntries(matching.reverse().map(({ name, content }) => [name.replace(pattern, ''), content]));
  };
  const linked = (css: string) =>
    [...document.querySelectorAll<HTMLLinkElement>(`link[href]${css}`)].slice(0, 10).map(({ href }) => clip(href, 500));
  return {
    url: clip(location.href, 2000),
    title: clip(document.title, 500),
    lang: document.documentElement.getAttribute('lang'),
    charset: document.characterSet,
    description: first('description'),
    canonical: linked('[rel~=canonical]')[0] ?? null,
    viewport: first('viewport'),
    theme_color: first('theme-color'),
    og: named(/^og:/),
    twitter: named(/^twitter:/),
    meta: named(/^(?!og:|twitter:)/),
    favicons: linked('[rel*=icon]'),
    manifest: linked('[rel~=manifest]')[0] ?? null,
    rss: linked('[rel~=alternate]:is([type*=rss],[type*=atom],[type*=feed])'),
    json_ld: jsonLd(),
  };
};

function jsonLd(): unknown[] {
  let room = MAX_JSON_LD_CHARS;
  return [...document.querySelectorAll('script[type="application/ld+json"]')].slice(0, 20).map(({ textContent }) => {
    const text = collapse(textContent ?? '');
    if (text.length > room) return '(left out: too long; read it with eval_js)';
    room -= text.length;
    try {
      return JSON.parse(text);
    } catch {
      return '(left out: not valid JSON)';
    }
  });
}
