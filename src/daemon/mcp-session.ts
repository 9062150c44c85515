import { randomUUID } from 'node:crypto';
import type { IncomingMessage, ServerResponse } from 'node:http';
import type { AuthInfo } from '@modelcontextprotocol/sdk/server/auth/types.js';
import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import { CallToolRequestSchema, ListToolsRequestSchema, type RequestId } from '@modelcontextprotocol/sdk/types.js';
import { AjvJsonSchemaValidator } from '@modelcontextprotocol/sdk/validation/ajv';
import type { Agent } from '../browser/core/agent.ts';
import { VERSION } from '../system/product.ts';
import { describeTool, INSTRUCTIONS } from '../tools/pipeline/listing.ts';
import { toCallResult } from '../tools/pipeline/outcome.ts';
import type { Elicit, Pipeline } from '../tools/pipeline/pipeline.ts';
import type { Tool } from '../tools/tool.ts';

const PROGRESS_MS = 1000;
const APPROVAL_FORM = {
  type: 'object' as const,
  properties: { approve: { type: 'boolean' as const, title: 'Allow this one call' } },
  required: ['approve'],
};

/** One validator serves all sessions. Each would otherwise build its own. */
const jsonSchemaValidator = new AjvJsonSchemaValidator();

/** The SDK doesn't tell a handler when its request's connection closes. It does pass a request's `auth` on. */
const connections = new WeakMap<AuthInfo, AbortSignal>();

/** One connected MCP client. */
export class McpSession {
  readonly id = randomUUID();
  lastSeen = Date.now();
  private openRequests = 0;
  private hadStream = false;
  private isClosed = false;
  private readonly transport = new StreamableHTTPServerTransport({ sessionIdGenerator: () => this.id });
  private readonly server = new Server(
    { name: 'mcp-browser', version: VERSION },
    { capabilities: { tools: {} }, instructions: INSTRUCTIONS, jsonSchemaValidator },
  );

  constructor(tools: Tool[], pipeline: Pipeline, onClose: () => void) {
    const agent: Agent = { name: 'unknown', isConnected: () => this.isConnected };
    this.server.setRequestHandler(ListToolsRequestSchema, () => ({ tools: tools.map(describeTool) }));
    this.server.setRequestHandler(
      CallToolRequestSchema,
      async ({ params }, { signal, sendNotification, requestId, authInfo }) => {
        agent.name = this.server.getClientVersion()?.name ?? agent.name;
        const progressToken = params._meta?.progressToken;
        let progress = 0;
        let place = () => '';
        const onStart = (given: () => string) => {
          place = given;
        };
        const tick = () => {
          if (progressToken === undefined) return;
          const message = `${params.name} is still running${place()}`;
          sendNotification({
            method: 'notifications/progress',
            params: { progressToken, progress: ++progress, message },
          }).catch(() => {});
        };
        const ticker = setInterval(tick, PROGRESS_MS);
        const elicit: Elicit = (question, withdrawn) => this.elicit(question, withdrawn, requestId);
        return pipeline
          .call(agent, params.name, params.arguments, signal, {
            elicit,
            onStart,
            gone: authInfo && connections.get(authInfo),
          })
          .then(toCallResult)
          .finally(() => clearInterval(ticker));
      },
    );
    this.server.onclose = () => {
      this.isClosed = true;
      onClose();
    };
  }

  /** Many clients never end their session. One that held an event stream counts as gone once the stream closes. */
  get isConnected(): boolean {
    return !this.isClosed && (this.isBusy || !this.hadStream);
  }

  get isBusy(): boolean {
    return this.openRequests > 0;
  }

  get isInitialized(): boolean {
    return this.transport.sessionId !== undefined;
  }

  connect(): Promise<void> {
    return this.server.connect(this.transport as Transport);
  }

  async handle(request: IncomingMessage, response: ServerResponse, body: unknown): Promise<void> {
    this.openRequests++;
    this.hadStream ||= request.method === 'GET';
    this.lastSeen = Date.now();
    const gone = new AbortController();
    response.once('close', () => {
      gone.abort();
      this.openRequests--;
      this.lastSeen = Date.now();
    });
    const auth: AuthInfo = { token: '', clientId: this.id, scopes: [] };
    connections.set(auth, gone.signal);
    await this.transport.handleRequest(Object.assign(request, { auth }), response, body);
  }

  close(): Promise<void> {
    return this.server.close();
  }

  /** Throws if the client can't be asked. */
  private async elicit(
    message: string,
    withdrawn: AbortSignal,
    relatedRequestId: RequestId,
  ): Promise<boolean | undefined> {
    // The SDK would cancel a request that has been answered, too.
    const cancellation = new AbortController();
    const cancel = () => cancellation.abort();
    withdrawn.addEventListener('abort', cancel);
    const { action, content } = await this.server
      .elicitInput({ message, requestedSchema: APPROVAL_FORM }, { signal: cancellation.signal, relatedRequestId })
      .finally(() => withdrawn.removeEventListener('abort', cancel));
    return action === 'cancel' ? undefined : action === 'accept' && content?.approve === true;
  }
}
