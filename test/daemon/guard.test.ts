import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { OWNER_ROUTES } from '../../src/protocol/owner/command-line-api.ts';
import { type Daemon, Home } from '../support/daemon.ts';
import { INITIALIZE, mcpHeaders, send } from '../support/http.ts';

const LIMIT = 8 * 1024 * 1024;
const OWNER = Object.entries(OWNER_ROUTES).map(([name, path]) => `${name === 'status' ? 'GET' : 'POST'} ${path}`);
const MCP = ['GET /mcp', 'POST /mcp', 'DELETE /mcp'];
const ROUTES = [...MCP, ...OWNER, 'GET /unknown', 'POST /unknown', 'OPTIONS /mcp', 'GET /%zz'];

const home = new Home();
let daemon: Daemon;
beforeAll(async () => {
  daemon = await home.start(['--lazy']);
});
afterAll(() => home.remove());

const keysFor = (route: string) => {
  const [token, ownerKey] = [daemon.token, home.secret('owner-key')];
  return MCP.includes(route) ? { right: token, other: ownerKey } : { right: ownerKey, other: token };
};

/** Sends the right credential unless `changes` says otherwise. No answer may hold a CORS header. */
async function statusOf(route: string, changes: Record<string, string | number | undefined> = {}, body?: string) {
  const headers = Object.entries({ ...mcpHeaders(keysFor(route).right), connection: 'keep-alive', ...changes });
  const given = Object.fromEntries(headers.filter(([, value]) => value !== undefined));
  const answer = await send(daemon.port, route, given, body);
  answer.close();
  expect(Object.keys(answer.headers).filter((name) => name.startsWith('access-control-'))).toEqual([]);
  return answer.status;
}

describe.for(ROUTES)('%s', (route) => {
  test('a foreign Host gets 403', async () => {
    const { port } = daemon;
    for (const host of [`site.test:${port}`, `localhost.site.test:${port}`, 'localhost', `127.0.0.1:${port + 1}`])
      expect(await statusOf(route, { host }), host).toBe(403);
  });

  test('a foreign Origin gets 403', async () => {
    const { port } = daemon;
    for (const origin of ['https://site.test', 'null', '', `http://127.0.0.1:${port + 1}`, `https://localhost:${port}`])
      expect(await statusOf(route, { origin, 'access-control-request-method': 'POST' }), origin).toBe(403);
  });

  test('anything but its own credential gets 401', async () => {
    const { right, other } = keysFor(route);
    const wrong = ['', other, right.slice(0, -1), `${right}x`].map((key) => `Bearer ${key}`);
    for (const authorization of [undefined, right, `Basic ${right}`, ...wrong])
      expect(await statusOf(route, { authorization })).toBe(401);
  });

  test('a body over 8 MB gets 413', async () => {
    expect(await statusOf(route, { 'content-length': LIMIT + 1 })).toBe(413);
  });
});

test.for(ROUTES.filter((route) => /^(POST|DELETE)/.test(route)))('%s: so does a chunked one', async (route) => {
  expect(await statusOf(route, { 'transfer-encoding': 'chunked' }, '{}'.padEnd(LIMIT + 1))).toBe(413);
});

test('a body of exactly 8 MB passes', async () => {
  expect(await statusOf('POST /mcp', {}, INITIALIZE.padEnd(LIMIT))).toBe(200);
});

test.for(['127.0.0.1', 'localhost', '[::1]'])('%s with our port passes as Host and Origin', async (name) => {
  const host = `${name}:${daemon.port}`;
  for (const route of ['GET /mcp', 'GET /owner/status'])
    expect(await statusOf(route, { host, origin: `http://${host}` })).toBe(200);
  expect(await statusOf('OPTIONS /mcp', { host, origin: `http://${host}` })).toBe(404);
});

test('the token counts only in its header', async () => {
  const changes = { authorization: undefined, cookie: `token=${daemon.token}` };
  expect(await statusOf(`GET /mcp?access_token=${daemon.token}`, changes)).toBe(401);
});

test.for(['/mcp/../owner/status', '/%6fwner/status', '/owner/status?/mcp'])(
  'the token does not open %s',
  async (path) => {
    expect(await statusOf(`GET ${path}`, { authorization: `Bearer ${daemon.token}` })).toBe(401);
  },
);
