/** An origin's storage as a whole, for saving a login and restoring it. */

import type { PageApi } from '../../protocol/page/api.ts';
import { documentId } from '../observe/lifecycle.ts';
import { requestEventCount } from '../observe/outbox.ts';
import { fillDatabase, isDatabaseItem, readDatabases } from './login-databases.ts';

export async function readStorage(maxChars: number, knownDigest?: string): Promise<ReturnType<PageApi['readStorage']>> {
  let all: [string, string][];
  try {
    const keys = [...Array(maxChars > 0 ? localStorage.length : 0)].map((_, index) => localStorage.key(index) ?? '');
    all = keys.sort().map((key) => [key, localStorage.getItem(key) ?? '']);
    if (maxChars > 0) all.push(...(await readDatabases()));
  } catch {
    // A sandboxed document has no storage, and a database may be busy. Neither says what the origin holds.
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
}

export function cookieNames(): string[] {
  // A sandboxed document has none, and throws when asked.
  return origin === 'null' ? [] : document.cookie.split('; ').map((pair) => pair.replace(/=.*/s, ''));
}

export async function loginStamp(): Promise<string> {
  const stored = await readStorage(Infinity);
  return [documentId, requestEventCount(), digestOf([['', document.cookie]]), stored?.digest].join();
}

export async function fillStorage(items: [string, string][]): Promise<boolean> {
  try {
    for (const item of items.filter(isDatabaseItem)) await fillDatabase(item);
    for (const item of items) if (!isDatabaseItem(item)) localStorage.setItem(...item);
    return true;
  } catch (error) {
    // A full storage has taken all that it ever will.
    return error instanceof Error && error.name === 'QuotaExceededError';
  }
}

/** FNV-1a. `crypto.subtle` is missing on http pages. */
function digestOf(items: [string, string][]): string {
  let hash = 0x811c9dc5;
  for (const text of items.flat()) {
    for (let index = 0; index < text.length; index++) hash = Math.imul(hash ^ text.charCodeAt(index), 0x01000193);
    hash = Math.imul(hash ^ text.length, 0x01000193);
  }
  return `${items.length}:${hash}`;
}
