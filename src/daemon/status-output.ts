/** What `status` prints. `doctor` shares the settings that choose which programs run, or who sees the traffic. */

import { messageOf } from '../common/errors.ts';
import { plural, toPrintableJson } from '../common/text.ts';
import { looseSettings } from '../gate/loosening.ts';
import type { LooseSetting, OwnerStatus, SettingsReport, ShellOutput } from '../protocol/owner/command-line-api.ts';
import { NOT_RUNNING } from '../protocol/owner/command-line-api.ts';
import type { Paths } from '../store/disk/paths.ts';
import { SettingsSource } from '../store/settings/settings.ts';

/** What a running daemon uses, then whatever else a start from here would. */
export function allLooseSettings(source: SettingsSource, daemon: SettingsReport | undefined): LooseSetting[] {
  const inUse = daemon?.looseSettings ?? [];
  const isInUse = ({ name, value }: LooseSetting) => inUse.some((each) => each.name === name && each.value === value);
  return [...inUse, ...looseSettings(source.currentOrLast().settings, source, false).filter((each) => !isInUse(each))];
}

export function describeLoose({ name, value, source, effect, inUse }: LooseSetting): string {
  return `${name} is ${value} (${source}${inUse ? '' : ', from the next start'}): ${effect}`;
}

/** `variables` are those of the shell that asks. */
export function statusOutput(
  paths: Paths,
  state: OwnerStatus | undefined,
  asJson: boolean,
  variables: NodeJS.ProcessEnv,
): ShellOutput {
  const { looseSettings, settingsProblem } = inspectSettings(paths, state, variables);
  const listed = looseSettings.length > 0 ? looseSettings : undefined;
  const lines = asJson
    ? [toPrintableJson({ running: Boolean(state), ...state, looseSettings: listed, settingsProblem })]
    : [
        ...(state ? daemonLines(state, paths) : [NOT_RUNNING]),
        ...looseSettings.map((each) => `setting  ${describeLoose(each)}`),
        ...(settingsProblem ? [`problem  ${settingsProblem}`] : []),
      ];
  return { lines, notes: [], exitCode: state ? 0 : 1 };
}

function inspectSettings(paths: Paths, daemon: OwnerStatus | undefined, variables: NodeJS.ProcessEnv) {
  try {
    const source = new SettingsSource(paths, {}, variables);
    const settingsProblem = daemon ? daemon.settingsProblem : source.currentOrLast().problem;
    return { looseSettings: allLooseSettings(source, daemon), settingsProblem };
  } catch (error) {
    // A bad variable in this shell must not hide the daemon's state.
    return { looseSettings: daemon?.looseSettings ?? [], settingsProblem: daemon?.settingsProblem ?? messageOf(error) };
  }
}

function daemonLines(state: OwnerStatus, paths: Paths): string[] {
  const { engine, version, problem, tabs } = state.browser;
  return [
    `daemon   running at ${state.url} (pid ${state.pid}, version ${state.version}, since ${state.startedAt})`,
    `browser  ${version ? `${engine} ${version}` : engine}, ${state.browser.state}, ${plural(tabs, 'tab')}`,
    ...(problem ? [`         ${problem}`] : []),
    `clients  ${state.clients}`,
    `log      ${paths.actionLog}`,
  ];
}
