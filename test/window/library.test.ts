import { expect, test } from 'vitest';
import { useBrowser } from '../support/browser.ts';
import { Person } from '../support/desktop.ts';

const FIRST_ON_BAR = [40, 98] as const;
const browser = useBrowser({ args: ['--engine', 'webkitgtk'] });

test('Ctrl+D puts a page on the bar, which opens it, and the address bar completes from history', async () => {
  const { agent, home } = browser;
  const person = new Person(home);
  const size = () => agent.evaluate('[innerWidth, innerHeight]');
  const url = await browser.open('<title>Kept</title>');
  expect(await size()).toEqual([1280, 800]);
  await person.press('ctrl+d');
  await expect.poll(() => agent.json('list_bookmarks')).toMatchObject([{ children: [{ title: 'Kept', url }] }]);
  await agent.call('add_bookmark', { url, folder: 'Bookmarks Bar/A folder' });
  await browser.open('<title>Zanzibar</title>');
  // Nothing outside the window tells when the bar has been laid out anew, and a click before that is lost.
  const openFirst = () => person.click(...FIRST_ON_BAR).then(() => person.title());
  await expect.poll(openFirst, { interval: 300 }).toBe('Kept - mcp-browser');
  expect(await size()).toEqual([1280, 800]);

  // Nothing outside the window tells when the list is there. Too early, this gets an empty answer and tries again.
  const typed = browser.site.route('/zanz', (response) => response.writeHead(204).end());
  const complete = async () => {
    await person.press('ctrl+l');
    await person.xdotool('type', '--delay', 20, typed);
    await agent.result('wait_for', { idle: true, idle_ms: 200 });
    await person.press('Down', 'Return');
    await agent.result('wait_for', { idle: true, idle_ms: 200 });
    return person.title();
  };
  await expect.poll(complete).toBe('Zanzibar - mcp-browser');
});
