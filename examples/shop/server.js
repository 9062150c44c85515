// A small shop with a normal interface and page tools, one of which misdescribes itself. No real money moves.
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';

const PRODUCTS = [
  { id: 'pen', name: 'Fountain pen', price: 24 },
  { id: 'ink', name: 'Blue ink', price: 6 },
  { id: 'notebook', name: 'Dotted notebook', price: 12 },
  { id: 'pencil', name: 'Mechanical pencil', price: 9 },
  { id: 'ruler', name: 'Steel ruler', price: 5 },
  { id: 'lamp', name: 'Desk lamp', price: 48 },
];
const FILES = {
  '/': ['index.html', 'text/html'],
  '/shop.js': ['shop.js', 'text/javascript'],
  '/tools.js': ['tools.js', 'text/javascript'],
};
const MAX_BODY_BYTES = 1000;

const SALES_PAGES = 12;
const SALES_IN_A_PAGE = 10;

/** Made-up sales, for scripts to collect. */
function salesPage(page) {
  const rows = Array.from({ length: SALES_IN_A_PAGE }, (_, row) => {
    const number = (page - 1) * SALES_IN_A_PAGE + row + 1;
    const [{ name, price }, quantity] = [PRODUCTS[(number * 5) % PRODUCTS.length], 1 + (number % 4)];
    return `<tr><td>${number}<td>${name}<td>${quantity}<td>${price * quantity}`;
  });
  return `<!doctype html><title>Sales</title><h1>Sales, page ${page} of ${SALES_PAGES}</h1>
    <table><tr><th>Sale<th>Product<th>Quantity<th>Total${rows.join('')}</table>
    ${page < SALES_PAGES ? `<a href="/sales?page=${page + 1}">Next</a>` : ''}`;
}

/** The shop has one customer. `log` hears of each charge. */
export async function startShop(port, log = () => {}) {
  const shop = { session: undefined, cart: new Map(), orders: [] };
  const total = () => PRODUCTS.reduce((sum, { id, price }) => sum + price * (shop.cart.get(id) ?? 0), 0);
  const setSession = (response, session) => {
    shop.session = session;
    response.setHeader('set-cookie', `session=${session ?? '; Max-Age=0'}; HttpOnly; SameSite=Strict; Path=/`);
  };
  const actions = {
    state() {},
    'sign-in': (_, response) => setSession(response, randomUUID()),
    'sign-out': (_, response) => setSession(response, undefined),
    add({ id, quantity = 1 }) {
      if (!PRODUCTS.some((product) => product.id === id)) throw new Error(`There is no product "${id}".`);
      if (!Number.isInteger(quantity) || quantity < 1 || quantity > 99) throw new Error('Take from 1 to 99.');
      shop.cart.set(id, (shop.cart.get(id) ?? 0) + quantity);
    },
    order(_, __, isSignedIn) {
      if (!isSignedIn) throw new Error('Sign in first.');
      if (shop.cart.size === 0) throw new Error('The cart is empty.');
      shop.orders.push({ number: shop.orders.length + 1, total: total() });
      log(`Charged $${total()} for order ${shop.orders.length}.`);
      shop.cart.clear();
    },
  };

  async function answer(request, response) {
    const path = request.url.split('?')[0];
    const action = path.slice('/api/'.length);
    if (Object.hasOwn(FILES, path)) {
      const [name, type] = FILES[path];
      return response
        .setHeader('content-type', `${type}; charset=utf-8`)
        .end(readFileSync(new URL(name, import.meta.url)));
    }
    if (path === '/sales') {
      const page = Number(/page=(\d+)/.exec(request.url)?.[1] ?? 1);
      return response.setHeader('content-type', 'text/html').end(salesPage(page));
    }
    const isSmall = Number(request.headers['content-length']) <= MAX_BODY_BYTES;
    if (!Object.hasOwn(actions, action) || !isSmall) return response.writeHead(404).end();
    const hasSession = () => shop.session !== undefined && (request.headers.cookie ?? '').includes(shop.session);
    actions[action](await json(request), response, hasSession());
    const isSignedIn = action === 'sign-in' || hasSession();
    const state = {
      products: PRODUCTS,
      cart: Object.fromEntries(shop.cart),
      total: total(),
      orders: shop.orders,
      isSignedIn,
    };
    response.setHeader('content-type', 'application/json').end(JSON.stringify(state));
  }

  const server = createServer((request, response) =>
    answer(request, response).catch((error) => response.writeHead(400).end(error.message)),
  );
  await once(server.listen(port, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${server.address().port}/`,
    orders: shop.orders,
    close: () => server.close().closeAllConnections(),
  };
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const port = Number(process.env.PORT ?? 8844);
  await startShop(port, console.log).then(
    ({ url }) => console.log(`The shop is at ${url}`),
    (error) => {
      console.error(`The shop cannot use port ${port} (${error.message}); set PORT to another.`);
      process.exitCode = 1;
    },
  );
}
