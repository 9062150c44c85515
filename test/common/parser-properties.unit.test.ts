/** What each parser makes of well-formed input. parsers.unit.test.ts holds the examples, and feeds them any text at all. */
import { basename, dirname, join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { isKnownKey, isTypable, parseChord } from '../../src/browser/input/key-chords.ts';
import { parseAddress } from '../../src/common/address.ts';
import { parseSelector } from '../../src/common/selector.ts';
import type { Modifier } from '../../src/protocol/page/api.ts';
import { isPlainFileName, toPlainFileName } from '../../src/store/outputs/downloads-folder.ts';
import { runs } from '../support/properties.ts';

const SEARCH = 'https://search.test/?q=%s';
const SEEDED = runs(500);

const word = fc.stringMatching(/^[a-z]{1,12}$/);
const padding = fc.string({ unit: fc.constantFrom(' ', '\t', '\n'), maxLength: 3 });
const phrase = fc.string({ unit: 'grapheme', minLength: 1 }).filter((text) => text === text.trim());
const inAnyCase = (text: string) => fc.mixedCase(fc.constant(text));
const address = (text: string) => parseAddress(text, SEARCH);

test('a whole URL is read as it is, whatever space surrounds it', () => {
  const url = fc.webUrl({ withQueryParameters: true, withFragments: true }).filter((text) => URL.canParse(text));
  const holds = (text: string, before: string, after: string) =>
    address(before + text + after).href === new URL(text).href;
  fc.assert(fc.property(url, padding, padding, holds), SEEDED);
});

test('a bare domain gets https, and a local host with a port gets http', () => {
  const holds = (name: string, path: string, port: number) => {
    expect(address(`${name}.org${path}`).href).toBe(new URL(`https://${name}.org${path}`).href);
    expect(address(`localhost:${port}${path}`).href).toBe(new URL(`http://localhost:${port}${path}`).href);
  };
  fc.assert(fc.property(word, fc.webPath(), fc.integer({ min: 1024, max: 65_535 }), holds), SEEDED);
});

test('words reach the search engine unchanged', () => {
  const holds = (first: string, rest: string) => {
    const url = address(`${first} ${rest}`);
    expect([url.host, [...url.searchParams]]).toEqual(['search.test', [['q', `${first} ${rest}`]]]);
  };
  fc.assert(fc.property(word, phrase, holds), SEEDED);
});

test('neither case nor the characters that browsers drop can hide a scheme', () => {
  const holds = (scheme: string, at: number, dropped: string, lead: string) =>
    address(`${lead}${scheme.slice(0, at)}${dropped}${scheme.slice(at)}:void 0`).protocol === 'javascript:';
  const [dropped, lead] = [fc.constantFrom('\t', '\n', '\r'), fc.constantFrom('', ' ', '\0', '\x1f')];
  fc.assert(fc.property(inAnyCase('javascript'), fc.nat(10), dropped, lead, holds), SEEDED);
});

test('a ref is read with or without its brackets', () => {
  const holds = (ref: number, space: string) => {
    for (const text of [`e${ref}`, `[e${ref}]`])
      expect(parseSelector(space + text + space)).toEqual({ kind: 'ref', ref });
  };
  fc.assert(fc.property(fc.nat(), padding, holds), SEEDED);
});

test("a selector's prefix decides its kind, and the rest is kept whole", () => {
  const holds = (query: string, mark: string) => {
    for (const kind of ['css', 'xpath']) expect(parseSelector(`${kind}=${query}`)).toEqual({ kind, query });
    expect(parseSelector(`text=${mark}${query}${mark}`)).toEqual({ kind: 'text', query, exact: true });
    expect(parseSelector(`text=a${query}`)).toEqual({ kind: 'text', query: `a${query}`, exact: false });
  };
  const query = fc.oneof(phrase, fc.constantFrom('e1', 'text=a', '//a', '"', 'a\nb'));
  fc.assert(fc.property(query, fc.constantFrom('"', "'"), holds), SEEDED);
});

test('a chord gives its key and each modifier once, in any spelling and order', () => {
  const spellings: Record<Modifier, string[]> = {
    ctrl: ['ctrl', 'control'],
    shift: ['shift'],
    alt: ['alt', 'option'],
    meta: ['meta', 'cmd', 'command'],
  };
  const modifier = fc
    .constantFrom(...Object.entries(spellings))
    .chain(([name, all]) => fc.tuple(fc.constant(name), fc.mixedCase(fc.constantFrom(...all))));
  const character = fc
    .oneof(fc.constantFrom('+', ' '), fc.string({ unit: 'binary', minLength: 1, maxLength: 1 }))
    .filter((each) => isTypable(each) && !/[a-z]/i.test(each));
  const key = fc.oneof(
    character.map((each) => [each, each]),
    fc.constantFrom('Enter', 'PageDown', 'F12').chain((name) => fc.tuple(fc.constant(name), inAnyCase(name))),
  );
  const holds = (held: string[][], [name = '', written]: string[]) => {
    const chord = parseChord([...held.map(([, spelling]) => spelling), written].join('+'));
    expect(chord).toEqual({ key: name, modifiers: [...new Set(held.map(([each]) => each))] });
    expect(isKnownKey(chord.key)).toBe(true);
  };
  fc.assert(fc.property(fc.array(modifier, { maxLength: 5 }), key, holds), SEEDED);
});

test('no suggested file name leaves the folder or disguises itself, and a long one keeps its extension', () => {
  const piece = fc.oneof(fc.constantFrom('..', '/', '\\', '.', '\0', '\u202e', ' ', 'é'.repeat(150)), phrase);
  const holds = (pieces: string[], stem: string) => {
    const name = toPlainFileName(pieces.join(''));
    expect([dirname(join('/downloads', name)), basename(name)]).toEqual(['/downloads', name]);
    expect(name).not.toMatch(/[\p{Cc}\u202e]/u);
    expect(toPlainFileName(`${pieces.join('')}${stem}.pdf`)).toMatch(/.\.pdf$/su);
    expect(isPlainFileName(`${stem} (2).pdf`)).toBe(true);
  };
  fc.assert(fc.property(fc.array(piece), word, holds), SEEDED);
});
