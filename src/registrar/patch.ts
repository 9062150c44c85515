/** Puts our entry into a config's text, or takes it out. Whatever else the text holds stays byte for byte. */
import { isDeepStrictEqual } from 'node:util';
import type { Registration } from '../store/registrations.ts';
import { type Client, ENTRY_NAME, type Entry } from './clients.ts';
import { type Editor, isTable, valueAt } from './editor.ts';
import { jsonEditor } from './json-editor.ts';
import { tomlEditor } from './toml-editor.ts';

/** What says how to reach us. It goes when the entry no longer needs it, as after a change from HTTP to stdio. */
const CONNECTION_KEYS = [
  ...['type', 'url', 'serverUrl', 'httpUrl', 'oauth', 'command', 'args'].map((key) => [key]),
  ...['headers', 'http_headers'].map((table) => [table, 'Authorization']),
  ...['env', 'environment'].map((table) => [table, 'MCP_BROWSER_HOME']),
];
/** Written once. The user may narrow it afterwards. */
const STARTING_VALUES = ['tools'];

export type Footprint = Pick<Registration, 'madeTable' | 'blank'>;

export class ConfigText {
  private readonly editor: Editor;
  private readonly path: string[];
  private readonly mark: string;
  private readonly body: string;
  private readonly document: unknown;

  /** Throws a `SyntaxError` if the text is not what the client reads. */
  constructor(
    private readonly client: Pick<Client, 'table' | 'format'>,
    text: string,
  ) {
    this.editor = client.format === 'toml' ? tomlEditor : jsonEditor;
    this.path = [client.table, ENTRY_NAME];
    this.mark = text.startsWith('\ufeff') ? '\ufeff' : '';
    this.body = text.slice(this.mark.length);
    this.document = this.editor.parse(this.body);
    for (const depth of [0, 1, 2]) {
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
  get footprint(): Footprint {
    const madeTable = valueAt(this.document, [this.client.table]) === undefined;
    return { madeTable, blank: this.editor.blankAt?.(this.body, madeTable ? [] : [this.client.table]) };
  }

  with(wanted: Entry): string {
    const { editor, entry } = this;
    if (!entry) return this.checked(editor.set(this.body, this.path, wanted), wanted);
    let text = this.body;
    for (const [key, value] of leavesOf(wanted)) {
      const current = valueAt(entry, key);
      const isKept =
        isDeepStrictEqual(current, value) || (current !== undefined && STARTING_VALUES.includes(key.join()));
      if (!isKept) text = editor.set(text, [...this.path, ...key], value);
    }
    for (const key of CONNECTION_KEYS.filter(
      (each) => valueAt(entry, each) !== undefined && valueAt(wanted, each) === undefined,
    )) {
      const isAlone =
        key.length > 1 && !wanted[key[0] ?? ''] && Object.keys(valueAt(entry, key.slice(0, 1)) ?? {}).length === 1;
      text = editor.remove(text, [...this.path, ...(isAlone ? key.slice(0, 1) : key)]);
    }
    return this.checked(text, wanted);
  }

  without({ madeTable, blank }: Footprint = { madeTable: false }): string {
    if (!this.entry) return this.mark + this.body;
    const text = this.editor.remove(this.body, this.path, madeTable ? '' : blank);
    const isOurTable = madeTable && this.editor.blankAt?.(text, [this.client.table]) !== undefined;
    return this.checked(isOurTable ? this.editor.remove(text, [this.client.table], blank) : text, undefined);
  }

  /** The last defence of someone else's settings: the result is parsed again, and compared with what was there. */
  private checked(text: string, wanted: Entry | undefined): string {
    const after = this.editor.parse(text);
    const entry = valueAt(after, this.path);
    const isWritten = ([key, value]: Leaf) =>
      STARTING_VALUES.includes(key.join()) || isDeepStrictEqual(valueAt(entry, key), value);
    const isRight = wanted ? leavesOf(wanted).every(isWritten) : entry === undefined;
    if (isRight && isDeepStrictEqual(this.others(this.document), this.others(after))) return this.mark + text;
    throw new SyntaxError(`its ${ENTRY_NAME} entry is written in a way that can't be changed safely`);
  }

  private others(document: unknown): unknown {
    const { [this.client.table]: table, ...rest } = document as Entry;
    const { [ENTRY_NAME]: _, ...servers } = (table ?? {}) as Entry;
    return [rest, servers];
  }
}

type Leaf = [string[], unknown];

export function leavesOf(entry: Entry): Leaf[] {
  return Object.entries(entry).flatMap(([key, value]): Leaf[] =>
    isTable(value) ? leavesOf(value).map(([path, leaf]) => [[key, ...path], leaf]) : [[[key], value]],
  );
}
