/** Stands in for a Selenium Grid's hub: one session for each node, and a queue. Each node is a real browser. */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, vi } from 'vitest';
import { freePort } from '../../src/system/ports.ts';
import { Program, SAFARIDRIVER } from '../support/daemon.ts';
import { send } from '../support/http.ts';
import { SafariStandIn } from '../support/safari.ts';
import { scratchHome } from '../support/scratch.ts';

const failure = (status, error, message) => ({
  status,
  body: JSON.stringify({ value: { error, message, stacktrace: '' } }),
});

export async function startNode() {
  const port = await freePort();
  const env = { ...process.env, ...new SafariStandIn(scratchHome()).env };
  const driver = new Program(spawn(SAFARIDRIVER, ['--port', String(port)], { env }));
  onTestFinished(async () => void (await driver.stop()));
  await expect.poll(async () => (await send(port, 'GET /status')).status).toBe(200);
  return { port, driver, session: undefined, isLost: false };
}

async function forward(node, method, path, body) {
  const init = { method, headers: { 'content-type': 'application/json' }, body: body || undefined };
  try {
    const response = await fetch(`http://127.0.0.1:${node.port}${path}`, init);
    return { status: response.status, body: await response.text() };
  } catch {
    return failure(500, 'unknown error', 'java.io.UncheckedIOException: java.net.ConnectException');
  }
}

export async function startGrid(size: number) {
  const nodes = await Promise.all(Array.from({ length: size }, startNode));
  const grid = {
    url: '',
    served: 0,
    queueMs: 50_000,
    sessions: () => nodes.flatMap(({ session, isLost }) => (session && !isLost ? session : [])),
    async drop(session) {
      const node = nodes.find((each) => each.session === session);
      await forward(node, 'DELETE', `/session/${session}`);
      node.session = undefined;
    },
    async loseNodeOf(session) {
      const node = nodes.find((each) => each.session === session);
      node.isLost = true;
      await node.driver.stop();
    },
  };
  const create = async (body) => {
    const claim = () => {
      const free = nodes.find(({ session, isLost }) => !session && !isLost);
      return free && Object.assign(free, { session: 'starting' });
    };
    const node = await vi.waitUntil(claim, { timeout: grid.queueMs }).catch(() => undefined);
    if (!node)
      return failure(500, 'session not created', 'Could not start a new session. New session request timed out');
    const answer = await forward(node, 'POST', '/session', body);
    node.session = JSON.parse(answer.body).value.sessionId;
    if (node.session) grid.served++;
    return answer;
  };
  const route = async ({ method, url }, body) => {
    if (url === '/session') return create(body);
    const [, , id, command] = url.split('/');
    const node = nodes.find(({ session }) => session === id);
    if (!node) return failure(404, 'invalid session id', `Unable to find session with ID: ${id}`);
    const answer = await forward(node, method, url, body);
    if (method === 'DELETE' && !command) node.session = undefined;
    return answer;
  };
  const hub = createServer(async (request, response) => {
    const { status, body } = await route(request, await text(request));
    response.writeHead(status, { 'content-type': 'application/json' }).end(body);
  }).listen(0, '127.0.0.1');
  onTestFinished(() => void hub.close().closeAllConnections());
  await once(hub, 'listening');
  grid.url = `http://127.0.0.1:${hub.address().port}`;
  return grid;
}
