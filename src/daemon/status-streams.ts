import type { ServerResponse } from 'node:http';
import type { FastifyReply } from 'fastify';
import type { DaemonStatus } from '../protocol/owner/command-line-api.ts';

const MAX_STREAMS = 64;
const CHECK_MS = 500;
const KEEP_ALIVE_MS = 15_000;

/** The daemon's status as server-sent events: once at the start, then at each change. */
export class StatusStreams {
  private count = 0;

  constructor(private readonly status: () => DaemonStatus) {}

  open(reply: FastifyReply): FastifyReply {
    if (this.count >= MAX_STREAMS)
      return reply.code(503).send({ error: `${MAX_STREAMS} status streams are open. Close some.` });
    this.stream(reply.hijack().raw);
    return reply;
  }

  private stream(response: ServerResponse): void {
    let sent = { json: '', at: 0 };
    const send = () => {
      const json = JSON.stringify(this.status());
      // A reader that doesn't keep up misses changes, and gets the latest when it does.
      if (response.writableNeedDrain || (json === sent.json && Date.now() - sent.at < KEEP_ALIVE_MS)) return;
      response.write(json === sent.json ? ': still here\n\n' : `event: status\ndata: ${json}\n\n`);
      sent = { json, at: Date.now() };
    };
    const timer = setInterval(send, CHECK_MS);
    this.count++;
    response.once('close', () => {
      clearInterval(timer);
      this.count--;
    });
    response.writeHead(200, { 'content-type': 'text/event-stream', 'cache-control': 'no-store' });
    send();
  }
}
