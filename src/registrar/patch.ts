/** Puts our entry into a config's text, or takes it out. Whatever else the text holds stays byte for byte. */
import { isDeepStrictEqual } from 'node:util';
import type { Registration } from '../store/records/registrations.ts';
import { type Client, ENTRY_NAME, type Entry } from './clients.ts';
import { type ConfigEditor, isTable, valueAt } from './config-editor.ts';
import { jsonEditor } from './json-editor.ts';
import { tomlEditor } from './toml-editor.ts';

/** The other transport's keys, which are removed when an entry changes to this transport. */
const OTHER_TRANSPORT_KEYS = {
  http: [
    ['type'],
    ['httpUrl'],
    ['command'],
    ['args'],
    ['env', 'MCP_BROWSER_HOME'],
    ['environment', 'MCP_BROWSER_HOME'],
  ],
  stdio: [
    ['url'],
    ['serverUrl'],
    ['httpUrl'],
    ['oauth'],
    ['type'],
    ['headers', 'Authorization'],
    ['http_headers', 'Authorization'],
  ],
};
/** Keys that are written only if missing, since the user may narrow them afterwards. */
const STARTING_VALUES = ['tools'];

export type UndoInfo = Pick<Registration, 'madeTable' | 'blank'>;

export class ConfigText {
  private readonly editor: ConfigEditor;
  private readonly table: string[];
  private readonly path: string[];
  private readonly byteOrderMark: string;
  private readonly body: string;
  private readonly document: unknown;

  /** Throws a `SyntaxError` if the text is not what the client reads. */
  constructor(
    private readonly client: Pick<Client, 'table' | 'innerTable' | 'format' | 'refuses'>,
    text: string,
  ) {
    this.editor = client.format === 'toml' ? tomlEditor : jsonEditor;

    this.byteOrderMark = text.startsWith('\ufeff') ? '\ufeff' : '';
    this.body = text.slice(this.byteOrderMark.length);
    this.document = this.editor.parse(this.body);
    const inner = [client.table, client.innerTable ?? ''];
    const nested = client.innerTable && valueAt(this.document, inner);
    // A server may itself be named like the inner table, and an entry that is there already stays where it is.
    const isNested =
      isTable(nested) &&
      typeof nested.type !== 'string' &&
      (ENTRY_NAME in nested || !valueAt(this.document, [client.table, ENTRY_NAME]));
    this.table = isNested ? inner : [client.table];
    this.path = [...this.table, ENTRY_NAME];
    for (let depth = 0; depth <= this.path.length; depth++) {
      const path = this.path.slice(0, depth);
      const value = valueAt(this.document, path);
      if (value !== undefined && !isTable(value))
        throw new SyntaxError(`${path.join('.') || 'the whole file'} is not an object`);
    }
  }

  get entry(): Entry | undefined {
    return valueAt(this.document, this.path) as Entry | undefined;
  }

  /** What `without` must know to undo a `with` on this text. */
  get footprint(): UndoInfo {
    const madeTable = valueAt(this.document, this.table) === undefined;
    return { madeTable, blank: this.editor.blankAt?.(this.body, madeTable ? [] : this.table) };
  }

  with(given: Entry): string {
    const { editor, entry } = this;
    if (!entry) return this.verified(editor.set(this.body, this.path, given), leavesOf(given));
    const wanted = leavesOf(given).map(([key, value]): Leaf => [spelledAsIn(entry, key), value]);
    let text = this.body;
    for (const [key, value] of wanted) {
      const [table = ''] = key;
      if (key.length > 1 && entry[table] !== undefined && !isTable(entry[table]))
        throw new SyntaxError(`${table} is not an object`);
      const current = valueAt(entry, key);
      const isKept = isDeepStrictEqual(current, value) || (current !== undefined && STARTING_VALUES.includes(table));
      if (!isKept) text = editor.set(text, [...this.path, ...key], value);
    }
    const transport = given.command === undefined ? 'http' : 'stdio';
    for (const key of OTHER_TRANSPORT_KEYS[transport].map((each) => spelledAsIn(entry, each))) {
      const [table = ''] = key;
      if (valueAt(entry, key) === undefined || given[table] !== undefined) continue;
      const isAlone = key.length > 1 && Object.keys(entry[table] ?? {}).length === 1;
      text = editor.remove(text, [...this.path, ...(isAlone ? [table] : key)]);
    }
    const result = valueAt(editor.parse(text), this.path) as Entry;
    const refused = this.client.refuses?.[transport].find((key) => result[key] !== undefined);
    if (refused) {
      const otherwise = transport === 'http' ? 'add --stdio' : 'leave out --stdio';
      throw new SyntaxError(
        `the client would refuse your "${refused}" beside an ${transport} connection; remove it, or ${otherwise}`,
      );
    }
    return this.verified(text, wanted);
  }

  without({ madeTable, blank }: UndoInfo = { madeTable: false }): string {
    if (!this.entry) return this.byteOrderMark + this.body;
    const text = this.editor.remove(this.body, this.path, madeTable ? '' : blank);
    const isOurTable = madeTable && this.editor.blankAt?.(text, this.table) !== undefined;
    return this.verified(isOurTable ? this.editor.remove(text, this.table, blank) : text, undefined);
  }

  /** Parses the result and compares it with the original, so that no edit can damage the user's other settings. */
  private verified(text: string, wanted: Leaf[] | undefined): string {
    const after = this.editor.parse(text);
    const entry = valueAt(after, this.path);
    const isWritten = ([key, value]: Leaf) =>
      STARTING_VALUES.includes(key.join()) || isDeepStrictEqual(valueAt(entry, key), value);
    const isRight = wanted ? wanted.every(isWritten) : entry === undefined;
    if (isRight && isDeepStrictEqual(this.withoutOurEntry(this.document), this.withoutOurEntry(after)))
      return this.byteOrderMark + text;
    throw new SyntaxError(`its ${ENTRY_NAME} entry is written in a way that can't be changed safely`);
  }

  private withoutOurEntry(document: unknown): unknown {
    return this.path.map((key, depth) => {
      const { [key]: _, ...rest } = (valueAt(document, this.path.slice(0, depth)) ?? {}) as Entry;
      return rest;
    });
  }
}

type Leaf = [string[], unknown];

export function leavesOf(entry: Entry): Leaf[] {
  return Object.entries(entry).flatMap(([key, value]): Leaf[] =>
    isTable(value) ? leavesOf(value).map(([path, leaf]) => [[key, ...path], leaf]) : [[[key], value]],
  );
}

/** Header names know no case, and a second spelling would be sent as well. */
export function spelledAsIn(entry: Entry, key: string[]): string[] {
  const [table = '', name] = key;
  const members = entry[table];
  const own =
    name === 'Authorization' && isTable(members) && Object.keys(members).find((each) => /^authorization$/i.test(each));
  return own ? [table, own] : key;
}
