import { expect, test } from 'vitest';
import { LoginReader } from '../../../src/browser/state/logins/reader.ts';
import { LoginSaver } from '../../../src/browser/state/logins/saver.ts';
import { SavedLogins } from '../../../src/store/logins/saved-logins.ts';

/** An app, its provider and another site, all saved. `show` has a tab show these cookies at a host. */
async function signedIn() {
  const store = new SavedLogins(() => {});
  const saver = new LoginSaver(store, new LoginReader(store, { isWaiting: () => false }, {}));
  const show = (host, ...names) => {
    const site = `https://${host}/`;
    return saver.read(
      {
        tab: { id: 't1' },
        scope: { policy: { admits: () => true }, settings: { login_groups: { 'app.test': ['https://id.test/'] } } },
        top: { site, provenSite: () => site, current: { status: () => ({}) }, seen: { readStorage() {} } },
        send: () => names.map((name) => ({ name, value: '1', domain: host, path: '/', httpOnly: true })),
      },
      () => true,
    );
  };
  for (const host of ['other.test', 'app.test', 'id.test']) await show(host, 'sid');
  const saved = () =>
    store
      .all()
      .flatMap(({ site, cookies }) => cookies.map(({ name }) => `${site} ${name}`))
      .sort();
  return { saver, show, saved };
}

test('a sign-out that there is no time to follow takes its whole group with it', async () => {
  const { saver, show, saved } = await signedIn();
  await show('app.test');
  expect(saved()).toHaveLength(3);
  expect(saver.dropUnfollowed()).toEqual(['app.test', 'id.test']);
  expect(saved()).toEqual(['other.test sid']);
});

test('what a page has shown since is kept', async () => {
  const { saver, show, saved } = await signedIn();
  await show('app.test', 'new');
  await show('id.test', 'sid');
  saver.dropUnfollowed();
  expect(saved()).toEqual(['app.test new', 'id.test sid', 'other.test sid']);
});

test('a sign-in drops nothing', async () => {
  const { saver, show } = await signedIn();
  await show('app.test', 'sid', 'more');
  expect([saver.hasUnread, saver.dropUnfollowed()]).toEqual([true, []]);
});
