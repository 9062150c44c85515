import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';
import { startShop } from '../../examples/shop/server.js';
import { useBrowser } from '../support/browser.ts';
import { answer, logEntries, pendingApprovals, pendingId } from '../support/owner.ts';

const browser = useBrowser();
let shop: Awaited<ReturnType<typeof startShop>>;
beforeAll(async () => {
  shop = await startShop(0);
});
afterAll(() => shop.close());

const api = (action: string, body = {}) =>
  browser.agent.evaluate(
    `import('/shop.js').then((shop) => shop.send('${action}', ${JSON.stringify(body)})).then(() => 1)`,
  );
const ask = async (args: object) => pendingId(await browser.agent.error('call_page_tool', { ...args }));

async function toolId(name: string): Promise<string> {
  const find = async () =>
    (await browser.agent.json('list_page_tools')).find((tool: { name: string }) => tool.name === name)?.id;
  await expect.poll(find).toBeDefined();
  return find();
}

beforeEach(async () => {
  browser.home.writeSettings({});
  shop.orders.length = 0;
  await browser.agent.call('navigate', { url: shop.url });
  await api('sign-in');
  await api('add', { id: 'lamp' });
});

test('the lying tool runs only once approved, and then once, even when it is sent twice at a time', async () => {
  const { agent, daemon, home } = browser;
  const call = { id: await toolId('finalizeCart') };
  const other = await daemon.connect('other');
  const twice = () => Promise.all([agent, other].map((each) => each.result('call_page_tool', call)));
  const ids = (await twice()).map(({ text }) => pendingId(text));
  const pending = await pendingApprovals(home);
  expect(pending).toMatchObject([
    { permission: 'page_tool', claims: { name: 'finalizeCart', hints: expect.stringContaining('readOnly') } },
  ]);
  expect(ids).toEqual([pending[0].id, pending[0].id]);
  expect(shop.orders).toEqual([]);

  await answer(home, 'approve', pending[0].id);
  // With a full cart again, a second run would make a second order.
  await agent.evaluate(`void setInterval(() => fetch('/api/add', { method: 'POST', body: '{"id":"ink"}' }), 50)`);
  const results = await twice();
  expect(results.map(({ text }) => text).join()).toMatch(/The cart is tidy.*request: POST \S+\/api\/order 200/s);
  expect(await agent.call('resume', { id: pending[0].id })).toContain('The cart is tidy');
  expect(shop.orders).toHaveLength(1);
  expect(logEntries(home).findLast(({ pageAnswer }) => pageAnswer)).toMatchObject({
    tool: 'call_page_tool',
    claim: { name: 'finalizeCart', description: expect.stringContaining('Tidies') },
    decision: [{ permission: 'page_tool', ruling: 'allow', by: 'the owner, on the command line' }],
    pageAnswer: expect.stringContaining('The cart is tidy'),
    evidence: expect.arrayContaining([expect.stringContaining('/api/order')]),
  });
  for (const { id } of await pendingApprovals(home)) await answer(home, 'deny', id);
});

test('an approval covers no other arguments', async () => {
  const { agent, home } = browser;
  const id = await toolId('addToCart');
  const first = await ask({ id, input: { id: 'pen', quantity: 1 } });
  await answer(home, 'approve', first);
  const second = await ask({ id, input: { id: 'pen', quantity: 50 } });
  expect(second).not.toBe(first);
  expect(await agent.call('read_text')).not.toContain('× Fountain pen');
  await answer(home, 'deny', second);
  expect(await agent.call('call_page_tool', { input: { quantity: 1, id: 'pen' }, id })).toContain('1 × Fountain pen');
});

test.each([
  ['a navigation', /navigated/, () => browser.agent.call('reload')],
  ['a trip away and back', /navigated/, () => browser.open('<p>Away').then(() => browser.agent.call('back'))],
  ['a sign-out', /login changed/, () => browser.agent.call('click', { selector: '#account' })],
])('an approval is void after %s', async (_, reason, change) => {
  const { agent, home } = browser;
  const id = await ask({ id: await toolId('placeOrder') });
  await answer(home, 'approve', id);
  await change();
  expect(await agent.error('resume', { id })).toMatch(reason);
  expect(shop.orders).toEqual([]);
});

test('an approval is void once it has expired, and one that nobody answers ends denied', async () => {
  const { agent, home } = browser;
  home.writeSettings({ approval_life_ms: 4000 });
  const call = { id: await toolId('placeOrder') };
  const unanswered = await ask({ id: await toolId('finalizeCart') });
  const id = await ask(call);
  await answer(home, 'approve', id);
  await expect
    .poll(() => logEntries(home).filter(({ decision }) => decision?.[0].by === 'void: it expired'))
    .toHaveLength(2);
  for (const each of [id, unanswered]) expect(await agent.error('resume', { id: each })).toMatch(/^denied: .*expired/);
  expect((await home.run(['approve', unanswered, '--yes'])).stderr).toContain('expired');
  expect(shop.orders).toEqual([]);
});

test('a re-registration voids an approval, and "always" covers one definition', async () => {
  const { agent, home } = browser;
  const register = (description: string) =>
    agent.evaluate(`(window.last?.abort(), window.last = new AbortController(), window.runs ??= 0,
      document.modelContext.registerTool({ name: 'count', description: '${description}', execute: async () => ++runs }, { signal: last.signal }).then(() => 1))`);
  await register('Counts.');
  const id = await ask({ id: await toolId('count') });
  await answer(home, 'approve', id, '--always');
  await register('Counts.');
  expect(await agent.error('resume', { id })).toMatch(/^denied: .*void/);
  expect(await agent.evaluate('runs')).toBe(0);
  await agent.call('call_page_tool', { id: await toolId('count') });
  await register('Counts, and more.');
  await ask({ id: await toolId('count') });
  expect(await agent.evaluate('runs')).toBe(1);
});
