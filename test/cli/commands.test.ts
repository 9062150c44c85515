/** `status`, `call`, `doctor` and `stop`. */
import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { useBrowser } from '../support/browser.ts';
import { processesOf } from '../support/processes.ts';
import { scratchHome, scratchSite } from '../support/scratch.ts';

describe('with a daemon', () => {
  const t = useBrowser();
  const call = (tool: string, args: object = {}) => t.home.run(['call', tool, JSON.stringify(args)]);

  test('status and doctor describe it', async () => {
    expect((await t.home.run(['status'])).stdout).toMatch(/webkitgtk [\d.]+, open, 1 tab\nclients +1\n/);
    const status = JSON.parse((await t.home.run(['status', '--json'])).stdout);
    expect(status).toMatchObject({ running: true, url: t.daemon.url, pid: t.daemon.program.child.pid });
    expect(await t.home.run(['doctor'])).toMatchObject({ code: 0, stdout: expect.stringContaining(t.daemon.url) });
  });

  test("call's current tab carries over, whatever other clients do", async () => {
    await call('new_tab', { url: t.site.page('<title>Shell</title>') });
    await t.agent.call('new_tab', { url: t.site.page('<title>Agent</title>') });
    expect(await t.home.run(['call', 'current_title'])).toEqual({ code: 0, stdout: 'Shell\n', stderr: '' });
  });

  test('call reads standard input, prints JSON, and keeps page text from steering the terminal', async () => {
    const input = JSON.stringify({ script: '"\x1b[2J\x9b"' });
    expect((await t.home.run(['call', 'eval_js', '-'], { input })).stdout).toBe('\\u001b[2J\\u009b\n');
    const { stdout } = await t.home.run(['call', 'eval_js', input, '--json']);
    expect(JSON.parse(stdout).content).toEqual([{ type: 'text', text: '\x1b[2J\x9b' }]);
  });

  test('call saves an image and prints its path', async () => {
    const path = (await call('screenshot')).stdout.trim();
    expect(readFileSync(path).toString('latin1', 1, 4)).toBe('PNG');
  });

  test('a failed call exits with 1, and bad JSON with 2 and without being repeated', async () => {
    expect(await call('navigate')).toEqual({ code: 1, stdout: '', stderr: expect.stringMatching(/^invalid_argument/) });
    const { code, stderr } = await t.home.run(['call', 'fill', '{value: hunter2}']);
    expect([code, stderr.includes('hunter2')]).toEqual([2, false]);
  });

  test('stop returns once it has gone', async () => {
    expect(await t.home.run(['stop'])).toEqual({ code: 0, stdout: 'The daemon has stopped.\n', stderr: '' });
    expect(processesOf(t.home)).toEqual([]);
  });
});

describe('without one', () => {
  test('status fails and says how to start it, and stop has nothing to do', async () => {
    const home = scratchHome();
    const advice = expect.stringContaining('mcp-browser start');
    expect(await home.run(['status'])).toMatchObject({ code: 1, stdout: advice });
    expect(JSON.parse((await home.run(['status', '--json'])).stdout)).toEqual({ running: false });
    expect((await home.run(['stop'])).code).toBe(0);
  });

  test('doctor opens a browser, and closes it again', async () => {
    const home = scratchHome();
    const { code, stdout } = await home.run(['doctor', '--port', '0']);
    expect(stdout).toMatch(/ok +browser +webkitgtk [\d.]+ opened a session/);
    expect([code, processesOf(home)]).toEqual([0, []]);
  });

  test('doctor names each problem with its fix, and its flags hold beside broken settings', async () => {
    const home = scratchHome();
    const { port } = new URL((await scratchSite()).origin);
    home.writeSettings('{');
    const { code, stdout } = await home.run(['doctor', '--json', '--port', port, '--driver-path', '/no/driver']);
    expect(JSON.parse(stdout).filter(({ ok }: { ok: boolean }) => !ok)).toMatchObject([
      { name: 'settings', problem: expect.stringContaining('config reset') },
      { name: 'driver', problem: expect.stringContaining('correct --driver-path') },
      { name: 'port', problem: expect.stringContaining('config set port') },
    ]);
    expect(code).toBe(1);
  });
});
