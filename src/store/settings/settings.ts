import { messageOf, UsageError } from '../../common/errors.ts';
import { maskAddress } from '../../common/redact.ts';
import type { Paths } from '../disk/paths.ts';
import { SettingsFile } from './settings-file.ts';
import {
  DEFAULT_SETTINGS,
  SETTING_NAMES,
  type SettingName,
  type Settings,
  settingsSchema,
  valueFromText,
} from './settings-schema.ts';
import { parseInputValue } from './site-settings.ts';

export type Flags = Partial<Record<SettingName, string | boolean>>;

/** The settings in force: a flag beats a variable, which beats the file. The file is read again when it changes. */
export class SettingsSource {
  readonly file: SettingsFile;
  readonly overrides: Partial<Settings>;
  private cached: { stored: Settings; settings: Settings } | undefined;

  constructor(
    paths: Paths,
    private readonly flags: Flags = {},
    variables = process.env,
  ) {
    this.file = new SettingsFile(paths);
    this.overrides = readOverrides(flags, variables);
  }

  /** The flag or variable that beats the file, if one does. */
  overriddenBy(name: SettingName): string | undefined {
    return name in this.overrides ? sourceOf(name, this.flags) : undefined;
  }

  current(): Settings {
    const stored = this.file.settings();
    if (this.cached?.stored !== stored) this.cached = { stored, settings: { ...stored, ...this.overrides } };
    return this.cached.settings;
  }

  /** For reports, which must work beside a broken file: the last settings that could be read, and what is wrong now. */
  currentOrLast(): { settings: Settings; problem: string | undefined } {
    try {
      return { settings: this.current(), problem: this.file.loss };
    } catch (error) {
      return {
        settings: { ...(this.file.lastSettings ?? DEFAULT_SETTINGS), ...this.overrides },
        problem: messageOf(error),
      };
    }
  }
}

export function variableFor(name: SettingName): string {
  return `MCP_BROWSER_${name.toUpperCase()}`;
}

function sourceOf(name: SettingName, flags: Flags): string {
  return flags[name] === undefined ? variableFor(name) : `--${name.replaceAll('_', '-')}`;
}

function readOverrides(flags: Flags, variables: NodeJS.ProcessEnv): Partial<Settings> {
  const overrides: Record<string, unknown> = {};
  for (const name of SETTING_NAMES) {
    const given = flags[name] ?? (variables[variableFor(name)] || undefined);
    if (given === undefined) continue;
    try {
      overrides[name] = parseOverride(name, String(given));
    } catch (error) {
      throw error instanceof UsageError ? new UsageError(`${sourceOf(name, flags)} ${error.message}.`) : error;
    }
  }
  return overrides;
}

function parseOverride(name: SettingName, text: string): unknown {
  const result = settingsSchema.shape[name].safeParse(parseInputValue([name], valueFromText(name, text)));
  if (result.success) return result.data;
  // Credentials can't be picked out of capabilities that don't parse.
  const given = name === 'capabilities' ? '' : `, not "${maskAddress(text)}"`;
  throw new UsageError(`${result.error.issues[0]?.message}${given}`);
}
