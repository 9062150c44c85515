/** Selecting words, as a person does by dragging over them. */

import { contextIn, patternFor } from '../../common/text.ts';
import type { PageApi } from '../../protocol/page/api.ts';
import type { Point, Target } from '../../protocol/page/places.ts';
import { nextTask, sleep } from '../clock.ts';
import { keyCatcherOf, shellOf } from '../dom/editor-shells.ts';
import { isPassword } from '../dom/passwords.ts';
import { resolveTarget } from '../dom/query.ts';
import { isEditingHost } from '../dom/roles.ts';
import { closest, focusedElement, isWithin, queryAll } from '../dom/tree.ts';
import { isVisible } from '../dom/visibility.ts';
import { focusWindow } from '../natives.ts';
import { search } from '../read/text-search.ts';
import { copySelection } from './editors.ts';
import { kindOf, type TextField } from './field-kinds.ts';
import { fire } from './script-pointer/events.ts';
import { scriptPointer } from './script-pointer/index.ts';

const MAX_PLACES = 50;
/** An editor that gains the focus puts its own selection back from a shorter timer, which so runs first. */
const AFTER_FOCUS_MS = 25;

interface Place {
  context: string;
  select(): unknown;
}

/** What the agent has last selected, and where. */
let chosen: { holder: Element | undefined; text: string } | undefined;

export const placesOfText: PageApi['placesOfText'] = (...given) => placesOf(...given).map(({ context }) => context);

export async function selectText(...given: Parameters<PageApi['selectText']>): Promise<void> {
  focusWindow();
  const focused = focusedElement();
  await placesOf(...given)[0]?.select();
  if (focusedElement() !== focused && isEditingHost(focusedElement() ?? document.documentElement)) {
    await sleep(AFTER_FOCUS_MS);
    await placesOf(...given)[0]?.select();
  }
  // Editors learn of the new selection from an event.
  await nextTask();
}

export function keepSelection(): string {
  chosen = { holder: focusedElement(), text: selectedText() };
  return chosen.text;
}

function selectedText(): string {
  const field = focusedElement();
  if (field && isPassword(field)) return '';
  if (field && shellOf(field)) return copySelection() ?? '';
  const { value, selectionStart, selectionEnd } = (
    field && kindOf(field) === 'text' ? field : {}
  ) as Partial<TextField>;
  return value?.slice(selectionStart ?? 0, selectionEnd ?? 0) ?? String(getSelection() ?? '');
}

/** Keys and pastes for this element then replace that selection, instead of going to the end. */
export function holdsAgentsSelection(element: Element): boolean {
  const { holder, text } = chosen ?? {};
  return Boolean(text) && holder === focusedElement() && isWithin(holder, element) && selectedText() === text;
}

function placesOf(words: string, within: Target | null, caseSensitive: boolean): Place[] {
  const given = within ? resolveTarget(within) : document.documentElement;
  const catcher = within && keyCatcherOf(given);
  const root = (catcher && given instanceof HTMLTextAreaElement && shellOf(catcher)) || given;
  const inText = search(words, caseSensitive, MAX_PLACES, root).map(({ context, ranges }) => ({
    context,
    select: () => selectRanges(ranges()),
  }));
  const fields = [root, ...queryAll('input,textarea', root)].filter(
    (each): each is TextField => kindOf(each) === 'text' && !isPassword(each) && isVisible(each),
  );
  const inFields = fields.flatMap((field) =>
    [...field.value.matchAll(patternFor(words, caseSensitive))].slice(0, MAX_PLACES).map(({ 0: match, index }) => ({
      context: contextIn(field.value, index, index + match.length),
      select() {
        field.focus();
        if (field.selectionStart !== null) field.setSelectionRange(index, index + match.length);
      },
    })),
  );
  return [...inText, ...inFields].slice(0, MAX_PLACES);
}

async function selectRanges(ranges: Range[]): Promise<void> {
  const [first, last] = [ranges[0], ranges.at(-1)];
  const holder = last?.endContainer.parentElement;
  if (!first || !last || !holder) return;
  holder.scrollIntoView({ block: 'nearest', inline: 'nearest', behavior: 'instant' });
  const [start, end] = [edgeOf(first, 'left'), edgeOf(last, 'right')];
  const catcher = keyCatcherOf(holder);
  if (catcher && isWithin(holder, shellOf(catcher) ?? catcher)) return selectByClicks(start, end);
  const editor = closest(holder, isEditingHost) as HTMLElement | undefined;
  if (editor) editor.focus({ preventScroll: true });
  else (focusedElement() as HTMLElement | undefined)?.blur();
  getSelection()?.setBaseAndExtent(first.startContainer, first.startOffset, last.endContainer, last.endOffset);
  // Pages offer their tools for a selection as the button comes up.
  const facts = { clientX: end.x, clientY: end.y, buttons: 0, isOwners: false };
  for (const type of ['pointerup', 'mouseup']) fire(holder, type, facts, { button: 0 });
}

function edgeOf(range: Range, side: 'left' | 'right'): Point {
  const box = [...range.getClientRects()].at(side === 'left' ? 0 : -1) ?? range.getBoundingClientRect();
  return { x: box[side] + (side === 'left' ? 1 : -1), y: box.top + box.height / 2 };
}

/** An editor that draws its own selection knows nothing of the document's. */
async function selectByClicks(start: Point, end: Point): Promise<void> {
  const press = (type: 'down' | 'up') => ({ type, button: 0 });
  await scriptPointer([{ type: 'move', ...start }, press('down'), press('up')], { modifiers: [] });
  await nextTask();
  await scriptPointer([{ type: 'move', ...end }, press('down'), press('up')], { modifiers: ['shift'] });
}
