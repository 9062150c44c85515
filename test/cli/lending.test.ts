/** Logins from a real Chromium and a real Firefox, while they run. */
import { mkdirSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { useDashboard } from '../support/dashboard.ts';
import { openChromium, openFirefox } from '../support/other-browsers.ts';

const dashboard = useDashboard({ args: ['--engine', 'minibrowser'] });
const at = (host, path) => dashboard.site.origin.replace('127.0.0.1', `${host}.localhost`) + path;
const TOKEN = `Grüße 世界 ${'long '.repeat(300)}`;
const browsers = [];

beforeAll(async () => {
  const { site, home } = dashboard;
  const redirect = (response, location, cookies = []) =>
    response.writeHead(302, { location, 'set-cookie': cookies }).end();
  const appOf = (request) => new URL(request.url, site.origin).search.slice(1);
  site.route('/start', (response, request) => redirect(response, at('sso', `/authorize?${appOf(request)}`)));
  site.route('/authorize', (response, request) =>
    redirect(response, at(appOf(request), '/callback'), ['sso=provider-value; HttpOnly; Max-Age=9999']),
  );
  site.route('/callback', (response) =>
    redirect(response, '/welcome', ['sid=ada; HttpOnly; SameSite=Lax', 'theme=dark; Max-Age=9999']),
  );
  site.page(
    `<script>localStorage.token = ${JSON.stringify(TOKEN)}; localStorage.plain = 'x'; fetch('/stored')</script>`,
    '/welcome',
  );
  site.route('/home', (response, { headers }) =>
    response
      .setHeader('content-type', 'text/html; charset=utf-8')
      .end(
        `<h1>${/sid=ada/.test(headers.cookie) ? 'Hello Ada' : 'Signed out'}</h1><p id=t></p><script>t.append(localStorage.token ?? '')</script>`,
      ),
  );
  browsers.push(openChromium(home, at('mail', '/start?mail')), openFirefox(home, at('bank', '/start?bank')));
  await vi.waitUntil(() => site.requestsTo('/stored').length === 2, { timeout: 80_000 });
});
afterAll(() => Promise.all(browsers.map((each) => each.stop())));

const cookies = (...words) => dashboard.home.run(['cookies', ...words]);

test('the browsers are listed, and a script lends nothing without --yes or --domain', async () => {
  const listed = JSON.parse((await cookies('browsers', '--json')).stdout);
  expect(listed.map(({ browser }) => browser)).toEqual(['chromium', 'firefox']);
  expect((await cookies('import', '--from', 'chromium', '--domain', 'mail.localhost')).stderr).toMatch(
    /terminal, or add --yes/,
  );
  expect((await cookies('import', '--from', 'chromium', '--yes')).stderr).toMatch(/needs --domain/);
  expect((await cookies('import', '--from', 'firefox', '--domain', 'never.localhost', '-y')).stderr).toMatch(
    /Firefox has no login for never.localhost.*Sign in there/,
  );
});

test("Firefox's login is taken for the named site alone, with its session cookie and storage", async () => {
  const { home, agent } = dashboard;
  const temporary = join(home.root, 'temporary');
  mkdirSync(temporary);
  const lend = () =>
    home.run(['cookies', 'import', '--from', 'Firefox', '--domain', 'bank.localhost', '--yes', '--json'], {
      env: { TMPDIR: temporary },
    });
  await expect
    .poll(async () => JSON.parse((await lend()).stdout), { interval: 1000 })
    .toMatchObject({ cookies: 2, storageItems: 2, sites: ['bank.localhost'], signsInThrough: ['sso.localhost'] });
  expect(readdirSync(temporary)).toEqual([]);
  await agent.call('navigate', { url: at('bank', '/home') });
  expect(await agent.outline()).toMatch(/Hello Ada.*Grüße 世界 long/s);
});

test('one button on the card lends the login from Chromium, and it lasts through a restart', async () => {
  const { home, daemon, owner, sees } = dashboard;
  const agent = await daemon.connect('helper');
  await agent.call('navigate', { url: at('mail', '/home') });
  expect(await agent.outline()).toContain('Signed out');
  const asked = agent.result('ask_user', { message: 'Sign in, please' });
  await sees('Sign in, please');
  await owner.call('click', { selector: 'text=Use my login from Chromium' });
  await owner.call('wait_for', { text: 'It signs in through sso.localhost', timeout_ms: 40_000 });
  expect((await home.askAsOwner('logins/list')).map(({ site }) => site)).toEqual(['bank.localhost', 'mail.localhost']);
  await owner.call('click', { selector: '#hand-back' });
  await asked;
  expect(await agent.outline()).toMatch(/Hello Ada.*Grüße 世界 long/s);
  await dashboard.show('settings');
  await owner.call('click', { selector: 'text=Refresh from Firefox' });
  await sees('Your Firefox login for bank.localhost is in use.');

  await daemon.program.stop();
  const later = await (await home.start(['--engine', 'minibrowser'])).connect();
  await later.call('navigate', { url: at('mail', '/home') });
  expect(await later.outline()).toContain('Hello Ada');
  expect(await later.error('eval_js', { script: '1' })).toMatch(/^approval_pending: .*signed_in/);
});
