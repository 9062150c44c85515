/** A part of the browser is killed under a running daemon. */
import { expect, test, vi } from 'vitest';
import { accountSite, cookieCounts, SECRET, signIn } from '../support/logins.ts';
import { scratchHome } from '../support/scratch.ts';
import { kill, openTab, PARTS, pidsOf, tabIds } from './support.ts';

// A test here starts the browser several times.
vi.setConfig({ testTimeout: 120_000 });

const SIGNED_IN = `signed in, token t-${SECRET}`;

test.for(Object.entries(PARTS))('the %s is killed when idle, and then in mid-call', async ([, name]) => {
  const [home, site] = [scratchHome(), await accountSite()];
  const agent = await (await home.start()).connect();
  await signIn(agent, site.origin);
  const [account] = await tabIds(agent);
  const order = site.held('/order');
  const shop = await openTab(
    agent,
    site.page(`<title>Shop</title><button onclick="fetch('${order.url}', {method: 'POST'})">Buy</button>`, '/shop'),
  );
  await expect.poll(() => cookieCounts(home)).toEqual({ '127.0.0.1': 1 });
  const before = pidsOf(home, PARTS.driver);

  await kill(home, name);
  const first = await agent.result('current_title', { tab: account });
  expect(first).toMatchObject({ isError: false, text: SIGNED_IN });
  expect(first.notes).toMatch(/The browser was restarted\..*loaded again/);
  expect(await tabIds(agent)).toEqual([account, shop]);
  expect(site.requestsTo('/shop')).toHaveLength(1);
  expect(await agent.call('current_title')).toBe('Shop');
  expect(site.requestsTo('/shop')).toHaveLength(2);

  const clicking = agent.error('click', { selector: 'button' });
  await expect.poll(() => site.requestsTo('/order')).toHaveLength(1);
  await kill(home, name);
  expect(await clicking).toMatch(/^browser_unavailable: The browser ended during the call/);
  expect(await agent.call('current_title', { tab: account })).toBe(SIGNED_IN);
  expect(await tabIds(agent)).toEqual([account, shop]);
  expect(site.requestsTo('/order')).toHaveLength(1);
  for (const part of [PARTS.driver, PARTS.browser, PARTS.Xvfb]) expect(pidsOf(home, part)).toHaveLength(1);
  expect(pidsOf(home, PARTS.driver)).not.toEqual(before);
});

test('a browser that keeps dying is restarted after ever longer pauses', async () => {
  const [home, site] = [scratchHome(), await accountSite()];
  const agent = await (await home.start(['--ephemeral'])).connect();
  await agent.call('navigate', { url: site.page('Hello') });
  for (const pauseMs of [0, 500, 1000]) {
    const killedAt = Date.now();
    await kill(home, PARTS.driver);
    const { isError, notes } = await agent.result('current_url');
    expect(isError).toBe(false);
    expect(notes).toContain(pauseMs ? `after a pause of ${pauseMs / 1000} s` : 'The browser was restarted.');
    expect(Date.now() - killedAt).toBeGreaterThan(pauseMs);
  }
});
