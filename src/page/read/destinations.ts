import { parseUrl } from '../../common/address.ts';
import type { PageApi } from '../../protocol/page/api.ts';
import { elementOf } from '../dom/refs.ts';
import { closest, focusedElement, queryAll } from '../dom/tree.ts';

/** Where an element would take what is given to it, for the gate. */

const MAX_LINKS = 5000;
const MAX_ADDRESS_CHARS = 4000;

export const destinationsOf: PageApi['destinationsOf'] = (ref) => {
  const element = ref === null ? focusedElement() : elementOf(ref);
  const link = closest(element, (each) => each.matches('a[href], area[href]'));
  // A field named "action" or "elements" would hide the form's own property.
  const form = (element as HTMLInputElement | undefined)?.form ?? closest(element, (each) => each.matches('form'));
  const buttons = queryAll('[formaction]').filter((each) => form && (each as HTMLButtonElement).form === form);
  const actions = [
    form && Element.prototype.getAttribute.call(form, 'action'),
    ...buttons.map((each) => each.getAttribute('formaction')),
  ];
  return { links: resolved([link?.getAttribute('href')]), forms: resolved(actions) };
};

export const linkAddresses: PageApi['linkAddresses'] = () =>
  resolved(
    queryAll('a[href], area[href]')
      .slice(0, MAX_LINKS)
      .map((link) => link.getAttribute('href')),
  );

function resolved(addresses: (string | null | undefined)[]): string[] {
  return addresses
    .flatMap((address) => (address ? (parseUrl(address, document.baseURI)?.href ?? []) : []))
    .filter((address) => /^https?:/.test(address))
    .map((address) => address.slice(0, MAX_ADDRESS_CHARS));
}
