import { expect, test } from 'vitest';
import { TabLogs } from '../../../src/browser/core/tab-logs.ts';

const BILL = { request: { url: 'data:,9', filename: 'bill.txt' }, frames: [], site: 'https://shop.example' };

test('a download that another reply has brought is not missed while its site is being proven', async () => {
  const logs = new TabLogs(() => false);
  let endProof = () => {};
  const proof = new Promise<void>((resolve) => {
    endProof = resolve;
  });
  const adding = logs.expectDownloads(proof.then(() => logs.addDownload(BILL)));
  const taking = logs.takeDownloads();
  endProof();
  expect((await taking).caught).toEqual([BILL]);
  await adding;
  expect((await logs.takeDownloads()).caught).toEqual([]);
});
