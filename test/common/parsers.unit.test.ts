import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { parseChord } from '../../src/browser/input/key-chords.ts';
import { loginIn, parseAddress, withLogin } from '../../src/common/address.ts';
import { ToolError } from '../../src/common/errors.ts';
import { matchesOrigin } from '../../src/common/origin-pattern.ts';
import { maskBody, maskUrls } from '../../src/common/redact.ts';
import { parseSelector } from '../../src/common/selector.ts';
import { toPlainFileName } from '../../src/store/outputs/downloads-folder.ts';
import { runs } from '../support/properties.ts';

const SEARCH = 'https://search.test/?q=%s';
const SEEDED = runs(300);
const anyText = fc.oneof(fc.string({ unit: 'binary' }), fc.string({ unit: fc.constantFrom(...'ae1:/.+=@[]\\ \n"%') }));

describe('addresses', () => {
  test.each([
    ['example.com/a?b', 'https://example.com/a?b'],
    ['localhost:3000', 'http://localhost:3000/'],
    ['[::1]:8080/x', 'http://[::1]:8080/x'],
    ['192.168.0.1', 'http://192.168.0.1/'],
    ['bücher.de', 'https://xn--bcher-kva.de/'],
    ['tel:12345', 'tel:12345'],
    ['3.14', 'https://search.test/?q=3.14'],
    ['error: $& failed', 'https://search.test/?q=error%3A+%24%26+failed'],
    ['ada@example.com', 'https://search.test/?q=ada%40example.com'],
  ])('%s is %s', (input, expected) => {
    expect(parseAddress(input, SEARCH).href).toBe(expected);
  });

  test('a login survives being put into an address', () => {
    const password = fc.string({ unit: 'grapheme' });
    const roundTrip = (text: string) => loginIn(withLogin(new URL(SEARCH), `ada:${text}`)) === `ada:${text}`;
    fc.assert(fc.property(password, roundTrip), SEEDED);
  });
});

test.each([
  ['example.com', 'http://a.example.com:81', true],
  ['example.com', 'https://example.com.', true],
  ['example.com', 'https://notexample.com', false],
  ['https://example.com', 'https://a.example.com', false],
  ['https://example.com', 'https://example.com:8443', false],
  ['https://*.example.com', 'https://a.example.com', true],
])('the site %s against %s: %s', (pattern, url, expected) => {
  expect(matchesOrigin(pattern, new URL(url))).toBe(expected);
});

test.each([
  ['Meta+A', { key: 'a', modifiers: ['meta'] }],
  ['ctrl+shift+k', { key: 'K', modifiers: ['ctrl', 'shift'] }],
  ['Control++', { key: '+', modifiers: ['ctrl'] }],
  ['+', { key: '+', modifiers: [] }],
  ['Space', { key: ' ', modifiers: [] }],
])('the chord %s', (text, expected) => {
  expect(parseChord(text)).toEqual(expected);
});

test.each([
  ['parseAddress', (text: string) => parseAddress(text, SEARCH)],
  ['parseSelector', parseSelector],
  ['parseChord', (text: string) => parseChord(text)],
])('%s gives a result or invalid_argument for any text', (_, parse) => {
  const isOrderly = (text: string) => {
    try {
      return typeof parse(text) === 'object';
    } catch (error) {
      return error instanceof ToolError && error.code === 'invalid_argument';
    }
  };
  fc.assert(fc.property(anyText, isOrderly), SEEDED);
});

test('any suggested file name becomes a plain one that needs no more changes', () => {
  const isPlain = (text: string) => {
    const name = toPlainFileName(text);
    return /^[^./\\\0][^/\\\0]*$/.test(name) && Buffer.byteLength(name) <= 200 && toPlainFileName(name) === name;
  };
  fc.assert(
    fc.property(
      fc.oneof(
        anyText,
        anyText.map((text) => text.repeat(60)),
      ),
      isPlain,
    ),
    SEEDED,
  );
});

test('credentials are masked in URLs and bodies, and ordinary names are not', () => {
  expect(maskUrls('https://a:b@c.test/?apiKey=1&author=2&code=3#id_token=4')).toBe(
    'https://***@c.test/?apiKey=***&author=2&code=***#id_token=***',
  );
  expect(maskBody('{"pin":1234,"shipping":"x","password":"cut sho')).toBe(
    '{"pin":"***","shipping":"x","password":"***"',
  );
});
