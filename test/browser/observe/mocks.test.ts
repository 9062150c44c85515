import { expect, test } from 'vitest';
import { useBrowser } from '../../support/browser.ts';
import { hasOwnWindow } from '../../support/engine.ts';

const t = useBrowser();
const mock = (args) => t.agent.json('mock', args);
const ask = (path) => t.agent.evaluate(`fetch('${path}').then((response) => response.text(), String)`);

/** All that a page can observe of an exchange. */
const OBSERVERS = `<script>
  async function byFetch(url, init) {
    const response = await fetch(url, init);
    const { ok, status, statusText, type, redirected } = response;
    let refusal;
    try { response.headers.set('a', 'b') } catch ({ name }) { refusal = name }
    const text = await new Response(response.clone().body).text();
    return { ok, status, statusText, type, redirected, refusal, text, own: response.headers.get('x-own'), path: response.clone().url.split('/').at(-1), json: await response.json() };
  }
  function byXhr(url, { type = '', body, abortAt } = {}) {
    const xhr = Object.assign(new XMLHttpRequest(), { responseType: type }), events = [];
    for (const [name, target] of [['', xhr], ['upload ', xhr.upload]])
      for (const each of ['readystatechange', 'loadstart', 'progress', 'load', 'abort', 'error', 'loadend'])
        target.addEventListener(each, ({ loaded }) => {
          events.push(name + each + ' ' + xhr.readyState + ' ' + xhr.status + ' ' + (abortAt ? '' : loaded));
          if (each === abortAt && !name) xhr.abort();
        });
    return new Promise((resolve) => {
      xhr.onloadend = () => setTimeout(() => resolve({ events, state: xhr.readyState, own: xhr.getResponseHeader('X-Own'), response: xhr.response?.byteLength ?? xhr.response }));
      xhr.open(body ? 'POST' : 'GET', url);
      xhr.send(body);
    });
  }
  const aborted = (url) => { const stop = new AbortController(), asked = fetch(url, stop); stop.abort(); return asked.catch(({ name }) => name) };
  const observe = async (url) => [await byFetch(url), await aborted(url), await byXhr(url), await byXhr(url, { type: 'json', body: 'abc' }), await byXhr(url, { type: 'arraybuffer' }), await byXhr(url, { abortAt: 'loadstart' })];
</script>`;

test('a page sees the same of a mocked exchange as of a real one', async () => {
  const body = '{"name": "Zoë"}';
  const headers = { 'content-type': 'application/json', 'x-own': '1', 'content-length': Buffer.byteLength(body) };
  t.site.route('/real/item', (response) => response.writeHead(404, headers).end(body));
  await t.open(OBSERVERS);
  await mock({ url: '*/mocked/*', status: 404, body, headers: { 'X-Own': 1 } });
  expect(await t.agent.evaluate('observe("/mocked/item")')).toEqual(await t.agent.evaluate('observe("/real/item")'));
  expect(t.site.requestsTo('/mocked/item')).toEqual([]);
  const log = await t.agent.json('network_log', { filter: '/item', failed: true });
  expect(new Set(log.map(({ url, mocked }) => `${url.split('/')[3]} ${mocked}`))).toEqual(
    new Set(['mocked true', 'real undefined']),
  );
});

test('rules match by whole address and method, the newest first, and count their uses across loads', async () => {
  t.site.file('/api/a', 'real', {});
  t.site.file('/api/ab', 'real', {});
  await t.open('First');
  await mock({ clear: true });
  await mock({ url: '/api/a', body: 'always' });
  await mock({ url: '/api/a', method: 'post', body: 'posted' });
  await mock({ url: '*/api/a', fail: true, times: 2 });
  expect([await ask('/api/a'), await ask('/api/ab')]).toEqual(['TypeError: Load failed', 'real']);
  expect((await t.agent.result('reload')).notes).toContain('This tab is mocked (3 rules).');
  expect([await ask('/api/a'), await ask('/api/a')]).toEqual(['TypeError: Load failed', 'always']);
  expect((await mock({ url: '/api/a', clear: true })).map(({ hits }) => hits)).toEqual([2]);
  expect(await ask('/api/a')).toBe('real');
  expect(await t.agent.error('mock', { url: 'api/a' })).toMatch(/^invalid_argument: url must start with/);
  await mock({ clear: true });
});

test("they hold in frames and under a strict CSP, and from a page's first script or else the answer says not", async () => {
  const { agent, site } = t;
  site.file('/api/first', 'real', {});
  const script = site.file(
    '/first.js',
    `const show = () => fetch('/api/first').then((r) => r.text()).then((text) => document.body.append(location.hostname + ' ' + text + '.'));
    const first = new XMLHttpRequest(); first.open('GET', '/api/first', false); first.send(); document.title = first.responseText; onclick = show`,
    { 'content-type': 'text/javascript' },
  );
  const csp = { 'content-security-policy': "default-src 'self'; frame-src *" };
  const inner = site.crossOrigin(
    site.page('<body><script src=/first.js></script><button>Inner</button>', '/inner', csp),
  );
  await mock({ url: '*/api/first', body: 'mocked' });
  const { text, notes } = await agent.result('navigate', {
    url: site.page(`<body><script src=${script}></script><iframe src=${inner}></iframe>`, '/outer', csp),
  });
  if (hasOwnWindow) expect([text.includes('title: mocked'), site.requestsTo('/api/first')]).toEqual([true, []]);
  else expect(notes).toMatch(text.includes('title: mocked') ? /only after/ : /reached the real server/);
  expect(await agent.call('click', { selector: 'button' })).toContain('localhost mocked.');
  await mock({ clear: true });
});

test('they belong to one tab, and end with their agent, as does being offline', async () => {
  const url = t.site.page('Shared');
  t.site.file('/api/own', 'real', {});
  const other = await t.daemon.connect('other');
  const [tab] = (await other.call('new_tab', { url })).split('\n');
  await other.call('mock', { url: '/api/own', body: 'mocked' });
  await other.call('emulate', { offline: true });
  await t.agent.call('navigate', { url });
  const script = `Promise.all([navigator.onLine, ...['/api/own', '/'].map((path) => fetch(path).then((r) => r.text(), String))])`;
  expect(await t.agent.json('eval_js', { script })).toEqual([true, 'real', 'not found']);
  expect(await t.agent.json('eval_js', { script, tab })).toEqual([false, 'mocked', 'TypeError: Load failed']);
  await other.call('eval_js', { script: `ononline = () => fetch('/api/own')` });
  await other.client.close();
  await expect.poll(() => t.site.requestsTo('/api/own')).toHaveLength(2);
  await t.agent.call('close_tab', { id: tab });
});

test('where scripts are restricted on some site, a rule stays on the site that it was set on', async () => {
  const url = t.site.page('Page');
  t.home.writeSettings({ sites: { localhost: { eval: 'deny' } } });
  await t.agent.call('navigate', { url });
  await expect.poll(async () => (await mock({ url: '*/api/own', body: 'mocked' }))[0].only_on).toBe(t.site.origin);
  const page = t.site.page(
    `<button onclick="fetch('/api/own').then((r) => r.text()).then((text) => (this.textContent = text))">Ask</button>`,
  );
  await t.agent.call('navigate', { url: t.site.crossOrigin(page) });
  expect(await t.agent.call('click', { selector: 'button' })).toContain('"real"');
});
