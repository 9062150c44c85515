/** A page's flattened HTML as a tree, for the daemon to choose parts of. */
import { parseHTML } from 'linkedom';

/** The few members of linkedom's nodes that are used. */
export interface HtmlElement {
  localName: string;
  id: string;
  textContent: string;
  innerHTML: string;
  outerHTML: string;
  parentElement: HtmlElement | null;
  previousSibling: HtmlElement | null;
  nextSibling: HtmlElement | null;
  getAttribute(name: string): string | null;
  matches(css: string): boolean;
  closest(css: string): HtmlElement | null;
  contains(other: HtmlElement): boolean;
  querySelector(css: string): HtmlElement | null;
  querySelectorAll(css: string): HtmlElement[];
  remove(): void;
}

export function parseBody(html: string): HtmlElement {
  const { document } = parseHTML(`<html><head></head><body>${html}</body></html>`) as unknown as {
    document: { body: HtmlElement };
  };
  return document.body;
}

export function lengthOf({ textContent }: HtmlElement): number {
  return textContent.replace(/\s+/g, '').length;
}
