/** The stand-in as a Mac, on which Safari is behind the owner's editor. */

import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import type { Agent } from '../support/agent.ts';
import { serveApp } from '../support/apps.ts';
import { Home } from '../support/daemon.ts';
import { sample, thorough } from '../support/matrix.ts';
import { SafariStandIn } from '../support/safari.ts';
import { scratchHome } from '../support/scratch.ts';
import { Site } from '../support/site.ts';

const [home, site] = [new Home(), new Site()];
const safari = new SafariStandIn(home);
let agent: Agent;

beforeAll(async () => {
  await site.listen();
  const env = { ...safari.withApps({ refusesRequests: true }), STAND_IN_MAC: '1', STAND_IN_STALL: '1' };
  ({ agent } = await safari.start(['--lazy', '--allow', 'dialog_accept'], {
    ...env,
    MCP_BROWSER_COMMAND_TIMEOUT_MS: '5000',
  }));
});
afterAll(() => home.remove().then(() => site.close()));

const open = (html) => agent.call('navigate', { url: site.page(html) });

test('a new session gives the focus back, also where a request for it is refused', async () => {
  await open('<p>First');
  expect(safari.frontApp).toBe('editor');
});

test('Command chords select, cut, paste and undo, each once', async () => {
  await open('<input id=a value=words><input id=b><input id=c onkeydown="event.preventDefault()" value=kept>');
  const press = (key, selector) => agent.call('press_key', { key, selector });
  expect(await agent.error('press_key', { key: 'Meta+V', selector: '#b' })).toMatch(
    /only what was copied in this browser/,
  );
  for (const field of ['#c', '#a'])
    for (const key of ['Meta+A', 'Meta+X']) await press(key, key === 'Meta+A' ? field : undefined);
  await press('Meta+V', '#b');
  expect(await agent.evaluate('[a.value, b.value, c.value]')).toEqual(['', 'words', 'kept']);
  await press('Meta+Z');
  expect(await agent.evaluate('b.value')).toBe('');
});

test.for(sample(['prosemirror', 'lexical', 'quill']))('fill replaces the text of %s', async (app) => {
  await agent.call('navigate', { url: await serveApp(site, app) });
  for (const value of ['old text', 'new'])
    expect(await agent.call('fill', { selector: '[contenteditable=true]', value })).toMatch(/^filled\n/);
  expect(await agent.call('read_text')).not.toContain('old');
});

test('a hidden window gives no screenshot and says so, in the live view too, and the session goes on', async () => {
  await open('<p>Here');
  safari.setState('hidden');
  await expect.poll(() => agent.evaluate('document.hidden')).toBe(true);
  expect(await agent.error('screenshot')).toMatch(/^unsupported: The window is hidden.*uncover/);
  const watched = () => home.askAsOwner('live/frame').then(() => home.askAsOwner('live/state'));
  await expect.poll(watched).toMatchObject({ tabs: [{ isHidden: true }] });
  safari.setState('behind');
  expect(await agent.call('read_text')).toBe('Here');
});

test('a command that is stuck behind the dialog of a load costs no session', async () => {
  expect(await open('<title>Past it</title><script>alert("Hello")</script>')).toContain('Hello');
  await agent.call('dialog', { action: 'accept' });
  expect(await agent.call('current_title')).toBe('Past it');
  expect(safari.commands().filter((command) => command === 'POST /session')).toHaveLength(1);
  expect(safari.violations()).toEqual([]);
});

thorough('the daemon goes by what doctor --deep measured, on that version of the browser', async () => {
  const own = scratchHome();
  const measured = new SafariStandIn(own, { state: 'behind' });
  const only = ['--only', 'chordBehind,frameCookies', '--json'];
  const { stdout } = await own.run(['doctor', '--deep', ...only, ...measured.args], {
    env: { ...measured.env, STAND_IN_MAC: '1' },
  });
  const { probes, browserVersion } = JSON.parse(stdout);
  expect(probes.map(({ found }) => found)).toEqual(["the top page's", 'does nothing']);

  const found = { pointerBehind: 'arrives' };
  writeFileSync(
    join(own.state, 'measurements.json'),
    JSON.stringify({ version: 1, engines: { safari: { browserVersion, found } } }),
  );
  const session = await measured.start();
  await session.agent.call('navigate', { url: site.page('<button>Go</button>') });
  await session.agent.call('click', { selector: 'button' });
  expect(measured.pointerActions()).toContain('behind');
});
