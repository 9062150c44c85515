import { messageOf } from '../../common/errors.ts';
import type { PageApi } from '../../protocol/page/api.ts';
import type { CopiedText, Modifier } from '../../protocol/page/input.ts';
import { isPassword } from '../dom/passwords.ts';
import { focusedElement } from '../dom/tree.ts';
import { afterHandlers, listen, onWindow } from '../natives.ts';
import { focused } from './focus.ts';
import { isOwnerEvent } from './owner-events.ts';
import { paste } from './paste.ts';
import { actOnKeydown } from './script-keys/default-actions.ts';
import { MODIFIER_KEYS, modifierOf } from './script-keys/layout.ts';
import { chordOf, keyTarget } from './script-keys/stroke.ts';

/** While Safari is behind, the keydown of a Command chord arrives and its editing command does not run. */

const ARMED_MS = 5000;
const MAX_COPIED_CHARS = 1_000_000;

type Outcome = ReturnType<PageApi['chordOutcome']>;

let armed: { clipboard: CopiedText | null; until: number } | undefined;
let outcome: Outcome | Promise<Outcome> = {};

export const takeOverChord: PageApi['takeOverChord'] = (clipboard) => {
  armed = { clipboard, until: Date.now() + ARMED_MS };
  outcome = {};
};

export async function chordOutcome(): Promise<Outcome> {
  armed = undefined;
  return outcome;
}

export function runCommandsOfChords(): void {
  onWindow<KeyboardEvent>(['keydown'], (event) => {
    if (!armed || armed.until < Date.now() || !event.isTrusted || !event.metaKey || modifierOf(event.key)) return;
    const { clipboard } = armed;
    armed = undefined;
    const held = (Object.keys(MODIFIER_KEYS) as Modifier[]).filter((each) => event[`${each}Key`]);
    const stroke = { key: event.key, held, isOwners: isOwnerEvent(event) };
    afterHandlers(event, () => {
      if (event.defaultPrevented) return;
      // Should the browser act after all, the command must not run twice.
      event.preventDefault();
      outcome = chordOf(stroke) === 'meta+v' ? pasteFrom(clipboard) : noteCopy(() => actOnKeydown(stroke, keyTarget()));
    });
  });
}

/** A script that read the system's clipboard would raise a native menu. */
async function pasteFrom(clipboard: CopiedText | null): Promise<Outcome> {
  if (!clipboard)
    return {
      problem: 'While Safari is behind, only what was copied in this browser can be pasted. Use the paste tool.',
    };
  const result = await paste(focused() ?? null, { ...clipboard, needsFocus: false });
  return result === 'blocked' ? { problem: 'The page refused the paste.' } : {};
}

function noteCopy(run: () => void): Outcome {
  const result: Outcome = {};
  const done = new AbortController();
  const hear = (event: ClipboardEvent) =>
    afterHandlers(event, () => {
      const own = event.defaultPrevented ? event.clipboardData : undefined;
      const [text, html] = [own ? own.getData('text/plain') : selectedText(), own?.getData('text/html')];
      if (text)
        result.copied = {
          text: text.slice(0, MAX_COPIED_CHARS),
          ...(html && { html: html.slice(0, MAX_COPIED_CHARS) }),
        };
    });
  for (const type of ['copy', 'cut']) listen(window, type, hear, { capture: true, signal: done.signal });
  try {
    run();
  } catch (error) {
    result.problem = messageOf(error);
  }
  done.abort();
  return result;
}

function selectedText(): string {
  const field = focusedElement() as HTMLInputElement | undefined;
  if (field && isPassword(field)) return '';
  const isField = typeof field?.selectionStart === 'number';
  return isField ? field.value.slice(field.selectionStart ?? 0, field.selectionEnd ?? 0) : String(getSelection());
}
