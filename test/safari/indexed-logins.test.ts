import { expect, test } from 'vitest';
import { useBrowser } from '../support/browser.ts';

const ENGINE = ['--engine', 'minibrowser'];
const browser = useBrowser({ args: ENGINE });

const APP = `<h1></h1><button>Sign in</button><script>
  const request = indexedDB.open('auth', 3);
  request.onupgradeneeded = () => request.result.createObjectStore('users', { keyPath: 'id' }).createIndex('byName', 'name');
  const store = () => request.result.transaction('users', 'readwrite').objectStore('users');
  const show = () => store().index('byName').getAll().onsuccess = ({ target: { result: [user] } }) =>
    document.querySelector('h1').textContent = user ? user.name + ' since ' + user.since.getUTCFullYear() : 'Signed out';
  request.onsuccess = show;
  document.querySelector('button').onclick = () => store().put({ id: 1, name: 'Ada', since: new Date(0), photo: undefined }).onsuccess = show;
</script>`;

test('on plain WebDriver a login in IndexedDB lasts through a restart, is listed, and can be forgotten', async () => {
  const { home, agent, daemon } = browser;
  const url = await browser.open(APP);
  await agent.call('wait_for', { text: 'Signed out' });
  await agent.call('click', { selector: 'button' });
  await agent.call('wait_for', { text: 'Ada' });
  await daemon.program.stop();

  const later = await (await home.start(ENGINE)).connect();
  expect(await home.askAsOwner('logins/list')).toMatchObject([{ site: '127.0.0.1', storageItems: 1 }]);
  await later.call('navigate', { url });
  await later.call('wait_for', { text: 'Ada since 1970' });
  await home.askAsOwner('logins/forget', { site: '127.0.0.1' });
  await later.call('navigate', { url });
  expect(await later.call('wait_for', { text: 'Signed out' })).toBe('matched');
});
