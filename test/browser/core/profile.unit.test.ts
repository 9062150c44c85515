import { expect, test } from 'vitest';
import { Profile } from '../../../src/browser/core/profile.ts';
import { fakeDaemon } from '../../support/fake-daemon.ts';
import { fakeEngine } from '../../support/fake-engine.ts';

test('two backends share one list of tabs, and the end of one leaves the other alone', async () => {
  const { browser, backend, call } = await fakeDaemon();
  await call('new_tab', { profile: 'second' });
  const second = browser.profiles.named('second');
  const secondBackend = second.backend;
  const [one, two] = browser.tabs.all;
  expect(browser.tabs.all.map(({ profile }) => profile)).toEqual([browser.profiles.default, second]);

  await call('eval_js', { script: 'there()', tab: two.id });
  expect([backend.page.scripts.length, secondBackend.page.scripts.length]).toEqual([0, 1]);

  secondBackend.crash();
  await expect.poll(() => two.handle).toBeUndefined();
  expect(await call('eval_js', { script: 'here()', tab: one.id })).toBe('result 1');
  expect(browser.profiles.default.backend).toBe(backend);
});

test('a start that fails is reported with its cause, and not tried again at once', async () => {
  const { paths, settingsAtStart } = await fakeDaemon();
  let launches = 0;
  const launch = async () => {
    throw new Error(`No display, try ${++launches}.`);
  };
  const profile = new Profile({ ...fakeEngine(), launch }, settingsAtStart, paths);
  const attempts = [await profile.open().catch(String), await profile.open().catch(String)];
  expect(attempts).toEqual(['Error: No display, try 1.', 'Error: No display, try 1.']);
  expect(profile.status()).toMatchObject({ state: 'failed', problem: 'No display, try 1.' });
  await expect.poll(() => profile.open().catch(String)).toContain('try 2');
});
