// One command for each step, as a coding agent works: `mcp-browser call` against agent-browser's own program.
import { execFile } from 'node:child_process';
import { chmodSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { CHROMIUM, CHROMIUM_FLAGS, CONTENDERS, oursAmong, PEERS_FOLDER, peersAmong } from './contenders.js';
import { against, Samples } from './samples.js';
import { BIN, check, environmentIn, pause, timed } from './support.js';

const ROUNDS = 9;
const MOST_STARTS = 1.6;
const SCRIPT = 'count.textContent';

const output = async (program, args, env) => (await promisify(execFile)(program, args, { env })).stdout;

async function repeat(note, work, task) {
  let last;
  for (let round = 0; round < ROUNDS; round++) {
    await pause();
    last = await timed(() => task(round));
    note(`${work} (ms)`, last.ms);
  }
  return last.result;
}

async function measure(shell, pages, note) {
  await shell.load(pages.small);
  await repeat(note, 'load', (round) => shell.load(`${pages.small}?${round}`));
  await repeat(note, 'click', () => shell.click('button'));
  await repeat(note, 'fill', (round) => shell.fill('label:first-of-type input', `Ada ${round}`));
  check(await repeat(note, 'script', () => shell.evaluate(SCRIPT)), String(ROUNDS), 'Clicking');
  await shell.load(pages.article);
  check(await repeat(note, 'outline of an article', shell.outline), 'Report a Bug', 'The outline');
}

async function measureOurs(name, pages, note) {
  const browser = await CONTENDERS[name]();
  const run = (...args) => output(process.execPath, [BIN, ...args], browser.daemon.env);
  const shell = {
    load: (url) => run('call', 'navigate', url),
    click: (selector) => run('call', 'click', selector),
    fill: (selector, value) => run('call', 'fill', selector, value),
    evaluate: (script) => run('call', 'eval_js', script),
    outline: () => run('call', 'accessibility_tree', '--max_chars', '1000000'),
  };
  try {
    await measure(shell, pages, note);
    await browser.load(pages.small);
    await repeat(note, 'the script through MCP', () => browser.evaluate(SCRIPT));
    await repeat(note, 'token', () => run('token'));
    await repeat(note, 'status', () => run('status'));
    await repeat(note, 'a bare start of Node', () => output(process.execPath, ['-e', ''], browser.daemon.env));
  } finally {
    await browser.stop();
  }
}

async function measureAgentBrowser(pages, note) {
  // The program itself, without the Node script that its package may put in front.
  const program = join(PEERS_FOLDER, `node_modules/agent-browser/bin/agent-browser-linux-${process.arch}`);
  chmodSync(program, 0o755);
  const home = mkdtempSync(join(tmpdir(), 'mcp-browser-bench-'));
  const env = {
    ...environmentIn(home),
    AGENT_BROWSER_EXECUTABLE_PATH: CHROMIUM,
    AGENT_BROWSER_ARGS: CHROMIUM_FLAGS.join('\n'),
  };
  const run = (...args) => output(program, args, env);
  const shell = {
    load: (url) => run('open', url),
    click: (selector) => run('click', selector),
    fill: (selector, value) => run('fill', selector, value),
    evaluate: (script) => run('eval', script),
    outline: () => run('snapshot'),
  };
  try {
    await measure(shell, pages, note);
  } finally {
    await run('close');
    rmSync(home, { recursive: true, force: true, maxRetries: 10 });
  }
}

export async function compareShells(names, pages) {
  const samples = new Samples();
  for (const name of oursAmong(names)) await measureOurs(name, pages, samples.of(name));
  if (peersAmong(names).length > 0) await measureAgentBrowser(pages, samples.of('agent-browser'));
  samples.print({});
  for (const name of oursAmong(names)) {
    const ms = (work) => samples.mediansOf(`${work} (ms)`)[name];
    const starts = (ms('script') - ms('the script through MCP')) / ms('a bare start of Node');
    console.log(`On ${name}, "call" adds ${starts.toFixed(2)} bare starts of Node${against(starts, MOST_STARTS)}.`);
  }
}
