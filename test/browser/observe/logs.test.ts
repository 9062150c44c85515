import { createHash } from 'node:crypto';
import { expect, test } from 'vitest';
import { useBrowser } from '../../support/browser.ts';
import { hasOwnWindow } from '../../support/engine.ts';

const browser = useBrowser();
const messages = async (args = {}) =>
  (await browser.agent.json('console_logs', args)).map(({ message }: { message: string }) => message);

test('console calls, errors and rejections are kept per tab and across loads, and a late start is told', async () => {
  const { agent, site } = browser;
  const next = site.page('<p>Next');
  await browser.open(`<button id=a onclick="console.info('%s is %d', 'n', 5, { a: [1] }); Promise.reject(new Error('later')); missing()">A</button>
    <button id=b onclick="console.warn('leaving'); location = '${next}'">B</button>`);
  await agent.call('click', { selector: '#a' });
  await agent.call('click', { selector: '#b' });
  const { text, notes } = await agent.result('console_logs');
  expect(JSON.parse(text)).toMatchObject([
    { level: 'info', message: 'n is 5 {"a":[1]}', at: expect.stringMatching(/^\d{4}-/) },
    { level: 'exception', message: expect.stringContaining('missing') },
    { level: 'rejection', message: 'Error: later' },
    { level: 'warn', message: 'leaving' },
  ]);
  expect(notes).toMatch(hasOwnWindow ? /^$/ : /missed/);
  expect(await messages({ level: 'error' })).toHaveLength(2);
  expect(await messages({ limit: 1 })).toEqual(['leaving']);
  expect(await agent.error('console_logs', { level: 'loud' })).toMatch(/^invalid_argument/);
  await agent.call('new_tab');
  expect(await messages()).toEqual([]);
});

test('capture resumes after a navigation that the page starts between calls', async () => {
  const { agent, site } = browser;
  // Without an early script, the page waits until its console is no longer the one that it started with.
  const next = site.page(`<script>const first = console.log, timer = setInterval(() => {
    if (console.log === first && ${!hasOwnWindow}) return;
    clearInterval(timer); console.log('unattended'); fetch('/logged') }, 10)</script>`);
  const go = site.held('/go');
  await browser.open('<p>Start');
  await agent.evaluate(`void fetch('/go').then(() => { location = '${next}' })`);
  go.release();
  await expect.poll(() => site.requestsTo('/logged')).toHaveLength(1);
  expect(await messages()).toContain('unattended');
});

test('a flood is bounded, and the loss is told', async () => {
  const { agent } = browser;
  await agent.call('eval_js', { script: 'for (let i = 0; i < 5000; i++) console.log(i)' });
  const { text, notes } = await agent.result('console_logs', { limit: 5000 });
  expect(JSON.parse(text)).toHaveLength(1000);
  expect(JSON.parse(text).at(-1).message).toBe('4999');
  expect(notes).toMatch(/400\d older entries were dropped/);
});

test('fetch, XHR, beacons, sockets and resources are logged, with credentials masked', async () => {
  const { agent, site } = browser;
  site.file('/api', '{"name":"Ada","accessToken":"resp-secret"}', { 'content-type': 'application/json' });
  site.file('/style.css', 'p{}', { 'content-type': 'text/css' });
  site.route('/socket', (response, { headers }) => {
    const accept = createHash('sha1')
      .update(`${headers['sec-websocket-key']}258EAFA5-E914-47DA-95CA-C5AB0DC85B11`)
      .digest('base64');
    response.socket?.write(
      `HTTP/1.1 101 OK\r\nUpgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Accept: ${accept}\r\n\r\n`,
    );
  });
  await agent.call('new_tab');
  await browser.open(`<link rel=stylesheet href=/style.css><input type=password id=code><button onclick="send()">Go</button><script>async function send() {
    await fetch('/api?api_key=url-secret', { method: 'POST', headers: { Authorization: 'Bearer head-secret', 'X-Plain': 'ok' }, body: JSON.stringify({ user: 'ada', code: code.value }) });
    const xhr = new XMLHttpRequest(); xhr.open('PUT', '/missing'); xhr.send('a=1&password=body-secret');
    navigator.sendBeacon('/beacon', 'bye');
    new WebSocket(location.origin.replace('http', 'ws') + '/socket');
    new Image().src = '/late.png';
  }</script>`);
  await agent.call('fill', { selector: 'input', value: 'pw' });
  await agent.call('click', { selector: 'button' });
  const entry = async (filter: string) => (await agent.json('network_log', { filter }))[0];
  expect(await entry('/api')).toEqual({
    ...{ id: expect.any(String), kind: 'fetch', method: 'POST', url: `${site.origin}/api?api_key=***` },
    ...{ startedAt: expect.stringMatching(/^\d{4}-/), status: 200, duration: expect.any(Number), error: null },
  });
  expect(await entry('/missing')).toMatchObject({ kind: 'xhr', method: 'PUT', status: 404 });
  await expect.poll(() => agent.evaluate('performance.getEntriesByName(location.origin + "/beacon").length')).toBe(1);
  expect(await agent.json('network_log', { filter: '/beacon' })).toMatchObject([{ kind: 'beacon' }]);
  expect(await entry('/style.css')).toMatchObject({ kind: 'link', duration: expect.any(Number) });
  await expect.poll(() => entry('/socket')).toMatchObject({ kind: 'websocket', status: 101 });
  await expect.poll(() => entry('/late.png')).toMatchObject({ kind: 'img' });
  expect(await agent.json('network_log', { id: (await entry('/api')).id })).toMatchObject({
    requestHeaders: { authorization: '***', 'x-plain': 'ok' },
    requestBody: '{"user":"ada","code":"***"}',
    responseHeaders: { 'content-type': 'application/json' },
    responseBody: '{"name":"Ada","accessToken":"***"}',
  });
  expect(await agent.json('network_log', { id: (await entry('/missing')).id })).toMatchObject({
    requestBody: 'a=1&password=***',
    responseBody: 'not found',
  });
  expect(await agent.error('network_log', { id: 'r0' })).toMatch(/^not_found/);
  await agent.call('reload');
  expect(await entry('/api')).toBeDefined();
});

test('streams, aborts and errors behave for the page as they did before', async () => {
  const { agent, site } = browser;
  let isClosed = false;
  site.route('/stream', (response) => {
    response.writeHead(200, { 'content-type': 'text/event-stream' }).write('first');
    response.on('close', () => {
      isClosed = true;
    });
  });
  site.held('/held');
  await browser.open('<p>Page');
  const script = `const reader = (await fetch('/stream')).body.getReader();
    const first = new TextDecoder().decode((await reader.read()).value);
    await reader.cancel();
    const controller = new AbortController();
    const aborted = fetch('/held', { signal: controller.signal }).catch((error) => error.name);
    controller.abort();
    const unhandled = new Promise((resolve) => { onunhandledrejection = ({ reason }) => resolve(reason.name) });
    fetch('/held', { method: 'GET', body: 'not allowed' });
    class Own extends WebSocket {}
    [first, await aborted, await unhandled, fetch.name, fetch.length, WebSocket.OPEN, new Own(location.origin.replace('http', 'ws')) instanceof Own]`;
  expect(await agent.json('eval_js', { script })).toEqual(['first', 'AbortError', 'TypeError', 'fetch', 1, 1, true]);
  await expect.poll(() => isClosed).toBe(true);
  expect((await agent.json('network_log', { filter: '/held' }))[0].error).toContain('AbortError');
});

test("a body shows its parts, an ordinary key and a form's fields, and no credential", async () => {
  const { agent, site } = browser;
  site.page('Sent', '/sent');
  await browser.open(
    `<form method=post action=/sent><input name=city value=Eastwick><input name=word type=password value=form-secret><button>Go</button></form>`,
  );
  await agent.evaluate(`(async () => { const body = new FormData(document.forms[0]); body.set('city', 'Tea & cake'); body.set('photo', new File(['abc'], 'cake.txt'));
    await fetch('/parts', { method: 'POST', body });
    await fetch('/keys', { method: 'POST', body: JSON.stringify([{ key: 'theme' }, { key: 'k9x2m4q7z1' }, { apiKey: 'plain' }]) }) })()`);
  await agent.call('click', { selector: 'button' });
  const bodyOf = async (filter) =>
    (await agent.json('network_log', { id: (await agent.json('network_log', { filter }))[0].id })).requestBody;
  expect(await bodyOf('/parts')).toBe('city: Tea & cake\nword: ***\nphoto: (file "cake.txt", no type, 3 bytes)');
  expect(await bodyOf('/keys')).toBe('[{"key":"theme"},{"key":"***"},{"apiKey":"***"}]');
  expect(await bodyOf('/sent')).toBe(hasOwnWindow ? 'city=Eastwick&word=***' : undefined);
});
