/** Finds a stored secret in text, however a page or a reading has spelled each of its characters. */

import { MASK } from '../../common/redact.ts';
import { partialMaskFor } from './partial-mask.ts';

/** A shorter value stands in too much ordinary text. Its field is masked all the same. */
export const MIN_MASKED_CHARS = 4;
/** A long value is masked piece by piece, which keeps each pattern small. */
const PIECE_CHARS = 100;
/** So much of a value, beside the mark of a cut, is taken for the value. */
const MIN_CUT_CHARS = 4;
const CUT = '…';
const ENTITIES: Record<string, string> = { '&': 'amp', '<': 'lt', '>': 'gt', '"': 'quot', "'": 'apos' };
const BLANKS = String.raw`(?:\s|\+|%(?:25)?(?:20|0a|0d|09|2b)|\\[nrt])`;

export function maskFor(secret: string): (text: string) => string {
  const value = secret.trim();
  if (value.length < MIN_MASKED_CHARS) return (text) => text;
  const characters = value.match(/\s+|./gsu) ?? [];
  const size = Math.ceil(characters.length / Math.ceil(characters.length / PIECE_CHARS));
  const pieces = Array.from({ length: Math.ceil(characters.length / size) }, (_, index) =>
    characters.slice(index * size, (index + 1) * size),
  );
  // Only then does the rest tell the value apart where its other characters are garbled.
  const isMostlyAscii = value.replace(/[^ -~]/g, '').length > value.length / 2;
  // Without regard to case, for text that a style puts in capitals, and for either kind of hex digits.
  const patterns = pieces.map(
    (piece) => new RegExp(piece.map((each, index) => spellings(each, index, isMostlyAscii)).join(''), 'gi'),
  );
  const maskParts = partialMaskFor(value);
  return (text) => {
    const rest = text.includes(CUT) ? [value, JSON.stringify(value).slice(1, -1)].reduce(maskCut, text) : text;
    const masked = maskParts(patterns.reduce((left, pattern) => left.replace(pattern, MASK), rest));
    return masked !== rest && pieces.length > 1 ? masked.replace(/\*{6,}/g, MASK) : masked;
  };
}

function spellings(character: string, index: number, isMostlyAscii: boolean): string {
  // At the start, a run would be tried again from each of its blanks.
  if (/^\s/.test(character)) return index === 0 ? BLANKS : `${BLANKS}+`;
  const hex = (number: number, digits: number) => number.toString(16).padStart(digits, '0');
  const units = character.split('').map((unit) => hex(unit.charCodeAt(0), 4));
  const itself = units.map((unit) => `\\u${unit}`).join('');
  if (/[a-z\d]/i.test(character)) return itself;
  const point = character.codePointAt(0) ?? 0;
  const inUrl = [...Buffer.from(character)].map((byte) => `%(?:25)?${hex(byte, 2)}`).join('');
  const inJson = units.map((unit) => `\\\\u${unit}`).join('');
  const inHtml = `&(?:#0*${point}|#x0*${hex(point, 1)}${ENTITIES[character] ? `|${ENTITIES[character]}` : ''});`;
  // A form in an older charset sends one byte or a reference, and a server may then garble it.
  const inOldCharset = point < 0x80 || !isMostlyAscii ? '' : `|%[89a-f][\\da-f]|%26%23${point}%3b|\\ufffd`;
  const inCsv = character === '"' ? '|""' : '';
  return `(?:${inUrl}|${inJson}|${inHtml}${inOldCharset}${inCsv}|\\\\{0,3}${itself})`;
}

/** The page script shortens long texts before the daemon sees them, and so may leave only one end of a value. */
function maskCut(text: string, value: string): string {
  const [head, tail] = [value.slice(0, MIN_CUT_CHARS), value.slice(-MIN_CUT_CHARS)];
  const parts = text.split(CUT);
  return parts
    .map((part, index) => {
      const start = index < parts.length - 1 ? part.lastIndexOf(head) : -1;
      const rest = start >= 0 && value.startsWith(part.slice(start)) ? part.slice(0, start) + MASK : part;
      const end = index > 0 && rest.includes(tail) ? rest.indexOf(tail) + tail.length : 0;
      return end > 0 && value.endsWith(rest.slice(0, end)) ? MASK + rest.slice(end) : rest;
    })
    .join(CUT);
}
