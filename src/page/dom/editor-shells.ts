/** Code editors such as Monaco, Ace and CodeMirror 5 draw their text in a shell, and take keys in a textarea that nobody sees. */
import { closest, isWithin, parentOf, queryAll } from './tree.ts';
import { isVisible } from './visibility.ts';

const MAX_DEPTH = 3;
const MAX_SAMPLED = 40;

/** The shell, if the element is such a textarea. */
export function shellOf(element: Element): Element | undefined {
  if (!(element instanceof HTMLTextAreaElement) || !isUnseen(element)) return undefined;
  let depth = 0;
  const shell = closest(parentOf(element), (each) => ++depth > MAX_DEPTH || each.matches('form,body') || isRoomy(each));
  return shell && depth <= MAX_DEPTH && !shell.matches('form,body') && showsCode(shell) ? shell : undefined;
}

/** The textarea of the editor that the element holds, lies in, or was replaced by. */
export function keyCatcherOf(element: Element): Element | undefined {
  const catchersIn = (scope: Element | Document) => queryAll('textarea', scope).filter(shellOf);
  if (shellOf(element)) return element;
  const isReplaced = element instanceof HTMLTextAreaElement && element.getClientRects().length === 0;
  const [only, other] = catchersIn((isReplaced && element.nextElementSibling) || element);
  if (only) return other ? undefined : only;
  return catchersIn(document).find((each) => isWithin(element, shellOf(each) ?? each));
}

function isUnseen(area: HTMLTextAreaElement): boolean {
  const { opacity, visibility, zIndex } = getComputedStyle(area);
  const [box] = area.getClientRects();
  if (!box || visibility !== 'visible' || area.getAttribute('aria-hidden') === 'true') return false;
  return opacity === '0' || Number(zIndex) < 0 || Math.min(box.width, box.height) <= 2 || !isVisible(area);
}

function isRoomy(element: Element): boolean {
  const { width, height } = element.getBoundingClientRect();
  return width > 20 && height > 10 && isVisible(element);
}

/** A trap for robots is an unseen textarea too, but has no such surroundings. */
function showsCode(shell: Element): boolean {
  return [shell, ...[...shell.querySelectorAll(':not(input,textarea)')].slice(0, MAX_SAMPLED)].some((each) => {
    const { cursor, fontFamily } = getComputedStyle(each);
    return cursor === 'text' || /\bmonospace\b/.test(fontFamily);
  });
}
