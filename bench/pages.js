// The pages that the benchmark works on: Debian's Python documentation, and three of its own.
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { lookup } from 'mime-types';

export const PYTHON_DOCS = ['/usr/share/doc/python3.11/html', '/usr/share/doc/python3/html'];

const FIELD_COUNT = 7;

const CONTROLS = `<button onclick="count.textContent++">Add one</button> <p id=count>0</p>`;
const FIELDS = Array.from({ length: FIELD_COUNT }, (_, n) => `<label>Name ${n} <input></label>`).join(' ');
const SMALL = `<!doctype html><title>Small</title><h1>A small page</h1><p>Some text, and <a href="/small">a link</a>.</p>${CONTROLS}${FIELDS}`;

/** Each row has six elements. */
function table(elements) {
  const row = (_, n) =>
    `<tr><td>${n}<td><a href="/item/${n}">Item ${n}</a><td>${(n * 7919) % 1000} in stock<td>$${n % 90}.50`;
  return `<!doctype html><title>Table</title>${CONTROLS}<table>${Array.from({ length: elements / 6 }, row).join('')}</table>`;
}

/** Each entry has two elements. */
function links(elements) {
  const entry = (_, n) => `<li><a href="/item/${n}">Item ${n}</a>`;
  return `<!doctype html><title>Links</title>${CONTROLS}<ul>${Array.from({ length: elements / 2 }, entry).join('')}</ul>`;
}

const OWN = { '/small': () => SMALL, '/table': table, '/links': links };

export async function servePages(docs) {
  const server = createServer(async (request, response) => {
    const { pathname, searchParams } = new URL(request.url, 'http://host');
    const own = OWN[pathname]?.(Number(searchParams.get('elements')));
    const body = own ?? (await readFile(join(docs, pathname)).catch(() => undefined));
    response
      .writeHead(body ? 200 : 404, { 'content-type': own ? 'text/html' : lookup(pathname) || 'text/plain' })
      .end(body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const origin = `http://127.0.0.1:${server.address().port}`;
  return {
    small: `${origin}/small`,
    article: `${origin}/library/wsgiref.html`,
    manual: `${origin}/library/stdtypes.html`,
    table: (elements) => `${origin}/table?elements=${elements}`,
    links: (elements) => `${origin}/links?elements=${elements}`,
    close: () => server.close().closeAllConnections(),
  };
}
