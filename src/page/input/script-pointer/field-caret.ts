/** Where a point lies in the text of an input or textarea. WebKit tells scripts that only for ordinary text. */

import type { Point } from '../../../protocol/page/places.ts';

export type TextField = HTMLInputElement | HTMLTextAreaElement;

/** Beyond this, a click puts the caret at the end. */
const MAX_MEASURED_CHARS = 20_000;

export function isTextField(element: unknown): element is TextField {
  if (element instanceof HTMLTextAreaElement) return true;
  return element instanceof HTMLInputElement && /^(text|search|url|tel|password|email|number)$/.test(element.type);
}

export function offsetAt(field: TextField, { x, y }: Point): number {
  const text = field.type === 'password' ? '•'.repeat(field.value.length) : field.value;
  const canvas = document.createElement('canvas').getContext('2d');
  if (!canvas || text.length > MAX_MEASURED_CHARS) return text.length;
  const style = getComputedStyle(field);
  const px = (length: string) => Number.parseFloat(length) || 0;
  canvas.font = `${style.fontStyle} ${style.fontWeight} ${style.fontSize} ${style.fontFamily}`;
  const widthOf = (part: string) => canvas.measureText(part).width + part.length * px(style.letterSpacing);
  const box = field.getBoundingClientRect();
  const room = field.clientWidth - px(style.paddingLeft) - px(style.paddingRight);

  const lines = field instanceof HTMLTextAreaElement ? wrap(text, room, widthOf) : [{ start: 0, text }];
  const lineHeight = px(style.lineHeight) || px(style.fontSize) * 1.17;
  const row = Math.floor((y - box.top - field.clientTop - px(style.paddingTop) + field.scrollTop) / lineHeight);
  const line = lines[lines.length === 1 && field.localName === 'input' ? 0 : Math.max(row, 0)];
  if (!line) return text.length;

  const slack = Math.max(room - widthOf(line.text), 0);
  const indent = /right|end/.test(style.textAlign) ? slack : /center/.test(style.textAlign) ? slack / 2 : 0;
  const left = x - box.left - field.clientLeft - px(style.paddingLeft) + field.scrollLeft - indent;
  let before = '';
  for (const character of line.text) {
    if (widthOf(before) + widthOf(character) / 2 > left) break;
    before += character;
  }
  return line.start + before.length;
}

function wrap(text: string, room: number, widthOf: (part: string) => number): { start: number; text: string }[] {
  let line = { start: 0, text: '' };
  const lines = [line];
  for (const { 0: word, index } of text.matchAll(/\n|[^\s]+ *| +|\s/g)) {
    const isBreak = word === '\n';
    if (isBreak || (line.text && widthOf(line.text + word.trimEnd()) > room)) {
      line = { start: isBreak ? index + 1 : index, text: '' };
      lines.push(line);
    }
    if (!isBreak) line.text += word;
  }
  return lines;
}

export function selectInField(field: TextField, anchor: number, end: number): void {
  if (field.selectionStart !== null) {
    field.setSelectionRange(Math.min(anchor, end), Math.max(anchor, end), end < anchor ? 'backward' : 'forward');
    return;
  }
  // Email and number fields have no selection of their own to set.
  const selection = getSelection();
  selection?.modify('move', 'backward', 'documentboundary');
  for (let step = 0; step < anchor; step++) selection?.modify('move', 'forward', 'character');
  for (let step = 0; step < Math.abs(end - anchor); step++)
    selection?.modify('extend', end < anchor ? 'backward' : 'forward', 'character');
}
