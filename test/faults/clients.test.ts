/** Clients that leave, cancel, talk nonsense or come in crowds. */
import { expect, test } from 'vitest';
import { useBrowser } from '../support/browser.ts';
import { openSession, send } from '../support/http.ts';
import { logEntries } from '../support/owner.ts';
import { openTab } from './support.ts';

const browser = useBrowser();
const rpc = (method: string, params?: unknown, id: unknown = 1) =>
  JSON.stringify({ jsonrpc: '2.0', id, method, params });
const outcomesOf = (tool: string) =>
  logEntries(browser.home).flatMap((entry) => (entry.tool === tool ? entry.outcome : []));

test('a call whose client disconnects runs to its end, once, and frees its tab', async () => {
  const { agent, daemon, site } = browser;
  const order = site.held('/order');
  const tab = await openTab(agent, site.page(`<button onclick="fetch('/order', {method: 'POST'})">Buy</button>`));
  const call = rpc('tools/call', { name: 'click', arguments: { tab, selector: 'button' } });
  const answer = await send(daemon.port, 'POST /mcp', await openSession(daemon), call);
  await expect.poll(() => site.requestsTo('/order')).toHaveLength(1);
  answer.close();
  order.release();
  await expect.poll(() => outcomesOf('click')).toEqual(['ok']);
  expect(await agent.call('hover', { selector: 'button' })).toMatch(/^hovered/);
  expect(site.requestsTo('/order')).toHaveLength(1);
});

test.for(['cancels', 'ends its session'])('a call stops when its client %s', async (how) => {
  const { agent, daemon, site } = browser;
  const leaver = await daemon.connect('leaver');
  const tab = await openTab(leaver);
  const path = `/never-${how.length}`;
  const logged = outcomesOf('navigate').length;
  const cancellation = new AbortController();
  const request = { name: 'navigate', arguments: { url: site.held(path).url } };
  void leaver.client.callTool(request, undefined, { signal: cancellation.signal }).catch(() => {});
  await expect.poll(() => site.requestsTo(path)).toHaveLength(1);
  if (how === 'cancels') cancellation.abort();
  else await leaver.transport.terminateSession();
  // Left alone, the load would wait for 30 s.
  await expect.poll(() => outcomesOf('navigate').slice(logged), { timeout: 10_000 }).toEqual(['timeout']);
  expect(await agent.call('navigate', { tab, url: site.page('<title>Next</title>') })).toContain('title: Next');
  expect(site.requestsTo(path)).toHaveLength(1);
});

test('malformed JSON-RPC gets an error, and the session goes on', async () => {
  const { daemon } = browser;
  const headers = await openSession(daemon);
  const post = async (body: string) => (await send(daemon.port, 'POST /mcp', headers, body)).ended;
  const bodies = [
    '{"jsonrpc": "2.0", "id": 1, "meth',
    '\0\uffff',
    '[1, 2]',
    '['.repeat(100_000) + ']'.repeat(100_000),
    '{"__proto__": {"id": 1}}',
    rpc('ping', undefined, {}),
    rpc('tools/call'),
    rpc('tools/call', { name: 7 }),
    rpc('tools/call', { name: 'navigate', arguments: 'here' }),
  ];
  for (const body of bodies) expect(await post(body), body.slice(0, 80)).toMatch(/"error":\{"code":-32\d{3}/);
  expect(await post(rpc('tools/call', { name: 'eval_js', arguments: { script: '6 * 7' } }))).toContain('"text":"42"');
});

test('1,000 sessions push out only each other', async () => {
  const { agent, daemon, home } = browser;
  await browser.open('<title>Still here</title>');
  const sessions: Awaited<ReturnType<typeof openSession>>[] = [];
  while (sessions.length < 1000)
    sessions.push(...(await Promise.all(Array.from({ length: 20 }, () => openSession(daemon)))));
  const ping = async (index: number) => (await send(daemon.port, 'POST /mcp', sessions.at(index), rpc('ping'))).status;
  expect([await ping(0), await ping(-1)]).toEqual([404, 200]);
  expect(JSON.parse((await home.run(['status', '--json'])).stdout).clients).toBeLessThanOrEqual(256);
  expect(await agent.call('current_title')).toBe('Still here');
  expect(daemon.program.stderr).toBe('');
});
