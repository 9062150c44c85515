/** Keys that choose among radio buttons, or in a closed select. On a Mac the engine would open a native menu for those. */

import { optionLabel } from '../../dom/states.ts';
import { focusedElement, isDropDown } from '../../dom/tree.ts';
import { now } from '../../natives.ts';
import { fireValueChange, isShortcut, type Stroke, typesCharacter } from './stroke.ts';

const TYPE_AHEAD_MS = 1000;
const STEPS: Record<string, number | undefined> = {
  ...{ ArrowUp: -1, ArrowLeft: -1, PageUp: -3, Home: Number.NEGATIVE_INFINITY },
  ...{ ArrowDown: 1, ArrowRight: 1, PageDown: 3, End: Number.POSITIVE_INFINITY },
};

let typed: { select: Element; text: string; at: number } | undefined;

export function stepRadio(stroke: Stroke, radio: HTMLElement): boolean {
  const isRadio = radio instanceof HTMLInputElement && radio.type === 'radio';
  if (!isRadio || !stroke.key.startsWith('Arrow') || isShortcut(stroke)) return false;
  const group = [...(radio.getRootNode() as ParentNode).querySelectorAll('input')].filter(
    ({ type, name, form }) => type === 'radio' && name && name === radio.name && form === radio.form,
  );
  const isMirrored = /Left|Right/.test(stroke.key) && getComputedStyle(radio).direction === 'rtl';
  if ((STEPS[stroke.key] === -1) !== isMirrored) group.reverse();
  // One that is disabled, hidden or inert refuses the focus. WebKit does not go round at the end.
  const next = group.slice(group.indexOf(radio) + 1).find((each) => {
    each.focus();
    return focusedElement() !== radio;
  });
  next?.click();
  return next !== undefined;
}

export function stepDropDown(stroke: Stroke, select: HTMLElement): boolean {
  const step = STEPS[stroke.key];
  if (!isDropDown(select) || !step || isShortcut(stroke)) return false;
  const ahead = choosableIn(select).filter(({ index }) => (index - select.selectedIndex) * step > 0);
  if (step < 0) ahead.reverse();
  const isFarEnough = ({ index }: HTMLOptionElement) => Math.abs(index - select.selectedIndex) >= Math.abs(step);
  choose(stroke, select, ahead.find(isFarEnough) ?? ahead.at(-1));
  return true;
}

export function typeAhead(stroke: Stroke, select: HTMLElement): boolean {
  if (!isDropDown(select) || !typesCharacter(stroke)) return false;
  const letter = stroke.key.toLowerCase();
  const text = (typed?.select === select && now() - typed.at < TYPE_AHEAD_MS ? typed.text : '') + letter;
  if (text === ' ') return true;
  typed = { select, text, at: now() };
  // One letter, however often, goes round the options that begin with it.
  const isCycling = text.replaceAll(letter, '') === '';
  const matches = choosableIn(select).filter((each) =>
    optionLabel(each)
      .toLowerCase()
      .startsWith(isCycling ? letter : text),
  );
  choose(stroke, select, matches.find(({ index }) => index >= select.selectedIndex + Number(isCycling)) ?? matches[0]);
  return true;
}

function choosableIn({ options }: HTMLSelectElement): HTMLOptionElement[] {
  return [...options].filter((each) => !each.matches(':disabled') && getComputedStyle(each).display !== 'none');
}

function choose(stroke: Stroke, select: HTMLSelectElement, option: HTMLOptionElement | undefined): void {
  if (!option || option.selected) return;
  select.selectedIndex = option.index;
  fireValueChange(stroke, select);
}
