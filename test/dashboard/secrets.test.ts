import { expect, test } from 'vitest';
import { useDashboard } from '../support/dashboard.ts';

const dashboard = useDashboard();
const click = async (label) => dashboard.owner.call('click', { selector: await dashboard.owner.ref(label) });

test('a secret is added, listed without its value, and removed', async () => {
  const { owner, agent } = dashboard;
  await dashboard.show('settings');
  await dashboard.sees('Add a secret');
  await click('button "Add a secret…"');
  const fields = Object.entries({ name: 'SHOP', sites: 'shop.example, https://b.example', value: 'hunter2!' });
  await owner.call('fill_form', {
    fields: fields.map(([name, value]) => ({ selector: `dialog [name=${name}]`, value })),
    submit: true,
  });
  await dashboard.sees('shop.example, https://b.example');
  expect(await agent.json('list_secrets')).toEqual([
    { name: 'SHOP', kind: 'password', sites: ['shop.example', 'https://b.example'] },
  ]);
  expect(await owner.evaluate('document.body.innerHTML.includes("hunter2")')).toBe(false);

  await click('button "Remove SHOP"');
  await click('button "Remove"');
  await expect.poll(() => agent.json('list_secrets')).toEqual([]);
});
