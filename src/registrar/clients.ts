/** The MCP clients that can be registered. To add one, add an entry. */
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { findProgram } from '../system/child-program.ts';

export const ENTRY_NAME = 'mcp-browser';

export type Entry = Record<string, unknown>;
export type Http = { url: string; headers: { Authorization: string } };
export type Stdio = { command: string; args: string[]; env?: Record<string, string> };

export interface Client {
  name: string;
  /** Where the client's config may be. Every file that exists is patched; if none does, one is made. */
  files(): string[];
  /** The config key that holds the table of MCP servers. */
  table: string;
  /** A key in that table, under which a newer version of the client keeps the servers. It is used if the file has it. */
  innerTable?: string;
  format?: 'toml';
  /** Builds the HTTP entry. Undefined for a client that speaks only stdio. */
  http?(http: Http, file: string): Entry;
  stdio?(stdio: Stdio): Entry;
  /** Keys with which the client refuses its whole config, by transport. */
  refuses?: { http: string[]; stdio: string[] };
  /** Programs on PATH, and paths, that show the client is installed. Its config folder counts too. */
  installMarkers?: string[];
  /** Its folder of skills, where that is not the common one. False for a client that has no shell. */
  skills?: false | (() => string);
}

const home = (...parts: string[]) => join(homedir(), ...parts);
const underEnvFolder = (variable: string, fallback: string, ...parts: string[]) =>
  join(process.env[variable] || home(fallback), ...parts);
const config = (...parts: string[]) => underEnvFolder('XDG_CONFIG_HOME', '.config', ...parts);
const typed = (type: string) => (entry: Http | Stdio) => ({ type, ...entry });

export const CLIENTS: Client[] = [
  {
    name: 'claude-desktop',
    skills: false,
    files: () => [
      join(
        process.platform === 'darwin' ? home('Library/Application Support') : config(),
        'Claude/claude_desktop_config.json',
      ),
    ],
    table: 'mcpServers',
    installMarkers: ['/Applications/Claude.app'],
  },
  {
    name: 'claude-code',
    files: () => [underEnvFolder('CLAUDE_CONFIG_DIR', '', '.claude.json')],
    table: 'mcpServers',
    http: typed('http'),
    stdio: typed('stdio'),
    installMarkers: ['claude', '~/.claude'],
    skills: () => underEnvFolder('CLAUDE_CONFIG_DIR', '.claude', 'skills'),
  },
  {
    name: 'codex',
    files: () => [underEnvFolder('CODEX_HOME', '.codex', 'config.toml')],
    table: 'mcp_servers',
    format: 'toml',
    http: ({ url, headers }) => ({ url, http_headers: headers }),
    refuses: { http: ['env', 'env_vars', 'cwd'], stdio: ['bearer_token_env_var', 'http_headers', 'env_http_headers'] },
    installMarkers: ['codex'],
  },
  {
    name: 'cursor',
    files: () => [home('.cursor/mcp.json')],
    table: 'mcpServers',
    http: (http) => http,
    installMarkers: ['cursor', '/Applications/Cursor.app'],
  },
  {
    name: 'vscode',
    files: () => [underEnvFolder('COPILOT_HOME', '.copilot', 'mcp-config.json')],
    table: 'mcpServers',
    http: (http) => ({ type: 'http', ...http, tools: ['*'] }),
    stdio: (stdio) => ({ type: 'stdio', ...stdio, tools: ['*'] }),
    installMarkers: ['code', '/Applications/Visual Studio Code.app'],
  },
  {
    name: 'windsurf',
    files: () => [config('devin/mcp_config.json'), home('.codeium/windsurf/mcp_config.json')],
    table: 'mcpServers',
    http: ({ url, headers }, file) => (file.includes('/.codeium/') ? { serverUrl: url, headers } : { url, headers }),
    installMarkers: ['windsurf', '/Applications/Windsurf.app'],
  },
  {
    name: 'gemini',
    files: () => [home('.gemini/settings.json')],
    table: 'mcpServers',
    http: typed('http'),
    installMarkers: ['gemini'],
  },
  {
    name: 'zed',
    // On macOS it ignores XDG_CONFIG_HOME.
    files: () => [join(process.platform === 'darwin' ? home('.config') : config(), 'zed/settings.json')],
    table: 'context_servers',
    http: (http) => http,
    installMarkers: ['zed', '/Applications/Zed.app'],
  },
  {
    name: 'cline',
    files() {
      const data = process.env.CLINE_DATA_DIR || underEnvFolder('CLINE_DIR', '.cline', 'data');
      return [process.env.CLINE_MCP_SETTINGS_PATH || join(data, 'settings/cline_mcp_settings.json')];
    },
    table: 'mcpServers',
    http: typed('streamableHttp'),
    installMarkers: ['cline', '~/.cline'],
  },
  {
    name: 'opencode',
    files: () => [config('opencode/opencode.json'), config('opencode/opencode.jsonc')],
    table: 'mcp',
    innerTable: 'servers',
    http: (http) => ({ type: 'remote', ...http, oauth: false }),
    stdio: ({ command, args, env }) => ({
      type: 'local',
      command: [command, ...args],
      ...(env && { environment: env }),
    }),
    installMarkers: ['opencode'],
  },
];

export function isInstalled({ files, installMarkers = [] }: Client): boolean {
  const folders = files()
    .map(dirname)
    .filter((folder) => folder !== homedir());
  const isThere = (marker: string) =>
    marker.includes('/') ? existsSync(marker.replace(/^~/, homedir)) : findProgram(marker);
  return [...files(), ...folders, ...installMarkers].some(isThere);
}

export function configFilesOf(client: Client): string[] {
  const candidates = client.files();
  const existing = candidates.filter((file) => existsSync(file));
  const inFolders = candidates.filter((file) => existsSync(dirname(file)));
  return existing.length > 0 ? existing : [...inFolders, ...candidates].slice(0, 1);
}

export function skillsFolderOf({ skills = () => home('.agents', 'skills') }: Client): string | undefined {
  return skills ? skills() : undefined;
}
