/**
 * The bridge's MCP session with the daemon. It speaks HTTP itself, since the SDK's client doesn't tell a message that
 * never arrived, which may be sent again, from one whose answer was lost, which may not.
 */
import { once } from 'node:events';
import { type IncomingMessage, request } from 'node:http';
import { json } from 'node:stream/consumers';
import type { JSONRPCMessage } from '@modelcontextprotocol/sdk/types.js';
import { createParser } from 'eventsource-parser';
import { hasCode } from '../common/errors.ts';

const MAX_EVENT_CHARS = 64 * 1024 * 1024;
const CLOSE_WAIT_MS = 2000;

/** The daemon has gone, has a new token or has forgotten the session. It did nothing with the message. */
export class NotDeliveredError extends Error {}

export class DaemonSession {
  private sessionId: string | undefined;
  protocolVersion: string | undefined;

  constructor(
    readonly port: number,
    private readonly token: string,
  ) {}

  /** Resolves once the daemon has accepted the message, with whatever it sends in answer. */
  async send(message: JSONRPCMessage, signal?: AbortSignal): Promise<AsyncIterable<JSONRPCMessage>> {
    return messagesIn(await this.open('POST', JSON.stringify(message), signal));
  }

  /** Messages that the daemon sends unasked. Holding this stream also tells it that the client is still there. */
  async *listen(): AsyncIterable<JSONRPCMessage> {
    yield* messagesIn(await this.open('GET'));
  }

  async close(): Promise<void> {
    await this.open('DELETE', undefined, AbortSignal.timeout(CLOSE_WAIT_MS)).catch(() => {});
  }

  private async open(method: string, body?: string, signal?: AbortSignal): Promise<IncomingMessage> {
    const headers = {
      authorization: `Bearer ${this.token}`,
      accept: 'application/json, text/event-stream',
      ...(body && { 'content-type': 'application/json' }),
      ...(this.sessionId && { 'mcp-session-id': this.sessionId }),
      ...(this.protocolVersion && { 'mcp-protocol-version': this.protocolVersion }),
    };
    // A connection of its own: on a reused one, a reset leaves open whether the message arrived.
    const sent = request({ host: '127.0.0.1', port: this.port, path: '/mcp', method, headers, agent: false, signal });
    const [response] = (await once(sent.on('error', () => {}).end(body), 'response').catch((error) => {
      throw hasCode(error, 'ECONNREFUSED') ? new NotDeliveredError('the daemon refuses connections') : error;
    })) as [IncomingMessage];
    const { statusCode = 0 } = response;
    if (statusCode < 300) {
      this.sessionId ??= response.headers['mcp-session-id']?.toString();
      return response;
    }
    const { error } = (await json(response).catch(() => ({}))) as { error?: string | { message: string } };
    const reason = `HTTP ${statusCode}, ${typeof error === 'object' ? error.message : error}`;
    throw statusCode === 401 || statusCode === 404 ? new NotDeliveredError(reason) : new Error(reason);
  }
}

async function* messagesIn(response: IncomingMessage): AsyncIterable<JSONRPCMessage> {
  const ready: JSONRPCMessage[] = [];
  const parser = createParser({
    onEvent: ({ data }) => data && ready.push(JSON.parse(data)),
    maxBufferSize: MAX_EVENT_CHARS,
  });
  for await (const chunk of response.setEncoding('utf8')) {
    parser.feed(chunk);
    yield* ready.splice(0);
  }
}
