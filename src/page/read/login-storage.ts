/** localStorage as a whole, for saving a login and restoring it. */

import type { PageApi } from '../../protocol/page/api.ts';
import { documentId } from '../observe/lifecycle.ts';
import { requestEventCount } from '../observe/outbox.ts';

export const readStorage: PageApi['readStorage'] = (maxChars, knownDigest) => {
  let all: [string, string][];
  try {
    const keys = [...Array(maxChars > 0 ? localStorage.length : 0)].map((_, index) => localStorage.key(index) ?? '');
    all = keys.sort().map((key) => [key, localStorage.getItem(key) ?? '']);
  } catch {
    // A sandboxed document has no storage, which says nothing about its origin's.
    return null;
  }
  // Tokens are small and caches are large, so the smallest get the room.
  const sizeOf = ([key, value]: [string, string]) => key.length + value.length;
  let room = maxChars;
  const items = all
    .sort((a, b) => sizeOf(a) - sizeOf(b))
    .filter((item) => {
      room -= sizeOf(item);
      return room >= 0;
    });
  const digest = digestOf(items);
  return digest === knownDigest ? { digest } : { digest, items };
};

export const loginStamp: PageApi['loginStamp'] = () =>
  [documentId, requestEventCount(), digestOf([['', document.cookie]]), readStorage(Infinity)?.digest].join();

export const fillStorage: PageApi['fillStorage'] = (items) => {
  try {
    for (const [key, value] of items) localStorage.setItem(key, value);
    return true;
  } catch (error) {
    // A full storage has taken all that it ever will.
    return error instanceof Error && error.name === 'QuotaExceededError';
  }
};

/** FNV-1a. `crypto.subtle` is missing on http pages. */
function digestOf(items: [string, string][]): string {
  let hash = 0x811c9dc5;
  for (const text of items.flat()) {
    for (let index = 0; index < text.length; index++) hash = Math.imul(hash ^ text.charCodeAt(index), 0x01000193);
    hash = Math.imul(hash ^ text.length, 0x01000193);
  }
  return `${items.length}:${hash}`;
}
