import { ToolError } from '../../common/errors.ts';
import { clip, quote } from '../../common/text.ts';
import type { PageApi } from '../../protocol/page/api.ts';
import { elementOf } from '../dom/refs.ts';
import { focusedElement } from '../dom/tree.ts';

const LONGEST_CAPTURE_MS = 120_000;

export const computedStyles: PageApi['computedStyles'] = (ref, names) => {
  const style = getComputedStyle(elementOf(ref));
  return Object.fromEntries(
    names.map((name) => [name, clip(style.getPropertyValue(propertyNamed(name)).trim(), 2000)]),
  );
};

/** Takes a script's spelling too, such as `backgroundColor`. */
function propertyNamed(given: string): string {
  const name = given.trim();
  const spellings = [name, name.replace(/[A-Z]/g, '-$&').replace(/^webkit/, '-webkit')];
  const property = spellings.find((each) => CSS.supports(each, 'inherit'));
  if (property) return property;
  throw new ToolError('invalid_argument', `This browser has no CSS property ${quote(clip(name, 60))}. Check its name.`);
}

let hiding: Animation | undefined;

/** By an animation, which changes nothing that the page observes. */
export const hideCaret: PageApi['hideCaret'] = (isHidden) => {
  hiding?.cancel();
  const field = isHidden ? focusedElement() : undefined;
  hiding = field?.animate({ caretColor: ['transparent', 'transparent'] }, LONGEST_CAPTURE_MS);
};
