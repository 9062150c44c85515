/** What `status` and `doctor` print about settings that choose which programs run, or who sees the traffic. */

import { looseSettings } from '../gate/loosening.ts';
import type { LooseSetting, SettingsReport } from '../protocol/owner/command-line-api.ts';
import type { SettingsSource } from '../store/settings/settings.ts';

/** What a running daemon uses, then whatever else a start from here would. */
export function allLooseSettings(source: SettingsSource, daemon: SettingsReport | undefined): LooseSetting[] {
  const inUse = daemon?.looseSettings ?? [];
  const isInUse = ({ name, value }: LooseSetting) => inUse.some((each) => each.name === name && each.value === value);
  return [...inUse, ...looseSettings(source.currentOrLast().settings, source, false).filter((each) => !isInUse(each))];
}

export function describeLoose({ name, value, source, effect, inUse }: LooseSetting): string {
  return `${name} is ${value} (${source}${inUse ? '' : ', from the next start'}): ${effect}`;
}
