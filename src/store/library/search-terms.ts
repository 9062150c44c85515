/** How titles and addresses are stored, and how what is typed is matched against them. */
import { unescape as decodePercent } from 'node:querystring';
import { clip, collapse } from '../../common/text.ts';

const MAX_TITLE_CHARS = 1000;
const MAX_INDEXED_CHARS = 300;
const MAX_TERMS = 8;

export function cleanTitle(title: string): string {
  return clip(collapse(title.replace(/[\p{Cc}\p{Cs}]/gu, ' ')), MAX_TITLE_CHARS);
}

/** Without case and accents. */
export function foldForSearch(text: string): string {
  return text
    .normalize('NFKD')
    .replace(/[\u0300-\u036f]/g, '')
    .replace(/\p{Cc}/gu, ' ')
    .toLowerCase();
}

/** Nearly every address starts with these, so they would match every search. */
export function shortAddress(address: string): string {
  return address.trim().replace(/^(https?:\/\/)?(www\.)?/i, '');
}

export function wordsOf(title: string, url: string | null): string {
  return foldForSearch(`${title} ${decodePercent(shortAddress(url ?? '').slice(0, MAX_INDEXED_CHARS))}`);
}

/** A condition that holds where each term is anywhere in a row's words, and the values for it. */
export function containsTerms(query: string): [condition: string, terms: string[]] {
  const terms = query.split(/\s+/).map((term) => foldForSearch(decodePercent(shortAddress(term))));
  const used = terms.filter(Boolean).slice(0, MAX_TERMS);
  return [['1', ...used.map(() => 'instr(words, ?)')].join(' AND '), used];
}

/** A full-text query for words that start with those typed. It holds only letters and digits, so no operator. */
export function prefixQuery(text: string): string {
  const found = [...foldForSearch(decodePercent(shortAddress(text))).matchAll(/([\p{L}\p{N}]+)([./:]?)/gu)];
  // A part of an address that has been ended is whole, and a whole word is much quicker to look up.
  const terms = new Set(found.map(([, word, end]) => (end ? `"${word}"` : `"${word}"*`)));
  return [...terms].slice(0, MAX_TERMS).join(' ');
}

/** Whether it holds a script that puts no spaces between words. */
export function isWithoutSpaces(text: string): boolean {
  return /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/u.test(text);
}
