import fc from 'fast-check';
import { expect, test } from 'vitest';
import { blockingList, ruleFor } from '../../src/gate/policy.ts';
import { DEFAULT_SETTINGS } from '../../src/store/settings/settings-schema.ts';
import { holds } from '../support/properties.ts';

const label = fc.stringMatching(/^[a-z][a-z\d]{0,5}$/);
const host = fc.array(label, { minLength: 1, maxLength: 3 }).map((labels) => `${labels.join('.')}.example`);
const ruling = fc.constantFrom('allow', 'ask', 'deny');
const settings = (own) => ({ ...DEFAULT_SETTINGS, ...own });

test('a block holds for every spelling of the site and of its subdomains', () => {
  const spelling = fc.record({
    scheme: fc.constantFrom('http', 'HTTPS'),
    user: fc.constantFrom('', 'safe.example@', 'a:b@'),
    sub: fc.constantFrom('', 'www.', 'A.b.'),
    dot: fc.constantFrom('', '.'),
    port: fc.constantFrom('', ':443', ':8080'),
    isUpper: fc.boolean(),
  });
  holds([host, spelling, fc.webPath()], (site, { scheme, user, sub, dot, port, isUpper }, path) => {
    const url = new URL(`${scheme}://${user}${sub}${isUpper ? site.toUpperCase() : site}${dot}${port}${path}`);
    expect(blockingList(settings({ blocked_origins: [site], allowed_origins: [site] }), url)).toBe('blocked_origins');
  });
});

test("a site's rule and its place on the allowed list reach no look-alike", () => {
  holds([host, label], (site, word) => {
    const own = settings({ allowed_origins: [site], sites: { [site]: { upload: 'allow' } } });
    for (const other of [`${word}${site}`, `${site}.${word}`, `${site}@${word}.test`, `${word}.test/${site}`]) {
      const url = new URL(`https://${other}`);
      expect([blockingList(own, url), ruleFor(own, 'upload', url).ruling]).toEqual(['allowed_origins', 'ask']);
    }
  });
});

test('the narrowest rule decides, in whatever order the rules stand', () => {
  const kept = fc.shuffledSubarray([0, 1, 2, 3, 4], { minLength: 1 });
  holds([host, kept, fc.array(ruling, { minLength: 6, maxLength: 6 })], (site, order, rulings) => {
    const widestFirst = ['example', site, `a.${site}`, `a.${site}:8443`, `https://a.${site}:8443`];
    const sites = Object.fromEntries(order.map((rank) => [widestFirst[rank], { upload: rulings[rank] }]));
    const own = settings({ sites, allow: ['upload'], permissions: { upload: rulings[5] } });
    expect(ruleFor(own, 'upload', new URL(`https://a.${site}:8443/`)).ruling).toBe(rulings[Math.max(...order)]);
  });
});
