import { expect, test } from 'vitest';
import { useBrowser } from '../../support/browser.ts';
import { DRIVERS_PICTURES } from '../../support/daemon.ts';
import { BY_SCRIPT, hasOwnWindow, isHidden, STATUS_200 } from '../../support/engine.ts';
import { sample, testIf, thorough } from '../../support/matrix.ts';
import { Site } from '../../support/site.ts';

const browser = useBrowser({ env: DRIVERS_PICTURES });

test('navigate takes a bare host, follows redirects, and gives the final URL and title', async () => {
  const { agent, site } = browser;
  const end = site.page('<title>The end</title>');
  const scripted = site.page(`<script>location.replace('${end}')</script>`);
  const start = site.route('/redirect', (response) => response.writeHead(302, { location: scripted }).end());
  expect(await agent.call('navigate', { url: start.replace('http://', '') })).toBe(
    `url: ${end}\ntitle: The end${STATUS_200}`,
  );
  expect(await agent.call('current_url')).toBe(end);
  expect(await agent.call('current_title')).toBe('The end');
});

test.each(
  sample([
    ['as it is parsed', (url: string) => `<script>location.replace('${url}')</script>`],
    ['once it has loaded', (url: string) => `<body onload="location.replace('${url}')">`],
  ]),
)('a page that redirects %s is followed to a slow server', async (name, redirectTo) => {
  const { agent, site } = browser;
  const end = site.route(`/slow-end-${name.replaceAll(' ', '-')}`, (response) => {
    setTimeout(() => response.setHeader('content-type', 'text/html').end('<title>The end</title>'), 700);
  });
  const start = site.page(redirectTo(end));
  expect(await agent.call('navigate', { url: start })).toBe(`url: ${end}\ntitle: The end${STATUS_200}`);
  await browser.open(`<a href=${start}>Sign in</a>`);
  expect(await agent.call('click', { selector: 'a' })).toBe(`clicked${BY_SCRIPT}\nurl: ${end}\ntitle: The end`);

  const silent = site.held(`/silent-end-${name.replaceAll(' ', '-')}`);
  const error = await agent.error('navigate', { url: site.page(redirectTo(silent.url)), timeout_ms: 3000 });
  expect(error).toContain(`timeout: ${silent.url} gave no answer`);
  if (!isHidden) expect((await agent.result('screenshot')).image).toBeDefined();
});

test('an address with a text fragment is not taken for a redirect', async () => {
  const url = browser.site.page('<title>Found</title><p>A needle');
  expect(await browser.agent.call('navigate', { url: `${url}#:~:text=needle` })).toMatch(
    /title: Found(\nstatus: 200)?$/,
  );
});

test('words are searched for', async () => {
  const { agent, site, home } = browser;
  home.writeSettings({ search_url: `${site.page('results', '/search')}?q=%s` });
  expect(await agent.call('navigate', { url: 'cats & dogs' })).toContain('/search?q=cats+%26+dogs');
});

test('back, forward and reload move through documents and through routes within one', async () => {
  const { agent } = browser;
  await agent.call('new_tab');
  const first = await browser.open('<title>First</title>');
  const second = await browser.open(
    `<title>App</title><button onclick="history.pushState(0, '', '/route'); this.after('Routed')">Go</button>`,
  );
  expect(await agent.call('click', { selector: 'button' })).toMatch(/url: \S+\/route\n.*Routed/s);
  expect(await agent.call('back')).toContain(second);
  expect(await agent.call('back')).toBe(`url: ${first}\ntitle: First${STATUS_200}`);
  expect(await agent.call('forward')).toContain(second);
  await agent.evaluate('window.mark = 1');
  expect(await agent.call('reload')).toContain('title: App');
  expect(await agent.evaluate('typeof mark')).toBe('undefined');
  expect(await agent.call('navigate', { url: `${second}#part` })).toContain('#part');
  expect(await agent.error('forward')).toMatch(/^navigation_failed: This tab has no page to go forward to/);
});

test('a refused connection is a failure, by navigate and by link', async () => {
  const { agent } = browser;
  const gone = await new Site().listen();
  const url = `${gone.origin}/`;
  gone.close();
  expect(await agent.error('navigate', { url })).toMatch(/^navigation_failed: .*did not load/);
  await browser.open(`<a href=${url}>Dead</a>`);
  expect(await agent.call('click', { selector: 'a' })).toContain(`load failed: ${url} (`);
  expect(await agent.error('navigate', { url: 'http://' })).toMatch(/^invalid_argument/);
});

test('a server that never answers times out, stalls no other tab, and leaves the tab usable', async () => {
  const { agent, site, daemon } = browser;
  const before = await browser.open('<p>Still here');
  const slow = site.held('/slow');
  expect(await agent.error('navigate', { url: slow.url, timeout_ms: 300 })).toMatch(/^timeout: .*gave no answer/);
  expect(await agent.call('current_url')).toBe(before);
  if (!isHidden) expect((await agent.result('screenshot')).image).toBeDefined();

  const loading = agent.call('navigate', { url: slow.url });
  await expect.poll(() => site.requestsTo('/slow')).toHaveLength(2);
  const other = await daemon.connect('other');
  expect(await other.call('navigate', { url: site.page('<title>Quick</title>') })).toContain('Quick');
  slow.release();
  expect(await loading).toContain(slow.url);
});

test('a 204 answer leaves the page in place, and says so', async () => {
  const { agent, site } = browser;
  const empty = site.route('/204', (response) => response.writeHead(204).end());
  const url = await browser.open(`<a href=/204>Ping</a>`);
  expect(await agent.call('navigate', { url: empty })).toMatch(/No page came .* The tab stays on/);
  expect(await agent.call('click', { selector: 'a' })).toBe(
    `clicked${BY_SCRIPT}\na load brought no page (a 204 answer, or the like)`,
  );
  expect(await agent.call('current_url')).toBe(url);
});

test('from an error page, a load that brings no page is told under its own address', async () => {
  const { agent, site } = browser;
  const gone = await new Site().listen();
  const dead = `${gone.origin}/`;
  gone.close();
  const empty = site.route('/nothing', (response) => response.writeHead(204).end());
  await agent.error('navigate', { url: dead });
  expect(await agent.call('navigate', { url: empty })).toContain(`No page came from ${empty}`);
  expect(await agent.error('reload')).toContain(`${dead} did not load`);
});

test('a slow form that posts to its own address is waited for', async () => {
  const { agent, site } = browser;
  const url = site.route('/self', (response, { method }) => {
    const html = method === 'POST' ? '<title>Saved</title>' : '<form method=post><button>Save</button></form>';
    setTimeout(() => response.setHeader('content-type', 'text/html').end(html), method === 'POST' ? 700 : 0);
  });
  await agent.call('navigate', { url });
  expect(await agent.call('click', { selector: 'button' })).toBe(
    `clicked${BY_SCRIPT}\nurl: ${url} (loaded again)\ntitle: Saved`,
  );
});

thorough('JSON, images, PDF and legacy charsets load, and are named for what they are', async () => {
  const { agent, site } = browser;
  const load = (path: string, body: string | Buffer, type: string) =>
    agent.call('navigate', { url: site.file(path, body, { 'content-type': type }) });
  expect(await load('/a.json', '{"a":1}', 'application/json')).toContain('type: application/json');
  expect(await agent.call('read_text')).toBe('{"a":1}');
  const gif = Buffer.from('R0lGODlhAQABAAAAACH5BAEKAAEALAAAAAABAAEAAAICTAEAOw==', 'base64');
  expect(await load('/a.gif', gif, 'image/gif')).toContain('type: image/gif');
  expect(
    await load('/a.svg', '<svg xmlns="http://www.w3.org/2000/svg"><text y="20">Drawn</text></svg>', 'image/svg+xml'),
  ).toContain('svg');
  expect(await agent.outline()).toBe('Drawn');
  expect(await load('/a.pdf', '%PDF-1.4', 'application/pdf')).toContain('type: application/pdf');
  await load('/sjis', Buffer.from([0x93, 0xfa, 0x96, 0x7b]), 'text/html; charset=shift_jis');
  expect(await agent.outline()).toBe('日本');
});

test('wait_for survives a navigation, and names the condition that does not hold', async () => {
  const { agent, site } = browser;
  const next = site.held('/next', '<p id=done>All done');
  await browser.open(`<p class=spinner>Working</p>`);
  await agent.evaluate(`void (location = '${next.url}')`);
  const waiting = agent.call('wait_for', {
    text: 'all DONE',
    selector: '#done',
    url: '/next',
    idle: true,
    network_idle: true,
    idle_ms: 50,
  });
  await expect.poll(() => site.requestsTo('/next')).toHaveLength(1);
  next.release();
  expect(await waiting).toBe('matched');
  expect(await agent.call('wait_for', { selector: '.spinner', gone: true })).toBe('matched');
  expect(await agent.error('wait_for', { text: 'All done', gone: 'true', timeout_ms: '100' })).toMatch(
    /^timeout: .*"All done" is still there/,
  );
  await agent.evaluate(`void fetch('${site.held('/busy').url}')`);
  expect(await agent.error('wait_for', { network_idle: true, idle_ms: 10, timeout_ms: 200 })).toContain(
    'network is still busy',
  );
  expect(await agent.error('wait_for')).toMatch(/^invalid_argument/);
});

test("a slow page's address is requested once", async () => {
  const { agent, site } = browser;
  const slow = site.held('/mail/resend', '<title>Sent</title>');
  const loading = agent.call('navigate', { url: slow.url });
  // Plain WebDriver looks for a login prompt after a silence.
  await expect.poll(() => site.requestsTo(hasOwnWindow ? '/mail/resend' : '/mail/robots.txt')).toHaveLength(1);
  slow.release();
  expect(await loading).toContain('title: Sent');

  expect(site.requestsTo('/mail/resend')).toHaveLength(1);
});

test('a call that waits in a page does not hang when that page gives way to a cached one', async () => {
  const first = await browser.open('<title>First</title>');
  // select_text waits for a timer once an editor has the focus. The loop lets the step back come first.
  await browser.open(
    `<p contenteditable onfocus="history.back(); for (const end = Date.now() + 100; Date.now() < end; );">Words`,
  );
  const { text } = await browser.agent.result('select_text', { text: 'Words' });
  expect(text).not.toMatch(/^timeout/);
  expect(await browser.agent.call('current_url')).toBe(first);
});

// WebKit drops such a message now and then. Here the page does, which it cannot where our script comes first.
// A hidden page sends a stream of messages, of which it could not pick the one.
testIf(!hasOwnWindow && !isHidden)('a page put away with a message on its way answers when it is back', async () => {
  const { agent } = browser;
  const first = await browser.open('<title>First</title>');
  await browser.open(`<title>Second</title><script>loses = false; lost = 0;
    const post = MessagePort.prototype.postMessage;
    onpagehide = () => { loses = false };
    MessagePort.prototype.postMessage = function (...args) {
      if (!loses) post.apply(this, args);
      else if (++lost === 2) history.back();
    }</script>`);
  await agent.evaluate('loses = true');
  // At the end of the history, this waits for messages.
  await agent.result('forward');
  await expect.poll(() => agent.call('current_url')).toBe(first);
  expect(await agent.call('forward')).toContain('title: Second');
  expect(await agent.error('forward')).toMatch(/^navigation_failed: This tab has no page to go forward to/);
  expect(await agent.evaluate('lost')).toBeGreaterThan(1);
});
