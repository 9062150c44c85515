/** Web storage, the user agent that scripts see, and documents that an agent writes. */
import { ToolError } from '../../common/errors.ts';
import type { PageApi } from '../../protocol/page/api.ts';
import { errorText } from '../json.ts';
import { restoreWindowListeners } from '../natives.ts';

export const storage: PageApi['storage'] = (kind, op, key, value) => {
  try {
    const store = kind === 'local' ? localStorage : sessionStorage;
    if (op === 'set' && key !== null) store.setItem(key, value ?? '');
    if (op === 'remove' && key !== null) store.removeItem(key);
    if (op === 'clear') store.clear();
    const keys =
      key === null || op === 'keys' ? [...Array(store.length)].map((_, index) => store.key(index) ?? '') : [key];
    return keys.sort().map((name) => [name, op === 'keys' ? null : store.getItem(name)]);
  } catch (error) {
    const isFull = error instanceof Error && error.name === 'QuotaExceededError';
    const next = isFull ? 'Remove something first.' : 'Navigate to the site first.';
    throw new ToolError('page_error', `This page's storage refused (${errorText(error)}). ${next}`);
  }
};

let shownUserAgent: string | undefined;

export function showUserAgent(userAgent: string | undefined): void {
  if (userAgent === shownUserAgent) return;
  shownUserAgent = userAgent;
  if (userAgent) Object.defineProperty(navigator, 'userAgent', { value: userAgent, configurable: true });
  else Reflect.deleteProperty(navigator, 'userAgent');
}

export const writeDocument: PageApi['writeDocument'] = (html) => {
  document.open();
  restoreWindowListeners();
  document.write(html);
  document.close();
};
