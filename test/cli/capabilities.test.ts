import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { settingsSchema } from '../../src/store/settings/settings-schema.ts';
import { WebDriverTab } from '../../src/webdriver/tab.ts';
import { scratchHome } from '../support/scratch.ts';

const CLOUD = { platformName: 'iOS', 'cloud:options': { login: 'ada-l', pw: ['hunter2'], video: true } };

test('setting them takes --yes, and no command shows a credential', async () => {
  const home = scratchHome();
  const set = ['config', 'set', 'capabilities', JSON.stringify(CLOUD)];
  expect(await home.run(set)).toMatchObject({ code: 1, stderr: expect.stringContaining('--yes') });
  expect((await home.run([...set, '--yes'])).code).toBe(0);
  const shown = { platformName: 'iOS', 'cloud:options': { login: '***', pw: ['***'], video: true } };
  expect(JSON.parse((await home.run(['config', 'get', 'capabilities'])).stdout)).toEqual(shown);
  expect(JSON.parse((await home.run(['config', 'get'])).stdout).capabilities).toEqual(shown);
  const broken = await home.run(['config', 'get'], { env: { MCP_BROWSER_CAPABILITIES: '{"pw": "hunter2"' } });
  expect(broken.stderr).toBe('mcp-browser: MCP_BROWSER_CAPABILITIES must be a JSON object.\n');
  expect((await home.run(['config', 'unset', 'capabilities'])).code).toBe(0);
});

test.each(['pageLoadStrategy', 'unhandledPromptBehavior', 'webSocketUrl', 'alwaysMatch'])('%s is refused', (key) => {
  expect(settingsSchema.safeParse({ capabilities: { [key]: 'x' } }).error?.message).toContain(`cannot hold ${key}`);
});

test('our own window cannot be swapped for another program', async () => {
  const home = scratchHome();
  home.writeSettings({ capabilities: { 'webkitgtk:browserOptions': { binary: '/bin/true' } } });
  const { code, stderr } = await home.run(['start', '--port', '0']);
  expect([code, stderr]).toEqual([2, expect.stringContaining('webkitgtk:browserOptions')]);
});

test("they reach the driver beside the daemon's own, and a refusal that repeats them is masked", async () => {
  const requests: unknown[] = [];
  const hub = createServer(async (request, response) => {
    requests.push(await json(request));
    const value = { error: 'session not created', message: `No node has ${JSON.stringify(CLOUD)}` };
    response.writeHead(500, { 'content-type': 'application/json' }).end(JSON.stringify({ value }));
  }).listen(0, '127.0.0.1');
  onTestFinished(() => void hub.close());
  await once(hub, 'listening');
  const home = scratchHome();
  home.writeSettings({ capabilities: { ...CLOUD, browserName: 'Safari' } });
  const url = `http://127.0.0.1:${(hub.address() as AddressInfo).port}`;
  const daemon = await home.start(['--lazy', '--engine', 'safari', '--webdriver-url', url]);
  const message = await (await daemon.connect()).error('current_url');

  const alwaysMatch = { ...CLOUD, browserName: 'Safari', pageLoadStrategy: 'none', unhandledPromptBehavior: 'ignore' };
  expect(requests).toMatchObject([{ capabilities: { alwaysMatch } }]);
  expect(message).toMatch(/No node has .*iOS.*\*\*\*.*capabilities setting/);
  expect(message + daemon.program.stderr + (await home.run(['status'])).stdout).not.toMatch(/hunter2|ada-l/);
});

test("a tab is ready even where its window has a fixed size, as a phone's has", async () => {
  const setUpWhere = (name: string) => {
    const driver = { setWindowRect: () => Promise.reject(Object.assign(new Error(name), { name })) };
    const session = { run: (_: unknown, command: (given: object) => unknown) => command(driver) };
    return new WebDriverTab({ session } as never, 'handle').setUp(true);
  };
  await setUpWhere('unsupported operation');
  await expect(setUpWhere('no such window')).rejects.toThrow();
});
