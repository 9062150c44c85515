import fc from 'fast-check';
import { expect, test } from 'vitest';
import { matchesOrigin } from '../../src/common/origin-pattern.ts';
import { isPlainOrigin, readSites } from '../../src/common/site-list.ts';
import { runs } from '../support/properties.ts';

const SEEDED = runs(500);

test.each([
  ['intranet, wiki\nlocalhost [::1]:3000', ['intranet', 'wiki', 'localhost', '[::1]:3000']],
  ['Bücher.DE.，https://.a.example:0443', ['bücher.de', 'https://*.a.example:443']],
  ['https://a.example/,b.example', ['https://a.example', 'b.example']],
  ['https://a.example/@1.5,2.5,3z;id=1 b.example', ['https://a.example', 'b.example']],
  ['https://a.example/x,https://b.example/y', ['https://a.example', 'https://b.example']],
  ['www.a.example/page', ['www.a.example']],
])('%j blocks %j', (text, sites) => {
  expect(readSites(text, 'restricts')).toEqual({ sites, refused: [] });
});

test.each(['a.example and b.example', '*', 'a.*.example', '8080', '10.0.0.0/8', 'ftp://a.example', 'a.example:0'])(
  '%j is refused',
  (text) => {
    expect(readSites(text, 'restricts')).toMatchObject({ sites: [], refused: [{ entry: text }] });
  },
);

test('a pasted address grants its origin or nothing, whatever its path holds', () => {
  const parts = ['/', '?', '#', ',', ';', '@', '\\', '=', 'x', 'evil.example', 'https://', 'localhost', '*.'];
  const paths = fc.array(fc.constantFrom(...parts)).map((pieces) => pieces.join(''));
  const others = ['https://evil.example', 'https://sub.a.example', 'http://a.example', 'https://a.example:8443'];
  const grantsOnlyItself = (scheme: string, start: string, path: string) => {
    const { sites, refused } = readSites(`${scheme}a.example${start}${path}`, 'grants');
    expect(sites).toEqual(refused.length > 0 ? [] : ['https://a.example']);
    for (const other of others) expect(sites.some((site) => matchesOrigin(site, new URL(other)))).toBe(false);
  };
  const starts = fc.constantFrom('/p', '//', '/?', '?', '#');
  fc.assert(fc.property(fc.constantFrom('https://', ''), starts, paths, grantsOnlyItself), SEEDED);
});

test('what was read reads the same again', () => {
  const parts = ['A', 'b', '.', '.example', ':', '80', '/', '*.', 'https://', ',', ' ', '[::1]', 'ü', '-', '%61'];
  const isStable = (pieces: string[], purpose: 'grants' | 'restricts' | 'loads') => {
    for (const site of readSites(pieces.join(''), purpose).sites)
      expect(readSites(site, purpose)).toEqual({ sites: [site], refused: [] });
  };
  const purposes = fc.constantFrom('grants', 'restricts', 'loads');
  fc.assert(fc.property(fc.array(fc.constantFrom(...parts)), purposes, isStable), SEEDED);
});

test('an origin that would read as other sites is not plain', () => {
  const origins = ['https://a.example', 'https://bank.example,x.evil.example', 'https://*.example'];
  expect(origins.map(isPlainOrigin)).toEqual([true, false, false]);
});
