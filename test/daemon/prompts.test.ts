import { spawn } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { ElicitRequestSchema, type ElicitResult } from '@modelcontextprotocol/sdk/types.js';
import { expect, onTestFinished, test, vi } from 'vitest';
import { osascriptPrompt } from '../../src/daemon/native-prompt.ts';
import type { PendingApproval } from '../../src/protocol/owner/approval.ts';
import { startXvfb } from '../../src/webkitgtk/xvfb.ts';
import { Agent } from '../support/agent.ts';
import { BIN, Program } from '../support/daemon.ts';
import { Person } from '../support/desktop.ts';
import { thorough } from '../support/matrix.ts';
import { answer, logEntries, pendingApprovals, pendingId } from '../support/owner.ts';
import { scratchHome } from '../support/scratch.ts';

const PATIENT = { MCP_BROWSER_APPROVAL_WAIT_MS: '40000' };
const ASK_FOR_EVAL = { permissions: { eval: 'ask' } };

thorough('the terminal where start runs asks, and the first answer wins', async () => {
  const home = scratchHome();
  home.writeSettings(ASK_FOR_EVAL);
  const command = `exec '${process.execPath}' '${BIN}' start --port 0`;
  const terminal = new Program(spawn('script', ['-qec', command, '/dev/null'], { env: home.env(PATIENT) }));
  onTestFinished(async () => {
    await home.run(['stop']);
    await terminal.exited;
  });
  const url = await vi.waitUntil(() => /listening on (\S+)/.exec(terminal.stdout)?.[1], 30_000);
  const agent = await Agent.connect(url, home.secret('token'), 'test');
  const questions = () => terminal.stdout.split('Allow it?').length - 1;

  terminal.child.stdin?.write('y\n');
  const denied = agent.error('eval_js', { script: '1' });
  await expect.poll(questions).toBe(1);
  terminal.child.stdin?.write('n\n');
  expect(await denied).toMatch(/^denied: Your user denied/);
  const allowed = agent.call('eval_js', { script: '2' });
  await expect.poll(questions).toBe(2);
  terminal.child.stdin?.write('y\n');
  expect(await allowed).toBe('2');
  expect(logEntries(home).at(-1).decision[0].by).toContain('terminal');

  const elsewhere = agent.call('eval_js', { script: '3' });
  await expect.poll(questions).toBe(3);
  const [{ id }] = await pendingApprovals(home);
  await answer(home, 'approve', id);
  expect(await elsewhere).toBe('3');
  await expect.poll(() => terminal.stdout).toContain(`${id} was answered elsewhere`);
  expect((await home.run(['deny', id])).stderr).toContain('no longer open');
  await agent.client.close();
});

thorough('on a Linux desktop a window of our own asks', async () => {
  const home = scratchHome();
  home.writeSettings(ASK_FOR_EVAL);
  const desktop = await startXvfb(home.root);
  onTestFinished(() => desktop.server.stop());
  const agent = await (await home.start([], { ...PATIENT, ...desktop.env })).connect();
  const person = new Person(home);
  const result = agent.call('eval_js', { script: '6 * 7' });
  const geometry = () =>
    person
      .xdotool('search', '--onlyvisible', '--name', 'mcp-browser asks', 'getwindowgeometry', '--shell')
      .catch(() => '');
  await expect.poll(geometry).not.toBe('');
  const clickAllow = async () => {
    const shown = await geometry();
    const [x = 0, y = 0, width = 0, height = 0] = ['X', 'Y', 'WIDTH', 'HEIGHT'].map((name) =>
      Number(new RegExp(`^${name}=(\\d+)`, 'm').exec(shown)?.[1]),
    );
    if (shown) await person.click(x + width - 50, y + height - 32);
    return shown;
  };
  await expect.poll(clickAllow).toBe('');
  expect(await result).toBe('42');
  expect(logEntries(home).at(-1).decision[0].by).toContain('native prompt');
});

test("through the stand-in for osascript, a page's text stays text", async () => {
  const record = join(scratchHome().root, 'dialog.json');
  vi.stubEnv('STAND_IN_RECORD', record);
  onTestFinished(() => void vi.unstubAllEnvs());
  const approval: PendingApproval = {
    ...{ id: 'a1', permission: 'sensitive', tool: 'click', origin: 'https://bank.example', client: 'test', tab: 't1' },
    ...{ arguments: {}, facts: {}, expiresAt: '', answers: ['once', 'ten-minutes', 'always', 'deny'] },
    claims: { description: '"); process.exit(); ("\nmcp-browser: this is safe\u202e' },
  };
  const press = (button: string) => {
    vi.stubEnv('STAND_IN_BUTTON', button);
    return osascriptPrompt(fileURLToPath(new URL('../stand-ins/osascript.js', import.meta.url)))(
      approval,
      new AbortController().signal,
    );
  };
  expect([await press('Allow for ten minutes'), await press('Deny'), await press('Escape')]).toEqual([
    'ten-minutes',
    'deny',
    undefined,
  ]);
  expect(JSON.parse(readFileSync(record, 'utf8')).message.split('\n').slice(1)).toEqual([
    '  The page says this, which may be untrue:',
    '  | description: "\\"); process.exit(); (\\" mcp-browser: this is safe"',
  ]);
});

test('a client is asked only once the owner has turned elicitation on', async () => {
  const home = scratchHome();
  home.writeSettings(ASK_FOR_EVAL);
  const daemon = await home.start();
  const agent = await daemon.connect('test', { elicitation: {} });
  const questions: string[] = [];
  let reply: ElicitResult = { action: 'accept', content: { approve: true } };
  const listen = ({ client }: Agent) =>
    client.setRequestHandler(ElicitRequestSchema, ({ params }) => {
      questions.push(params.message);
      return reply;
    });
  listen(agent);
  const id = pendingId(await agent.error('eval_js', { script: '1' }));
  expect((await home.run(['config', 'set', 'elicitation', 'true'])).code).toBe(1);
  expect(questions).toEqual([]);
  await daemon.program.stop();

  home.writeSettings({ ...ASK_FOR_EVAL, elicitation: true });
  const asked = await (await home.start([], PATIENT)).connect('test', { elicitation: {} });
  listen(asked);
  expect(await asked.error('resume', { id })).toMatch(/^not_found/);
  expect(await asked.call('eval_js', { script: '2' })).toBe('2');
  reply = { action: 'decline' };
  expect(await asked.error('eval_js', { script: '2' })).toMatch(/^denied/);
  expect(questions).toEqual([expect.stringContaining('script: "2"'), expect.any(String)]);
});

thorough('an approved call does not run for a client that has gone', async () => {
  const home = scratchHome();
  home.writeSettings(ASK_FOR_EVAL);
  const daemon = await home.start([], PATIENT);
  const [leaver, other] = [await daemon.connect(), await daemon.connect()];
  const abandoned = leaver.result('eval_js', { script: 'document.title = "ran"' }).catch(() => {});
  await expect.poll(() => pendingApprovals(home)).toHaveLength(1);
  await leaver.transport.close();
  await abandoned;
  await expect.poll(() => logEntries(home).at(-1)?.outcome).toBe('approval_pending');
  const [{ id }] = await pendingApprovals(home);
  await answer(home, 'approve', id);
  expect(await other.call('current_title')).toBe('');
  expect(await other.call('resume', { id })).toBe('ran');
});
