import fc from 'fast-check';
import { expect, test } from 'vitest';
import { type Cookie, cookieKey } from '../../src/common/cookie.ts';
import { SetupError } from '../../src/common/errors.ts';
import { parseCookieFile } from '../../src/store/logins/cookie-files.ts';
import { importedLogins } from '../../src/store/logins/login-format.ts';
import { runs } from '../support/properties.ts';

const SEEDED = runs(200);
const FAR = 4_000_000_000;
const line = (...fields: unknown[]) => fields.join('\t');

const anyCookie: fc.Arbitrary<Cookie> = fc.record(
  {
    name: fc.stringMatching(/^[\w#.!$-]{1,12}$/),
    value: fc.stringMatching(/^([!-:<-~é]([ -:<-~é]{0,20}[!-:<-~é])?)?$/),
    domain: fc.stringMatching(/^\.?[a-w]{1,6}\.(com|co\.uk)$/),
    path: fc.stringMatching(/^\/[a-z/]{0,8}$/),
    secure: fc.boolean(),
    httpOnly: fc.boolean(),
    sameSite: fc.constant('Lax' as const),
    expiry: fc.option(fc.integer({ min: FAR, max: FAR * 2 }), { nil: undefined }),
  },
  { noNullPrototype: true },
);
const anyCookies = fc.uniqueArray(anyCookie, { selector: cookieKey, minLength: 1 });

function asLine({ httpOnly, domain, path, secure, expiry = 0, name, value }: Cookie): string {
  const flag = (isSet: boolean) => String(isSet).toUpperCase();
  return line(
    (httpOnly ? '#HttpOnly_' : '') + domain,
    flag(domain.startsWith('.')),
    path,
    flag(secure),
    expiry,
    name,
    value,
  );
}

test('any cookies come back from a cookies.txt, however its lines end', () => {
  const endings = fc.constantFrom('\n', '\r\n', '\r', '\n\n# note\n', ' \n', '\t\n');
  fc.assert(
    fc.property(anyCookies, endings, fc.constantFrom('', '\uFEFF'), (cookies, ending, mark) => {
      expect(parseCookieFile(mark + cookies.map(asLine).join(ending))).toMatchObject({ cookies, skipped: [] });
    }),
    SEEDED,
  );
});

test('any cookies and localStorage come back from a storage state', () => {
  const anyItems = fc.array(fc.tuple(fc.string({ unit: 'binary' }), fc.string({ unit: 'binary' })), { minLength: 1 });
  fc.assert(
    fc.property(anyCookies, anyItems, (cookies, items) => {
      const state = {
        cookies: cookies.map(({ expiry = -1, ...rest }) => ({ ...rest, expires: expiry + 0.5 })),
        origins: [{ origin: 'https://a.com', localStorage: items.map(([name, value]) => ({ name, value })) }],
      };
      expect(parseCookieFile(JSON.stringify(state))).toEqual({
        format: 'Playwright storage state',
        cookies,
        storage: [{ origin: 'https://a.com', items }],
        skipped: [],
      });
    }),
    SEEDED,
  );
});

test('a damaged file gives what the store can hold or a clear error, and no message repeats a value', () => {
  const cookie = { name: 'sid', value: 'hunter2', domain: '.a.com', path: '/', expires: FAR };
  const samples = [JSON.stringify({ cookies: [cookie] }), line('.a.com', 'TRUE', '/', 'TRUE', FAR, 'sid', 'hunter2')];
  const insertion = fc.string({ unit: fc.constantFrom(...'\t\n "{}[],:.#-e9\0é'), maxLength: 4 });
  fc.assert(
    fc.property(fc.constantFrom(...samples), fc.nat(90), fc.nat(8), insertion, (sample, at, length, inserted) => {
      let file: ReturnType<typeof parseCookieFile>;
      try {
        file = parseCookieFile(sample.slice(0, at) + inserted + sample.slice(at + length));
      } catch (error) {
        expect(error).toBeInstanceOf(SetupError);
        expect(String(error)).not.toContain('hunter');
        return;
      }
      expect(importedLogins.safeParse(file).error).toBeUndefined();
      expect(JSON.stringify(file.skipped)).not.toContain('hunter');
    }),
    runs(600),
  );
});

test.each([
  ['no field for an empty value', line('a.com', 'FALSE', '/', 'FALSE', 0, 'n'), { value: '', expiry: undefined }],
  ['an empty expiry', line('a.com', 'FALSE', '/', 'FALSE', '', 'n', 'v'), { value: 'v', expiry: undefined }],
  ['the flag without a dot', line('A.com', 'true', '/', 'false', 0, 'n', 'v'), { domain: '.a.com' }],
  ['a port', line('localhost:3000', 'TRUE', '/', 'FALSE', 0, 'n', 'v'), { domain: 'localhost' }],
  ['an IPv6 address', line('::1', 'FALSE', '/', 'FALSE', 0, 'n', 'v'), { domain: '[::1]' }],
  ['a Unicode host', line('bücher.de', 'FALSE', '/', 'FALSE', 0, 'n', 'v'), { domain: 'xn--bcher-kva.de' }],
  ['milliseconds', line('a.com', 'FALSE', '/', 'FALSE', FAR * 1000, 'n', 'v'), { expiry: FAR }],
  ["Chrome's clock", line('a.com', 'FALSE', '/', 'FALSE', '15644473600000000', 'n', 'v'), { expiry: FAR }],
  ['spaces for tabs', '.a.com   TRUE  /  TRUE  0  n  a b', { name: 'n', value: 'a b', secure: true }],
])('reads %s', (_, text, cookie) => {
  expect(parseCookieFile(text).cookies).toMatchObject([cookie]);
});

test("--domain takes a domain's own cookies, its subdomains' and those that its parent sends it", () => {
  const domains = ['app.a.com', 'x.app.a.com', '.a.com', 'a.com', 'mail.a.com', 'myapp.a.com'];
  const text = domains.map((domain) => line(domain, 'FALSE', '/', 'FALSE', 0, 'n', 'v')).join('\n');
  expect(parseCookieFile(text, ['app.a.com']).cookies.map(({ domain }) => domain)).toEqual(domains.slice(0, 3));
});

test("each extension's spelling of a cookie gives the same cookie", () => {
  const expiry = 4_102_444_800;
  const cookie = { name: 'id', value: '1', path: '/', secure: true, httpOnly: true };
  const spellings = [
    {
      ...cookie,
      domain: 'shop.example',
      hostOnly: false,
      expirationDate: expiry + 0.25,
      sameSite: 'no_restriction',
      partitionKey: null,
    },
    { ...cookie, domain: '.shop.example', expiry, sameSite: 'None' },
    { ...cookie, domain: '.shop.example', expires: '2100-01-01T00:00:00Z', secure: 'TRUE', SameSite: 'none' },
    {
      ...{ 'Host raw': 'https://.shop.example/', 'Name raw': 'id', 'Content raw': '1', 'Expires raw': String(expiry) },
      ...{
        'Send for raw': 'true',
        'HTTP only raw': 'true',
        'SameSite raw': 'no_restriction',
        'This domain only raw': 'false',
      },
    },
  ];
  for (const file of [...spellings.map((each) => [each]), { url: 'https://shop.example', cookies: [spellings[0]] }])
    expect(parseCookieFile(JSON.stringify(file)).cookies).toEqual([
      { ...cookie, domain: '.shop.example', sameSite: 'None', expiry },
    ]);
});

test('entries of a list that are skipped, and sessionStorage, are reported with their reasons', () => {
  const cookie = { name: 'a', value: '1', domain: '.shop.example', hostOnly: true, sameSite: 'unspecified' };
  const { cookies, skipped } = parseCookieFile(
    JSON.stringify([cookie, { ...cookie, expirationDate: 9 }, { name: 'b', value: '' }]),
  );
  expect(cookies).toMatchObject([{ domain: 'shop.example', sameSite: 'Lax', expiry: undefined }]);
  expect(skipped).toEqual([
    { where: 'cookie 2', reason: 'expired' },
    { where: 'cookie 3', reason: 'its domain is missing or not valid' },
  ]);
  const origins = [{ origin: 'https://shop.example', sessionStorage: [{ name: 'k', value: 'v' }] }];
  expect(parseCookieFile(JSON.stringify({ origins })).skipped).toEqual([
    { where: 'origin 1', reason: expect.stringContaining('sessionStorage') },
  ]);
});

test('a comment and a trailing comma are taken', () => {
  const text = '// Exported\n[{ "name": "a", "value": "1", "domain": "a.test", /* mine */ },]';
  expect(JSON.stringify(parseCookieFile(text))).toContain('"name":"a"');
});
