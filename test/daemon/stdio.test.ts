import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import { ElicitRequestSchema } from '@modelcontextprotocol/sdk/types.js';
import { expect, onTestFinished, test } from 'vitest';
import { identify } from '../../src/system/process-table.ts';
import type { Home } from '../support/daemon.ts';
import { thorough } from '../support/matrix.ts';
import { scratchHome, scratchSite } from '../support/scratch.ts';

function bridgeHome(): Home {
  const home = scratchHome();
  home.writeSettings({ port: 0 });
  return home;
}

/** Connects the way Claude Desktop does: by the command that `register` writes, with no PATH. */
async function connect(home: Home, client = new Client({ name: 'desktop', version: '1' })) {
  const { stdout } = await home.run(['register', 'claude-desktop', '--print']);
  const { command, args, env } = JSON.parse(stdout).mcpServers['mcp-browser'];
  onTestFinished(() => client.close());
  await client.connect(new StdioClientTransport({ command, args, env: { ...env, HOME: home.root, PATH: '' } }));
  return client;
}

const stopAfterwards = (home: Home) => onTestFinished(async () => void (await home.run(['stop'])));
const status = async (home: Home) => JSON.parse((await home.run(['status', '--json'])).stdout);
const textOf = async (call: ReturnType<Client['callTool']>) => ((await call).content as { text: string }[])[0]?.text;

thorough('two bridges that start together get one lazy daemon, which outlives them', async () => {
  const home = bridgeHome();
  stopAfterwards(home);
  const clients = await Promise.all([connect(home), connect(home)]);
  for (const client of clients) expect((await client.listTools()).tools.length).toBeGreaterThan(40);
  expect(await status(home)).toMatchObject({ clients: 2, browser: { state: 'closed' } });
  for (const client of clients) await client.close();
  await expect.poll(() => status(home)).toMatchObject({ running: true, clients: 0 });
});

thorough('progress and cancellation get through, and a restart or a new token repeats no action', async () => {
  const [home, site] = [bridgeHome(), await scratchSite()];
  stopAfterwards(home);
  const client = await connect(home);
  const cancellation = new AbortController();
  const options = { signal: cancellation.signal, onprogress: () => cancellation.abort() };
  await expect(
    client.callTool({ name: 'wait_for', arguments: { text: 'never', timeout_ms: 40_000 } }, undefined, options),
  ).rejects.toThrow(/abort/i);
  await expect.poll(() => home.actionLog()).toContain('cancelled');

  const loading = textOf(client.callTool({ name: 'navigate', arguments: { url: site.held('/order').url } }));
  await expect.poll(() => site.requestsTo('/order')).toHaveLength(1);
  const { pid } = await status(home);
  await home.run(['stop']);
  expect(await loading).toMatch(/^browser_unavailable: .*was not repeated/);
  expect(await textOf(client.callTool({ name: 'current_url' }))).toBe('about:blank');
  expect((await status(home)).pid).not.toBe(pid);
  await home.run(['token', '--rotate']);
  expect(await textOf(client.callTool({ name: 'current_url' }))).toBe('about:blank');
  expect(site.requestsTo('/order')).toHaveLength(1);
});

test("a server's elicitation reaches the client, and the answer gets back", async () => {
  const home = bridgeHome();
  const server = new McpServer({ name: 'asker', version: '1' });
  server.registerTool('ask', {}, async ({ requestId }) => {
    const { action } = await server.server.elicitInput(
      { message: 'May I?', requestedSchema: { type: 'object', properties: {} } },
      { relatedRequestId: requestId },
    );
    return { content: [{ type: 'text', text: action }] };
  });
  const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: () => 'only' });
  await server.connect(transport);
  const http = createServer((request, response) => transport.handleRequest(request, response)).listen(0, '127.0.0.1');
  onTestFinished(() => void http.close().closeAllConnections());
  await once(http, 'listening');
  writeFileSync(
    join(home.state, 'daemon.json'),
    JSON.stringify({ ...identify(process.pid), port: (http.address() as AddressInfo).port }),
  );

  const client = new Client({ name: 'desktop', version: '1' }, { capabilities: { elicitation: {} } });
  client.setRequestHandler(ElicitRequestSchema, () => ({ action: 'decline' }));
  expect(await textOf((await connect(home, client)).callTool({ name: 'ask' }))).toBe('decline');
});

test('stdout holds only protocol, also when the daemon cannot start', async () => {
  const home = bridgeHome();
  home.writeSettings('{ broken');
  const params = { protocolVersion: '2025-06-18', capabilities: {}, clientInfo: { name: 'raw', version: '1' } };
  const requests = [
    { id: 1, method: 'server/discover' },
    { id: 2, method: 'initialize', params },
  ];
  const input = `not json\n${requests.map((request) => `${JSON.stringify({ jsonrpc: '2.0', ...request })}\n`).join('')}`;
  const { stdout, code } = await home.run(['stdio'], { input });
  expect(code).toBe(0);
  expect(
    stdout
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line)),
  ).toMatchObject([
    { id: 1, error: { code: -32601 } },
    { id: 2, error: { message: expect.stringMatching(/did not start.*settings file/) } },
  ]);
  expect(readFileSync(join(home.state, 'logs/daemon.log'), 'utf8')).toContain('settings file');
});

test('a line that is too long to hold ends the bridge, with the reason', async () => {
  const bridge = bridgeHome().spawn(['stdio']);
  bridge.child.stdin?.on('error', () => {}).write('x'.repeat(11_000_000));
  expect(await bridge.exited).toBe(1);
  expect(bridge.stderr).toContain('8 MB');
});
