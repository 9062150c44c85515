import { messageOf, UsageError } from '../common/errors.ts';
import { chooseEngine } from '../daemon/engines.ts';
import { allLooseSettings, describeLoose } from '../daemon/status-output.ts';
import type { Prerequisite } from '../engine/engine.ts';
import type { OwnerStatus } from '../protocol/owner/command-line-api.ts';
import { inspectClients } from '../registrar/survey.ts';
import { makePrivateFolder, type Paths, resolvePaths } from '../store/disk/paths.ts';
import { Counters } from '../store/records/counters.ts';
import { findDaemon } from '../store/records/daemon-record.ts';
import { ensureKey, openSecrets } from '../store/secrets/secrets.ts';
import { SettingsSource } from '../store/settings/settings.ts';
import type { Settings } from '../store/settings/settings-schema.ts';
import { invalidSiteEntries } from '../store/settings/site-settings.ts';
import { freePort } from '../system/ports.ts';
import { canSandbox } from '../webkitgtk/own-window/engine.ts';
import { askDaemon } from './daemon-client.ts';
import { type Options, toFlags } from './flags.ts';
import { complain, print, printJson } from './terminal.ts';
import { interruption, launchTrialBrowser } from './trial-browser.ts';

export async function doctor(options: Options): Promise<void> {
  if (options.only !== undefined) throw new UsageError('--only chooses among the probes of --deep; add that.');
  const paths = resolvePaths();
  const source = new SettingsSource(paths, toFlags(options));
  const results: Prerequisite[] = [];
  const check = async (name: string, test: () => string | Promise<string>) => {
    try {
      results.push({ name, detail: await test() });
    } catch (error) {
      results.push({ name, problem: messageOf(error) });
    }
  };

  const { settings, problem: settingsProblem } = source.currentOrLast();
  const asking = findDaemon(paths.daemonRecord) && askDaemon<OwnerStatus>(paths, 'status');
  // The check of the daemon tells of a failure.
  const daemon = await asking?.catch(() => undefined);
  await check('node', checkNode);
  await check('settings', () => {
    const problem = settingsProblem ?? daemon?.settingsProblem;
    if (problem) throw new Error(problem);
    chooseEngine(settings).engine.validate(settings);
    return paths.settings;
  });
  for (const problem of invalidSiteEntries(settings))
    results.push({ name: 'sites', problem: `${problem}; correct or remove it in ${paths.settings}.` });
  for (const each of allLooseSettings(source, daemon)) results.push({ name: 'setting', detail: describeLoose(each) });
  await check('state', () => {
    for (const folder of paths.stateFolders) makePrivateFolder(folder);
    new Counters(paths.counters, complain);
    return paths.stateFolders.join(', ');
  });
  await check('secrets', () => {
    for (const name of ['token', 'owner-key'] as const) ensureKey(openSecrets(paths), name);
    return paths.secrets ?? 'Keychain';
  });
  const { engine, fallback } = chooseEngine(settings);
  const needs = settings.webdriver_url ? [] : engine.prerequisites(settings);
  results.push({ name: 'engine', detail: fallback ?? engine.name }, ...needs);
  if (engine.name === 'webkitgtk') {
    const isOff = 'off: it needs bubblewrap, xdg-dbus-proxy and the right to make user namespaces';
    results.push({ name: 'sandbox', detail: (await canSandbox()) ? 'on' : isOff });
  }
  if (asking) await check('daemon', async () => checkDaemon(await asking));
  else {
    await check('port', () => checkPort(settings.port));
    if (!needs.some(({ problem }) => problem)) await check('browser', () => checkBrowser(settings, paths));
  }

  await check('clients', () => {
    const registered = inspectClients(paths).filter((each) => each.registered);
    const problems = registered.flatMap(({ client, problem }) => (problem ? `${client} is ${problem}` : []));
    if (problems.length > 0) throw new Error(problems.join('\n'));
    return registered.map(({ client }) => client).join(', ') || 'none registered; see "mcp-browser register --help"';
  });

  if (results.some(({ problem }) => problem)) process.exitCode = 1;
  if (options.json) return printJson(results.map((result) => ({ ...result, ok: !result.problem })));
  for (const { name, problem, detail } of results)
    print(`${problem ? 'FAIL' : 'ok  '} ${name.padEnd(9)} ${problem ?? detail}`);
}

function checkNode(): string {
  const [major = 0, minor = 0] = process.versions.node.split('.').map(Number);
  if (major * 100 + minor < 2020) throw new Error(`Node ${process.version} is too old; install 20.20 or later.`);
  return process.version;
}

function checkDaemon({ url, browser }: OwnerStatus): string {
  if (browser.problem) throw new Error(browser.problem);
  return `running at ${url}; ${browser.engine} is ${browser.state}`;
}

async function checkPort(port: number): Promise<string> {
  await freePort(port).catch(() => {
    throw new Error(
      `Port ${port} is in use or not yours to take; choose another with: mcp-browser config set port <number>`,
    );
  });
  return `${port} is free`;
}

/** safaridriver says that it is ready even when automation is off. Only a session tells. */
async function checkBrowser(settings: Settings, paths: Paths): Promise<string> {
  const { engine } = chooseEngine(settings);
  const browser = await launchTrialBrowser(engine, settings, paths, interruption());
  await browser.stop();
  return `${engine.name} ${browser.version} opened a session`;
}
