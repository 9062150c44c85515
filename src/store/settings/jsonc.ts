/** JSON with comments, as its owner wrote it. */
import {
  applyEdits,
  createScanner,
  findNodeAtLocation,
  modify,
  type Node,
  type ParseError,
  parse,
  parseTree,
  printParseErrorCode,
} from 'jsonc-parser';

/** Undefined for a text with no value. Throws a `SyntaxError` that gives the line and column. */
export function parseJsonc(text: string): unknown {
  const errors: ParseError[] = [];
  const document = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [error] = errors;
  if (!error) return document;
  const problem = printParseErrorCode(error.error)
    .replace(/\B[A-Z]/g, ' $&')
    .toLowerCase();
  throw new SyntaxError(`${placeOf(text, error.offset)}: ${problem}`);
}

/** Whether the text is only white space and comments. */
export function holdsNoValue(text: string): boolean {
  const errors: ParseError[] = [];
  return text.trim() === '' || (!parseTree(text, errors, { allowEmptyContent: true }) && errors.length === 0);
}

export function placeOf(text: string, offset: number): string {
  const lines = text.slice(0, offset).split(/\r\n?|\n/);
  return `line ${lines.length}, column ${(lines.at(-1)?.length ?? 0) + 1}`;
}

/** The text with one value set, or removed if it is undefined. Every comment outside that value stays where it is. */
export function withValue(text: string, key: string[], value: unknown): string {
  const root = parseTree(text);
  const nodeAt = (path: string[]) => root && findNodeAtLocation(root, path);
  if (value === undefined) {
    const property = nodeAt(key)?.parent;
    return property ? withoutProperty(text, property) : text;
  }
  // Nothing can be set inside what is no object. The caller's validation names it.
  if (key.some((_, depth) => (nodeAt(key.slice(0, depth))?.type ?? 'object') !== 'object')) return text;
  const formattingOptions = { insertSpaces: !/^\t/m.test(text), tabSize: 2 };
  // At the end, a new key would take over the comment beside the last one.
  const getInsertionIndex = ([first]: string[]) => (first === 'version' ? 1 : 0);
  return applyEdits(text, modify(text, key, value, { formattingOptions, getInsertionIndex }));
}

/** The first key that an object holds for the second time. A parser would silently keep only its last value. */
export function repeatedKey(text: string): Node | undefined {
  const search = ({ type, children = [] }: Node): Node[] => {
    const keys = type === 'object' ? children.flatMap((property) => property.children?.[0] ?? []) : [];
    const seen = new Set<string>();
    return [...keys.filter(({ value }) => seen.has(value) || !seen.add(value)), ...children.flatMap(search)];
  };
  const root = parseTree(text);
  return root && search(root)[0];
}

/** The offset of the comma that follows a node, past any comments. */
export function commaAfter(text: string, node: Node | undefined): number | undefined {
  if (!node) return undefined;
  const scanner = createScanner(text, true);
  scanner.setPosition(node.offset + node.length);
  scanner.scan();
  return text[scanner.getTokenOffset()] === ',' ? scanner.getTokenOffset() : undefined;
}

/** The library's own removal takes the neighbours' comments along. */
function withoutProperty(text: string, property: Node): string {
  const siblings = property.parent?.children ?? [];
  const comma = commaAfter(text, property) ?? commaAfter(text, siblings[siblings.indexOf(property) - 1]);
  const slice = (start: number, end: number) =>
    comma !== undefined && comma >= start && comma < end
      ? text.slice(start, comma) + text.slice(comma + 1, end)
      : text.slice(start, end);
  const [head, tail] = [slice(0, property.offset), slice(property.offset + property.length, text.length)];
  // The line break before it goes too, unless that ends a comment which would swallow what follows.
  const shortened = head.replace(/(\r\n|\n|\r)[ \t]*$/, '');
  const mayJoin =
    /^[ \t]*[\r\n]/.test(tail) || (/^[ \t]*\}/.test(tail) && !/\/\/[^\r\n"]*$/.test(shortened.slice(-1000)));
  return (mayJoin ? shortened : head) + tail;
}
