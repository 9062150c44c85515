import { existsSync, statSync } from 'node:fs';
import { messageOf, SetupError, UsageError } from '../common/errors.ts';
import { readText, refuseNewerFormat, writePrivate } from './files.ts';
import { parseJsonc, placeOf, repeatedKey, withValue } from './jsonc.ts';
import {
  describeProblem,
  SETTING_NAMES,
  SETTINGS_VERSION,
  type SettingName,
  type Settings,
  settingsSchema,
  valueFromText,
} from './settings-schema.ts';

export type Flags = Partial<Record<SettingName, string | boolean>>;

const EMPTY_FILE = `{\n  "version": ${SETTINGS_VERSION}\n}\n`;

/** The settings in force: a flag beats a variable, which beats the file. The file is read again when it changes. */
export class SettingsSource {
  readonly overrides: Partial<Settings>;
  private cached: { stamp: string; settings: Settings } | undefined;

  constructor(
    private readonly path: string,
    private readonly flags: Flags = {},
  ) {
    this.overrides = readOverrides(flags);
  }

  /** What the file alone says. */
  stored(): Settings {
    return parseSettings(this.path, fileText(this.path));
  }

  /** The flag or variable that beats the file, if one does. */
  overriddenBy(name: SettingName): string | undefined {
    return name in this.overrides ? sourceOf(name, this.flags) : undefined;
  }

  current(): Settings {
    // Where the file can't be reached, reading it says why.
    const stat = existsSync(this.path) ? statSync(this.path, { throwIfNoEntry: false }) : undefined;
    const stamp = `${stat?.ino}:${stat?.mtimeMs}:${stat?.size}`;
    if (this.cached?.stamp !== stamp) {
      this.cached = { stamp, settings: { ...this.stored(), ...this.overrides } };
    }
    return this.cached.settings;
  }
}

/** Prepares one change to the file, keeping its comments and layout. Undefined removes the key. A file with a bad value has no `before`. */
export function editSettings(path: string, key: string[], value: unknown) {
  const text = fileText(path);
  // A bad value must not stand in the way of the command that corrects it.
  const before = settingsSchema.safeParse(parseDocument(path, text)).data;
  const edited = withValue(text, key, value);
  const after = settingsSchema.safeParse(parseDocument(path, edited));
  if (!after.success) throw new UsageError(`Nothing was changed: ${describeProblem(after.error)}.`);
  return { before, after: after.data, save: () => writePrivate(path, edited) };
}

function fileText(path: string): string {
  const text = readText(path);
  return text?.trim() ? text : EMPTY_FILE;
}

function parseSettings(path: string, text: string): Settings {
  const result = settingsSchema.safeParse(parseDocument(path, text));
  if (result.success) return result.data;
  throw new SetupError(`In the settings file ${path}, ${describeProblem(result.error)}; correct or remove it.`);
}

function parseDocument(path: string, text: string): unknown {
  let document: unknown;
  try {
    document = parseJsonc(text);
  } catch (error) {
    throw new SetupError(`The settings file ${path} is not valid JSON (${messageOf(error)}); correct or delete it.`);
  }
  const repeated = repeatedKey(text);
  if (repeated) {
    const place = placeOf(text, repeated.offset);
    throw new SetupError(`The settings file ${path} has "${repeated.value}" twice (${place}); merge the two.`);
  }
  refuseNewerFormat(path, Object(document).version, SETTINGS_VERSION);
  return document;
}

export function variableFor(name: SettingName): string {
  return `MCP_BROWSER_${name.toUpperCase()}`;
}

function sourceOf(name: SettingName, flags: Flags): string {
  return flags[name] === undefined ? variableFor(name) : `--${name.replaceAll('_', '-')}`;
}

function readOverrides(flags: Flags): Partial<Settings> {
  const overrides: Record<string, unknown> = {};
  for (const name of SETTING_NAMES) {
    const variable = variableFor(name);
    const given = flags[name] ?? (process.env[variable] || undefined);
    if (given === undefined) continue;
    const result = settingsSchema.shape[name].safeParse(valueFromText(name, String(given)));
    const source = sourceOf(name, flags);
    if (!result.success) throw new UsageError(`${source} ${result.error.issues[0]?.message}, not "${given}".`);
    overrides[name] = result.data;
  }
  return overrides;
}
