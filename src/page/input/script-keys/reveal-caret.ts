/** The engine scrolls the caret into view only for a real key. */

import { isScroller } from '../../dom/clickable.ts';
import { closest, isElement, rootScroller } from '../../dom/tree.ts';

type Field = HTMLInputElement | HTMLTextAreaElement;

export function revealCaret(editor: HTMLElement, key: string): void {
  if (editor.isContentEditable) revealInEditor(editor);
  else if (editor.matches('input,textarea')) revealInField(editor as Field, key);
}

/** How far to scroll so that a span lies within what is shown. */
function overhang(start: number, end: number, shownStart: number, shownSize: number): number {
  return start < shownStart ? start - shownStart : Math.max(0, end - shownStart - shownSize);
}

function revealInEditor(editor: HTMLElement): void {
  const { focusNode, focusOffset = 0 } = getSelection() ?? {};
  if (!focusNode || !editor.contains(focusNode)) return;
  const range = new Range();
  range.setStart(focusNode, focusOffset);
  // In an empty line the caret has no box of its own.
  const around = [focusNode.childNodes[focusOffset], focusNode, focusNode.parentNode].find(isElement);
  const scroll = (scroller: Element, { x, y }: { x: number; y: number }) => {
    const box = range.getClientRects()[0] ?? around?.getBoundingClientRect();
    if (!box) return;
    const left = overhang(box.left, box.left, x, scroller.clientWidth);
    const top = overhang(box.top, box.top + Math.min(box.height, scroller.clientHeight), y, scroller.clientHeight);
    scroller.scrollBy({ left, top, behavior: 'instant' });
  };
  closest(around, (each) => isScroller(each, getComputedStyle(each)) && scroll(each, each.getBoundingClientRect()));
  scroll(rootScroller(), { x: 0, y: 0 });
}

/** A field doesn't tell where its caret is drawn, so its text is measured. Measuring a copy would change the page. */
function revealInField(field: Field, key: string): void {
  field.scrollIntoView({ block: 'nearest', inline: 'nearest', behavior: 'instant' });
  const { value, scrollWidth, scrollHeight, clientWidth, clientHeight, scrollLeft, scrollTop } = field;
  const caret = caretIn(field, key);
  if (caret === undefined || (scrollWidth <= clientWidth && scrollHeight <= clientHeight)) return;
  const style = getComputedStyle(field);
  const pen = document.createElement('canvas').getContext('2d');
  if (!pen) return;
  pen.font = `${style.fontStyle} ${style.fontWeight} ${style.fontSize} ${style.fontFamily}`;
  const widthOf = (text: string) => pen.measureText(field.type === 'password' ? '•'.repeat(text.length) : text).width;
  const [padX, padY] = [Number.parseFloat(style.paddingLeft) * 2, Number.parseFloat(style.paddingTop) * 2];
  const before = value.slice(0, caret);
  const wraps = scrollWidth <= clientWidth;
  const linesIn = (text: string) => countLines(text, wraps ? clientWidth - padX : Number.POSITIVE_INFINITY, widthOf);
  const lineHeight = (scrollHeight - padY) / linesIn(value);
  const y = (linesIn(before) - 1) * lineHeight;
  const x = widthOf(before.slice(before.lastIndexOf('\n') + 1)) * (style.direction === 'rtl' ? -1 : 1);
  const shownStart = style.direction === 'rtl' ? scrollLeft - clientWidth + padX : scrollLeft;
  // `scrollBy` does not reach the text of an input.
  field.scrollLeft += overhang(x - 2, x + 2, shownStart, clientWidth - padX);
  field.scrollBy({ top: overhang(y, y + lineHeight + padY, scrollTop, clientHeight), behavior: 'instant' });
}

function caretIn({ value, selectionStart, selectionEnd, selectionDirection }: Field, key: string): number | undefined {
  const caret = selectionDirection === 'backward' ? selectionStart : selectionEnd;
  if (caret !== null) return caret;
  // Email and number fields keep their selection to themselves.
  if (key === 'Home') return 0;
  return key === 'End' || value.endsWith(key) ? value.length : undefined;
}

function countLines(text: string, room: number, widthOf: (text: string) => number): number {
  let lines = 0;
  for (const paragraph of text.split('\n')) {
    let used = 0;
    lines++;
    if (widthOf(paragraph) <= room) continue;
    for (const word of paragraph.match(/[^ -]*[ -]?/g) ?? []) {
      const width = widthOf(word.trimEnd());
      if (used > 0 && used + width > room) [lines, used] = [lines + 1, 0];
      const breaks = Math.floor(width / room);
      lines += breaks;
      used += widthOf(word) - breaks * room;
    }
  }
  return lines;
}
