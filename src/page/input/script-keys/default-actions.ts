/** The default actions that the engine leaves out for a key made by script. The first that applies uses up the key. */

import { closest, queryAll } from '../../dom/tree.ts';
import { moveCaret } from './caret.ts';
import { stepDropDown, stepRadio, typeAhead } from './choices.ts';
import { editDate, typeDate } from './date-fields.ts';
import { runEditingCommand, typeText } from './editing.ts';
import { scrollByKey, scrollBySpace } from './paging.ts';
import { fire, type Stroke } from './stroke.ts';

type DefaultAction = (stroke: Stroke, target: HTMLElement) => boolean;

const ON_KEYDOWN: DefaultAction[] = [editDate, stepDropDown, stepRadio, runEditingCommand, moveCaret, scrollByKey];
const ON_KEYPRESS: DefaultAction[] = [dismiss, typeDate, typeAhead, typeText, scrollBySpace];

export const actOnKeydown: DefaultAction = (stroke, target) => ON_KEYDOWN.some((action) => action(stroke, target));
export const actOnKeypress: DefaultAction = (stroke, target) => ON_KEYPRESS.some((action) => action(stroke, target));

function dismiss(stroke: Stroke, target: HTMLElement): boolean {
  if (stroke.key !== 'Escape') return false;
  const isLight = ({ popover }: HTMLElement) => popover && popover !== 'manual';
  const popover = (queryAll('[popover]') as HTMLElement[]).findLast(
    (each) => isLight(each) && each.matches(':popover-open'),
  );
  // All but the topmost modal dialog is inert, so that one has the focus.
  const dialog = closest(target, (each) => each.matches('dialog:modal')) ?? queryAll('dialog:modal').at(-1);
  if (popover) popover.hidePopover();
  else if (dialog && fire(stroke, dialog, new Event('cancel', { cancelable: true })))
    (dialog as HTMLDialogElement).close();
  return true;
}
