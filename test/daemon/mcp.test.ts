import { afterAll, beforeAll, expect, test } from 'vitest';
import { type Daemon, Home } from '../support/daemon.ts';
import { INITIALIZE, mcpHeaders, openSession, send } from '../support/http.ts';
import { scratchHome, scratchSite } from '../support/scratch.ts';

const PING = '{"jsonrpc": "2.0", "id": 1, "method": "ping"}';

const home = new Home();
let daemon: Daemon;
beforeAll(async () => {
  daemon = await home.start(['--lazy']);
});
afterAll(() => home.remove());

test('GET without a session streams the status, and each change of it', async () => {
  const stream = await send(daemon.port, 'GET /mcp', mcpHeaders(daemon.token));
  const latest = () => JSON.parse([...stream.text.matchAll(/event: status\ndata: (.*)\n\n/g)].at(-1)?.[1] ?? '{}');
  expect(stream.headers['content-type']).toBe('text/event-stream');
  await expect.poll(latest).toMatchObject({ url: daemon.url, clients: 0, browser: { state: 'closed' } });
  await (await daemon.connect()).call('current_url');
  await expect.poll(latest).toMatchObject({ clients: 1, browser: { state: 'open', tabs: 1 } });
  stream.close();
});

test("GET with a session is that session's event stream, which DELETE ends", async () => {
  const headers = await openSession(daemon);
  const stream = await send(daemon.port, 'GET /mcp', headers);
  expect([stream.status, stream.headers['content-type']]).toEqual([200, 'text/event-stream']);
  // With a content type and no body, as clients do that send the same headers every time.
  expect((await send(daemon.port, 'DELETE /mcp', headers)).status).toBe(200);
  expect(await stream.ended).not.toContain('event: status');
  expect((await send(daemon.port, 'POST /mcp', headers, PING)).status).toBe(404);
});

test('each client keeps its own tab, and the browser outlives them all', async () => {
  const site = await scratchSite();
  const agents = await Promise.all(['one', 'two'].map((name) => daemon.connect(name)));
  const urls = [site.page('<title>One</title>'), site.page('<title>Two</title>')];
  await Promise.all(agents.map((agent, index) => agent.call('new_tab', { url: urls[index] })));
  expect(await Promise.all(agents.map((agent) => agent.call('current_title')))).toEqual(['One', 'Two']);
  await agents[0]?.call('eval_js', { script: 'window.kept = 42' });
  await agents[0]?.transport.terminateSession();
  for (const agent of agents) await agent.client.close();

  const later = await daemon.connect('later');
  const tabs: { id: string; title: string }[] = await later.json('list_tabs');
  await later.call('switch_tab', { id: tabs.find(({ title }) => title === 'One')?.id });
  expect(await later.evaluate('kept')).toBe(42);
});

test.for(['', '{"jsonrpc": ', 'null', '[]', '{"id": 1}', '{"jsonrpc": "1.0", "id": 1, "method": "ping"}', INITIALIZE])(
  'the body %j gets a JSON-RPC error, and the session goes on',
  async (body) => {
    const headers = await openSession(daemon);
    const answer = await send(daemon.port, 'POST /mcp', headers, body);
    expect(answer.status).toBe(400);
    expect(JSON.parse(await answer.ended)).toMatchObject({ jsonrpc: '2.0', error: { code: expect.any(Number) } });
    expect(await (await send(daemon.port, 'POST /mcp', headers, PING)).ended).toContain('"result":{}');
  },
);

test.each([
  ...['2025-11-25', '2025-06-18', '2025-03-26', '2024-11-05'].map((revision) => [revision, revision]),
  ['2026-07-28', '2025-11-25'],
])('a client that asks for the revision %s gets %s', async (asked, given) => {
  const body = INITIALIZE.replace('2025-06-18', asked);
  const answer = await send(daemon.port, 'POST /mcp', mcpHeaders(daemon.token), body);
  expect(await answer.ended).toContain(`"protocolVersion":"${given}"`);
});

test('an unknown method, or a request before initialize, is refused', async () => {
  const unknown = await send(daemon.port, 'POST /mcp', await openSession(daemon), PING.replace('ping', 'pong'));
  expect(await unknown.ended).toContain('-32601');
  const early = await send(daemon.port, 'POST /mcp', mcpHeaders(daemon.token), PING);
  expect([early.status, await early.ended]).toEqual([400, expect.stringContaining('Send initialize first')]);
});

test('an abandoned session is dropped, and an older one that holds its stream is kept', async () => {
  const own = scratchHome();
  const impatient = await own.start(['--lazy'], { MCP_BROWSER_SESSION_IDLE_MS: '1500' });
  const listening = await openSession(impatient);
  await send(impatient.port, 'GET /mcp', listening);
  const abandoned = await openSession(impatient);
  await expect.poll(async () => JSON.parse((await own.run(['status', '--json'])).stdout).clients).toBe(1);
  expect((await send(impatient.port, 'POST /mcp', abandoned, PING)).status).toBe(404);
  expect((await send(impatient.port, 'POST /mcp', listening, PING)).status).toBe(200);
});
