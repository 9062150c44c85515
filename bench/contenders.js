// Our engines and the peers, each behind the same few actions.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { call, environmentIn, startDaemon } from './support.js';

const PEERS = { '@playwright/mcp': '0.0.86', 'chrome-devtools-mcp': '1.13.0', 'agent-browser': '0.41.2' };
export const PEERS_FOLDER = fileURLToPath(new URL('../.peers', import.meta.url));
export const CHROMIUM = '/usr/bin/chromium';
export const CHROMIUM_FLAGS = [
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-domain-reliability',
  '--disable-breakpad',
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
  // Chromium refuses to run as root otherwise.
  ...(process.getuid() === 0 ? ['--no-sandbox'] : []),
];

export function installPeers() {
  const manifest = JSON.stringify({ private: true, dependencies: PEERS });
  const path = join(PEERS_FOLDER, 'package.json');
  const isThere = Object.keys(PEERS).every((name) => existsSync(join(PEERS_FOLDER, 'node_modules', name)));
  if (isThere && readFileSync(path, 'utf8') === manifest) return;
  mkdirSync(PEERS_FOLDER, { recursive: true });
  writeFileSync(path, manifest);
  execFileSync('npm', ['install', '--ignore-scripts', '--no-audit', '--no-fund', '--prefix', PEERS_FOLDER], {
    stdio: ['ignore', 2, 2],
  });
}

async function startPeer(program, argsIn) {
  const home = mkdtempSync(join(tmpdir(), 'mcp-browser-bench-'));
  const env = {
    ...environmentIn(home),
    CHROME_DEVTOOLS_MCP_NO_USAGE_STATISTICS: '1',
    CHROME_DEVTOOLS_MCP_NO_UPDATE_CHECKS: '1',
  };
  const args = [join(PEERS_FOLDER, 'node_modules/.bin', program), '--headless', '--isolated', ...argsIn(home)];
  const transport = new StdioClientTransport({ command: process.execPath, args, env, cwd: home, stderr: 'ignore' });
  const client = new Client({ name: 'bench', version: '1' });
  await client.connect(transport);
  return {
    pid: transport.pid,
    use: (name, given) => call(client, name, given),
    stop: () => client.close().then(() => rmSync(home, { recursive: true, force: true, maxRetries: 10 })),
  };
}

function refIn(outline, pattern) {
  const ref = pattern.exec(outline)?.[1];
  if (!ref) throw new Error(`The outline has nothing like ${pattern}.`);
  return ref;
}

const ours = (engine) => async () => {
  const daemon = await startDaemon(['--engine', engine]);
  const client = await daemon.connect();
  const use = (name, args) => call(client, name, args);
  return {
    pid: daemon.pid,
    stop: daemon.stop,
    commandsSent: daemon.commandsSent,
    daemon,
    use,
    load: (url) => use('navigate', { url }),
    outline: () => use('accessibility_tree', { max_chars: 1_000_000 }),
    ref: (outline, label) => refIn(outline, new RegExp(`${label} \\[(e\\d+)`)),
    click: (selector) => use('click', { selector }),
    fill: (selector, value) => use('fill', { selector, value }),
    evaluate: (script) => use('eval_js', { script }),
    screenshot: () => use('screenshot'),
  };
};

async function playwright(...flags) {
  const { pid, use, stop } = await startPeer('playwright-mcp', (home) => {
    const config = join(home, 'config.json');
    writeFileSync(
      config,
      JSON.stringify({ browser: { browserName: 'chromium', launchOptions: { args: CHROMIUM_FLAGS } } }),
    );
    return ['--executable-path', CHROMIUM, '--config', config, ...flags];
  });
  return {
    pid,
    stop,
    use,
    load: (url) => use('browser_navigate', { url }),
    outline: () => use('browser_snapshot'),
    ref: (outline, label) => refIn(outline, new RegExp(`${label}.*?\\[ref=(\\w+)`)),
    click: (target) => use('browser_click', { target }),
    fill: (target, text) => use('browser_type', { target, text }),
    evaluate: (script) => use('browser_evaluate', { function: `() => ${script}` }),
    screenshot: () => use('browser_take_screenshot', { scale: 'css' }),
  };
}

async function devTools() {
  const flags = CHROMIUM_FLAGS.map((flag) => `--chromeArg=${flag}`);
  const peer = await startPeer('chrome-devtools-mcp', () => [
    '--executablePath',
    CHROMIUM,
    '--no-usageStatistics',
    '--no-performanceCrux',
    ...flags,
  ]);
  const use = (name, args) => peer.use(name, { pageId: 1, ...args });
  return {
    pid: peer.pid,
    stop: peer.stop,
    use,
    load: (url) => use('navigate_page', { url }),
    outline: () => use('take_snapshot'),
    ref: (outline, label) => refIn(outline, new RegExp(`uid=(\\w+) ${label}`)),
    click: (uid) => use('click', { uid }),
    fill: (uid, value) => use('fill', { uid, value }),
    evaluate: (script) => use('evaluate_script', { function: `() => ${script}` }),
    screenshot: () => use('take_screenshot'),
  };
}

const THEIRS = {
  playwright,
  // It then neither waits for the page after an action nor repeats the action as code.
  'playwright-tuned': () => playwright('--timeout-settle', '0', '--codegen', 'none'),
  devtools: devTools,
};
export const CONTENDERS = { webkitgtk: ours('webkitgtk'), minibrowser: ours('minibrowser'), ...THEIRS };

export const peersAmong = (names) => names.filter((name) => name in THEIRS);

export const oursAmong = (names) => names.filter((name) => !(name in THEIRS));
