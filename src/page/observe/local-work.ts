/** Slow steps within the browser that an action may have between its requests: files, cryptography and databases. */
import { listen, wrapMethod } from '../natives.ts';
import { startWork } from './activity.ts';

const SLOW_CRYPTOGRAPHY = [
  'digest',
  'deriveBits',
  'deriveKey',
  'generateKey',
  'encrypt',
  'decrypt',
  'sign',
  'verify',
] as const;

function followPromises<Owner extends object>(
  owner: Owner,
  names: (keyof Owner & string)[],
  description: string,
): void {
  for (const name of names) {
    wrapMethod(owner as Record<string, (...args: unknown[]) => Promise<unknown>>, name, (proceed, args) => {
      const answer = proceed(...args);
      const work = startWork(name, description);
      return answer.finally(() => {
        work.end();
        work.resume();
      });
    });
  }
}

function followUntil(target: EventTarget, endings: string[], description: string): void {
  const work = startWork(description, description);
  const ended = new AbortController();
  const end = () => {
    ended.abort();
    work.end();
    work.resume();
  };
  for (const type of endings) listen(target, type, end, { capture: true, signal: ended.signal });
}

function trackFileReader(): void {
  for (const name of ['readAsText', 'readAsDataURL', 'readAsArrayBuffer', 'readAsBinaryString'] as const) {
    wrapMethod(FileReader.prototype, name, (proceed, args, reader) => {
      proceed(...args);
      followUntil(reader, ['load', 'error', 'abort'], 'reading a file');
    });
  }
}

function trackDatabases(): void {
  wrapMethod(IDBFactory.prototype, 'open', (proceed, args) => {
    const request = proceed(...args);
    followUntil(request, ['success', 'error', 'blocked'], 'opening a database');
    return request;
  });
  wrapMethod(IDBDatabase.prototype, 'transaction', (proceed, args) => {
    const transaction = proceed(...args);
    followUntil(transaction, ['complete', 'abort'], 'a database transaction');
    return transaction;
  });
}

export function trackLocalWork(): void {
  followPromises(Blob.prototype, ['text', 'arrayBuffer'], 'reading a file');
  // An http page has no cryptography, and Safari's Lockdown Mode takes away the other two.
  if (window.SubtleCrypto) followPromises(SubtleCrypto.prototype, [...SLOW_CRYPTOGRAPHY], 'cryptography');
  if (window.FileReader) trackFileReader();
  if (window.IDBFactory && window.IDBDatabase) trackDatabases();
}
