import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import type { Home } from '../support/daemon.ts';
import { killAll } from '../support/kill.ts';
import {
  accountSite,
  cookieCounts,
  on,
  redirect,
  SECRET,
  SIGNED_IN,
  signIn,
  testSavedLogins,
} from '../support/logins.ts';
import { sample, thorough } from '../support/matrix.ts';
import { SafariStandIn } from '../support/safari.ts';
import { scratchHome } from '../support/scratch.ts';

function start(home: Home) {
  const safari = new SafariStandIn(home);
  onTestFinished(() => expect(safari.violations()).toEqual([]));
  return safari.start();
}

testSavedLogins(start, async (home, run) => {
  await killAll(home, run);
  // As quitting Safari does.
  rmSync(join(home.root, 'stand-in', 'paired'));
});

/** A new daemon with a saved login for each name under localhost, none of them in the browser yet. */
async function restartedWith(names: string[]) {
  const [home, site] = [scratchHome(), await accountSite()];
  const first = await start(home);
  for (const name of names) await signIn(first.agent, on(site, `${name}.localhost`));
  await first.daemon.program.stop();
  site.requests.length = 0;
  const requestsAt = (name: string) => site.requests.filter(({ headers }) => headers.host?.startsWith(`${name}.`));
  return { home, site, requestsAt, ...(await start(home)) };
}

thorough('a link, a redirect and a popup each end up signed in, and other sites get no request', async () => {
  const { site, agent, requestsAt } = await restartedWith(['link', 'hop', 'short', 'popup', 'other']);
  site.route('/to-hop', (response) => redirect(response, on(site, 'hop.localhost')));
  const short = site.route('/to-short', (response) => redirect(response, on(site, 'short.localhost')));
  const url = site.page(`<a id=link href="${on(site, 'link.localhost')}">Link</a> <a id=hop href=/to-hop>Hop</a>
    <button onclick="window.open('${on(site, 'popup.localhost')}')">Popup</button>`);
  const click = async (selector: string) => {
    await agent.call('navigate', { url });
    return agent.call('click', { selector });
  };

  expect(await click('#link')).toContain(SIGNED_IN);
  expect(requestsAt('link').filter((request) => request.url === '/')).toHaveLength(1);
  const hopped = await click('#hop');
  expect(hopped).toContain('restored only after the page had loaded, so it was loaded again');
  expect(hopped).toContain(SIGNED_IN);
  const redirected = await agent.call('navigate', { url: short });
  expect(redirected).toContain(SIGNED_IN);
  expect(redirected).toContain('loaded again');
  expect(site.requestsTo('/to-short')).toHaveLength(1);
  expect(await click('button')).toMatch(/restored only after tab t\d+ had loaded, so it was loaded again/);
  expect((await agent.json('list_tabs')).map(({ title }: { title: string }) => `title: ${title}`)).toContain(SIGNED_IN);
  expect(requestsAt('other')).toEqual([]);
});

thorough('a form that posts to a site is not sent again, and the signed-out answer is not saved', async () => {
  const { home, site, agent, daemon, requestsAt } = await restartedWith(['shop']);
  const shop = on(site, 'shop.localhost');
  await agent.call('navigate', { url: site.page(`<form method=post action="${shop}"><button>Buy</button></form>`) });
  expect(await agent.call('click', { selector: 'button' })).toContain('so it was not loaded again');
  expect(requestsAt('shop').filter(({ url }) => url === '/')).toMatchObject([{ method: 'POST' }]);
  await daemon.program.stop();
  expect(await (await start(home)).agent.call('navigate', { url: shop })).toContain(SIGNED_IN);
});

thorough('a page that goes to a site by itself is told of, and keeps the login', async () => {
  const { site, agent } = await restartedWith(['shop']);
  const signal = site.held('/signal');
  const shop = on(site, 'shop.localhost');
  const script = `<script>setInterval(() => window.asked ??= fetch('/signal').then(() => location = '${shop}'), 50)</script>`;
  await agent.call('navigate', { url: site.page(script) });
  signal.release();
  await expect.poll(async () => (await agent.result('get_cookies')).notes).toContain('before its saved login');
  expect(await agent.call('reload')).toContain(SIGNED_IN);
});

thorough(
  'a host whose robots.txt leads away is restored from its first real page, and can be signed out of',
  async () => {
    const { home, site, agent } = await restartedWith(['shop']);
    site.route('/robots.txt', (response) => redirect(response, `${site.origin}/bye`));
    expect(await agent.call('navigate', { url: on(site, 'shop.localhost') })).toContain(SIGNED_IN);
    await agent.call('click', { selector: '#out' });
    await expect.poll(() => cookieCounts(home)).toEqual({});
  },
);

thorough('a blocked host of a group gets no request', async () => {
  const { home, site, agent, daemon, requestsAt } = await restartedWith(['shop', 'ads']);
  home.writeSettings({
    blocked_origins: ['ads.localhost'],
    login_groups: { 'shop.localhost': [on(site, 'ads.localhost')] },
  });
  expect(await agent.call('navigate', { url: on(site, 'shop.localhost') })).toContain(SIGNED_IN);
  await agent.call('click', { selector: '#out' });
  await daemon.program.stop();
  expect(requestsAt('ads')).toEqual([]);
  expect(await cookieCounts(home)).toEqual({ 'ads.localhost': 1 });
});

thorough('a sign-in by fetch is saved, though no page shows its cookie', async () => {
  const [home, site] = [scratchHome(), await accountSite()];
  const { agent } = await start(home);
  site.route('/v1/session', (response) => response.setHeader('set-cookie', `api=${SECRET}; HttpOnly`).end());
  const api = on(site, 'shop.localhost', '/v1/session');
  site.page(`<button onclick="fetch('${api}', {method: 'POST'})">In</button>`, '/app');
  await agent.call('navigate', { url: on(site, 'shop.localhost', '/app') });
  await agent.call('click', { selector: 'button' });
  await expect.poll(() => cookieCounts(home)).toEqual({ 'shop.localhost': 1 });
});

thorough('SameSite cookies that a page hides, having come from another site, are saved and stay saved', async () => {
  const [home, site] = [scratchHome(), await accountSite()];
  const shop = on(site, 'shop.localhost', '/landing');
  const cookies = ['strict=1; SameSite=Strict', 'lax=1; SameSite=Lax'];
  site.route('/landing', (response) =>
    response.writeHead(200, { 'content-type': 'text/html', 'set-cookie': cookies.splice(0) }).end('Shop'),
  );
  const { agent, daemon } = await start(home);
  const url = site.page(`<form method=post action="${shop}"><button>Go</button></form>`);
  for (const _ of ['given', 'hidden']) {
    await agent.call('navigate', { url });
    await agent.call('click', { selector: 'button' });
    await expect.poll(() => cookieCounts(home)).toEqual({ 'shop.localhost': 2 });
  }
  await daemon.program.stop();
  expect(await cookieCounts(home)).toEqual({ 'shop.localhost': 2 });
});

test.for(sample(['click', 'navigate']))(
  'a one-time link by %s is requested once, and its login wins over the saved one',
  async (tool) => {
    const { home, site, agent, daemon } = await restartedWith(['shop']);
    const who = on(site, 'shop.localhost', '/who');
    site.route('/who', (response, { headers }) =>
      response.setHeader('content-type', 'text/html').end(`<title>${headers.cookie}</title>`),
    );
    site.route('/enter', (response) => redirect(response, who, ['sid=bob; HttpOnly; Path=/']));
    const url = site.route('/l/8f3a', (response) => redirect(response, on(site, 'shop.localhost', '/enter')));
    if (tool === 'click') await agent.call('navigate', { url: site.page(`<a href=${url}>Enter</a>`) });
    expect(await agent.call(tool, tool === 'click' ? { selector: 'a' } : { url })).toContain('title: sid=bob');
    expect(['/l/8f3a', '/enter', '/who'].map((path) => site.requestsTo(path).length)).toEqual([1, 1, 1]);
    await daemon.program.stop();
    expect(await (await start(home)).agent.call('navigate', { url: who })).toContain('title: sid=bob');
  },
);

test('a page with no login is given no cookie', async () => {
  const [home, site] = [scratchHome(), await accountSite()];
  const safari = new SafariStandIn(home);
  const { agent, daemon } = await safari.start();
  await agent.call('navigate', { url: `${site.origin}/bye` });
  await daemon.program.stop();
  expect(safari.steps()).toContain('GET /cookie');
  expect(safari.steps()).not.toContain('POST /cookie');
});
