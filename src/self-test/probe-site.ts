/** Serves the probes' pages on the loopback address, each in a folder with a name that nobody can guess. */
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { type Answer, PAGE_HTML, ProbePage } from './probe-page.ts';

const HTML = { 'content-type': 'text/html; charset=utf-8', 'cache-control': 'no-store' };

export class ProbeSite {
  private readonly pages = new Map<string, ProbePage>();
  private readonly server = createServer((request, response) =>
    this.serve(request, response).catch(() => response.destroy()),
  );

  constructor(private readonly signal: AbortSignal) {}

  async listen(): Promise<this> {
    await once(this.server.listen(0, '127.0.0.1'), 'listening');
    return this;
  }

  newPage(): ProbePage {
    const folder = randomUUID();
    const { port } = this.server.address() as AddressInfo;
    const page = new ProbePage(`http://127.0.0.1:${port}/${folder}/`, this.signal);
    this.pages.set(folder, page);
    return page;
  }

  close(): void {
    this.server.close().closeAllConnections();
  }

  private async serve(request: IncomingMessage, response: ServerResponse): Promise<unknown> {
    const [, folder = '', name = ''] = (request.url ?? '').split('/');
    const page = this.pages.get(folder);
    if (!page) return response.writeHead(404).end();
    const { cookie = '', authorization } = request.headers;
    page.requests.push({ name, cookie, authorization });
    switch (name) {
      case 'line':
        page.line = response.writeHead(200, { 'content-type': 'text/event-stream' });
        return response.write(': open\n\n');
      case 'answer':
        page.takeIn((await json(request)) as Answer);
        return response.end();
      case 'cookies':
        response.setHeader('set-cookie', ['own=1; HttpOnly', `other=1; Path=/${folder}/other`]);
        return response.writeHead(200, HTML).end(PAGE_HTML);
      case 'login':
        return response
          .writeHead(authorization ? 200 : 401, { ...HTML, 'www-authenticate': 'Basic realm="probe"' })
          .end();
      case 'login-form':
        return response
          .writeHead(200, HTML)
          .end(`${PAGE_HTML}<form method="post"><input name="username"><input name="password" type="password"></form>`);
      case 'silence':
        return undefined;
      default:
        return response.writeHead(200, HTML).end(PAGE_HTML);
    }
  }
}
