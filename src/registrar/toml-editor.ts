/** TOML, in which one table can be written with a header, inline, as dotted keys, or as a mix of them. */
import { type AST, getStaticTOMLValue, ParseError, parseTOML } from 'toml-eslint-parser';
import { type ConfigEditor, isTable, lineEndOf, nestUnder, splice } from './config-editor.ts';

type Container = AST.TOMLTopLevelTable | AST.TOMLTable | AST.TOMLInlineTable;

interface Located<Node> {
  node: Node;
  path: string[];
}

function parseProgram(text: string): AST.TOMLProgram {
  try {
    return parseTOML(text, { tomlVersion: 'latest' });
  } catch (error) {
    if (!(error instanceof ParseError)) throw error;
    throw new SyntaxError(`line ${error.lineNumber}, column ${error.column + 1}: ${error.message}`);
  }
}

function indexDocument(text: string) {
  const containers: Located<Container>[] = [];
  const pairs: (Located<AST.TOMLKeyValue> & { container: Located<Container> })[] = [];
  const visit = (container: Located<Container>) => {
    containers.push(container);
    for (const node of container.node.body) {
      if (node.type === 'TOMLTable') {
        visit({ node, path: node.resolvedKey.map(String) });
        continue;
      }
      const path = [...container.path, ...getStaticTOMLValue(node.key)];
      pairs.push({ node, path, container });
      if (node.value.type === 'TOMLInlineTable') visit({ node: node.value, path });
    }
  };
  visit({ node: parseProgram(text).body[0], path: [] });
  return { containers, pairs };
}

const startsWith = (path: string[], prefix: string[]) => prefix.every((key, index) => path[index] === key);

function renderKey(path: string[]): string {
  return path.map((key) => (/^[\w-]+$/.test(key) ? key : render(key))).join('.');
}

function render(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(render).join(', ')}]`;
  if (!isTable(value)) return JSON.stringify(value).replaceAll('\x7f', '\\u007f');
  return `{ ${Object.entries(value)
    .map(([key, member]) => renderPair([key], member))
    .join(', ')} }`;
}

function renderPair(path: string[], value: unknown): string {
  return `${renderKey(path)} = ${render(value)}`;
}

function endOfLine(text: string, offset: number): number {
  return offset + text.slice(offset).search(/\r?\n|$/);
}

/** Takes a statement out with its line, or leaves the line to the comment that is on it. */
function removeLine(text: string, start: number, end: number, alsoBlankLine = false): string {
  if (text.slice(end, endOfLine(text, end)).trim()) return splice(text, start, end);
  const lineStart = text.lastIndexOf('\n', start) + 1;
  const head = alsoBlankLine ? text.slice(0, lineStart).replace(/(?<=^|\n)\r?\n$/, '') : text.slice(0, lineStart);
  const tail = text.slice(endOfLine(text, end));
  // The line before keeps its own end, unless the file had none at its close.
  return tail === '' ? head.replace(/\r?\n$/, '') : head + tail.replace(/^\r?\n/, '');
}

/** Takes the pair and one comma, and none of the comments between it and its neighbours. */
function removeInline(
  text: string,
  { range: [start, end] }: AST.TOMLKeyValue,
  before: AST.TOMLKeyValue | undefined,
): string {
  if (before && /^\s*,\s*$/.test(text.slice(before.range[1], start))) return splice(text, before.range[1], end);
  return splice(text, start, end + (/^\s*, */.exec(text.slice(end))?.[0].length ?? 0));
}

function appendTable(text: string, path: string[], table: Record<string, unknown>): string {
  const end = lineEndOf(text);
  const lines = [`[${renderKey(path)}]`, ...Object.entries(table).map(([key, value]) => renderPair([key], value))].join(
    end,
  );
  if (text === '') return lines + end;
  return text.endsWith('\n') ? text + end + lines + end : text + end + end + lines;
}

export const tomlEditor: ConfigEditor = {
  parse: (text) => getStaticTOMLValue(parseProgram(text)),

  set(text, path, value) {
    const { containers, pairs } = indexDocument(text);
    const existing = pairs.find((pair) => pair.path.length === path.length && startsWith(pair.path, path));
    if (existing) return splice(text, ...existing.node.value.range, render(value));

    const home = containers
      .filter((each) => startsWith(path, each.path))
      .sort((a, b) => b.path.length - a.path.length)[0];
    if (home?.node.type === 'TOMLInlineTable') {
      const last = home.node.body.at(-1);
      const at = last?.range[1] ?? home.node.range[0] + 1;
      return splice(text, at, at, (last ? ', ' : '') + renderPair(path.slice(home.path.length), value));
    }
    // A server's own keys go beside those that it has. A new server gets a header.
    const server = path.slice(0, 2);
    const sibling = pairs.findLast((pair) => pair.container === home && startsWith(pair.path, server));
    const header = home?.node.type === 'TOMLTable' && home.path.length >= server.length ? home.node.key : undefined;
    const anchor = sibling?.node ?? header;
    if (!home || !anchor) return appendTable(text, server, nestUnder(path.slice(2), value) as Record<string, unknown>);
    const at = endOfLine(text, anchor.range[1]);
    return splice(text, at, at, lineEndOf(text, at) + renderPair(path.slice(home.path.length), value));
  },

  remove(text, path) {
    const { containers, pairs } = indexDocument(text);
    const pair = pairs.find((each) => startsWith(each.path, path));
    const table = containers.find((each) => startsWith(each.path, path))?.node;
    if (pair?.container.node.type === 'TOMLInlineTable') {
      const { body } = pair.container.node;
      return this.remove(removeInline(text, pair.node, body[body.indexOf(pair.node) - 1]), path);
    }
    if (pair) return this.remove(removeLine(text, ...pair.node.range), path);
    return table ? this.remove(removeLine(text, ...table.range, true), path) : text;
  },
};
