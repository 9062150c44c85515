// One order in the example shop, by page tools and by clicks, before and after the shop's redesign.
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { startShop } from '../examples/shop/server.js';
import { call, median, startDaemon, timed } from './support.js';

const ROUNDS = 7;

async function byTools(use) {
  const tools = JSON.parse((await use('list_page_tools')).split('\n')[0]);
  const run = (name, input) => use('call_page_tool', { id: tools.find((tool) => tool.name === name).id, input });
  for (const name of ['searchProducts', 'addToCart']) await use('list_page_tools', { name });
  for (const [query, quantity] of [
    ['fountain', 1],
    ['ink', 2],
  ]) {
    const [, id] = /"id":"(\w+)"/.exec(await run('searchProducts', { query }));
    await run('addToCart', { id, quantity });
  }
  await run('placeOrder');
}

async function byClicks(use) {
  const outline = await use('accessibility_tree');
  for (const label of ['Add to cart: Fountain pen', 'Add to cart: Blue ink', 'Add to cart: Blue ink', 'Place order']) {
    const [, ref] = new RegExp(`button "${label}" \\[(e\\d+)`).exec(outline) ?? [];
    if (!ref) throw new Error(`no button "${label}"`);
    await use('click', { selector: ref });
  }
}

const shop = await startShop(0);
const daemon = await startDaemon(['--allow', 'page_tool', ...process.argv.slice(2)]);
try {
  const client = await daemon.connect();
  await call(client, 'navigate', { url: shop.url });
  await call(client, 'click', { selector: '#account' });
  const order = async (way, query) => {
    const cost = { calls: 0, tokens: 0 };
    const use = async (name, args = {}) => {
      const text = await call(client, name, args);
      cost.calls++;
      cost.tokens += countTokens(name + JSON.stringify(args) + text);
      return text;
    };
    shop.orders.length = 0;
    const { ms } = await timed(() => use('navigate', { url: shop.url + query }).then(() => way(use)));
    if (shop.orders[0]?.total !== 36) throw new Error('the wrong order was placed');
    return { ...cost, ms };
  };
  const rows = {};
  for (const [name, way] of Object.entries({ 'page tools': byTools, clicks: byClicks })) {
    const runs = [];
    for (let round = 0; round < ROUNDS; round++) runs.push(await order(way, ''));
    const redesigned = await order(way, '?redesign').then(
      () => 'works',
      (error) => `fails: ${error.message}`,
    );
    const of = (key) => Math.round(median(runs.map((run) => run[key])));
    rows[name] = { calls: of('calls'), tokens: of('tokens'), ms: of('ms'), 'after the redesign': redesigned };
  }
  console.table(rows);
} finally {
  await daemon.stop();
  shop.close();
}
