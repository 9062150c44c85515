/** The visible page as plain HTML, shadow roots flattened, for the daemon to turn into Markdown. */

import { parseUrl } from '../../common/address.ts';
import { PAGE_GOES_ON } from '../../common/gaps.ts';
import { clip } from '../../common/text.ts';
import type { PageApi } from '../../protocol/page/api.ts';
import type { Fragment } from '../../protocol/page/places.ts';
import { shellOf } from '../dom/editor-shells.ts';
import { isLargerThanPixel, slotOfFrame } from '../dom/frames.ts';
import { noticeOfMissing } from '../dom/missing-content.ts';
import { authorName } from '../dom/names.ts';
import { formulaOf, marksAround } from '../dom/notation.ts';
import { ordinalOf } from '../dom/ordinals.ts';
import { shownValue } from '../dom/passwords.ts';
import { asGap } from '../dom/reading.ts';
import { elementOf } from '../dom/refs.ts';
import { checkedState, selectedLabels } from '../dom/states.ts';
import { StyleSnapshot } from '../dom/style.ts';
import { type Row, rowsByElement, rowsOf, TABLES } from '../dom/tables.ts';
import { gapAround, linesOf } from '../dom/text.ts';
import { isElement, isFrame, isText } from '../dom/tree.ts';
import { holdsUnseenText, markedAsHidden } from '../dom/unseen.ts';
import { drawnChildren, hidesSubtree } from '../dom/visibility.ts';
import { embeddedPdf, ownPdf } from './pdf-slots.ts';

const MAX_CHARS = 3_000_000;
const MAX_VALUE_CHARS = 5000;
const MAX_REPEATED_CHARS = 200;
const KEPT_TAGS =
  /^(h[1-6]|p|a|img|br|hr|ul|ol|li|dl|dt|dd|pre|code|em|i|strong|b|blockquote|table|caption|thead|tbody|tfoot|tr|th|td|main|article|section|nav|aside|header|footer|figure|figcaption|dialog)$/;
/** Beside the content's own, those by which an article is told from what surrounds it. */
const KEPT_ATTRIBUTES = ['href', 'src', 'alt', 'id', 'name', 'class', 'role'];

const escapeHtml = (text: string) => text.replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);

function attributesOf(element: Element): string {
  if (!element.hasAttributes()) return '';
  return KEPT_ATTRIBUTES.map((name) => {
    const value = element.getAttribute(name);
    const isAddress = name === 'href' || name === 'src';
    const shown = value !== null && isAddress ? parseUrl(value, document.baseURI)?.href : value;
    return !shown || (isAddress && /^(data|javascript):/.test(shown))
      ? ''
      : ` ${name}="${escapeHtml(shown.slice(0, 2000))}"`;
  }).join('');
}

function tagOf(element: Element, gap: string | undefined): string {
  const level =
    element.getAttribute('role') === 'heading' && Math.min(Number(element.getAttribute('aria-level')) || 2, 6);
  return level ? `h${level}` : KEPT_TAGS.test(element.localName) ? element.localName : gap === '\n' ? 'div' : 'span';
}

/** The HTML for an element whose children do not say what it shows. */
function writtenOut(element: Element): string | undefined {
  const inBrackets = (text: string) => (text ? ` [${escapeHtml(clip(text, MAX_VALUE_CHARS))}] ` : '');
  if (element.localName === 'math') return ` ${escapeHtml(formulaOf(element))} `;
  if (element.localName === 'pre' && !element.querySelector('iframe')) {
    const code = element.querySelector('code') ?? element;
    return `<pre${attributesOf(element)}><code${attributesOf(code)}>${escapeHtml(linesOf(element).slice(0, MAX_CHARS))}</code></pre>`;
  }
  if (element instanceof HTMLSelectElement) return inBrackets(selectedLabels(element));
  if (element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement) {
    const checked = checkedState(element);
    return checked ? (checked === 'true' ? '[x] ' : '[ ] ') : shellOf(element) ? '' : inBrackets(shownValue(element));
  }
  const hasNoAddress =
    element.localName === 'img'
      ? !/^(?!data:)./.test(element.getAttribute('src') ?? '')
      : element.getAttribute('role') === 'img' && element.hasAttribute('aria-label');
  return hasNoAddress ? inBrackets(authorName(element)) : undefined;
}

class MarkupWriter {
  private readonly fragment: Fragment = [];
  private html = '';
  private size = 0;
  /** The rows of ARIA grids, which are written whole where the first of them stands. */
  private readonly grids = new Map<Element, Row[]>();
  private readonly spannedRows = new Map<Element, Row>();

  private get isFull(): boolean {
    return this.size + this.html.length > MAX_CHARS;
  }

  finish(): Fragment {
    return [...this.fragment, this.html + (this.isFull ? `<p>${asGap(PAGE_GOES_ON)}</p>` : '')];
  }

  write(element: Element): void {
    const style = new StyleSnapshot(element);
    if (hidesSubtree(element, style) || this.isFull) return;
    const isShown = style.visibility === 'visible';
    const notice = isShown && noticeOfMissing(element, style);
    if (notice) this.html += `<p>${notice}</p>`;
    const slot = isFrame(element) ? { ...slotOfFrame(element), depth: 0 } : embeddedPdf(element);
    if (slot) {
      if (!isShown || !isLargerThanPixel(element)) return;
      this.fragment.push(this.html, slot);
      this.size += this.html.length;
      this.html = '';
      return;
    }
    const [grid, row] = [this.grids.get(element), this.spannedRows.get(element)];
    if (grid) this.writeGrid(grid);
    else if (row) this.writeRow(row);
    else this.writeElement(element, style);
  }

  private writeElement(element: Element, style: StyleSnapshot): void {
    const gap = gapAround(element, style.display);
    const tag = tagOf(element, gap);
    const shown = style.visibility === 'visible' ? writtenOut(element) : tag === 'img' ? '' : undefined;
    if (shown !== undefined) {
      this.html += shown;
      return;
    }
    const [before = '', after = ''] = marksAround(element, style.computed) ?? [];
    const ordinal = tag === 'li' && ordinalOf(element, style.listStyleType);
    if (tag === 'table') for (const [each, row] of rowsByElement(element) ?? []) this.spannedRows.set(each, row);
    else if (element.hasAttribute('role') && element.matches(TABLES) && !element.querySelector('tr'))
      this.noteGrid(element);
    this.html += `${gap === ' ' ? ' ' : ''}<${tag}${attributesOf(element)}${ordinal ? ` value="${ordinal}"` : ''}>${before}`;
    this.writeChildren(element, style);
    this.html += after;
    if (!/^(img|br|hr)$/.test(tag)) this.html += `</${tag}>`;
  }

  private writeChildren(element: Element, style: StyleSnapshot): void {
    for (const child of drawnChildren(element, style)) {
      if (isElement(child)) this.write(child);
      if (style.visibility !== 'visible' || !isText(child)) continue;
      const text = child.data.slice(0, MAX_CHARS);
      const html = escapeHtml(text.trim() && holdsUnseenText(element, style) ? markedAsHidden(text) : text);
      this.html += html.includes('\n') && /^(pre|break)/.test(style.whiteSpace) ? html.replaceAll('\n', '<br>') : html;
    }
  }

  private noteGrid(grid: Element): void {
    const rows = rowsOf(grid).filter(({ slots }) => slots.length > 0);
    for (const [index, element] of rows.flatMap(({ elements }) => elements).entries())
      this.grids.set(element, index === 0 ? rows : []);
  }

  private writeGrid(rows: Row[]): void {
    if (rows.length === 0) return;
    this.html += '<table>';
    for (const row of rows) this.writeRow(row);
    this.html += '</table>';
  }

  /** Markdown has no spans. A cell from above is written again, and one from the left leaves a gap. */
  private writeRow({ slots }: Row): void {
    this.html += '<tr>';
    for (const slot of slots) {
      const tag = slot?.cell.localName === 'th' ? 'th' : 'td';
      this.html += `<${tag}>`;
      const isRepeated = slot?.from === 'above' && slot.cell.textContent.length <= MAX_REPEATED_CHARS;
      if (slot && (!slot.from || isRepeated)) this.writeChildren(slot.cell, new StyleSnapshot(slot.cell));
      this.html += `</${tag}>`;
    }
    this.html += '</tr>';
  }
}

export const markup: PageApi['markup'] = (ref) => {
  const pdf = ownPdf();
  if (pdf) return [pdf];
  const writer = new MarkupWriter();
  const root = typeof ref === 'number' ? elementOf(ref) : (document.body ?? document.documentElement);
  if (root) writer.write(root);
  return writer.finish();
};
