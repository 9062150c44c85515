import { expect, test } from 'vitest';
import { TabDialogs } from '../../../src/browser/core/tab-dialogs.ts';
import { Queue } from '../../../src/system/waiting.ts';

test('a dialog that one command answers is not open to another that met it too', async () => {
  const driver = new Queue();
  let shown = { type: 'confirm', text: 'Delete it?' };
  const inTurn = (command) => driver.run(() => new Promise(setImmediate).then(command));
  const backend = {
    dialog: () => inTurn(() => shown),
    answerDialog: () =>
      inTurn(() => {
        shown = undefined;
        return true;
      }),
  };
  const dialogs = new TabDialogs({ backend, site: 'https://shop.example', takeover: undefined });
  const answering = dialogs.read().then(() => dialogs.answer({ action: 'accept' }, 'policy'));
  expect(await dialogs.read()).toBeUndefined();
  await answering;
  expect(dialogs.open).toBeUndefined();
});
