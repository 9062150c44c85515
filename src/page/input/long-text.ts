/** WebKit lays the page out anew for each line that is typed, so a text of many lines goes in as one piece. */
import { safeCut } from '../../common/text.ts';
import { listen } from '../natives.ts';

const MAX_TYPED_LINES = 20;

export function hasManyLines(text: string, most = MAX_TYPED_LINES): boolean {
  return text.split(/\r\n?|\n/, most + 1).length > most;
}

/** One space is typed, so that the events are real ones. The whole text takes its place before the page hears of them. */
export function typeAtOnce(area: HTMLTextAreaElement, text: string): void {
  const whole = text.replace(/\r\n?/g, '\n');
  const value = area.maxLength >= 0 ? whole.slice(0, safeCut(whole, area.maxLength)) : whole;
  const done = new AbortController();
  const substitute = (event: Event) => {
    if (!event.isTrusted) return;
    Object.defineProperty(event, 'data', { value, configurable: true });
    if (event.type !== 'input') return;
    done.abort();
    // React puts its own setter on the element, and ignores a change that goes through it.
    Reflect.set(HTMLTextAreaElement.prototype, 'value', value, area);
  };
  for (const type of ['beforeinput', 'input']) listen(window, type, substitute, { capture: true, signal: done.signal });
  document.execCommand('insertText', false, ' ');
  done.abort();
}

/** For an editable element whose page takes no paste itself. */
export function insertLines(text: string): void {
  const lines = document.createElement('div');
  for (const line of text.split(/\r\n?|\n/)) {
    const block = lines.appendChild(document.createElement('div'));
    block.append(line || document.createElement('br'));
    if (/^\s|\s$|\s\s|\t/.test(line)) block.style.whiteSpace = 'pre-wrap';
  }
  document.execCommand('insertHTML', false, lines.innerHTML);
}
