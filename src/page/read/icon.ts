import { withoutFragment } from '../../common/address.ts';

const MAX_ADDRESS_CHARS = 4000;

/** The address of the icon that the page names, or an empty string. SVG is never decoded, so it doesn't count. */
export function namedIcon(): string {
  const links = document.head?.querySelectorAll<HTMLLinkElement>(
    'link[href][rel~=icon i],link[href][rel=apple-touch-icon]',
  );
  const isUsable = ({ href, type }: HTMLLinkElement) =>
    href.length <= MAX_ADDRESS_CHARS &&
    !isThisPage(href) &&
    !/svg/.test(type) &&
    !/\.svg($|[?#])|^data:image\/svg/.test(href);
  return [...(links ?? [])].find(isUsable)?.href ?? '';
}

/** `href="#"` is a common way to name no icon, and a page's address may act when it is requested. */
function isThisPage(href: string): boolean {
  return withoutFragment(href) === withoutFragment(location.href);
}
