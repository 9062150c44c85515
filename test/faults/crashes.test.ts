/** A part of the browser is killed under a running daemon. */

import { expect, test, vi } from 'vitest';
import { hasOwnWindow } from '../support/engine.ts';
import { accountSite, cookieCounts, redirect, SECRET, signIn } from '../support/logins.ts';
import { sample, thorough, thoroughIf } from '../support/matrix.ts';
import { scratchHome } from '../support/scratch.ts';
import { kill, openTab, PARTS, pidsOf, tabIds } from './support.ts';

// A test here starts the browser several times.
vi.setConfig({ testTimeout: 120_000 });

const SIGNED_IN = `signed in, token t-${SECRET}`;

/** A stranger gets a cookie of the same name, so only a second one shows that the login itself has been saved. */
async function signInForGood(home, site, agent) {
  site.route('/login', (response) => redirect(response, '/', [`sid=${SECRET}; HttpOnly; Path=/`, 'more=1']));
  await signIn(agent, site.origin);
  await expect.poll(() => cookieCounts(home)).toEqual({ '127.0.0.1': 2 });
}

test.for(sample(Object.entries(PARTS)))('the %s is killed when idle, and then in mid-call', async ([, name]) => {
  const [home, site] = [scratchHome(), await accountSite()];
  const agent = await (await home.start()).connect();
  await signInForGood(home, site, agent);
  const [account] = await tabIds(agent);
  const order = site.held('/order');
  const shop = await openTab(
    agent,
    site.page(`<title>Shop</title><button onclick="fetch('${order.url}', {method: 'POST'})">Buy</button>`, '/shop'),
  );
  const before = pidsOf(home, PARTS.driver);

  await kill(home, name);
  const first = await agent.result('read_text', { tab: account });
  expect(first.text).toMatch(/^not_found: The page in tab t\d+ is gone/);
  expect(first.notes).toContain('The browser was restarted.');
  expect(await agent.call('reload', { tab: account })).toContain(SIGNED_IN);
  expect(await tabIds(agent)).toEqual([account, shop]);
  expect(site.requestsTo('/shop')).toHaveLength(1);
  expect(await agent.call('reload')).toContain('title: Shop');
  expect(site.requestsTo('/shop')).toHaveLength(2);

  const clicking = agent.error('click', { selector: 'button' });
  await expect.poll(() => site.requestsTo('/order')).toHaveLength(1);
  await kill(home, name);
  expect(await clicking).toMatch(/^browser_unavailable: The browser ended during the call/);
  expect(await agent.call('reload', { tab: account })).toContain(SIGNED_IN);
  expect(await tabIds(agent)).toEqual([account, shop]);
  expect(site.requestsTo('/order')).toHaveLength(1);
  for (const part of [PARTS.driver, PARTS.browser, PARTS.Xvfb]) expect(pidsOf(home, part)).toHaveLength(1);
  expect(pidsOf(home, PARTS.driver)).not.toEqual(before);
});

const WAITS: Record<string, (url: string) => [tool: string, args: Record<string, unknown>]> = {
  'a load': (url) => ['navigate', { url, timeout_ms: 40_000 }],
  'a script': (url) => ['eval_js', { script: `fetch('${url}').catch(() => {}); await new Promise(() => {})` }],
  'a loop': (url) => ['eval_js', { script: `navigator.sendBeacon('${url}'); for (;;);` }],
};

// With a call that did not learn of the death, the answer would be `in_progress` or `timeout`.
test.for(
  sample(['WebKitNetworkPr', 'WebKitWebProces']).flatMap((name) =>
    sample(Object.keys(WAITS)).map((wait) => [name, wait] as const),
  ),
)('the death of %s ends a call that waits for %s, and leaves no process behind', async ([name, wait]) => {
  const [home, site] = [scratchHome(), await accountSite()];
  home.writeSettings({ command_timeout_ms: 40_000, call_wait_ms: 20_000 });
  const daemon = await home.start();
  const agent = await daemon.connect();
  await signInForGood(home, site, agent);
  const [tool = '', args] = WAITS[wait]?.(site.held('/never').url) ?? [];
  const waiting = agent.error(tool, args);
  await expect.poll(() => site.requestsTo('/never')).toHaveLength(1);
  await kill(home, name);
  expect(await waiting).toMatch(/^browser_unavailable: The browser ended during the call/);
  expect(await agent.call('navigate', { url: site.origin })).toContain('title: signed in');
  await daemon.program.stop();
  expect(pidsOf(home)).toEqual([]);
});

thoroughIf(hasOwnWindow)('the death of the network process is noticed with no call or load to show it', async () => {
  const [home, site] = [scratchHome(), await accountSite()];
  const agent = await (await home.start()).connect();
  await signInForGood(home, site, agent);
  await kill(home, 'WebKitNetworkPr');
  await expect.poll(() => pidsOf(home, PARTS.browser)).toEqual([]);
  expect(await agent.call('reload')).toContain('title: signed in');
});

thorough('a browser that keeps dying is restarted after ever longer pauses', async () => {
  const [home, site] = [scratchHome(), await accountSite()];
  const agent = await (await home.start(['--ephemeral'])).connect();
  await agent.call('navigate', { url: site.page('Hello') });
  for (const pauseMs of [0, 500, 1000]) {
    const killedAt = Date.now();
    await kill(home, PARTS.driver);
    const { isError, notes } = await agent.result('reload');
    expect(isError).toBe(false);
    expect(notes).toContain(pauseMs ? `after a pause of ${pauseMs / 1000} s` : 'The browser was restarted.');
    expect(Date.now() - killedAt).toBeGreaterThan(pauseMs);
  }
});
