/** One change to the settings file, which keeps its comments and layout. */
import { UsageError } from '../../common/errors.ts';
import { withValue } from './jsonc.ts';
import type { SettingsFile } from './settings-file.ts';
import { describeProblem, type Settings, settingsSchema } from './settings-schema.ts';
import { isSiteList, isSiteTable, parseInputKeys, parseInputValue, sitesOfKey } from './site-settings.ts';

type Change = [key: string[], value: unknown];

/** Prepares the change. Undefined removes the key. A file with a bad value has no `before`. */
export function editSettings(file: SettingsFile, key: string[], value: unknown) {
  const text = file.text();
  const document = file.parse(text);
  // A bad value must not stand in the way of the command that corrects it.
  const before = settingsSchema.safeParse(document).data;
  let changes: Change[];
  try {
    changes = changesFor([key, value], document, before);
  } catch (error) {
    throw error instanceof UsageError ? new UsageError(`Nothing was changed: "${key[0]}" ${error.message}.`) : error;
  }
  const edited = changes.reduce((rest, change) => withValue(rest, ...change), text);
  const after = settingsSchema.safeParse(file.parse(edited));
  if (!after.success) throw new UsageError(`Nothing was changed: ${describeProblem(after.error)}.`);
  return { before, after: after.data, save: () => file.write(edited) };
}

function changesFor([key, given]: Change, document: unknown, before: Settings | undefined): Change[] {
  const [name = '', typedKey, ...inner] = key;
  const value = parseInputValue(key, given, isSiteList(name) ? before?.[name] : []);
  if (!isSiteTable(name) || typedKey === undefined) return [[key, value]];

  const writtenKeys = Object.keys(Object(Object(document)[name]));
  const table = before?.[name] ?? {};
  const sites = parseInputKeys(name, typedKey, [...writtenKeys, ...Object.keys(table)]);
  // A key that spells one of these sites otherwise, or among others, would go on ruling. Each of its sites gets its own.
  const respellings = writtenKeys.flatMap((written): Change[] => {
    const named = sitesOfKey(name, written);
    if (!before || named.includes(written) || !named.some((site) => sites.includes(site))) return [];
    return [[[name, written], undefined], ...named.map((site): Change => [[name, site], table[site]])];
  });
  // In a file with a bad value, only the written key can be reached.
  const keys = !before && writtenKeys.includes(typedKey) ? [typedKey] : sites;
  return [...respellings, ...keys.map((site): Change => [[name, site, ...inner], value])];
}
