/** One cookie in JSON, as Playwright, Puppeteer, Selenium and the common browser extensions each spell it. */
import { z } from 'zod';

/** Our name for each key, by its letters in lower case. The `raw` ones are those of Cookie Quick Manager. */
const KEYS: Record<string, string | undefined> = {
  ...{ name: 'name', nameraw: 'name', value: 'value', contentraw: 'value', path: 'path', pathraw: 'path' },
  ...{ domain: 'domain', host: 'domain', hostraw: 'domain', hostonly: 'hostOnly', thisdomainonlyraw: 'hostOnly' },
  ...{ expires: 'expires', expiry: 'expires', expirationdate: 'expires', expiresraw: 'expires', session: 'session' },
  ...{ httponly: 'httpOnly', httponlyraw: 'httpOnly', secure: 'secure', sendforraw: 'secure' },
  ...{ samesite: 'sameSite', samesiteraw: 'sameSite', partitionkey: 'partitionKey' },
};

function withOurKeys(entry: unknown): unknown {
  if (typeof entry !== 'object' || entry === null) return entry;
  const known = Object.entries(entry).map(([key, value]) => [KEYS[key.toLowerCase().replace(/[ _]/g, '')], value]);
  return Object.fromEntries(known.filter(([key, value]) => typeof key === 'string' && value !== null));
}

const flag = z.union([z.boolean(), z.stringbool()]);
const date = z
  .string()
  .transform((text) =>
    /^(session|)$/i.test(text) ? 0 : Number.isNaN(Number(text)) ? Date.parse(text) / 1000 : Number(text),
  );

const entry = z.object({
  name: z.string(),
  value: z.string(),
  domain: z.string(),
  path: z.string().default('/'),
  expires: z.union([z.number(), date.pipe(z.number())]).default(0),
  session: flag.default(false),
  hostOnly: flag.optional(),
  httpOnly: flag.default(false),
  secure: flag.default(false),
  sameSite: z
    .string()
    .regex(/^(strict|lax|none|no_restriction|unspecified|)$/i)
    .default(''),
  partitionKey: z.unknown().optional(),
});

export const jsonCookie = z.preprocess(withOurKeys, entry).transform((given) => {
  const { name, value, path, httpOnly, secure, hostOnly, partitionKey } = given;
  const host = given.domain.replace(/^https?:\/\/|\/$/g, '');
  const domain = hostOnly === undefined ? host : host.replace(/^\.?/, hostOnly ? '' : '.');
  // Browsers refuse None without Secure, and report it for a cookie that named no SameSite.
  const sameSite = /^strict/i.test(given.sameSite) ? 'Strict' : /^no/i.test(given.sameSite) && secure ? 'None' : 'Lax';
  return {
    cookie: { name, value, domain, path, httpOnly, secure, sameSite } as const,
    expires: given.session ? 0 : given.expires,
    isPartitioned: Object.keys(partitionKey ?? {}).length > 0,
  };
});
