/** `doctor --deep`. Its output is meant for a bug report, so it holds no path, name or address. */

import { SetupError, UsageError } from '../common/errors.ts';
import { chooseEngine } from '../daemon/engines.ts';
import { type ProbeResult, probesFor, runSelfTest } from '../self-test/self-test.ts';
import { makePrivateFolder, resolvePaths } from '../store/disk/paths.ts';
import { saveMeasurements } from '../store/records/measurements.ts';
import { SettingsSource } from '../store/settings/settings.ts';
import { VERSION } from '../system/product.ts';
import { type Options, toFlags } from './flags.ts';
import { complain, print, printJson } from './terminal.ts';
import { interruption, launchTrialBrowser } from './trial-browser.ts';

const THIS_MACHINE = /^(localhost|127(\.\d+){3}|\[::1\])$/;
const MARKS: Record<ProbeResult['verdict'], string> = {
  same: 'same',
  differs: 'DIFFERS',
  'not tried': 'not tried',
  failed: 'FAILED',
};

export async function deepDoctor(options: Options): Promise<void> {
  const paths = resolvePaths();
  const settings = new SettingsSource(paths, toFlags(options)).current();
  const { engine, fallback } = chooseEngine(settings);
  engine.validate(settings);
  const known = probesFor(engine);
  const names = typeof options.only === 'string' ? options.only.split(',').map((name) => name.trim()) : known;
  const unknown = names.find((name) => !known.includes(name));
  if (unknown !== undefined)
    throw new UsageError(`${engine.name} has no probe "${unknown}"; there are: ${known.join(', ')}.`);
  if (settings.webdriver_url && !THIS_MACHINE.test(new URL(settings.webdriver_url).hostname))
    throw new SetupError(
      'The test pages are local, and webdriver_url is on another machine; run "doctor --deep" there.',
    );
  if (fallback) complain(fallback);
  for (const folder of paths.stateFolders) makePrivateFolder(folder);
  complain('Testing the browser for up to a minute or so. Please leave the mouse and keys alone.');

  const signal = interruption();
  let browserVersion = 'unknown';
  const launch = async () => {
    const backend = await launchTrialBrowser(engine, settings, paths, signal);
    browserVersion = backend.version;
    return backend;
  };
  const about = () => ({ version: VERSION, engine: engine.name, browserVersion, platform: process.platform });
  const probes: ProbeResult[] = [];
  try {
    for await (const result of runSelfTest({ engine, names, launch, signal, warn: complain })) {
      probes.push(result);
      if (options.json) continue;
      if (probes.length === 1) printHead(about());
      printRow(MARKS[result.verdict], result.title, result.assumed, result.found ?? `(${result.reason ?? 'an error'})`);
    }
  } catch (error) {
    throw signal.aborted ? new SetupError('The test was interrupted.') : error;
  }

  const found = probes.flatMap(({ name, found }) => (found === null ? [] : [[name, found]]));
  if (browserVersion !== 'unknown')
    saveMeasurements(paths.measurements, engine.name, browserVersion, Object.fromEntries(found));
  const count = (verdict: string) => probes.filter((each) => each.verdict === verdict).length;
  const ok = count('differs') + count('failed') === 0;
  if (!ok) process.exitCode = 1;
  if (options.json) return printJson({ ...about(), ok, probes });
  print(
    `\n${count('same')} as assumed, ${count('differs')} different, ${count('failed')} failed, ${count('not tried')} not tried.`,
  );
}

function printHead(about: Record<'version' | 'engine' | 'browserVersion' | 'platform', string>): void {
  print(`mcp-browser ${about.version}, ${about.engine} ${about.browserVersion} on ${about.platform}\n`);
  printRow('', 'Probe', 'Assumed', 'Found');
}

function printRow(verdict: string, title: string, assumed: string, found: string): void {
  print(`${verdict.padEnd(11)}${title.padEnd(37)}${assumed.padEnd(24)}${found}`);
}
