// Serves the tasks' apps and their API, and keeps what they stored, by which a task's end state is checked.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

export const LOGIN = { email: 'ada@example.com', password: 'correct horse' };
const SESSION = 'session=signed-in';
const APPS = ['account', 'todos', 'checkout', 'invoices'];
const PAGES = 3;
const ROWS_IN_A_PAGE = 20;
const CUSTOMERS = [
  'Northern Paper',
  'Harbour Foods',
  'Lindenhof',
  'Atlas Freight',
  'Blue Kiln',
  'Meadow Labs',
  'Orbit',
];

export const INVOICES = Array.from({ length: PAGES * ROWS_IN_A_PAGE }, (_, n) => ({
  Number: `INV-${1001 + n}`,
  Customer: CUSTOMERS[n % CUSTOMERS.length],
  Status: ['Paid', 'Open', 'Overdue'][((n * n + n) % 5) % 3],
  Amount: `$${100 + ((n * 7919) % 900)}.50`,
}));

const links = (names) => names.map((name) => `<li><a href="/${name.toLowerCase()}">${name}</a>`).join('');
const pageOf = (app) => `<!doctype html><meta charset="utf-8"><title>Paperworks ${app}</title>
<header><a href="/">Paperworks</a><nav aria-label="Site"><ul>${links(['Products', 'Pricing', 'Guides', 'Support'])}</ul></nav></header>
<main></main>
<footer><ul>${links(['Privacy', 'Imprint', 'Contact'])}</ul><p>Paperworks is a made-up company.</p></footer>
<script src="/${app}.js"></script>`;

export async function bundle(app, folder = new URL('apps/', import.meta.url)) {
  const { outputFiles } = await build({
    entryPoints: [fileURLToPath(new URL(`${app}.js`, folder))],
    bundle: true,
    minify: true,
    keepNames: true,
    write: false,
    define: { 'process.env.NODE_ENV': '"production"' },
  });
  return [`/${app}.js`, outputFiles[0].text];
}

function apiOf(stored) {
  const signedIn = (answer) => (call) => (call.cookie?.includes(SESSION) ? answer(call) : { error: 'Sign in first.' });
  return {
    'POST /api/session': ({ body, response }) => {
      if (body.email !== LOGIN.email || body.password !== LOGIN.password) return { error: 'That login is wrong.' };
      response.setHeader('set-cookie', `${SESSION}; HttpOnly; Path=/`);
      return {};
    },
    'GET /api/settings': signedIn(() => stored.settings),
    'PUT /api/settings': signedIn(({ body }) => Object.assign(stored.settings, body)),
    'PUT /api/todos': ({ body }) => Object.assign(stored.list, body),
    'POST /api/orders': ({ body }) =>
      body.phone.startsWith('+')
        ? { number: `A-${7000 + stored.orders.push(body)}` }
        : { field: 'phone', error: 'Begin the phone number with its country code, such as +44.' },
    'GET /api/invoices': ({ query }) => {
      const page = Number(query.get('page'));
      return { page, pages: PAGES, rows: INVOICES.slice((page - 1) * ROWS_IN_A_PAGE, page * ROWS_IN_A_PAGE) };
    },
  };
}

export async function serveApps() {
  const scripts = new Map(await Promise.all(APPS.map((app) => bundle(app))));
  const stored = {};
  const api = apiOf(stored);
  const server = createServer(async (request, response) => {
    const { pathname, searchParams: query } = new URL(request.url, 'http://host');
    const send = (status, type, body) => response.writeHead(status, { 'content-type': type }).end(body);
    const app = APPS.find((name) => pathname.split('/')[1] === name);
    const route = api[`${request.method} ${pathname}`];
    if (app) return send(200, 'text/html', pageOf(app));
    if (scripts.has(pathname)) return send(200, 'text/javascript', scripts.get(pathname));
    // Not 404, or the request for an icon would add a console error to some contenders' answers.
    if (!route) return send(204, 'text/plain');
    const body = request.method === 'GET' ? undefined : await json(request);
    const answer = route({ body, query, cookie: request.headers.cookie, response });
    send(answer.error ? 422 : 200, 'application/json', JSON.stringify(answer));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    origin: `http://127.0.0.1:${server.address().port}`,
    stored,
    reset: () =>
      Object.assign(stored, {
        settings: { name: 'Ada', language: 'English', digest: 'Daily', news: true },
        list: {},
        orders: [],
      }),
    close: () => server.close().closeAllConnections(),
  };
}
