import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:https';
import type { AddressInfo } from 'node:net';
import { expect, onTestFinished } from 'vitest';
import { isSafari, STATUS_200 } from '../support/engine.ts';
import { testIf, thorough } from '../support/matrix.ts';
import { scratchHome, scratchSite } from '../support/scratch.ts';

thorough('a self-signed certificate is refused until the setting accepts it', async () => {
  const home = scratchHome();
  const pem = execFileSync(
    'openssl',
    ['req', '-x509', '-newkey', 'rsa:2048', '-nodes', '-subj', '/CN=127.0.0.1', '-keyout', '-'],
    { stdio: 'pipe' },
  );
  const server = createServer({ key: pem, cert: pem }, (_, response) => response.end('Internal')).listen(
    0,
    '127.0.0.1',
  );
  onTestFinished(() => void server.close());
  await once(server, 'listening');
  const url = `https://127.0.0.1:${(server.address() as AddressInfo).port}/`;

  const linkingPage = (await scratchSite()).page(`<a href=${url}>Internal</a>`);

  const strict = await home.start(['--allow', 'download']);
  const refused = await strict.connect();
  // WebKit hides the reason in about one refusal of ten, which no server can bring about at will.
  for (let round = 0; round < 5; round++) {
    expect(await refused.error('navigate', { url })).toMatch(/^navigation_failed: .*certificate/i);
    await refused.call('navigate', { url: linkingPage });
    expect(await refused.call('click', { selector: 'a' })).toMatch(/^load failed: .*certificate/im);
  }
  expect(await refused.error('download', { url })).toMatch(/^navigation_failed: .*certificate/i);
  await refused.call('render_html', { html: '<button onclick="this.append(event.isTrusted)">Usable: </button>' });
  expect(await refused.call('click', { selector: 'button' })).toContain('Usable: true');
  await strict.program.stop();

  home.writeSettings({ accept_insecure_certs: true });
  const agent = await (await home.start(['--allow', 'download'])).connect();
  await agent.call('navigate', { url });
  expect(await agent.call('read_text')).toBe('Internal');
  expect(readFileSync(await agent.call('download', { url }), 'utf8')).toBe('Internal');
});

testIf(!isSafari)(
  'an HTTP Basic prompt is named and leaves the tab usable, and stored credentials answer it',
  async () => {
    const home = scratchHome();
    const [known, unknown] = [await scratchSite(), await scratchSite()];
    const login = 'ada:p@ss:w/rd%';
    for (const site of [known, unknown]) {
      for (const path of ['/private', '/robots.txt'])
        site.route(path, (response, { headers }) => {
          if (headers.authorization === `Basic ${btoa(login)}`)
            response.setHeader('content-type', 'text/html').end('<p>Welcome');
          else response.writeHead(401, { 'www-authenticate': 'Basic realm="office"' }).end();
        });
    }
    const key = `http_credentials.${known.origin}`;
    expect(await home.run(['config', 'set', key, login])).toMatchObject({ code: 2 });
    expect(await home.run(['config', 'set', key, '-'], { input: `${login}\n` })).toMatchObject({ code: 0 });
    expect(JSON.parse((await home.run(['config', 'get', 'http_credentials'])).stdout)).toEqual({
      [known.origin]: 'ada:***',
    });
    const agent = await (await home.start(['--allow', 'download'])).connect();

    const url = `${known.origin}/private`;
    expect(await agent.call('navigate', { url })).toBe(`url: ${url}\ntitle: ${STATUS_200}`);
    expect(known.requestsTo('/private').filter(({ headers }) => headers.authorization)).toHaveLength(1);
    expect(await agent.evaluate('(await fetch("private")).text()')).toBe('<p>Welcome');
    expect(readFileSync(await agent.call('download', { url }), 'utf8')).toBe('<p>Welcome');

    expect(await agent.error('navigate', { url: `${unknown.origin}/private` })).toMatch(
      /^navigation_failed: .*HTTP login.*http_credentials/,
    );
    await agent.call('navigate', { url: unknown.page('<a href=/private>Private</a>') });
    expect(await agent.call('click', { selector: 'a' })).toContain('asks for an HTTP login');
    expect((await agent.result('screenshot')).image).toBeDefined();
    expect(unknown.requests.filter(({ headers }) => headers.authorization)).toEqual([]);
    expect(home.actionLog()).not.toMatch(/w\/rd|w%2Frd/);
  },
);

thorough("the daemon's own downloads go through the proxy, but for the sites that bypass it", async () => {
  const home = scratchHome();
  const [site, proxy] = [await scratchSite(), await scratchSite()];
  const url = site.file('/file.txt', 'direct', {});
  proxy.route(url, (response) => response.end('proxied'));
  home.writeSettings({ download_proxy: proxy.origin });
  const agent = await (await home.start(['--allow', 'download'])).connect();
  expect(readFileSync(await agent.call('download', { url }), 'utf8')).toBe('proxied');
  home.writeSettings({ download_proxy: proxy.origin, download_proxy_bypass: ['127.0.0.1'] });
  expect(readFileSync(await agent.call('download', { url }), 'utf8')).toBe('direct');
});
