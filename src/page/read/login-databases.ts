import { MAX_STORAGE_CHARS } from '../../common/storage-limit.ts';
import { setOwnTimeout } from '../clock.ts';
import { toJson } from '../json.ts';

/** Small IndexedDB databases as storage items, since some sites keep their login there. */

/** No page's own localStorage key starts like this. */
const PREFIX = '\0indexedDB login ';
const MAX_DATABASES = 20;
/** A database with more is a cache, and too slow to read again and again. */
const MAX_RECORDS = 200;
const WAIT_MS = 2000;

interface SavedStore {
  name: string;
  keyPath: string | string[] | null;
  autoIncrement: boolean;
  indexes: (IDBIndexParameters & { name: string; keyPath: string | string[] })[];
  records: [key: IDBValidKey, value: unknown][];
}

interface SavedDatabase {
  version: number;
  stores: SavedStore[];
}

/** The databases that this document has found too large, or to hold what JSON cannot. */
const unfit = new Set<string>();

export function isDatabaseItem([key]: [string, string]): boolean {
  return key.startsWith(PREFIX);
}

export async function readDatabases(): Promise<[string, string][]> {
  const names = (await indexedDB.databases()).flatMap(({ name }) => name ?? []).sort();
  const items: [string, string][] = [];
  for (const name of names.filter((each) => !unfit.has(each)).slice(0, MAX_DATABASES)) {
    const request = indexedDB.open(name);
    // The page has deleted it meanwhile, and opening must not make it anew.
    request.onupgradeneeded = () => request.transaction?.abort();
    const saved = await using(request, dump);
    const text = saved && encode(saved);
    if (!text || text.length > MAX_STORAGE_CHARS) unfit.add(name);
    else if (saved.stores.some(({ records }) => records.length > 0)) items.push([PREFIX + name, text]);
  }
  return items;
}

/** Records that the page has written itself stay as they are. */
export async function fillDatabase([key, text]: [string, string]): Promise<void> {
  const name = key.slice(PREFIX.length);
  const { version, stores } = decode(text);
  const exists = (await indexedDB.databases()).some((each) => each.name === name);
  const request = indexedDB.open(name, exists ? undefined : version);
  request.onupgradeneeded = () => {
    for (const { name, keyPath, autoIncrement, indexes } of stores) {
      const store = request.result.createObjectStore(name, { keyPath, autoIncrement });
      for (const index of indexes) store.createIndex(index.name, index.keyPath, index);
    }
  };
  await using(request, async (database) => {
    for (const { name, records } of stores.filter((each) => database.objectStoreNames.contains(each.name))) {
      const transaction = database.transaction(name, 'readwrite');
      const store = transaction.objectStore(name);
      for (const [key, value] of records)
        store.add(value, store.keyPath === null ? key : undefined).onerror = (event) => event.preventDefault();
      await new Promise((ended) => Object.assign(transaction, { oncomplete: ended, onabort: ended }));
    }
  });
}

/** An open connection would hold up the page's own upgrades, so it is closed even if it comes too late. */
function using<Result>(request: IDBOpenDBRequest, use: (database: IDBDatabase) => Promise<Result>): Promise<Result> {
  const used = resultOf(request).then((database) => use(database).finally(() => database.close()));
  const tooLate = new Promise<never>((_, reject) => setOwnTimeout(() => reject(new Error('blocked')), WAIT_MS));
  return Promise.race([used, tooLate]);
}

async function dump(database: IDBDatabase): Promise<SavedDatabase | undefined> {
  const stores: SavedStore[] = [];
  let room = MAX_RECORDS;
  for (const name of database.objectStoreNames) {
    const open = () => database.transaction(name).objectStore(name);
    room -= await resultOf(open().count());
    if (room < 0) return undefined;
    const store = open();
    const indexes = [...store.indexNames].map((each) => {
      const { keyPath, unique, multiEntry } = store.index(each);
      return { name: each, keyPath, unique, multiEntry };
    });
    const [keys, values] = await Promise.all([resultOf(store.getAllKeys()), resultOf(store.getAll())]);
    const records = keys.map((key, index): SavedStore['records'][number] => [key, values[index]]);
    stores.push({ name, keyPath: store.keyPath, autoIncrement: store.autoIncrement, indexes, records });
  }
  return { version: database.version, stores };
}

function resultOf<Result>(request: IDBRequest<Result>): Promise<Result> {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

/** Undefined if a value would not come back as it is, such as a blob or a key that can't be exported. */
function encode(database: SavedDatabase): string | undefined {
  const tagged = (value: unknown): unknown => {
    if (value === undefined) return ['undefined'];
    if (typeof value === 'number' && !Number.isFinite(value)) return ['number', String(value)];
    if (typeof value !== 'object' || value === null) return value;
    if (Array.isArray(value)) return ['array', ...value.map(tagged)];
    if (value instanceof Date) return ['date', value.getTime()];
    if (Object.getPrototypeOf(value) !== Object.prototype) throw new TypeError('no plain value');
    return ['object', ...Object.entries(value).map(([key, member]) => [key, tagged(member)])];
  };
  try {
    return toJson(tagged(database));
  } catch {
    return undefined;
  }
}

function decode(text: string): SavedDatabase {
  const plain = (value: unknown): unknown => {
    if (!Array.isArray(value)) return value;
    const [tag, ...rest] = value;
    if (tag === 'array') return rest.map(plain);
    if (tag === 'object') return Object.fromEntries(rest.map(([key, member]) => [key, plain(member)]));
    return tag === 'date' ? new Date(rest[0]) : tag === 'number' ? Number(rest[0]) : undefined;
  };
  return plain(JSON.parse(text)) as SavedDatabase;
}
