const CONTEXT_CHARS = 60;

/** Runs of white space become one space. */
export function collapse(text: string): string {
  return text.replace(/\s+/g, ' ').trim();
}

/** The largest cut at or before `index` that splits no surrogate pair. */
export function safeCut(text: string, index: number): number {
  const before = text.charCodeAt(index - 1);
  return index < text.length && before >= 0xd800 && before <= 0xdbff ? index - 1 : index;
}

export function clip(text: string, maxLength: number): string {
  return text.length <= maxLength ? text : `${text.slice(0, safeCut(text, maxLength - 1))}…`;
}

/** Page text between quotes, on one line, unable to end its own quotation. */
export function quote(text: string): string {
  return `"${text.replace(/["\\]/g, '\\$&').replace(/\r?\n/g, '\\n')}"`;
}

/** Spells out the characters that would steer a terminal or reorder a line. Keeps line feeds and tabs. */
export function printable(text: string): string {
  return text.replace(/(?![\n\t])[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, unicodeEscape);
}

export function unicodeEscape(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
}

export function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

/** Finds the words of a query, whatever white space, soft hyphens or style of quotes the text has. */
export function patternFor(query: string, caseSensitive: boolean): RegExp {
  const variantsOf = (character: string) => {
    if (character === ' ') return '\\s+';
    return (
      ["'’‘", '"“”'].map((kind) => kind.includes(character) && `[${kind}]`).find(Boolean) ||
      character.replace(/[\\^$.*+?()[\]{}|]/, '\\$&')
    );
  };
  const source = [...collapse(query)].map(variantsOf).join('[\\u00ad\\u200b]?');
  return new RegExp(source, caseSensitive ? 'gu' : 'giu');
}

export function contextIn(text: string, start: number, end: number): string {
  return collapse(text.slice(safeCut(text, Math.max(start - CONTEXT_CHARS, 0)), safeCut(text, end + CONTEXT_CHARS)));
}

const SIZE_UNITS = ['bytes', 'kB', 'MB', 'GB', 'TB'];

export function readableSize(bytes: number): string {
  const power = Math.min(Math.floor(Math.log10(Math.max(bytes, 1)) / 3), SIZE_UNITS.length - 1);
  return power === 0 ? plural(bytes, 'byte') : `${Number((bytes / 1000 ** power).toFixed(1))} ${SIZE_UNITS[power]}`;
}

export function tally(lines: string[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const line of lines) counts.set(line, (counts.get(line) ?? 0) + 1);
  return counts;
}

export function withoutFinalLineEnds(text: string): string {
  return text.replace(/(?<![\r\n])[\r\n]+$/, '');
}

/** Cuts the middle out of a file's name, whose ending tells what it is. */
export function clipFileName(name: string, maxLength: number): string {
  const ending = name.slice(safeCut(name, Math.max(name.length - Math.floor(maxLength / 3), 0)));
  return name.length <= maxLength ? name : clip(name, maxLength - ending.length) + ending;
}

export function toPrintableJson(value: unknown, indent = 2): string {
  return JSON.stringify(value, null, indent).replace(/[\u2028\u2029]/g, unicodeEscape);
}
