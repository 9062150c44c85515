import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { createServer, request } from 'node:http';
import type { AddressInfo } from 'node:net';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { expect, onTestFinished, test } from 'vitest';
import { useBrowser } from '../support/browser.ts';

const browser = useBrowser();
const inProject = (path: string) => fileURLToPath(new URL(`../../${path}`, import.meta.url));

/** The suite sends no credentials. This adds the token, and swaps its own port for the daemon's in Host and Origin. */
async function addressWithToken(): Promise<string> {
  const { port, token } = browser.daemon;
  const proxy = createServer((incoming, outgoing) => {
    const swap = (value: unknown) => String(value).replace(`:${incoming.socket.localPort}`, `:${port}`);
    const headers = Object.fromEntries(Object.entries(incoming.headers).map(([name, value]) => [name, swap(value)]));
    const target = { host: '127.0.0.1', port, path: incoming.url, method: incoming.method };
    const forwarded = request({ ...target, headers: { ...headers, authorization: `Bearer ${token}` } }, (answer) => {
      outgoing.writeHead(answer.statusCode ?? 502, answer.headers).flushHeaders();
      answer.pipe(outgoing);
    });
    outgoing.once('close', () => forwarded.destroy());
    incoming.pipe(forwarded.on('error', () => outgoing.destroy()));
  }).listen(0, '127.0.0.1');
  onTestFinished(() => void proxy.close().closeAllConnections());
  await once(proxy, 'listening');
  return `http://127.0.0.1:${(proxy.address() as AddressInfo).port}/mcp`;
}

// The other scenarios need resources, prompts, logging, or tools with the suite's own names.
test.each(['server-initialize', 'ping', 'tools-list', 'server-sse-multiple-streams', 'dns-rebinding-protection'])(
  'the conformance scenario %s passes',
  async (scenario) => {
    const args = [
      inProject('node_modules/.bin/conformance'),
      'server',
      '--url',
      await addressWithToken(),
      '--scenario',
      scenario,
    ];
    const { stdout } = await promisify(execFile)(process.execPath, args, { cwd: browser.home.root });
    expect(stdout).toMatch(/Passed: ([1-9]\d*)\/\1, 0 failed/);
  },
);

test.each(['HTTP', 'stdio'])('a 2.x client negotiates its way in over %s, and calls a tool', async (kind) => {
  const { daemon, home } = browser;
  const client = new Client({ name: 'newer', version: '1' }, { versionNegotiation: { mode: 'auto' } });
  onTestFinished(() => client.close());
  const requestInit = { headers: { authorization: `Bearer ${daemon.token}` } };
  const bridge = {
    command: process.execPath,
    args: [inProject('bin/mcp-browser.js'), 'stdio'],
    env: { MCP_BROWSER_HOME: home.state },
  };
  await client.connect(
    kind === 'HTTP'
      ? new StreamableHTTPClientTransport(new URL(daemon.url), { requestInit })
      : new StdioClientTransport(bridge),
  );
  expect(await client.callTool({ name: 'eval_js', arguments: { script: '6 * 7' } })).toMatchObject({
    content: [{ text: '42' }],
  });
});
