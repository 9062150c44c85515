// What the benchmarks share: a daemon in a scratch home, a real MCP client, and medians.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';

/** BENCH_BIN names another build's, to compare with. */
export const BIN = process.env.BENCH_BIN ?? fileURLToPath(new URL('../bin/mcp-browser.js', import.meta.url));
const COUNTER = new URL('count-commands.js', import.meta.url).href;
/** Long enough for caches to cool and for two clicks not to make a double click, as while an agent thinks. */
const PAUSE_MS = 600;

export const pause = () => sleep(PAUSE_MS);

export function check(result, expected, what) {
  if (!result.includes(expected)) throw new Error(`${what} did not work: ${result.slice(0, 300)}`);
}

export function median(values) {
  return values.toSorted((a, b) => a - b)[values.length >> 1];
}

export async function timed(task) {
  const started = performance.now();
  const result = await task();
  return { result, ms: performance.now() - started };
}

/** Gives all the text of a result, and throws on an error. */
export async function call(client, name, args = {}) {
  const { content, isError } = await client.callTool({ name, arguments: args }, undefined, { timeout: 300_000 });
  const text = content.map((block) => block.text ?? '').join('\n');
  if (isError) throw new Error(`${name}: ${text}`);
  return text;
}

/** The same for every contender, since a variable such as NODE_EXTRA_CA_CERTS slows Node's start. */
export function environmentIn(home) {
  return { PATH: process.env.PATH, HOME: home };
}

/** `standIn`: the variables of the stand-in for safaridriver, which has a display of its own. */
export async function startDaemon(args, standIn) {
  const home = mkdtempSync(join(tmpdir(), 'mcp-browser-bench-'));
  const tally = join(home, 'commands');
  const env = { ...environmentIn(home), ...standIn, MCP_BROWSER_HOME: home, BENCH_TALLY: tally };
  const start = [BIN, 'start', '--port', '0', ...(standIn ? [] : ['--headless']), ...args];
  const child = spawn(process.execPath, ['--import', COUNTER, ...start], { env, stdio: ['ignore', 'pipe', 'inherit'] });
  const exited = once(child, 'exit');
  const url = await new Promise((resolve, reject) => {
    child.stdout.on('data', (text) => /listening on/.test(text) && resolve(/listening on (\S+)/.exec(text)[1]));
    exited.then(() => reject(new Error('The daemon did not start.')));
  });
  const token = JSON.parse(readFileSync(join(home, 'secrets', 'token.json'), 'utf8')).value;
  const clients = [];
  return {
    home,
    env,
    url,
    pid: child.pid,
    commandsSent: () => statSync(tally).size,
    async connect() {
      const client = new Client({ name: 'bench', version: '1' });
      const requestInit = { headers: { authorization: `Bearer ${token}` } };
      await client.connect(new StreamableHTTPClientTransport(new URL(url), { requestInit }));
      clients.push(client);
      return client;
    },
    async stop() {
      await Promise.all(clients.map((client) => client.close()));
      child.kill();
      await exited;
      rmSync(home, { recursive: true, force: true });
    },
  };
}
