import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync, readlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { useBrowser } from '../support/browser.ts';
import { thorough } from '../support/matrix.ts';
import { processesOf } from '../support/processes.ts';
import { scratchHome, scratchSite } from '../support/scratch.ts';

const browser = useBrowser({ args: ['--engine', 'webkitgtk'] });
const messages = async () =>
  (await browser.agent.json('console_logs')).map(({ message }: { message: string }) => message);

test("a page's first inline script and first image are in the logs, as is a frame that nobody visits", async () => {
  const { agent, site } = browser;
  const hidden = site.crossOrigin(site.page('<script>console.log("hidden frame")</script>'));
  const url = await browser.open(
    `<script>console.log('first line')</script><img src=/missing.png><iframe hidden src=${hidden}></iframe>`,
  );
  expect(await messages()).toContain('first line');
  const { text, notes } = await agent.result('network_log');
  expect(JSON.parse(text)).toMatchObject([
    { kind: 'document', method: 'GET', url, status: 200 },
    { kind: 'img', url: `${site.origin}/missing.png`, status: 404 },
    { kind: 'iframe', url: hidden, status: 200 },
  ]);
  expect(notes).toBe('');
  await expect.poll(messages).toContain('hidden frame');
});

test('a load waits for a chain of requests to one path', async () => {
  const { agent, site } = browser;
  site.route('/api', (response) => setTimeout(() => response.end('{}'), 330));
  const url = site.page(`<p id=out></p><script>(async () => {
    for (const body of ['check', 'reserve', 'pay', 'confirm']) await (await fetch('/api', { method: 'POST', body })).json();
    out.textContent = 'Payment failed';
  })()</script>`);
  expect((await agent.result('navigate', { url, outline: true })).notes).toContain('Payment failed');
});

test('a page that leaves at once for another site still has its say', async () => {
  const { agent, site } = browser;
  const next = site.crossOrigin(site.page('<title>Next</title>'));
  await browser.open(`<script>console.error('passing through'); location = '${next}'</script>`);
  await agent.call('wait_for', { url: 'localhost' });
  await expect.poll(messages).toContain('passing through');
});

test('loads and requests have their real status, each redirect, and their real error', async () => {
  const { agent, site } = browser;
  const hop = site.route('/hop', (response) =>
    response.writeHead(302, { location: '/gone?token=secret', 'set-cookie': 'sid=cookie-secret' }).end(),
  );
  await agent.call('new_tab');
  expect(await agent.call('navigate', { url: hop })).toContain('\nstatus: 404');
  const closed = await scratchSite();
  const { origin } = closed;
  closed.close();
  await agent.evaluate(`fetch('${origin}/api').catch(() => 0)`);
  expect(await agent.error('navigate', { url: origin })).toMatch(/^navigation_failed: .*Connection refused/);
  const log = await agent.json('network_log');
  expect(log).toMatchObject([
    { kind: 'document', url: hop, status: 302 },
    { kind: 'document', url: `${site.origin}/gone?token=***`, status: 404 },
    { kind: 'fetch', status: null, error: expect.stringContaining('Connection refused') },
    { kind: 'document', status: null, error: expect.stringContaining('Connection refused') },
  ]);
  const details = await agent.call('network_log', { id: log[0].id });
  expect(details).toContain('"location":"/gone?token=***"');
  expect(details).not.toContain('secret');
});

test('closed shadow roots and plain listeners from the first script are in the outline', async () => {
  await browser.open(`<div id=host></div><div id=plain>Plain</div><script>
    host.attachShadow({ mode: 'closed' }).innerHTML = '<button onclick="this.textContent = &quot;Opened&quot;">Inside</button>';
    plain.addEventListener('click', () => {})</script>`);
  const { agent } = browser;
  expect(await agent.outline()).toContain('clickable "Plain"');
  expect(await agent.call('click', { selector: await agent.ref('button "Inside"') })).toContain('Opened');
});

test('the user agent reaches the header, and clicks land at any zoom', async () => {
  const { agent, site } = browser;
  await agent.call('new_tab');
  await agent.call('emulate', { user_agent: 'Robot/2' });
  await browser.open(`<button style="margin:300px 400px" onclick="this.textContent++">0</button>`);
  expect(site.requests.findLast(({ url }) => url.startsWith('/page'))?.headers['user-agent']).toBe('Robot/2');
  expect(await agent.json('emulate', { zoom: 2 })).toMatchObject({ zoom: 2, width: 640, height: 400 });
  await agent.call('click', { selector: 'button' });
  await agent.call('emulate', { zoom: 0.5 });
  await agent.call('click', { selector: 'button' });
  expect(await agent.call('read_text')).toBe('2');
  expect(await agent.json('emulate', { zoom: 1, width: 320 })).toMatchObject({ width: 320, unsupported: [] });
});

test('the whole jar is seen, on every path, with no request', async () => {
  const { agent, site } = browser;
  const before = site.requests.length;
  await agent.call('set_cookie', { name: 'deep', value: '1', domain: 'app.shop.test', path: '/admin' });
  await agent.call('set_cookie', { name: 'wide', value: '2', domain: '.shop.test', secure: true });
  const found = await agent.json('get_cookies', { domain: 'shop.test' });
  expect(found.map(({ name }: { name: string }) => name).sort()).toEqual(['deep', 'wide']);
  expect(site.requests).toHaveLength(before);
});

test('a download is ruled on at each hop, and a link with a target leaves no tab behind', async () => {
  const { agent, site, home } = browser;
  const file = site.file('/file', 'content', { 'content-disposition': 'attachment; filename=a.txt' });
  const hop = site.route('/to-file', (response) => response.writeHead(302, { location: file }).end());
  await agent.call('new_tab');
  await browser.open(`<a id=hop href=${site.crossOrigin(hop)}>Hop</a> <a id=blank target=_blank href=${file}>New</a>`);
  const tabs = await agent.json('list_tabs');
  home.writeSettings({ permissions: { download: 'allow' }, sites: { localhost: { download: 'deny' } } });
  expect(await agent.call('click', { selector: '#hop' })).toMatch(/download of "a.txt": denied: .*localhost/);
  expect(await agent.call('click', { selector: '#blank' })).toContain(`download: ${home.downloads}/a.txt`);
  expect(await agent.json('list_tabs')).toEqual(tabs);
  expect(readdirSync(home.downloads)).toEqual(['a.txt']);
});

test('popups that open together are told apart', async () => {
  const { agent, site } = browser;
  const urls = ['One', 'Two', 'Three'].map((name) =>
    site.page(`<title>${name}</title><script>console.log('${name}')</script>`),
  );
  await browser.open(`<button onclick='${JSON.stringify(urls)}.forEach((url) => window.open(url))'>Open</button>`);
  await agent.call('click', { selector: 'button' });
  const popups = (await agent.json('list_tabs')).slice(-3);
  for (const { id, title } of popups) {
    expect(await agent.call('current_title', { tab: id })).toBe(title);
    expect(await agent.json('console_logs', { tab: id })).toMatchObject([{ message: title }]);
  }
  expect(popups.map(({ title }: { title: string }) => title).sort()).toEqual(['One', 'Three', 'Two']);
});

thorough('a tab that loops for ever is closed for good', async () => {
  const { agent, site } = browser;
  const id = (await agent.call('new_tab', { url: site.page('<p>Busy') })).split('\n')[0];
  const go = site.held('/go');
  await agent.evaluate(`void fetch('/go').then(() => { navigator.sendBeacon('/looping'); for (;;); })`);
  go.release();
  await expect.poll(() => site.requestsTo('/looping')).toHaveLength(1);
  expect(await agent.call('close_tab', { id })).toMatch(/^closed\nYour current tab/);
  expect(await agent.evaluate('1 + 1')).toBe(2);
});

/** Whether the web processes of a home's daemon have mounts of their own. */
function sandboxedStates(home) {
  const webProcesses = processesOf(home).filter(({ name }) => name.startsWith('WebKitWebProc'));
  const own = readlinkSync('/proc/self/ns/mnt');
  return [...new Set(webProcesses.map(({ pid }) => readlinkSync(`/proc/${pid}/ns/mnt`) !== own))];
}

test('web processes run in the sandbox wherever the system allows namespaces', async () => {
  const namespaces = ['--user', '--map-root-user', '--mount', '--net', '--pid', '--fork', '--mount-proc'];
  expect(sandboxedStates(browser.home)).toEqual([spawnSync('unshare', [...namespaces, 'true']).status === 0]);
});

thorough('where no sandbox can be made, the browser runs without one', async () => {
  const home = scratchHome();
  writeFileSync(join(home.root, 'bwrap'), '#!/bin/sh\nexit 1\n', { mode: 0o755 });
  const agent = await (await home.start([], { PATH: `${home.root}:${process.env.PATH}` })).connect();
  expect(await agent.evaluate('1 + 1')).toBe(2);
  expect(sandboxedStates(home)).toEqual([false]);
});

thorough('without gjs the daemon falls back to minibrowser, and says so once', async () => {
  const home = scratchHome();
  const daemon = await home.start([], { MCP_BROWSER_GJS_PATH: '/no/gjs' });
  const agent = await daemon.connect();
  expect(await agent.evaluate('1 + 1')).toBe(2);
  expect(daemon.program.stderr.match(/Using minibrowser, since \/no\/gjs is not a program/g)).toHaveLength(1);
  expect(JSON.parse((await home.run(['status', '--json'])).stdout).browser.engine).toBe('minibrowser');
});

thorough('IndexedDB outlasts a restart, and goes with "cookies forget" and with clear_session', async () => {
  const [home, site] = [scratchHome(), await scratchSite()];
  const url = site.page('<p>App');
  const visit = async () => {
    const daemon = await home.start(['--allow', 'clear_session']);
    const agent = await daemon.connect();
    await agent.call('navigate', { url });
    const databases = () => agent.evaluate('indexedDB.databases().then((all) => all.length)');
    const found = await databases();
    await agent.evaluate(
      `new Promise((done) => { document.cookie = 'a=1'; indexedDB.open('app').onsuccess = () => done(1) })`,
    );
    return { daemon, agent, databases, found };
  };
  await (await visit()).daemon.program.stop();
  const second = await visit();
  expect(second.found).toBe(1);
  await second.daemon.program.stop();
  expect((await home.run(['cookies', 'forget', '127.0.0.1'])).code).toBe(0);
  const third = await visit();
  expect(third.found).toBe(0);
  await third.agent.call('clear_session');
  expect(await third.databases()).toBe(0);
});

test('no page can resize the window', async () => {
  const { agent, site } = browser;
  await agent.call('new_tab');
  const popup = site.page('<script>resizeTo(500, 400)</script>');
  await browser.open(`<button onclick="window.open('${popup}', 'w', 'width=400,height=300')">Open</button>`);
  expect(await agent.call('click', { selector: 'button' })).toContain('new tab');
  await agent.call('new_tab');
  expect(await agent.evaluate('[innerWidth, innerHeight]')).toEqual([1280, 800]);
});

test('a crash of the network process loses no saved cookie', async () => {
  const [home, site] = [scratchHome(), await scratchSite()];
  const daemon = await home.start();
  const agent = await daemon.connect();
  await agent.call('navigate', { url: site.page('<script>document.cookie = "a=1"</script>') });
  const saved = async () => JSON.parse((await home.run(['cookies', 'list', '--json'])).stdout);
  await expect.poll(saved).toMatchObject([{ cookies: 1 }]);
  const network = () =>
    processesOf(home)
      .filter(({ name }) => name.startsWith('WebKitNetwork'))
      .map(({ pid }) => pid);
  const [pid = Number.NaN] = network();
  process.kill(pid, 'SIGKILL');
  await expect.poll(network).not.toContain(pid);
  await daemon.program.stop();
  expect(await saved()).toMatchObject([{ cookies: 1 }]);
});

test('between calls the window sleeps, and takes no processor', async () => {
  await browser.open('Nothing happens here');
  const window = processesOf(browser.home).find(({ name }) => name === 'gjs');
  const state = () => /^State:\s+(\w)/m.exec(readFileSync(`/proc/${window?.pid}/status`, 'utf8'))?.[1];
  await expect.poll(() => Array.from({ length: 100 }, state).join('')).toMatch(/^S+$/);
});

test('a page can draw with WebGL', async () => {
  await browser.open('<canvas id=picture width=1 height=1></canvas>');
  const pixel = await browser.agent.evaluate(`(() => {
    const gl = picture.getContext('webgl');
    const read = new Uint8Array(4);
    gl.clearColor(1, 0, 1, 1);
    gl.clear(gl.COLOR_BUFFER_BIT);
    gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, read);
    return [...read];
  })()`);
  expect(pixel).toEqual([255, 0, 255, 255]);
});
