/** A control's line, and what stands under it. */

import { collapse } from '../../common/text.ts';
import { guessName, hintBeyondName } from '../dom/name-guesses.ts';
import { labelFor, type RoleAndName, roleAndNameOf, withoutGlyphs } from '../dom/names.ts';
import { refAndLabel } from '../dom/refs.ts';
import { isEditingHost } from '../dom/roles.ts';
import { quotedState, statesOf } from '../dom/states.ts';
import { linesOf } from '../dom/text.ts';
import { isFadedOut } from '../dom/unseen.ts';
import {
  BREAK,
  flattened,
  type Item,
  isBlank,
  KEPT_SPACE,
  type Leaf,
  normalizeForComparison,
  numbered,
  plainText,
  withoutName,
} from './items.ts';

const MAX_INLINE_TEXT_CHARS = 200;
const FLOWING_ROLES = /^(link|button|clickable)$/;
const NEVER_GUESSED = /^(canvas|video|audio|embed|object|listbox)$/;

/** `editor` is the element that shows its text, where it is one. */
export function control(
  element: Element,
  identity: RoleAndName,
  content: Item[],
  editor = isEditingHost(element) ? element : undefined,
): Item {
  // A native control is often transparent, over a drawing of it.
  const isHidden =
    FLOWING_ROLES.test(identity.role) && element.localName !== 'input' && identity.name !== '' && isFadedOut(element);
  const name = identity.role === 'clickable' ? nameSaidOnce(identity.name, content) : identity.name;
  const beyondName = editor ? content : withoutName(content, name, isHidden);
  const items = beyondName.filter((item, index) => item !== BREAK || beyondName[index - 1] !== BREAK);
  const own = statesOf(element).filter((state) => !editor || !state.startsWith('value='));
  const twin = twinIn(items, identity);
  // A click on the inner one reaches both.
  if (twin)
    return {
      ...twin,
      line: [...(twin.line.startsWith(identity.role) ? [] : [identity.role]), twin.line, ...own].join(' '),
      flows: false,
    };
  const states = [...own, ...unnamedText(element, identity.name)];
  const text = collapse(withoutGlyphs(plainText(items).replaceAll(KEPT_SPACE, ' ')));
  const isShortText =
    text.length <= MAX_INLINE_TEXT_CHARS && items.every((item) => isBlank(item) || typeof item === 'string');
  if (isShortText)
    states.push(
      ...quotedState(editor || identity.role === 'combobox' ? 'value' : 'text', editor ? linesOf(editor) : text),
    );
  const flows = states.length === 0 && FLOWING_ROLES.test(identity.role);
  const isNameless = !identity.name && isShortText && !NEVER_GUESSED.test(identity.role);
  const hint = isNameless ? guessName(element) : hintBeyondName(element, identity.name);
  const { ref } = refAndLabel(element, identity);
  const rest = [`[e${ref}]`, ...states, ...(isHidden ? ['hidden'] : []), ...quotedState('guess', hint)].join(' ');
  const line = `${labelFor({ ...identity, name })} ${rest}`;
  if (!isShortText) return { kind: 'group', line, items, isControl: true };
  return {
    kind: 'leaf',
    line,
    name: identity.name,
    isControl: true,
    flows: flows && !isHidden && !isNameless && !hint,
    element,
  };
}

/** The ref of a table's row. The cells that follow it say its words. */
export function rowHandle(row: Element): Leaf {
  const identity = roleAndNameOf(row);
  const rest = [`[e${refAndLabel(row, identity).ref}]`, ...statesOf(row)].join(' ');
  const lineAlone = `${labelFor(identity)} ${rest}`;
  return { kind: 'leaf', line: `${identity.role} ${rest}`, lineAlone, name: '', isControl: true, flows: true };
}

/** A name that is taken from the content ends where a control begins, or a text that it would cut in two. */
function nameSaidOnce(name: string, content: Item[]): string {
  const items = flattened(content);
  const first = items.findIndex(
    (item) => typeof item === 'object' && item !== BREAK && (item.kind !== 'leaf' || item.isControl),
  );
  if (first < 0 && !name.endsWith('…')) return name;
  const said = normalizeForComparison(name);
  let kept = '';
  for (const [index, item] of numbered([...items.slice(0, first < 0 ? undefined : first), BREAK])) {
    const words = item === BREAK ? collapse(plainText(items.slice(0, index)).replaceAll(KEPT_SPACE, ' ')) : kept;
    if (!said.startsWith(normalizeForComparison(words))) break;
    kept = words;
  }
  return kept || name;
}

/** A link or a button that is all there is to the control around it, as in a tab or a menu item. */
function twinIn(items: Item[], { role, name }: RoleAndName): Leaf | undefined {
  const [only, other] = items.filter((item) => !isBlank(item));
  if (other || typeof only !== 'object' || only.kind !== 'leaf' || !only.element || role === 'listbox')
    return undefined;
  const isSame = normalizeForComparison(only.name) === normalizeForComparison(name);
  return isSame && only.element.matches('a,button,[role=link],[role=button]') ? only : undefined;
}

/** Text that a native control draws itself, where its name says something else. */
function unnamedText(element: Element, name: string): string[] {
  if (!(element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement)) return [];
  const isButton = /^(submit|button|reset)$/.test(element.type);
  const text = isButton ? element.value : element.value ? '' : element.placeholder;
  return normalizeForComparison(name).includes(normalizeForComparison(text))
    ? []
    : quotedState(isButton ? 'text' : 'placeholder', text);
}
