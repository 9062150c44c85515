import type { ServerResponse } from 'node:http';
import { isInitializeRequest } from '@modelcontextprotocol/sdk/types.js';
import type { FastifyError, FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import type { Pipeline } from '../tools/pipeline/pipeline.ts';
import type { Tool } from '../tools/tool.ts';
import { McpSession } from './mcp-session.ts';
import type { StatusStreams } from './status-streams.ts';

const MAX_SESSIONS = 256;
const RPC = { parseError: -32700, invalidRequest: -32600, serverError: -32000, noSession: -32001 };

interface Options {
  tools: Tool[];
  pipeline: Pipeline;
  statusStreams: StatusStreams;
  idleMs: number;
}

/** `/mcp`: MCP over Streamable HTTP, for several clients at once. */
export class McpEndpoint {
  private readonly sessions = new Map<string, McpSession>();
  private readonly responses = new Set<ServerResponse>();
  private readonly sweeper: NodeJS.Timeout;

  constructor(private readonly options: Options) {
    this.sweeper = setInterval(() => this.dropAbandoned(), Math.min(options.idleMs / 2, 30_000)).unref();
  }

  get clients(): number {
    return [...this.sessions.values()].filter((session) => session.isConnected).length;
  }

  register(app: FastifyInstance): void {
    app.route({
      method: ['GET', 'POST', 'DELETE'],
      url: '/mcp',
      exposeHeadRoute: false,
      handler: (request, reply) => this.handle(request, reply),
      errorHandler: ({ statusCode = 500, message }: FastifyError, _, reply) =>
        refuse(reply, statusCode, statusCode === 400 ? RPC.parseError : RPC.serverError, message),
    });
  }

  /** Ends every session, running call and stream, as when the token that opened them no longer holds. */
  async disconnectAll(): Promise<void> {
    for (const response of this.responses) response.destroy();
    await Promise.all([...this.sessions.values()].map((session) => session.close()));
  }

  close(): Promise<void> {
    clearInterval(this.sweeper);
    return this.disconnectAll();
  }

  private async handle(request: FastifyRequest, reply: FastifyReply): Promise<unknown> {
    const id = request.headers['mcp-session-id'];
    this.responses.add(reply.raw);
    reply.raw.once('close', () => this.responses.delete(reply.raw));
    if (id === undefined && request.method === 'GET') return this.options.statusStreams.open(reply);
    if (Array.isArray(request.body) && request.body.length === 0)
      return refuse(reply, 400, RPC.invalidRequest, 'The batch is empty.');
    if (id === undefined && !isInitializeRequest(request.body)) {
      return refuse(reply, 400, RPC.serverError, 'There is no MCP session. Send initialize first.');
    }
    const session = id === undefined ? await this.openSession() : this.sessions.get(String(id));
    if (!session && id === undefined)
      return refuse(reply, 503, RPC.serverError, `${MAX_SESSIONS} clients are connected. Close some.`);
    if (!session)
      return refuse(reply, 404, RPC.noSession, 'That MCP session has ended. Send initialize for a new one.');
    reply.hijack();
    await session.handle(request.raw, reply.raw, request.body);
    if (!session.isInitialized) await session.close();
    return undefined;
  }

  private async openSession(): Promise<McpSession | undefined> {
    if (this.sessions.size >= MAX_SESSIONS) {
      const [stalest] = [...this.sessions.values()]
        .filter(({ isBusy }) => !isBusy)
        .sort((a, b) => a.lastSeen - b.lastSeen);
      if (!stalest) return undefined;
      this.sessions.delete(stalest.id);
      void stalest.close();
    }
    const { tools, pipeline } = this.options;
    const session = new McpSession(tools, pipeline, () => this.sessions.delete(session.id));
    this.sessions.set(session.id, session);
    await session.connect();
    return session;
  }

  private dropAbandoned(): void {
    for (const session of this.sessions.values()) {
      if (!session.isBusy && Date.now() - session.lastSeen > this.options.idleMs) void session.close();
    }
  }
}

function refuse(reply: FastifyReply, status: number, code: number, message: string): FastifyReply {
  return reply.code(status).send({ jsonrpc: '2.0', id: null, error: { code, message } });
}
