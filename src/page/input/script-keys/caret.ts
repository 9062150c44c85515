/** Keys that move the caret, or with Shift the end of the selection. */

import { isMac } from './layout.ts';
import { pageStep } from './paging.ts';
import { revealCaret } from './reveal-caret.ts';
import { chordOf, isShifted, type Stroke } from './stroke.ts';

type Moves = Record<string, [direction: string, unit: string] | undefined>;

const TEXT_FIELD = /^(text|search|url|tel|email|password|number|textarea)$/;

const both = (back: string, forth: string, unit: string): Moves => {
  const isSideways = back.endsWith('Left');
  return { [back]: [isSideways ? 'left' : 'backward', unit], [forth]: [isSideways ? 'right' : 'forward', unit] };
};

const EVERYWHERE: Moves = {
  ...both('ArrowLeft', 'ArrowRight', 'character'),
  ...both('ArrowUp', 'ArrowDown', 'line'),
  ...both('Home', 'End', 'lineboundary'),
  ...both('PageUp', 'PageDown', 'page'),
};
const ON_LINUX: Moves = {
  'ctrl+ArrowLeft': ['backward', 'word'],
  'ctrl+ArrowRight': ['forward', 'word'],
  ...both('ctrl+ArrowUp', 'ctrl+ArrowDown', 'paragraph'),
  ...both('ctrl+Home', 'ctrl+End', 'documentboundary'),
};
const ON_MAC: Moves = {
  ...both('alt+ArrowLeft', 'alt+ArrowRight', 'word'),
  ...both('alt+ArrowUp', 'alt+ArrowDown', 'paragraphboundary'),
  ...both('meta+ArrowLeft', 'meta+ArrowRight', 'lineboundary'),
  ...both('meta+ArrowUp', 'meta+ArrowDown', 'documentboundary'),
  ...both('meta+Home', 'meta+End', 'documentboundary'),
  ...both('ctrl+a', 'ctrl+e', 'paragraphboundary'),
};

function isTextField(element: Element): element is HTMLInputElement | HTMLTextAreaElement {
  return element.matches('input,textarea') && TEXT_FIELD.test((element as HTMLInputElement).type);
}

export function isEditable(element: HTMLElement): boolean {
  return isTextField(element) ? !element.readOnly : element.isContentEditable;
}

export function hasSelectedText(): boolean {
  return getSelection()?.type === 'Range';
}

export function moveCaret(stroke: Stroke, target: HTMLElement): boolean {
  const chord = chordOf(stroke);
  const [direction, unit] = EVERYWHERE[chord] ?? (isMac() ? ON_MAC : ON_LINUX)[chord] ?? [];
  const extendsSelection = isShifted(stroke) && (isTextField(target) || hasSelectedText());
  if (!unit || !(isEditable(target) || extendsSelection)) return false;
  if (unit === 'page' && target instanceof HTMLInputElement) return false;
  const move = (by: string) => getSelection()?.modify(isShifted(stroke) ? 'extend' : 'move', direction, by);
  if (unit !== 'page') move(unit);
  else for (let lines = linesInPage(target); lines > 0; lines--) move('line');
  revealCaret(target, stroke.key);
  return true;
}

function linesInPage(editor: HTMLElement): number {
  const { lineHeight, fontSize } = getComputedStyle(editor);
  const height = Number.parseFloat(lineHeight) || Number.parseFloat(fontSize) * 1.2;
  return Math.floor(pageStep(Math.min(editor.clientHeight, innerHeight)) / height) || 1;
}
