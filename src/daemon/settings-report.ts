import { looseSettings } from '../gate/loosening.ts';
import type { SettingsReport } from '../protocol/owner/command-line-api.ts';
import type { SettingsSource } from '../store/settings/settings.ts';
import { appliesAtOnce, SETTING_NAMES, type Settings } from '../store/settings/settings-schema.ts';

/** Reports the settings that the daemon really uses, which for most is their value at its start. */
export function reportSettings(source: SettingsSource, atStart: Settings): SettingsReport {
  const { settings, problem } = source.currentOrLast();
  const followed = Object.fromEntries(SETTING_NAMES.filter(appliesAtOnce).map((name) => [name, settings[name]]));
  return {
    looseSettings: looseSettings({ ...atStart, ...followed }, source, true),
    settingsProblem: problem,
  };
}
