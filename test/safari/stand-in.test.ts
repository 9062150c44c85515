/** "No violation" in the other files means something only if the stand-in notices them. */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { expect, onTestFinished, test } from 'vitest';
import { freePort } from '../../src/system/ports.ts';
import { Program, SAFARIDRIVER } from '../support/daemon.ts';
import { send } from '../support/http.ts';
import { SafariStandIn } from '../support/safari.ts';
import { scratchHome, scratchSite } from '../support/scratch.ts';

test('the stand-in enforces the limits of Safari', async () => {
  const safari = new SafariStandIn(scratchHome());
  const [site, port] = [await scratchSite(), await freePort()];
  const start = () => spawn(SAFARIDRIVER, ['--port', String(port)], { env: { ...process.env, ...safari.env } });
  const driver = new Program(start());
  onTestFinished(async () => void (await driver.stop()));
  const ask = async (route: string, body?: object) =>
    JSON.parse(await (await send(port, route, {}, JSON.stringify(body))).ended).value;
  const create = (more = {}) =>
    ask('POST /session', { capabilities: { alwaysMatch: { browserName: 'safari', ...more } } });
  await expect.poll(() => ask('GET /status')).toMatchObject({ ready: true });
  expect(await once(start(), 'exit')).toEqual([1, null]);

  for (const more of [{ acceptInsecureCerts: false }, { webSocketUrl: true }, { browserName: 'chrome' }])
    expect((await create(more)).error).toBe('session not created');
  const at = `/session/${(await create()).sessionId}`;
  expect((await create()).message).toContain('already paired');
  await ask(`POST ${at}/url`, { url: site.page('') });
  const missing = await ask(`POST ${at}/element`, { using: 'css selector', value: 'b' });
  expect(missing.error).toBe('stale element reference');
  await ask(`POST ${at}/print`, {});
  await ask(`POST ${at}/actions`, { actions: [{ type: 'key', actions: [{ type: 'keyDown', value: '\uE050' }] }] });
  await ask(`POST ${at}/cookie`, { cookie: { name: 'a', value: '1' } });
  await ask(`POST ${at}/cookie`, { cookie: { name: 'b', value: '1', sameSite: 'Lax', domain: 'other.test' } });
  await ask(`POST ${at}/execute/sync`, { script: 'document.cookie = "c=1"', args: [] });
  expect(await ask(`GET ${at}/cookie`)).toMatchObject([{ name: 'c', sameSite: 'None' }]);
  await expect(send(port, `GET ${at}/url`, { 'content-length': 2 }, '{}')).rejects.toThrow();
  void ask(`POST ${at}/url`, { url: site.held('/slow').url }).catch(() => {});
  await expect.poll(() => site.requestsTo('/slow')).toHaveLength(1);
  void ask(`GET ${at}/title`).catch(() => {});

  await expect
    .poll(() => safari.violations())
    .toEqual([
      'capability acceptInsecureCerts',
      'capability webSocketUrl',
      'browserName chrome',
      'print',
      'right-hand modifier',
      'cookie without sameSite',
      'cookie for a foreign domain',
      'GET /url with a body',
      'GET /title overlaps another command',
    ]);
  await driver.stop();
  expect(safari.isPaired).toBe(true);
});
