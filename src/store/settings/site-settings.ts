/** The settings that name sites: how the file's entries are read, and how new ones are checked and spelled. */
import { z } from 'zod';
import { webAddressIn } from '../../common/address.ts';
import { UsageError } from '../../common/errors.ts';
import { parseOriginPattern } from '../../common/origin-pattern.ts';
import { type ListPurpose, readSites } from '../../common/site-list.ts';

const LISTS = {
  blocked_origins: 'restricts',
  sensitive_sites: 'restricts',
  allowed_origins: 'grants',
  download_proxy_bypass: 'grants',
} as const satisfies Record<string, ListPurpose>;
const TABLES = { sites: 'grants', page_tools: 'grants', login_groups: 'loads' } as const satisfies Record<
  string,
  ListPurpose
>;

export const isSiteList = (name: string): name is keyof typeof LISTS => Object.hasOwn(LISTS, name);
export const isSiteTable = (name: string): name is keyof typeof TABLES => Object.hasOwn(TABLES, name);

/** Version 0.1.0 stored entries that match nothing. They stay, since an allow list without them could be empty. */
function storedSites(entry: string, purpose: ListPurpose): string[] {
  const { sites, refused } = readSites(entry, purpose);
  if (sites.length > 0 && refused.length === 0) return sites;
  const wasTaken = purpose === 'loads' ? webAddressIn : parseOriginPattern;
  if (!wasTaken(entry)) return [];
  return sites.length > 0 ? [...sites, ...refused.map((each) => each.entry).filter(wasTaken)] : [entry];
}

export function sitesOfKey(name: keyof typeof TABLES, key: string): string[] {
  return storedSites(key, TABLES[name]);
}

function sitesOrIssue(entry: string, purpose: ListPurpose, context: z.RefinementCtx): string[] {
  const sites = storedSites(entry, purpose);
  const problem = () => readSites(entry, purpose).refused[0]?.problem ?? 'must name a site';
  if (sites.length === 0) context.addIssue({ code: 'custom', message: problem() });
  return sites;
}

function listSchema(purpose: ListPurpose, problem: string, maxEntries = Number.POSITIVE_INFINITY) {
  const entry = z.string(problem).transform((text, context) => sitesOrIssue(text, purpose, context));
  const entries = z.array(entry, problem).max(maxEntries, `takes ${maxEntries} hosts at most`);
  return z
    .preprocess((value) => (typeof value === 'string' ? [value] : value), entries)
    .transform((lists) => [...new Set(lists.flat())]);
}

export const siteListSchema = (name: keyof typeof LISTS) =>
  listSchema(LISTS[name], 'must be a list of sites').default([]);
export const loginHostsSchema = listSchema('loads', 'must be a list of hosts', 16);

/** A key may name several sites, and several keys one. `merge` settles what they say of it. */
export function siteTableSchema<Value>(
  name: keyof typeof TABLES,
  values: z.ZodType<Value>,
  merge: (earlier: Value, later: Value) => Value,
) {
  return z
    .record(z.string(), values, 'takes sites such as example.com as its keys')
    .transform((table, context): Record<string, Value> => {
      const bySite = new Map<string, Value>();
      for (const [key, value] of Object.entries(table)) {
        for (const site of sitesOrIssue(key, TABLES[name], context)) {
          const earlier = bySite.get(site);
          bySite.set(site, earlier === undefined ? value : merge(earlier, value));
        }
      }
      return Object.fromEntries(bySite);
    })
    .default({});
}

/** The sites in new input. An entry among the `stored` ones is taken as it is, so that it hinders no other change. */
function parseInputSites(text: string, purpose: ListPurpose, stored: string[]): string[] {
  const { sites, refused } = readSites(text, purpose);
  if (refused[0] && stored.includes(text)) return [text];
  if (refused[0]) throw new UsageError(refused[0].problem);
  return sites;
}

export function parseInputKeys(name: keyof typeof TABLES, key: string, stored: string[] = []): string[] {
  const sites = parseInputSites(key, TABLES[name], stored);
  if (sites.length === 0) throw new UsageError('must name a site');
  return sites;
}

/** A value of another type is returned as it is, for the schema to refuse. */
function parseInputList(value: unknown, purpose: ListPurpose, stored: string[] = []): unknown {
  if (typeof value === 'string') return parseInputSites(value, purpose, stored);
  if (!Array.isArray(value) || value.some((item) => typeof item !== 'string')) return value;
  const lists = value.map((item: string) => parseInputSites(item, purpose, stored));
  if (lists.some((sites) => sites.length === 0)) throw new UsageError('must name a site in each entry');
  return [...new Set(lists.flat())];
}

/** New input for a key, as it is stored. Throws a `UsageError` whose message goes after the setting's name. */
export function parseInputValue([name = '', site]: string[], value: unknown, storedList: string[] = []): unknown {
  if (isSiteList(name)) return parseInputList(value, LISTS[name], storedList);
  if (!isSiteTable(name)) return value;
  if (site !== undefined) return name === 'login_groups' ? parseInputList(value, 'loads') : value;
  if (typeof value !== 'object' || value === null || Array.isArray(value)) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, inner]) => {
      // The keys keep their spelling, since two that became one would lose a rule.
      parseInputKeys(name, key);
      return [key, parseInputValue([name, key], inner)];
    }),
  );
}

type SiteSettings = Record<keyof typeof LISTS, string[]> &
  Record<keyof typeof TABLES, object> & { login_groups: Record<string, string[]> };

/** What is wrong with each stored entry that would be refused as new input. */
export function invalidSiteEntries(settings: SiteSettings): string[] {
  const problems = (name: string, entries: string[], purpose: ListPurpose) =>
    entries.flatMap((entry) => readSites(entry, purpose).refused.map(({ problem }) => `"${name}" ${problem}`));
  return [
    ...Object.keys(LISTS)
      .filter(isSiteList)
      .flatMap((name) => problems(name, settings[name], LISTS[name])),
    ...Object.keys(TABLES)
      .filter(isSiteTable)
      .flatMap((name) => problems(name, Object.keys(settings[name]), TABLES[name])),
    ...problems('login_groups', Object.values(settings.login_groups).flat(), 'loads'),
  ];
}
