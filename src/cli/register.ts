/** `register`, `unregister` and `clients`. */

import { resolve } from 'node:path';
import { messageOf, UsageError } from '../common/errors.ts';
import { CLIENTS, type Client, configFilesOf, ENTRY_NAME, isInstalled } from '../registrar/clients.ts';
import { describeChange } from '../registrar/dry-run.ts';
import { ConfigText } from '../registrar/patch.ts';
import { type ConfigTarget, Registrar, type Transport } from '../registrar/registrar.ts';
import { distributeToken, inspectClients } from '../registrar/survey.ts';
import { type Paths, resolvePaths } from '../store/disk/paths.ts';
import { expandHome } from '../system/home.ts';
import { complain, print, printJson } from './terminal.ts';

interface Options {
  all?: boolean;
  dryRun?: boolean;
  stdio?: boolean;
  config?: string;
  print?: boolean;
}

export function register(names: string[], options: Options): void {
  const registrar = new Registrar(resolvePaths());
  const transport = options.stdio ? 'stdio' : 'http';
  if (options.print) {
    printSnippets(registrar, names, transport);
    return;
  }
  const clients = chooseClients(names, options, isInstalled);
  if (clients.length === 0) throw new UsageError('No known client seems to be installed; name one, or use --print.');
  forEachTarget(targetsOf(clients, options, configFilesOf), (target) => {
    if (options.dryRun) return describeChange(target.path, ...registrar.preview(target, transport));
    return registrar.register(target, transport) ? 'registered; restart it to connect' : 'already registered';
  });
}

export function unregister(names: string[], options: Options): void {
  const registrar = new Registrar(resolvePaths());
  const filesOf = (client: Client) => registrar.targetsOf(client).map(({ path }) => path);
  const clients = chooseClients(names, options, () => true);
  forEachTarget(targetsOf(clients, options, filesOf), (target) => {
    if (options.dryRun) return describeChange(target.path, ...registrar.preview(target, undefined));
    return registrar.unregister(target) ? 'unregistered' : 'was not registered';
  });
}

export function clients(options: { json?: boolean }): void {
  const rows = inspectClients(resolvePaths());
  if (options.json) printJson(rows);
  for (const { client, path, installed, transport, problem } of options.json ? [] : rows) {
    const state = transport ? `registered (${transport})` : installed ? 'not registered' : 'not installed';
    print(`${client.padEnd(15)} ${state.padEnd(19)} ${path}${problem ? `\n${' '.repeat(16)}${problem}` : ''}`);
  }
}

/** Gives registered clients the new token. Reports on stderr, since stdout is for the token. */
export function refreshClients(paths: Paths, oldToken: string | undefined): boolean {
  const reports = distributeToken(paths, oldToken);
  for (const { message } of reports) complain(message);
  return reports.every(({ isFresh }) => isFresh);
}

export function chooseClients(names: string[], { all }: Options, isWanted: (client: Client) => boolean): Client[] {
  const known = `the clients are claude, ${CLIENTS.map(({ name }) => name).join(', ')}`;
  if (names.length === 0 && !all) throw new UsageError(`Name a client, or use --all; ${known}.`);
  const named = names.flatMap((name) => {
    const family = CLIENTS.filter((client) =>
      name === 'claude' ? client.name.startsWith('claude-') : client.name === name,
    );
    if (family.length === 0)
      throw new UsageError(`There is no client "${name}"; ${known}. For another, use register --print.`);
    return family.some(isWanted) ? family.filter(isWanted) : family;
  });
  return [...new Set([...named, ...(all ? CLIENTS.filter(isWanted) : [])])];
}

function targetsOf(clients: Client[], { config }: Options, filesOf: (client: Client) => string[]): ConfigTarget[] {
  if (config === '') throw new UsageError('--config is empty; name a file.');
  if (config !== undefined && clients.length !== 1)
    throw new UsageError('--config takes exactly one client, such as claude-code.');
  return clients.flatMap((client) =>
    (config ? [resolve(expandHome(config))] : filesOf(client)).map((path) => ({ client, path })),
  );
}

/** One file's failure doesn't stop the others. */
function forEachTarget(targets: ConfigTarget[], act: (target: ConfigTarget) => string): void {
  for (const target of targets) {
    try {
      print(`${target.client.name} (${target.path}): ${act(target)}`);
    } catch (error) {
      complain(`${target.client.name}: ${messageOf(error)}`);
      process.exitCode = 1;
    }
  }
}

function printSnippets(registrar: Registrar, names: string[], transport: Transport): void {
  const clients = names.length > 0 ? chooseClients(names, {}, () => true) : [];
  if (transport === 'stdio' || clients.some(({ http }) => !http)) registrar.makeDurable();
  if (clients.length === 0) {
    printJson({
      mcpServers: { [ENTRY_NAME]: transport === 'stdio' ? registrar.stdio() : { type: 'http', ...registrar.http() } },
    });
  }
  for (const client of clients) {
    const [path = ''] = configFilesOf(client);
    print(new ConfigText(client, '').with(registrar.entryFor({ client, path }, transport)).trimEnd());
  }
}
