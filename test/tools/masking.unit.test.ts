import fc from 'fast-check';
import { expect, test } from 'vitest';
import { maskVisitedUrl } from '../../src/common/redact.ts';
import { KnownSecrets } from '../../src/tools/pipeline/known-secrets.ts';
import { maskFor } from '../../src/tools/pipeline/secret-mask.ts';
import { holds } from '../support/properties.ts';

const secret = fc.stringMatching(/^[a-z]\d[A-Z][!-)+-~é]{7,30}\d$/);
const words = fc.stringMatching(/^[a-z :=]{0,12}$/);
const typed = (value) => {
  const known = new KnownSecrets();
  known.add(value);
  return (text) => known.mask(text);
};
const MASKS = { stored: maskFor, typed };

test.for(Object.entries(MASKS))('a %s secret is masked in each of its spellings', ([, maskOf]) =>
  holds([secret], (value) => {
    const mask = maskOf(value);
    const inForm = new URLSearchParams({ v: value }).toString().slice(2);
    for (const spelling of [value, encodeURIComponent(value), inForm, JSON.stringify(value).slice(1, -1)])
      expect(mask(`« ${spelling} »`)).toBe('« *** »');
  }),
);

test.for(Object.entries(MASKS))('no encoding of a %s secret can be decoded, whatever surrounds it', ([, maskOf]) =>
  holds([secret, words, words, fc.constantFrom('base64', 'base64url', 'hex')], (value, before, after, encoding) => {
    const encoded = Buffer.from(before + value + after).toString(encoding);
    const left = maskOf(value)(encoded).replaceAll('***', '');
    expect(encoded.length - left.length).toBeGreaterThanOrEqual(Math.floor((value.length * 4) / 3) - 2);
  }),
);

test('any eight characters of a secret are masked, unless they are words', () =>
  holds([fc.stringMatching(/^([a-z]\d){6,20}$/), fc.nat(), fc.nat()], (value, from, more) => {
    const start = from % (value.length - 7);
    expect(maskFor(value)(`« ${value.slice(start, start + 8 + (more % 30))} »`)).toBe('« *** »');
  }));

test.for([
  ['correct horse battery staple', 'The battery is low, and the correct horse has left.'],
  ['Password123!', 'Password: required'],
  ['ada.lovelace@shop.example.com', 'https://shop.example.com/help, or write to help@shop.example.com'],
  ['https://hooks.example.com/T0a1B2c3D4e5', 'See https://hooks.example.com/docs'],
])('the secret %j leaves ordinary text alone', ([value, text]) => expect(maskFor(value)(text)).toBe(text));

test('most of a passphrase is masked', () => {
  expect(maskFor('correct horse battery staple')('"correct horse battery"')).toBe('"***"');
});

test('masking takes any secret and any text', () =>
  holds([fc.string({ unit: 'binary' }), fc.string({ unit: 'binary' })], (value, text) => {
    const masked = maskFor(value)(`${text} ${value} ${text}`);
    if (value.trim().length >= 4 && !value.includes('*')) expect(masked).not.toContain(value.trim());
  }));

test('an address keeps no credential, wherever it stands', () =>
  holds(
    [fc.constantFrom('token', 'access_token', 'apiKey', 'password'), fc.constantFrom(...'?#'), fc.uuid()],
    (name, mark, value) => {
      expect(maskVisitedUrl(`https://u:${value}@a.test/p${mark}q=1&${name}=${value}`)).toBe(
        `https://***@a.test/p${mark}q=1&${name}=***`,
      );
    },
  ));
