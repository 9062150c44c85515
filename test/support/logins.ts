/** Sites to sign in to, and the tests of saved logins that every engine must pass. */

import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import type { IncomingMessage, RequestListener, ServerResponse } from 'node:http';
import { createServer } from 'node:https';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import type { LoginSummary } from '../../src/protocol/owner/command-line-api.ts';
import type { Agent } from './agent.ts';
import type { Daemon, Home } from './daemon.ts';
import { hasOwnWindow } from './engine.ts';
import { thorough, thoroughIf } from './matrix.ts';
import { scratchHome, scratchSite } from './scratch.ts';
import type { Site } from './site.ts';

export interface Run {
  daemon: Daemon;
  agent: Agent;
}

export const SECRET = 'c2VjcmV0LXNlc3Npb24';

export function on(site: Site, host: string, path = '/'): string {
  return site.origin.replace('127.0.0.1', host) + path;
}

export function redirect(response: ServerResponse, location: string, cookies: string[] = []): void {
  response.writeHead(303, { location, 'set-cookie': cookies }).end();
}

function show(response: ServerResponse, html: string, cookies: string[] = []): void {
  const headers = { 'content-type': 'text/html', 'cache-control': 'no-store', 'set-cookie': cookies };
  response.writeHead(200, headers).end(`<!doctype html>${html}`);
}

function has({ headers }: IncomingMessage, name: string): boolean {
  return `; ${headers.cookie};`.includes(`; ${name}=${SECRET};`);
}

/** As many sites do, it gives a stranger a session under the same cookie name. The title is its first script's verdict. */
export async function accountSite(): Promise<Site> {
  const site = await scratchSite();
  site.route('/', (response, request) => {
    const verdict = has(request, 'sid') ? 'signed in' : 'signed out';
    const html = `<script>document.title = '${verdict}, token ' + localStorage.token</script>
      <form method=post action=/login onsubmit="localStorage.token = 't-${SECRET}'"><button id=in>Sign in</button></form>
      <form method=post action=/logout onsubmit="localStorage.clear()"><button id=out>Sign out</button></form>`;
    show(response, html, has(request, 'sid') ? [] : ['sid=stranger; HttpOnly']);
  });
  site.route('/login', (response) => redirect(response, '/', [`sid=${SECRET}; HttpOnly; Path=/`]));
  site.route('/logout', (response) => redirect(response, '/bye', ['sid=; Max-Age=0; Path=/']));
  site.page('<title>Bye</title>', '/bye');
  return site;
}

export const SIGNED_IN = `title: signed in, token t-${SECRET}`;
export const SIGNED_OUT = 'title: signed out, token undefined';

export async function signIn(agent: Agent, url: string): Promise<void> {
  await agent.call('navigate', { url });
  expect(await agent.call('click', { selector: '#in' })).toContain(SIGNED_IN);
}

export async function savedLogins(home: Home): Promise<LoginSummary[]> {
  return JSON.parse((await home.run(['cookies', 'list', '--json'])).stdout);
}

export async function cookieCounts(home: Home): Promise<Record<string, number>> {
  return Object.fromEntries(
    ((await home.askAsOwner('logins/list')) ?? (await savedLogins(home))).map(({ site, cookies }) => [site, cookies]),
  );
}

export function filesHolding(home: Home, text: string): string[] {
  return readdirSync(home.root, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name))
    .filter((path) => readFileSync(path).includes(text));
}

async function serveOverTls(handler: RequestListener): Promise<number> {
  const args = ['req', '-x509', '-newkey', 'rsa:2048', '-nodes', '-subj', '/CN=localhost', '-keyout', '-'];
  const pem = execFileSync('openssl', args, { stdio: 'pipe' });
  const server = createServer({ key: pem, cert: pem }, handler).listen(0, '127.0.0.1');
  onTestFinished(() => void server.close());
  await once(server, 'listening');
  return (server.address() as AddressInfo).port;
}

/** An app, its identity provider, and a broker between them that shows no page. Each checks its own cookie at each load. */
async function singleSignOn() {
  const site = await scratchSite();
  const [app, broker, provider] = [on(site, 'app.localhost'), on(site, 'broker.localhost'), on(site, 'id.localhost')];
  const cookie = (name: string, path: string) => [`${name}=${SECRET}; HttpOnly; Path=${path}`];
  site.route('/', (response) => redirect(response, `${broker}hop/check`));
  site.route('/hop/check', (response, request) =>
    redirect(response, `${provider}realm/ask?b=${has(request, 'broker')}`),
  );
  site.route('/realm/ask', (response, request) => {
    if (has(request, 'id')) redirect(response, `${app}home?${request.url?.split('?')[1]}`);
    else show(response, '<title>Who are you?</title><form method=post action=/realm/submit><button>Go</button></form>');
  });
  site.route('/realm/submit', (response) => redirect(response, `${broker}hop/back`, cookie('id', '/realm')));
  site.route('/hop/back', (response) => redirect(response, `${app}callback`, cookie('broker', '/hop')));
  site.route('/callback', (response) => redirect(response, '/home?b=true', cookie('app', '/')));
  site.route('/home', (response, request) => {
    const verdict = has(request, 'app') && request.url?.endsWith('b=true') ? 'Known to all three' : 'Stranger';
    show(response, `<title>${verdict}</title><a href=/leave>Sign out</a>`);
  });
  site.route('/leave', (response) => redirect(response, `${broker}hop/leave`, ['app=; Max-Age=0; Path=/']));
  site.route('/hop/leave', (response) =>
    redirect(response, `${provider}realm/leave`, ['broker=; Max-Age=0; Path=/hop']),
  );
  site.route('/realm/leave', (response) => redirect(response, `${app}bye`, ['id=; Max-Age=0; Path=/realm']));
  site.page('<title>Bye</title>', '/bye');
  return { site, app, broker };
}

/** `kill` is undefined where a test may not kill the daemon. */
export function testSavedLogins(start: (home: Home) => Promise<Run>, kill?: (home: Home, run: Run) => Promise<void>) {
  const restart = async (home: Home, { daemon }: Run) => {
    expect(await daemon.program.stop()).toBe(0);
    return start(home);
  };

  test('a sign-in outlasts a restart, unreadable on disk, and so does a sign-out', async () => {
    const [home, site] = [scratchHome(), await accountSite()];
    let run = await start(home);
    await signIn(run.agent, site.origin);
    run = await restart(home, run);
    expect(filesHolding(home, `sid=${SECRET}`)).toEqual([]);
    const file = readFileSync(join(home.state, 'logins.json'), 'utf8');
    expect(Buffer.from(JSON.parse(file).data, 'base64').toString() + file).not.toMatch(/127\.0\.0\.1|c2VjcmV0/);

    const loads = site.requestsTo('/').length;
    expect(await run.agent.call('new_tab', { url: site.origin })).toContain(SIGNED_IN);
    expect(site.requestsTo('/')).toHaveLength(loads + 1);
    expect(await run.agent.json('list_tabs')).toHaveLength(2);
    await run.agent.call('click', { selector: '#out' });
    run = await restart(home, run);
    expect(await run.agent.call('navigate', { url: site.origin })).toContain(SIGNED_OUT);
  });

  thoroughIf(kill)('a sign-in outlasts kill -9 a few seconds later', async () => {
    const [home, site] = [scratchHome(), await accountSite()];
    const run = await start(home);
    site.route('/login', (response) => redirect(response, '/', [`sid=${SECRET}; HttpOnly; Path=/`, 'more=1']));
    await signIn(run.agent, site.origin);
    await expect.poll(() => cookieCounts(home), { timeout: 5000 }).toEqual({ '127.0.0.1': 2 });
    await kill?.(home, run);
    expect(await (await start(home)).agent.call('navigate', { url: site.origin })).toContain('title: signed in');
  });

  // With a cookie jar, the hosts of a login take no code of their own.
  (hasOwnWindow ? thorough : test)(
    'a single sign-on across three hosts is kept, and signing out reaches all three',
    async () => {
      const [home, { app, broker }] = [scratchHome(), await singleSignOn()];
      expect((await home.run(['config', 'set', 'login_groups.app.localhost', `${broker}hop/`, '--yes'])).code).toBe(0);
      let run = await start(home);
      expect(await run.agent.call('navigate', { url: app })).toContain('Who are you?');
      expect(await run.agent.call('click', { selector: 'button' })).toContain('Known to all three');
      await expect
        .poll(() => cookieCounts(home), { timeout: 8000 })
        .toEqual({ 'app.localhost': 1, 'broker.localhost': 1, 'id.localhost': 1 });
      expect(await run.agent.json('list_tabs')).toHaveLength(1);
      await (kill ? kill(home, run) : run.daemon.program.stop());

      run = await start(home);
      const first = await run.agent.call('navigate', { url: app });
      expect(first).toContain('Known to all three');
      expect(first).not.toContain('loaded again');
      await run.agent.call('click', { selector: 'a' });
      run = await restart(home, run);
      expect(await savedLogins(home)).toEqual([]);
      expect(await run.agent.call('navigate', { url: app })).toContain('Who are you?');
    },
  );

  thorough('cookies come back with all their attributes', async () => {
    const home = scratchHome();
    home.writeSettings({ accept_insecure_certs: true });
    const cookies = [
      'session=1; Path=/; HttpOnly; SameSite=Strict',
      'shared=2; Path=/; Domain=shop.localhost; Max-Age=86400; SameSite=Lax',
      'narrow="a b"; Path=/cart; SameSite=Lax',
      '__Host-safe=4; Path=/; Secure; SameSite=None',
    ];
    const port = await serveOverTls((request, response) =>
      show(response, 'Cart', request.url === '/cart/view' ? cookies.splice(0) : []),
    );
    const url = `https://www.shop.localhost:${port}/cart/view`;
    const read = async ({ agent }: Run) => {
      await agent.call('navigate', { url });
      const list: { name: string }[] = await agent.json('get_cookies');
      return list.sort((a, b) => a.name.localeCompare(b.name));
    };
    const run = await start(home);
    const before = await read(run);
    expect(before).toMatchObject([
      { name: '__Host-safe', secure: true, sameSite: 'None' },
      { name: 'narrow', path: '/cart', value: '"a b"' },
      { name: 'session', domain: 'www.shop.localhost', httpOnly: true, sameSite: 'Strict', session: true },
      { name: 'shared', domain: '.shop.localhost', session: false },
    ]);
    expect(await read(await restart(home, run))).toEqual(before);
  });
}
