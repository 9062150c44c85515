/** Follows the guide as it is written. */
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { startShop } from '../../examples/shop/server.js';
import { scratchHome } from '../support/scratch.ts';

const GUIDE = readFileSync(new URL('../../docs/guides/collect-data.md', import.meta.url), 'utf8');

test("its script saves all of the shop's sales", async () => {
  const [home, shop] = [scratchHome(), await startShop(0)];
  onTestFinished(shop.close);
  await home.start();
  const script = join(home.root, 'sales.js');
  writeFileSync(script, /```js\n(.*?)```/s.exec(GUIDE)[1]);
  const words = /\$ mcp-browser (.*)/.exec(GUIDE)[1].replace('127.0.0.1:8844', new URL(shop.url).host).split(' ');
  const { code, stdout, stderr } = await home.run(words.with(1, script));
  expect([code, stderr]).toEqual([0, expect.stringContaining('120 rows')]);
  const lines = readFileSync(stdout.trim(), 'utf8').trim().split('\n');
  expect([lines[0], lines[120]]).toEqual(['Sale,Product,Quantity,Total', '120,Fountain pen,1,24']);
});
