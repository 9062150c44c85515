/** Plain text, as `innerText` would give it if it reached into shadow roots and frames. */

import type { Style } from './style.ts';
import { childrenOf, isElement, isFrame, isText } from './tree.ts';
import { drawnChildren, hidesSubtree, holdsNoContent } from './visibility.ts';

const BUTTON_INPUTS = 'input[type=submit],input[type=button],input[type=reset]';

export interface TextSink {
  /** `node` is where the text stands, if it stands in a text node. Returning false ends the walk. */
  text(text: string, keepsSpaces: boolean, node?: CharacterData): boolean;
  gap(kind: '\n' | '\t' | ' '): void;
  frame?(frame: Element): void;
}

export function keepsSpaces(style: Style): boolean {
  return /^(pre|pre-wrap|break-spaces)$/.test(style.whiteSpace);
}

/** What separates an element from the text around it. */
export function gapAround(element: Element, display: string): '\n' | '\t' | ' ' | undefined {
  if (element.localName === 'br') return '\n';
  if (display === 'inline' || display === 'contents' || display.startsWith('ruby')) return undefined;
  return display === 'table-cell' ? '\t' : display.startsWith('inline') ? ' ' : '\n';
}

export function walkText(element: Element, sink: TextSink, includeHidden = false): boolean {
  const style = getComputedStyle(element);
  if (includeHidden ? holdsNoContent(element) : hidesSubtree(element, style)) return true;
  const isShown = includeHidden || style.visibility === 'visible';
  const gap = gapAround(element, style.display);
  if (gap) sink.gap(gap);
  if (isFrame(element)) {
    if (isShown) sink.frame?.(element);
    return true;
  }
  if (isShown && element.localName === 'input' && element.matches(BUTTON_INPUTS)) {
    sink.text((element as HTMLInputElement).value, false);
  }
  for (const child of includeHidden ? childrenOf(element) : drawnChildren(element, style)) {
    if (isElement(child) && !walkText(child, sink, includeHidden)) return false;
    if (isShown && isText(child) && !sink.text(child.data, keepsSpaces(style), child)) return false;
  }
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
