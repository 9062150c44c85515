/** Bare HTTP to a daemon, with headers that `fetch` would not send. */
import { once } from 'node:events';
import { type IncomingMessage, type OutgoingHttpHeaders, request } from 'node:http';
import type { Daemon } from './daemon.ts';

export const INITIALIZE = JSON.stringify({
  jsonrpc: '2.0',
  id: 0,
  method: 'initialize',
  params: { protocolVersion: '2025-06-18', capabilities: {}, clientInfo: { name: 'bare', version: '1' } },
});

/** Resolves at the response's head. `text` grows as the body arrives, and `ended` gives all of it. */
export async function send(port: number, route: string, headers: OutgoingHttpHeaders = {}, body?: string) {
  const [method, path] = route.split(' ');
  const sent = request({ host: '127.0.0.1', port, method, path, headers, agent: false }).on('error', () => {});
  const [response] = (await once(sent.end(body), 'response')) as [IncomingMessage];
  const answer = {
    status: response.statusCode,
    headers: response.headers,
    text: '',
    ended: new Promise<string>((resolve) => response.once('close', () => resolve(answer.text))),
    close: () => sent.destroy(),
  };
  response.setEncoding('utf8').on('data', (chunk) => {
    answer.text += chunk;
  });
  return answer;
}

export function mcpHeaders(token: string, session?: string): OutgoingHttpHeaders {
  return {
    authorization: `Bearer ${token}`,
    accept: 'application/json, text/event-stream',
    'content-type': 'application/json',
    ...(session && { 'mcp-session-id': session }),
  };
}

/** The headers for requests in a new MCP session. */
export async function openSession({ port, token }: Daemon): Promise<OutgoingHttpHeaders> {
  const { headers, ended } = await send(port, 'POST /mcp', mcpHeaders(token), INITIALIZE);
  await ended;
  return mcpHeaders(token, String(headers['mcp-session-id']));
}
