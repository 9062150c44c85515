/** Reads one format, and changes single values in it without touching any other byte. */
export interface ConfigEditor {
  /** Throws a `SyntaxError` that gives the line and column. */
  parse(text: string): unknown;
  /** Makes the tables on the way if they are missing. */
  set(text: string, path: string[], value: unknown): string;
  /** `blank` goes between the braces of a JSON object that this leaves empty. */
  remove(text: string, path: string[], blank?: string): string;
  /** The white space inside the JSON object at this path, if that is all it holds. */
  blankAt?(text: string, path: string[]): string | undefined;
}

export function isTable(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value) && !(value instanceof Date);
}

export function valueAt(document: unknown, path: string[]): unknown {
  return path.reduce((outer, key) => (isTable(outer) && Object.hasOwn(outer, key) ? outer[key] : undefined), document);
}

export function nestUnder(path: string[], value: unknown): unknown {
  return path.reduceRight((inner, key) => ({ [key]: inner }), value);
}

/** The end of the line at `offset`, or else of the first. A new line that copies it can go again without a trace. */
export function lineEndOf(text: string, offset = 0): string {
  const lineEnd = /\r\n|\n|\r/;
  return (lineEnd.exec(text.slice(offset)) ?? lineEnd.exec(text))?.[0] ?? '\n';
}

export function splice(text: string, start: number, end: number, insertion = ''): string {
  return text.slice(0, start) + insertion + text.slice(end);
}
