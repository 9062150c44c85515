import { readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { beforeEach, expect, test } from 'vitest';
import { useBrowser } from '../../support/browser.ts';
import { thorough } from '../../support/matrix.ts';

const browser = useBrowser();
const ALLOWED = { permissions: { download: 'allow', upload: 'allow' } };
beforeEach(() => browser.home.writeSettings(ALLOWED));

async function download(args: object): Promise<[string, string]> {
  const path = await browser.agent.call('download', { ...args });
  return [basename(path), readFileSync(path, 'utf8')];
}

test.for([
  ['in raw UTF-8', '"über 報告.txt"', 'über 報告.txt'],
  ['with spaces and no quotes', 'annual report.txt', 'annual report.txt'],
])('a download keeps a name that its server sends %s', async ([, sent, saved]) => {
  const header = Buffer.from(`attachment; filename=${sent}`).toString('latin1');
  const url = browser.site.route('/named', (response) =>
    response.writeHead(200, { 'content-disposition': header }).end(Buffer.from('x')),
  );
  expect(await download({ url })).toEqual([saved, 'x']);
});

test("a download follows redirects, and each hop gets its own site's cookies only", async () => {
  const { site } = browser;
  site.route('/files/report', (response, { headers }) => {
    response.setHeader('content-disposition', "attachment; filename*=UTF-8''..%2F%C3%BCber.txt").end(headers.cookie);
  });
  const away = site.crossOrigin(
    site.route('/hop', (response) => response.writeHead(302, { location: `${site.origin}/files/report` }).end()),
  );
  const start = site.route('/start', (response) =>
    response.writeHead(302, { location: away, 'set-cookie': 'ticket=3' }).end(),
  );
  await browser.agent.call('navigate', {
    url: site.route('/login', (response) =>
      response.setHeader('set-cookie', ['sid=1; HttpOnly', 'deep=2; Path=/files', 'other=0; Path=/other']).end('in'),
    ),
  });
  const [name, body] = await download({ url: start });
  expect(name).toBe('über.txt');
  expect(body.split('; ').sort()).toEqual(['deep=2', 'sid=1', 'ticket=3']);
  expect(site.requestsTo('/hop').map(({ headers }) => headers.cookie)).toEqual([undefined]);
  expect(await browser.agent.json('list_tabs')).toHaveLength(1);

  browser.home.writeSettings({ ...ALLOWED, sites: { localhost: { download: 'deny' } } });
  expect(await browser.agent.error('download', { url: start })).toMatch(/^denied: .*sites\.localhost\.download/);
  expect(site.requestsTo('/hop')).toHaveLength(1);
});

test("with a selector, a link's or form's request is made exactly once", async () => {
  const { site } = browser;
  site.file('/one.csv', 'a,b', { 'content-type': 'text/csv' });
  site.route('/export', (response, { method }, body) =>
    response.setHeader('content-type', 'text/plain').end(`${method} ${body}`),
  );
  await browser.open(
    '<a href=/one.csv>One</a><form method=post action=/export><input name=q value="a b"><button name=as value=csv>Export</button></form>',
  );
  expect(await download({ selector: 'a', filename: 'mine.csv' })).toEqual(['mine.csv', 'a,b']);
  expect(await download({ selector: 'button' })).toEqual(['export.txt', 'POST q=a+b&as=csv']);
  expect([...site.requestsTo('/one.csv'), ...site.requestsTo('/export')]).toHaveLength(2);
});

thorough('data URLs, blobs and download links are caught, also when the blob is revoked at once', async () => {
  const { agent, site, home } = browser;
  site.file('/plain', 'linked', { 'content-type': 'text/plain' });
  await browser.open(`<a id=link href=/plain download=named.txt>Link</a><button onclick="save()">Save</button><p onclick="0">Nothing</p><script>function save() {
    const href = URL.createObjectURL(new Blob(['é'.repeat(2_000_000)]));
    Object.assign(document.createElement('a'), { href, download: 'made.txt' }).click();
    URL.revokeObjectURL(href) }</script>`);
  expect(await download({ url: 'data:text/csv,x%2Cy' })).toEqual(['download.csv', 'x,y']);
  expect(await agent.call('click', { selector: '#link' })).toBe(`clicked\ndownload: ${home.downloads}/named.txt`);
  expect(await agent.call('click', { selector: 'button' })).toBe(`clicked\ndownload: ${home.downloads}/made.txt`);
  const [name, body] = await download({ selector: 'button' });
  expect([name, body === 'é'.repeat(2_000_000)]).toEqual(['made-2.txt', true]);
  expect(await agent.error('download', { selector: 'p' })).toMatch(/^not_found: .*started no download/);
  home.writeSettings({ permissions: { download: 'deny' } });
  expect(await agent.call('click', { selector: '#link' })).toMatch(/download of "named.txt": denied/);
  expect(site.requestsTo('/plain')).toHaveLength(1);
});

test("a form's or a link's own script has its say, and a page is never passed off as the file", async () => {
  const { agent, site, home } = browser;
  const signIn = site.page('<h1>Sign in</h1>', '/sign-in');
  site.route('/guarded', (response) => response.writeHead(302, { location: signIn }).end());
  site.route('/echo', (response, _, body) => response.setHeader('content-type', 'text/plain').end(body));
  const page = await browser.open(`<form id=built onsubmit="return build()"><button>Export</button></form>
    <form id=signed method=post action=/echo onsubmit="token.value = 7"><input type=hidden name=token></form>
    <form id=search></form><a id=fallback href=${signIn} onclick="return build()">Export</a><a id=guarded href=/guarded>Report</a>
    <a id=disguised href="data:,<html>Sign in" download=report.pdf>Report</a>
    <script>build = () => !!Object.assign(document.createElement('a'), { href: 'data:,sums', download: 'sums.csv' }).click()</script>`);
  for (const selector of ['#built', '#built button', '#fallback'])
    expect((await download({ selector }))[1]).toBe('sums');
  expect((await download({ selector: '#signed' }))[1]).toBe('token=7');
  const before = readdirSync(home.downloads);
  for (const args of [
    { selector: '#search' },
    { selector: '#disguised' },
    { selector: '#guarded' },
    { url: '/guarded' },
    { url: signIn, filename: 'a.pdf' },
  ])
    expect(await agent.error('download', args)).toMatch(/^navigation_failed: .*a web page and no file/);
  expect([readdirSync(home.downloads), await agent.call('current_url')]).toEqual([before, page]);
  expect((await download({ url: signIn }))[1]).toContain('Sign in');
});

test('a file that a service worker makes comes from that worker, and its other files from the server', async () => {
  const { agent, site } = browser;
  const worker = `onactivate = (event) => event.waitUntil(clients.claim());
    onfetch = (event) => event.request.url.endsWith('made.csv') && event.respondWith(new Response('a,'.repeat(2e6)))`;
  site.file('/app/worker.js', worker, { 'content-type': 'text/javascript' });
  site.route('/app/moved', (response) =>
    response.writeHead(302, { location: site.file('/served.txt', 'served', {}) }).end(),
  );
  const html = `<a href=made.csv>Export</a><script>navigator.serviceWorker.oncontrollerchange = () => document.body.append('Ready');
    navigator.serviceWorker.register('worker.js')</script>`;
  await agent.call('navigate', { url: site.page(html, '/app/') });
  await agent.call('wait_for', { text: 'Ready' });
  const [name, body] = await download({ selector: 'a' });
  expect([name, body === 'a,'.repeat(2e6)]).toEqual(['made.csv', true]);
  expect(await download({ url: './moved' })).toEqual(['served.txt', 'served']);
  expect(await agent.error('download', { url: './missing' })).toContain('HTTP 404');
  await browser.open('');
});

test('a download that fails saves nothing', async () => {
  const { agent, site, home } = browser;
  const before = readdirSync(home.downloads);
  const cut = site.route('/cut', (response) =>
    response.writeHead(200, { 'content-length': '100' }).write('start', () => response.destroy()),
  );
  expect(await agent.error('download', { url: cut })).toMatch(/^navigation_failed: .*nothing was saved/);
  expect(await agent.error('download', { url: '/nothing' })).toMatch(/^navigation_failed: .*HTTP 404/);
  expect(await agent.error('download', { url: 'file:///etc/hosts' })).toMatch(/^invalid_argument/);
  expect(await agent.error('download')).toMatch(/^invalid_argument/);
  expect(readdirSync(home.downloads)).toEqual(before);
});

test('upload_file reaches plain and hidden inputs, and choosers that a script opens', async () => {
  const { agent, home } = browser;
  const path = join(home.root, 'résumé.txt');
  writeFileSync(path, 'Hire me');
  await browser.open(`<input type=file id=plain onchange="show(this)"><input type=file id=unseen hidden onchange="show(this)">
    <button id=attach onclick="unseen.click()">Attach</button><button id=loose onclick="loosely()">Loose</button><button id=idle>Idle</button><script>got = [];
    async function show(input) { const [file] = input.files; input.value = ''; got.push([file.name.normalize(), file.type, await file.text()].join()) }
    function loosely() { const input = Object.assign(document.createElement('input'), { type: 'file', onchange: () => show(input) }); input.click() }</script>`);
  for (const selector of ['#plain', '#unseen', '#attach', '#loose'])
    expect(await agent.call('upload_file', { selector, path })).toMatch(/^uploaded/);
  await expect.poll(() => agent.evaluate('got')).toEqual(Array(4).fill('résumé.txt,text/plain,Hire me'));

  const refusal = (given: string, selector = '#plain') => agent.error('upload_file', { selector, path: given });
  expect(await refusal(path, '#idle')).toMatch(/^not_actionable: .*no file chooser/);
  expect(await refusal('~/no such file')).toMatch(/^not_found/);
  expect(await refusal(home.root)).toMatch(/^denied: .*own state/);
  symlinkSync(join(home.state, 'secrets', 'owner-key.json'), join(home.root, 'innocent.txt'));
  expect(await refusal(join(home.root, 'innocent.txt'))).toMatch(/^denied: .*own state/);
  home.writeSettings({});
  expect(await refusal(path)).toMatch(/^approval_pending: .*upload/);
});
