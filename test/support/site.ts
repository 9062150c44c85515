import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';

type Handler = (response: ServerResponse, request: IncomingMessage, body: string) => unknown;

/** A local web site whose pages each test writes itself. */
export class Site {
  readonly requests: { method: string; url: string; headers: IncomingHttpHeaders; body: string }[] = [];
  private readonly routes = new Map<string, Handler>();
  readonly server = createServer(async (request, response) => {
    const { method = '', url = '', headers } = request;
    const body = await text(request).catch(() => '');
    this.requests.push({ method, url, headers, body });
    const handler = this.routes.get(url.split('?')[0] ?? '');
    if (handler) handler(response, request, body);
    else response.writeHead(404, { 'content-type': 'text/plain' }).end('not found');
  });

  async listen(): Promise<this> {
    await once(this.server.listen(0, '127.0.0.1'), 'listening');
    return this;
  }

  get origin(): string {
    return `http://127.0.0.1:${(this.server.address() as AddressInfo).port}`;
  }

  /** The same address on this server under another name, which makes it another site. */
  crossOrigin(url: string): string {
    return url.replace('127.0.0.1', 'localhost');
  }

  route(path: string, handler: Handler): string {
    this.routes.set(path, handler);
    return this.origin + path;
  }

  file(path: string, body: string | Buffer, headers: Record<string, string>): string {
    return this.route(path, (response) => response.setHeaders(new Map(Object.entries(headers))).end(body));
  }

  page(html: string, path = `/page-${this.routes.size}`, headers: Record<string, string> = {}): string {
    return this.file(path, `<!doctype html>${html}`, { 'content-type': 'text/html; charset=utf-8', ...headers });
  }

  /** An address that answers only once `release` has been called. */
  held(path: string, body = 'released') {
    let release = () => {};
    const released = new Promise<void>((resolve) => {
      release = resolve;
    });
    const url = this.route(path, (response) =>
      released.then(() => response.setHeader('content-type', 'text/html').end(body)),
    );
    return { url, release };
  }

  requestsTo(path: string) {
    return this.requests.filter(({ url }) => url.split('?')[0] === path);
  }

  close(): void {
    this.server.close();
    this.server.closeAllConnections();
  }
}
