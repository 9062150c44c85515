/** Finds long parts of a secret in text, and the secret or a part of it in base64 or hex. */

import { MASK, spellingsOf } from '../../common/redact.ts';

const MIN_PART_CHARS = 8;
/** Anything shorter would be found by chance in a picture's base64. */
const MIN_ENCODED_CHARS = 6;
const MIN_ENCODED_PART_CHARS = 12;
/** In a very long value the parts are longer, which keeps the pattern small. */
const MAX_PARTS = 50;
const MIN_PHRASE_CHARS = 16;
/** The host of a mail address or a URL is on every page of its site. */
const HOST = /(?<=^[^@\s]+)@[a-z\d-]+(?:\.[a-z\d-]+)+$|^[a-z]+:\/\/[\w.:-]+(?:\/|$)/i;
const WORDS = /^[\p{P}\s]*(?:(?:\p{Lu}?\p{Ll}+|\p{Lu}+)(?:[\s.,_-]+|\p{P}*$))*$/u;

interface Form {
  text: string;
  minPart: number;
  isEncoded: boolean;
}

export function partialMaskFor(secret: string): (text: string) => string {
  const places = new Map<string, { form: Form; at: number }[]>();
  const forms = formsOf(secret);
  // Every part that is long enough holds one of these anchors whole.
  const size = Math.min(...forms.map(({ minPart }) => Math.ceil(minPart / 2)));
  for (const form of forms) {
    for (let at = 0; at + size <= form.text.length; at += form.minPart - size + 1) {
      const anchor = form.text.slice(at, at + size);
      places.set(anchor, [...(places.get(anchor) ?? []), { form, at }]);
    }
  }
  if (places.size === 0) return (text) => text;
  const anchors = new RegExp([...places.keys()].map((each) => each.replace(/[^\w]/g, escaped)).join('|'), 'g');

  return (text) => {
    let [masked, done] = ['', 0];
    anchors.lastIndex = 0;
    for (let found = anchors.exec(text); found; found = anchors.exec(text)) {
      const { index } = found;
      const [part] = (places.get(found[0]) ?? [])
        .flatMap(({ form, at }) => partAround(text, index, form, at) ?? [])
        .sort((a, b) => b.end - b.start - (a.end - a.start));
      anchors.lastIndex = part?.end ?? index + 1;
      if (!part) continue;
      masked += done > 0 && part.start <= done ? '' : text.slice(done, part.start) + MASK;
      done = part.end;
    }
    return masked + text.slice(done);
  };
}

function escaped(unit: string): string {
  return `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;
}

function formsOf(secret: string): Form[] {
  const form = (text: string, minPart: number, isEncoded: boolean) => ({
    text,
    minPart: Math.max(minPart, Math.ceil(text.length / MAX_PARTS)),
    isEncoded,
  });
  const plain = secret.split(HOST).filter(({ length }) => length > MIN_PART_CHARS);
  const encoded = secret.length < MIN_ENCODED_CHARS ? [] : spellingsOf(secret).flatMap(encodingsOf);
  return [
    ...[...new Set(plain.flatMap(spellingsOf))].map((text) => form(text, MIN_PART_CHARS, false)),
    ...[...new Set(encoded)].map((text) => form(text, Math.min(text.length, MIN_ENCODED_PART_CHARS), true)),
  ];
}

/** Base64 differs by where in a group of three bytes the value begins. What its neighbours have a share in is left out. */
function encodingsOf(value: string): string[] {
  const base64 = (['utf8', 'latin1'] as const).flatMap((charset) =>
    [0, 1, 2].map((offset) => {
      const bytes = Buffer.concat([Buffer.alloc(offset), Buffer.from(value, charset)]);
      return bytes.toString('base64').slice(Math.ceil((offset * 4) / 3), Math.floor((bytes.length * 4) / 3));
    }),
  );
  const hex = Buffer.from(value).toString('hex');
  const inUrls = base64.flatMap((each) => [each.replaceAll('+', '-').replaceAll('/', '_'), encodeURIComponent(each)]);
  return [...base64, ...inUrls, hex, hex.toUpperCase()];
}

function partAround(text: string, index: number, form: Form, at: number): { start: number; end: number } | undefined {
  const shift = at - index;
  let [start, end] = [index, index];
  while (start > 0 && text[start - 1] === form.text[start - 1 + shift]) start--;
  while (end < text.length && text[end] === form.text[end + shift]) end++;
  if (end - start < form.minPart) return undefined;
  // A word or two of a passphrase stand in ordinary text too.
  const isPhrase = end - start >= Math.max(MIN_PHRASE_CHARS, form.text.length / 2);
  return form.isEncoded || isPhrase || !WORDS.test(text.slice(start, Math.min(end, start + 200)))
    ? { start, end }
    : undefined;
}
