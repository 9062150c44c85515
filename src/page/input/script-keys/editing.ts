/** Keys that change text. The engine makes each edit, so its events, `maxlength` and the undo history are the real ones. */

import { ToolError } from '../../../common/errors.ts';
import { hasSelectedText, isEditable } from './caret.ts';
import { engineRunsDefaults } from './engine-defaults.ts';
import { isMac } from './layout.ts';
import { revealCaret } from './reveal-caret.ts';
import { chordOf, fire, isShifted, isShortcut, type Stroke, typesCharacter } from './stroke.ts';

type Deletion = [direction: 'Backward' | 'Forward', unit?: 'word' | 'lineboundary' | 'paragraphboundary'];
type Deletions = Record<string, Deletion | undefined>;

const EVERYWHERE: Deletions = { Backspace: ['Backward'], Delete: ['Forward'] };
const ON_LINUX: Deletions = { 'ctrl+Backspace': ['Backward', 'word'], 'ctrl+Delete': ['Forward', 'word'] };
const ON_MAC: Deletions = {
  'alt+Backspace': ['Backward', 'word'],
  'alt+Delete': ['Forward', 'word'],
  'meta+Backspace': ['Backward', 'lineboundary'],
  'ctrl+h': ['Backward'],
  'ctrl+d': ['Forward'],
  'ctrl+k': ['Forward', 'paragraphboundary'],
};
const INPUT_TYPE_UNITS = { word: 'Word', lineboundary: 'SoftLine', paragraphboundary: 'HardLine' };

/** By the letter that is pressed with Command or Control. */
const SHORTCUTS: Record<string, string | undefined> = {
  a: 'selectAll',
  c: 'copy',
  x: 'cut',
  v: 'paste',
  z: 'undo',
  y: 'redo',
};

export function runEditingCommand(stroke: Stroke, target: HTMLElement): boolean {
  const chord = chordOf(stroke);
  const deletion = EVERYWHERE[chord] ?? (isMac() ? ON_MAC : ON_LINUX)[chord];
  if (deletion && isEditable(target)) {
    deleteText(deletion);
    revealCaret(target, stroke.key);
    return true;
  }
  // Meta+A selects all on Linux too, as it does with real keys.
  const letter = (isMac() || chord === 'meta+a' ? /^meta\+([^y])$/ : /^ctrl\+(.)$/).exec(chord)?.[1];
  const command = letter === 'z' && isShifted(stroke) ? 'redo' : SHORTCUTS[letter ?? ''];
  if (!command || (isShifted(stroke) && !/redo|paste/.test(command))) return false;
  if (/cut|paste/.test(command) && !isEditable(target)) return false;
  // For a paste by script Safari would show a native menu.
  const isRefused =
    command === 'paste' || (!document.execCommand(command) && /copy|cut/.test(command) && hasSelectedText());
  if (isRefused) throw new ToolError('not_actionable', `No real key arrived, and only a real one can ${command}.`);
  return true;
}

function deleteText([direction, unit]: Deletion): void {
  const hadSelection = hasSelectedText();
  const run = () => document.execCommand(direction === 'Backward' || hadSelection ? 'delete' : 'forwardDelete');
  if (!unit) run();
  else if (hadSelection) withInputType('deleteContent', run);
  else {
    // No command deletes more than a character, so the text is selected first.
    getSelection()?.modify('extend', direction, unit);
    withInputType(`delete${INPUT_TYPE_UNITS[unit]}${direction}`, run);
    // The page has prevented it.
    if (hasSelectedText())
      getSelection()?.modify('move', direction === 'Backward' ? 'forward' : 'backward', 'character');
  }
}

/** Editors that make each edit themselves go by `inputType`. */
function withInputType(inputType: string, edit: () => void): void {
  const { prototype } = InputEvent;
  const original = Object.getOwnPropertyDescriptor(prototype, 'inputType') ?? {};
  Reflect.defineProperty(prototype, 'inputType', { get: () => inputType });
  edit();
  Reflect.defineProperty(prototype, 'inputType', original);
}

export function typeText(stroke: Stroke, target: HTMLElement): boolean {
  const isEnter = stroke.key === 'Enter' && !isShortcut(stroke);
  if (!(isEnter || typesCharacter(stroke)) || !isEditable(target)) return false;
  const data = isEnter ? '\n' : stroke.key;
  const isLineBreak = isEnter && isShifted(stroke);
  if (engineRunsDefaults() && !isLineBreak) {
    // The engine types the text of this event, which React also needs for `onBeforeInput`.
    const event = document.createEvent('TextEvent');
    event.initTextEvent('textInput', true, true, window, data);
    fire(stroke, target, event);
  } else if (
    fire(stroke, target, new InputEvent('textInput', { bubbles: true, cancelable: true, composed: true, data }))
  ) {
    document.execCommand(isLineBreak ? 'insertLineBreak' : 'insertText', false, data);
  }
  revealCaret(target, stroke.key);
  return true;
}
