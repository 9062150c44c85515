/** MCP over stdio, relayed message by message, so that whatever the two ends say gets through. */
import { once } from 'node:events';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import {
  ErrorCode,
  type JSONRPCMessage,
  type JSONRPCRequest,
  type RequestId,
} from '@modelcontextprotocol/sdk/types.js';
import { messageOf, SetupError } from '../common/errors.ts';
import type { Paths } from '../store/disk/paths.ts';
import { findDaemon } from '../store/records/daemon-record.ts';
import { ensureKey, openSecrets } from '../store/secrets/secrets.ts';
import { Queue, settlesWithin } from '../system/waiting.ts';
import { ensureDaemon } from './autostart.ts';
import { DaemonSession, NotDeliveredError } from './daemon-session.ts';

const MAX_CONNECTS_PER_MESSAGE = 3;
const HANDSHAKE_MS = 30_000;
const LAST_ANSWERS_MS = 55_000;

const isRequest = (message: JSONRPCMessage): message is JSONRPCRequest => 'method' in message && 'id' in message;

export class StdioBridge {
  private readonly client = new StdioServerTransport();
  /** Messages reach the daemon in the order they came. Their answers don't wait for each other. */
  private readonly outgoing = new Queue();
  private readonly unanswered = new Map<RequestId, { cancellation: AbortController; done: Promise<void> }>();
  /** Kept so that a restarted daemon gets the same `initialize` as the first. */
  private initialize: JSONRPCRequest | undefined;
  private upstream: DaemonSession | undefined;

  constructor(
    private readonly paths: Paths,
    private readonly warn: (message: string) => void,
  ) {}

  /** Resolves when the client has closed its end. */
  async run(): Promise<void> {
    this.client.onmessage = (message) => this.receive(message);
    // The parser's own message would repeat the line, which may hold a password.
    this.client.onerror = () => this.warn('A line on standard input was no JSON-RPC message.');
    // The transport closes itself on a line that is too long to hold.
    const overflowed = new Promise<void>((resolve) => {
      this.client.onclose = resolve;
    }).then(() => {
      this.warn('That line was far over the limit of 8 MB, so the bridge ends. Send less at once.');
      process.exitCode = 1;
    });
    await this.client.start();
    const signalled = Promise.race(['SIGINT', 'SIGTERM'].map((signal) => once(process, signal)));
    const finished = once(process.stdin, 'end').then(() =>
      settlesWithin(Promise.all([...this.unanswered.values()].map(({ done }) => done)), LAST_ANSWERS_MS),
    );
    await Promise.race([signalled, finished, overflowed]);
    await this.upstream?.close();
  }

  private receive(message: JSONRPCMessage): void {
    if (!isRequest(message)) {
      void this.forward(message);
      return;
    }
    if (message.method === 'initialize') this.initialize = message;
    const cancellation = new AbortController();
    const done = this.answer(message, cancellation.signal)
      .catch((error) => (cancellation.signal.aborted ? undefined : this.client.send(failureFor(message, error))))
      .finally(() => this.unanswered.delete(message.id));
    this.unanswered.set(message.id, { cancellation, done });
  }

  private async answer(request: JSONRPCRequest, signal: AbortSignal): Promise<void> {
    const { id, method } = request;
    if (method === 'ping') return this.client.send({ jsonrpc: '2.0', id, result: {} });
    if (!this.initialize) {
      // This is how a client that speaks a newer revision learns to fall back.
      const error = { code: ErrorCode.MethodNotFound, message: 'Send initialize first.' };
      return this.client.send({ jsonrpc: '2.0', id, error });
    }
    if (method === 'initialize') return this.client.send((await this.outgoing.run(() => this.connect())).response);
    for await (const message of await this.outgoing.run(() => this.deliver(request, signal), signal)) {
      await this.client.send(message);
      if (!('method' in message)) return;
    }
    throw new Error('it ended the call');
  }

  /** A notification or an answer means something only in the session that it belongs to, so none opens a new one. */
  private async forward(message: JSONRPCMessage): Promise<void> {
    const method = 'method' in message ? message.method : undefined;
    if (method === 'notifications/initialized') return;
    try {
      await this.outgoing.run(async () => this.upstream?.send(message, AbortSignal.timeout(HANDSHAKE_MS)).then(drain));
    } catch {
      // That session is gone.
    }
    // A cancelled request gets no answer, so its stream would stay open.
    if (method === 'notifications/cancelled' && 'params' in message) {
      this.unanswered.get(message.params?.requestId as RequestId)?.cancellation.abort();
    }
  }

  private async deliver(request: JSONRPCRequest, signal: AbortSignal): Promise<AsyncIterable<JSONRPCMessage>> {
    for (let attempt = 1; ; attempt++) {
      try {
        // Another program may have the port of a daemon that has gone, and must not get the token.
        const isCurrent = this.upstream?.port === findDaemon(this.paths.daemonRecord)?.port;
        return await ((isCurrent && this.upstream) || (await this.connect()).upstream).send(request, signal);
      } catch (error) {
        if (!(error instanceof NotDeliveredError) || attempt >= MAX_CONNECTS_PER_MESSAGE) throw error;
        this.upstream = undefined;
      }
    }
  }

  private async connect(): Promise<{ upstream: DaemonSession; response: JSONRPCMessage }> {
    const upstream = new DaemonSession(await ensureDaemon(this.paths), ensureKey(openSecrets(this.paths), 'token'));
    const deadline = AbortSignal.timeout(HANDSHAKE_MS);
    const [response] = this.initialize ? await drain(await upstream.send(this.initialize, deadline)) : [];
    if (!response) throw new NotDeliveredError('the daemon did not answer initialize');
    if (!('result' in response)) return { upstream, response };
    upstream.protocolVersion = String(response.result.protocolVersion);
    await drain(await upstream.send({ jsonrpc: '2.0', method: 'notifications/initialized' }, deadline));
    this.upstream = upstream;
    const relay = async () => {
      for await (const message of upstream.listen()) await this.client.send(message);
    };
    // The next request finds out that the stream has ended, and why.
    relay().catch(() => {});
    return { upstream, response };
  }
}

async function drain(messages: AsyncIterable<JSONRPCMessage>): Promise<JSONRPCMessage[]> {
  const all: JSONRPCMessage[] = [];
  for await (const message of messages) all.push(message);
  return all;
}

/** A tool's failure is a result, which the model gets to read. */
function failureFor({ id, method }: JSONRPCRequest, error: unknown): JSONRPCMessage {
  const wasNeverSent = error instanceof SetupError || error instanceof NotDeliveredError;
  const message = wasNeverSent
    ? messageOf(error)
    : `The daemon gave no answer (${messageOf(error)}). The call may or may not have run, and was not repeated. Read the page.`;
  if (method !== 'tools/call') return { jsonrpc: '2.0', id, error: { code: ErrorCode.InternalError, message } };
  return {
    jsonrpc: '2.0',
    id,
    result: { isError: true, content: [{ type: 'text', text: `browser_unavailable: ${message}` }] },
  };
}
