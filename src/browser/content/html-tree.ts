/** A page's flattened HTML as a tree, for the daemon to choose parts of. */
import { createRequire } from 'node:module';

/** The parser that Turndown uses too. Its own types stand under another name. */
const domino: { createDocument(html: string): { body: HtmlElement } } = createRequire(import.meta.url)(
  '@mixmark-io/domino',
);

/** The few members of its nodes that are used. */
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
  querySelector(css: string): HtmlElement | undefined;
  querySelectorAll(css: string): ArrayLike<HtmlElement>;
  remove(): void;
}

export function parseBody(html: string): HtmlElement {
  return domino.createDocument(`<!doctype html><body>${html}`).body;
}

export function lengthOf({ textContent }: HtmlElement): number {
  return textContent.replace(/\s+/g, '').length;
}

export function allIn(element: HtmlElement, css: string): HtmlElement[] {
  return Array.from(element.querySelectorAll(css));
}
