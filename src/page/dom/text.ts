/** Plain text, as `innerText` would give it if it reached into shadow roots and frames. */

import { formulaOf, marksAround } from './notation.ts';
import { type Style, StyleSnapshot } from './style.ts';
import { childrenOf, isElement, isFrame, isText } from './tree.ts';
import { holdsUnseenText, markedAsHidden } from './unseen.ts';
import { drawnChildren, hidesSubtree, holdsNoContent } from './visibility.ts';

const BUTTON_INPUTS = 'input[type=submit],input[type=button],input[type=reset]';
/** Where a code editor draws its line numbers. */
const GUTTER = /gutter|line-?numbers?\b/;

export interface TextSink {
  /** `node` is where the text stands, if it stands in a text node. Returning false ends the walk. */
  text(text: string, keepsSpaces: boolean, node?: CharacterData): boolean;
  gap(kind: '\n' | '\t' | ' '): void;
  frame?(frame: Element): void;
  /** Takes the text that nobody can see, which otherwise goes to `text`. */
  unseen?: ((text: string) => boolean) | undefined;
  /** Superscripts, strikes and formulas are written out. */
  showsNotation?: boolean;
  /** Called as each shown element begins. */
  enter?(element: Element, style: Style): void;
}

export function keepsSpaces(style: Style): boolean {
  return /^(pre|pre-wrap|break-spaces)$/.test(style.whiteSpace);
}

/** What separates an element from the text around it. */
export function gapAround(element: Element, display: string): '\n' | '\t' | ' ' | undefined {
  const name = element.localName;
  if (name === 'br') return '\n';
  if (name === 'tspan' && element.matches('[x],[y],[dy]')) return ' ';
  if (display === 'inline' || display === 'contents' || display.startsWith('ruby')) return undefined;
  return display === 'table-cell' ? '\t' : display.startsWith('inline') ? ' ' : '\n';
}

export function walkText(element: Element, sink: TextSink, includeHidden = false, outer?: StyleSnapshot): boolean {
  const style = new StyleSnapshot(element, outer);
  if (includeHidden ? holdsNoContent(element) : hidesSubtree(element, style)) return true;
  const isShown = includeHidden || style.visibility === 'visible';
  const gap = gapAround(element, style.display);
  if (gap) sink.gap(gap);
  if (isShown) sink.enter?.(element, style);
  if (isFrame(element)) {
    if (isShown) sink.frame?.(element);
    return true;
  }
  if (isShown && element.localName === 'input' && element.matches(BUTTON_INPUTS)) {
    sink.text((element as HTMLInputElement).value, false);
  }
  if (isShown && sink.showsNotation && element.localName === 'math') return sink.text(` ${formulaOf(element)} `, false);
  const [before, after] = (isShown && sink.showsNotation && marksAround(element, style.computed)) || [];
  if (before) sink.text(before, false);
  for (const child of includeHidden ? childrenOf(element) : drawnChildren(element, style)) {
    if (isElement(child) && !walkText(child, sink, includeHidden, style)) return false;
    if (!isShown || !isText(child)) continue;
    const isUnseen = sink.unseen && child.data.trim() && holdsUnseenText(element, style);
    if (!(isUnseen ? sink.unseen?.(child.data) : sink.text(child.data, keepsSpaces(style), child))) return false;
  }
  if (after) sink.text(after, false);
  if (gap && gap !== '\t') sink.gap(gap);
  return true;
}

/** Gathers text into lines, up to about `limit` characters. */
export class TextBuffer implements TextSink {
  private parts: string[] = [];
  private length = 0;
  private pendingGap = '';

  constructor(private readonly limit: number) {}

  text(text: string, keepsSpaces: boolean): boolean {
    const spaced = keepsSpaces ? text : text.replace(/[ \t\r\n]+/g, ' ');
    const bare = keepsSpaces ? spaced : spaced.replace(/^ | $/g, '');
    if (!keepsSpaces && spaced.startsWith(' ')) this.gap(' ');
    if (bare) {
      this.parts.push(this.parts.length > 0 ? this.pendingGap + bare : bare);
      this.length += bare.length + 1;
      this.pendingGap = bare !== spaced && spaced.endsWith(' ') ? ' ' : '';
    }
    return this.length <= this.limit;
  }

  gap(kind: string): void {
    if (this.pendingGap === '' || this.pendingGap === ' ' || kind === '\n') this.pendingGap = kind;
  }

  take(): string {
    const text = this.parts.join('');
    this.parts = [];
    return text;
  }
}

export function textOf(element: Element, limit: number): string {
  const buffer = new TextBuffer(limit);
  walkText(element, buffer);
  return buffer.take().slice(0, limit);
}

/** As `textOf`, for an agent to read: what nobody can see is marked, or else left out. */
export function seenTextOf(element: Element, limit: number, withUnseen = true): string {
  const buffer = markingBuffer(limit);
  if (!withUnseen) buffer.unseen = () => true;
  walkText(element, buffer);
  return buffer.take().slice(0, limit);
}

export function markingBuffer(limit: number): TextBuffer & TextSink {
  const buffer = new TextBuffer(limit);
  return Object.assign(buffer, {
    showsNotation: true,
    unseen: (text: string) => buffer.text(markedAsHidden(text), false),
  });
}

/** An editor's lines, the empty ones too. */
export function linesOf(editor: Element): string {
  const lines = [''];
  const endLine = () => lines.at(-1) !== '' && lines.push('');
  const visit = (element: Element) => {
    const style = getComputedStyle(element);
    if (hidesSubtree(element, style) || (element !== editor && GUTTER.test(element.getAttribute('class') ?? '')))
      return;
    const isBlock = gapAround(element, style.display) === '\n';
    if (element.localName === 'br') lines.push('');
    else if (isBlock) endLine();
    for (const child of drawnChildren(element, style)) {
      if (isElement(child)) visit(child);
      if (!isText(child)) continue;
      const text = holdsUnseenText(element) ? markedAsHidden(child.data) : child.data;
      const line = lines.pop() + (keepsSpaces(style) ? text : text.replace(/[ \t\r\n]+/g, ' '));
      lines.push(...(keepsSpaces(style) ? line : line.trimStart()).split('\n'));
    }
    if (isBlock) endLine();
  };
  visit(editor);
  return lines
    .join('\n')
    .replace(/[\u200b\ufeff]/g, '')
    .replaceAll('\u00a0', ' ')
    .replace(/ +$/gm, '')
    .trimEnd();
}
