import { existsSync, readFileSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { parseUrl } from '../common/address.ts';
import { SetupError } from '../common/errors.ts';
import type { Paths } from '../store/disk/paths.ts';
import { findDaemon } from '../store/records/daemon-record.ts';
import { type Launcher, resolveLauncher } from '../store/records/launcher.ts';
import { Registrations } from '../store/records/registrations.ts';
import { ensureKey, openSecrets } from '../store/secrets/secrets.ts';
import { SettingsSource } from '../store/settings/settings.ts';
import { CLIENTS, type Client, configFilesOf, type Entry, type Http, type Stdio } from './clients.ts';
import { valueAt } from './config-editor.ts';
import { readConfig, updateConfig } from './config-file.ts';
import { ConfigText, leavesOf, spelledAsIn, type UndoInfo } from './patch.ts';

/** One client's config file. */
export interface ConfigTarget {
  client: Client;
  path: string;
}

export type Transport = 'http' | 'stdio';
type Staleness = 'token' | 'port' | 'path';

export interface Inspection {
  transport: Transport | undefined;
  port?: number | undefined;
  outOfDate: Staleness[];
}

export class Registrar {
  private readonly records: Registrations;
  private readonly launcher: Launcher;

  constructor(private readonly paths: Paths) {
    this.records = new Registrations(paths.registrations);
    this.launcher = resolveLauncher(paths);
  }

  /** The client's usual files, and any other that it was registered in. */
  targetsOf(client: Client): ConfigTarget[] {
    const recorded = this.records.all().filter((each) => each.client === client.name);
    return [...new Set([...configFilesOf(client), ...recorded.map(({ path }) => path)])].map((path) => ({
      client,
      path,
    }));
  }

  /** The files that were patched, and those into which the owner pasted this token. */
  targetsHolding(token: string | undefined): ConfigTarget[] {
    const holds = ({ path }: ConfigTarget) =>
      token !== undefined && existsSync(path) && readFileSync(path, 'latin1').includes(token);
    return CLIENTS.flatMap((client) => this.targetsOf(client)).filter(
      (target) => this.records.at(target.path) || holds(target),
    );
  }

  /** The HTTP endpoint. Its port is the running daemon's, else `knownPort`, else the setting. */
  http(knownPort?: number): Http {
    const port = findDaemon(this.paths.daemonRecord)?.port ?? knownPort ?? this.configuredPort;
    if (port === 0)
      throw new SetupError('The port setting is 0, so there is no address to write; set a port, or use --stdio.');
    const Authorization = `Bearer ${ensureKey(openSecrets(this.paths), 'token')}`;
    return { url: `http://127.0.0.1:${port}/mcp`, headers: { Authorization } };
  }

  private get configuredPort(): number {
    return new SettingsSource(this.paths).current().port;
  }

  stdio(): Stdio {
    const { node, script, env } = this.launcher;
    return { command: node, args: [script, 'stdio'], ...(Object.keys(env).length > 0 && { env }) };
  }

  makeDurable(): void {
    this.launcher.makeDurable();
  }

  entryFor({ client, path }: ConfigTarget, transport: Transport, knownPort?: number): Entry {
    if (transport === 'http' && client.http) return client.http(this.http(knownPort), path);
    return client.stdio?.(this.stdio()) ?? this.stdio();
  }

  /** The file's text now, and as it would be. Without `transport`, our entry is taken out. */
  preview(target: ConfigTarget, transport: Transport | undefined): [string, string] {
    const text = readConfig(target.path);
    return [text, this.edited(target, text, transport)];
  }

  /** Returns whether the file changed. */
  register(target: ConfigTarget, transport: Transport, knownPort?: number): boolean {
    const { client, path } = target;
    const holdsToken = transport === 'http' && client.http !== undefined;
    if (!holdsToken) this.makeDurable();
    let footprint: UndoInfo = this.records.at(path) ?? { madeTable: false };
    const edit = (text: string) => {
      const config = explainSyntaxErrors(target, () => new ConfigText(client, text));
      if (!config.entry) footprint = config.footprint;
      return explainSyntaxErrors(target, () => config.with(this.entryFor(target, transport, knownPort)));
    };
    const hasChanged = updateConfig(path, edit, holdsToken);
    this.records.set(path, { ...footprint, client: client.name, path });
    return hasChanged;
  }

  /** Returns whether there was an entry. */
  unregister(target: ConfigTarget): boolean {
    const hasChanged = updateConfig(target.path, (text) => this.edited(target, text, undefined), false);
    if (this.records.at(target.path)) this.records.set(target.path, undefined);
    return hasChanged;
  }

  inspect(target: ConfigTarget): Inspection {
    const { entry } = explainSyntaxErrors(target, () => new ConfigText(target.client, readConfig(target.path)));
    if (!entry) return { transport: undefined, outOfDate: [] };
    const transport = entry.command === undefined ? 'http' : 'stdio';
    const port = Number(parseUrl(String(entry.url ?? entry.serverUrl))?.port) || undefined;
    const stale = leavesOf(this.entryFor(target, transport, this.configuredPort || port))
      .filter(([key, wanted]) => !isDeepStrictEqual(valueAt(entry, spelledAsIn(entry, key)), wanted))
      .flatMap(([key]) => stalenessOf(key) ?? []);
    // The copy outside npx's cache may have been deleted.
    if (transport === 'stdio' && !existsSync(this.launcher.script)) stale.push('path');
    return { transport, port, outOfDate: [...new Set(stale)] };
  }

  private edited(target: ConfigTarget, text: string, transport: Transport | undefined): string {
    return explainSyntaxErrors(target, () => {
      const config = new ConfigText(target.client, text);
      return transport ? config.with(this.entryFor(target, transport)) : config.without(this.records.at(target.path));
    });
  }
}

/** What is out of date if this key of an entry differs. */
function stalenessOf(key: string[]): Staleness | undefined {
  if (/^(command|args|env)/.test(key.join())) return 'path';
  if (/url$/i.test(key.join())) return 'port';
  return key.length > 1 ? 'token' : undefined;
}

function explainSyntaxErrors<Result>({ path }: ConfigTarget, read: () => Result): Result {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    throw new SetupError(`${path} was left alone (${error.message}); correct it, and try again.`);
  }
}
