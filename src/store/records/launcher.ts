/** The command that starts this program from a config file or a service, where there is no PATH and no shell. */
import { cpSync, existsSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { PACKAGE_ROOT, VERSION } from '../../system/product.ts';
import { makePrivateFolder, type Paths } from '../disk/paths.ts';

const ENTRY = 'bin/mcp-browser.js';
/** These variables decide where the state is, so the started program must see the same values. */
const LOCATION_VARIABLES = ['XDG_CONFIG_HOME', 'XDG_DATA_HOME', 'XDG_STATE_HOME'];

export interface Launcher {
  node: string;
  script: string;
  env: Record<string, string>;
  /** Copies the program out of npx's cache, if it runs from there. Call before the command is written anywhere. */
  makeDurable(): void;
}

export function resolveLauncher(paths: Paths): Launcher {
  const located = LOCATION_VARIABLES.flatMap((name) => (process.env[name] ? [[name, process.env[name]]] : []));
  const env = paths.home ? { MCP_BROWSER_HOME: paths.home } : Object.fromEntries(located);
  const node = stableHomebrewPath(process.execPath);
  const [, cache, inCache] = /^(.*\/_npx\/[^/]+\/node_modules)\/(.+)$/.exec(PACKAGE_ROOT) ?? [];
  if (!cache || !inCache) return { node, script: stableHomebrewPath(join(PACKAGE_ROOT, ENTRY)), env, makeDurable() {} };
  const copy = join(paths.programCopies, VERSION);
  return {
    node,
    script: join(copy, 'node_modules', inCache, ENTRY),
    env,
    makeDurable: () => copyOutOfCache(cache, copy),
  };
}

/** Homebrew deletes `Cellar/<formula>/<version>` at the next upgrade, and points `opt/<formula>` at the new one. */
function stableHomebrewPath(path: string): string {
  const stable = path.replace(/\/Cellar\/([^/]+)\/[^/]+\//, '/opt/$1/');
  return existsSync(stable) ? stable : path;
}

/** npx runs packages from a cache that may be cleared at any time. */
function copyOutOfCache(modules: string, copy: string): void {
  if (existsSync(copy)) return;
  const draft = `${copy}.${process.pid}`;
  makePrivateFolder(draft);
  try {
    cpSync(modules, join(draft, 'node_modules'), { recursive: true, verbatimSymlinks: true });
    renameSync(draft, copy);
  } finally {
    rmSync(draft, { recursive: true, force: true });
  }
}
