/** JSON and JSONC. The library's own edits reformat the neighbours, so it only finds the places. */
import { findNodeAtLocation, type Node, parseTree } from 'jsonc-parser';
import { commaAfter, parseJsonc, withValue } from '../store/settings/jsonc.ts';
import { type ConfigEditor, lineEndOf, nestUnder, splice } from './config-editor.ts';

const endOf = ({ offset, length }: Node) => offset + length;
/** White space and comments up to the end of the line. */
const REST_OF_LINE = /^(?:[ \t]*(?:\/\*[\s\S]*?\*\/|\/\/[^\r\n]*))*[ \t]*(?=[\r\n]|$)/;

function nodeAt(text: string, path: string[]): Node | undefined {
  const root = parseTree(text);
  return root && findNodeAtLocation(root, path);
}

function indentAt(text: string, offset: number): string {
  const lineStart = Math.max(text.lastIndexOf('\n', offset), text.lastIndexOf('\r', offset)) + 1;
  return /^[ \t]*/.exec(text.slice(lineStart, offset))?.[0] ?? '';
}

function indentUnit(text: string): string {
  return /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
}

/** A value as the file would write it. Without `indent`, on one line. */
function render(text: string, value: unknown, indent: string | undefined): string {
  if (indent === undefined) return JSON.stringify(value);
  return JSON.stringify(value, null, indentUnit(text)).replaceAll('\n', lineEndOf(text) + indent);
}

function addProperty(text: string, object: Node, key: string, value: unknown): string {
  const last = object.children?.at(-1);
  const close = endOf(object) - 1;
  const outer = indentAt(text, object.offset);
  const isOneLine = last !== undefined && !/[\r\n]/.test(text.slice(object.offset, last.offset));
  const indent = last ? indentAt(text, last.offset) : outer + indentUnit(text);
  const property = `${JSON.stringify(key)}: ${render(text, value, isOneLine ? undefined : indent)}`;
  const lineAt = (offset: number) => lineEndOf(text, offset) + indent + property;
  if (!last) {
    const inside = text.slice(object.offset + 1, close);
    if (inside.trim() === '') return splice(text, object.offset + 1, close, lineAt(0) + lineEndOf(text) + outer);
    const afterComments = object.offset + 1 + inside.search(/(\r\n|[\r\n])?[ \t]*$/);
    return splice(text, afterComments, afterComments, lineAt(afterComments));
  }
  const comma = commaAfter(text, last);
  const afterLast = comma === undefined ? endOf(last) : comma + 1;
  // A comment at the end of the last property's line stays with it.
  const rest = isOneLine ? '' : (REST_OF_LINE.exec(text.slice(afterLast, close))?.[0] ?? '');
  const at = afterLast + rest.length;
  const added = splice(text, at, at, (isOneLine ? property : lineAt(at)) + (comma === undefined ? '' : ','));
  return comma === undefined ? splice(added, afterLast, afterLast, ',') : added;
}

export const jsonEditor: ConfigEditor = {
  parse(text) {
    const document = parseJsonc(text);
    return document === undefined ? {} : document;
  },

  set(text, path, value) {
    const existing = nodeAt(text, path);
    if (existing) return splice(text, existing.offset, endOf(existing), render(text, value, undefined));
    for (let depth = path.length - 1; depth >= 0; depth--) {
      const object = nodeAt(text, path.slice(0, depth));
      if (object) return addProperty(text, object, path[depth] ?? '', nestUnder(path.slice(depth + 1), value));
    }
    // The file is empty, or holds only comments.
    const separator = /(^|[\r\n])$/.test(text) ? '' : lineEndOf(text);
    return text + separator + render(text, nestUnder(path, value), '') + lineEndOf(text);
  },

  remove(text, path, blank = '') {
    const rest = withValue(text, path, undefined);
    const parent = nodeAt(rest, path.slice(0, -1));
    const isEmptied = rest !== text && parent && this.blankAt?.(rest, path.slice(0, -1)) !== undefined;
    return isEmptied ? splice(rest, parent.offset + 1, endOf(parent) - 1, blank) : rest;
  },

  blankAt(text, path) {
    const node = nodeAt(text, path);
    return node?.type === 'object' ? /^\{(\s*)\}$/.exec(text.slice(node.offset, endOf(node)))?.[1] : undefined;
  },
};
