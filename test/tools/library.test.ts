import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { expect, test } from 'vitest';
import { folder, link, netscapeFile, RED_ICO } from '../support/bookmarks.ts';
import { useBrowser } from '../support/browser.ts';
import { ENGINE } from '../support/engine.ts';

const browser = useBrowser({ args: ['--allow', 'download,cookies'] });
const block = (...sites: string[]) => browser.home.writeSettings({ blocked_origins: sites });

const asOwner = (method: string, body: object) => browser.home.askAsOwner(method, body);

test("history holds agents' and pages' navigations, with credentials masked and blocked sites left out", async () => {
  const { agent, site, home } = browser;
  const titles = async (query = '') =>
    (await agent.json('search_history', { query })).map(({ title }: { title: string }) => title);
  site.file('/i.ico', RED_ICO, { 'content-type': 'image/x-icon' });
  const first = `${site.page('<title>Café zanzibar</title><link rel=icon href=/i.ico>')}?token=hunter2&q=1`;
  await agent.call('navigate', { url: first });
  const icon = async () => (await asOwner('history/icons', { origins: [site.origin] }))[site.origin];
  await expect.poll(icon).toMatch(/^data:image\/png/);
  const pixels = await sharp(Buffer.from((await icon()).split(',')[1], 'base64'))
    .raw()
    .toBuffer();
  expect([pixels.length, ...pixels.subarray(0, 4)]).toEqual([32 * 32 * 4, 255, 0, 0, 255]);
  await agent.call('reload');
  await agent.call('get_cookies', { domain: site.crossOrigin(site.origin).slice(7) });

  const next = site.crossOrigin(site.page('<title>Next</title>'));
  await agent.call('eval_js', { script: `void setTimeout(() => location = '${next}', 600)` });
  await expect.poll(titles).toEqual(['Next', 'Café zanzibar']);
  await agent.call('eval_js', { script: `history.pushState(0, '', '/pushed'); document.title = 'Pushed'` });
  const dropped = site.route('/dropped', (response) => response.destroy());
  await expect.poll(() => titles('pushed')).toContain('Pushed');
  await agent.error('navigate', { url: dropped });
  expect(await agent.json('search_history', { query: 'CAFE zib' })).toEqual([
    { url: first.replace('hunter2', '***'), title: 'Café zanzibar', visits: 2, visitedAt: expect.stringMatching(/Z$/) },
  ]);
  for (const query of ['dropped', '" OR 1 --', '%']) expect(await titles(query)).toEqual([]);
  expect(await asOwner('history/complete', { text: '"push* (' })).toMatchObject([{ title: 'Pushed' }]);
  // An address that is masked cannot be opened, so it is not suggested.
  expect(await asOwner('history/complete', { text: '"zan* (caf' })).toEqual([]);
  block(new URL(next).origin);
  expect(await titles()).toEqual(['Café zanzibar']);
  block();

  await asOwner('history/remove', { url: first.replace('hunter2', '***') });
  expect(await icon()).toBeUndefined();
  const files = readdirSync(home.state).filter((name) => name.startsWith('library.db'));
  expect(files.map((name) => readFileSync(join(home.state, name), 'latin1')).join()).not.toContain('zanzibar');
});

test('bookmarks are added, listed and opened, but never a script or a blocked site', async () => {
  const { agent, site, home } = browser;
  const [one, two, hidden] = [site.page('One'), site.page('Two'), site.crossOrigin(site.page('', '/hidden'))];
  const file = join(home.root, 'bookmarks.html');
  const links = link('javascript:fetch(`/ran`)', 'Script') + link(hidden, 'Hidden') + link(one, 'One');
  writeFileSync(file, netscapeFile(folder('Work', links + folder('Deep', link(two, 'Two')))));
  await home.run(['bookmarks', 'import', file]);
  const url = await browser.open('<title>Here</title>');
  const added = await agent.json('add_bookmark', { folder: 'Play/Deep' });
  expect(added).toEqual({ type: 'bookmark', id: expect.any(String), title: 'Here', url });
  expect(await agent.json('add_bookmark', { url, folder: 'play/deep' })).toEqual(added);
  expect(await agent.json('list_bookmarks')).toEqual(
    JSON.parse((await home.run(['bookmarks', 'list', '--json'])).stdout),
  );
  expect(await agent.error('list_bookmarks', { folder: 'Deep' })).toMatch(/^ambiguous: .*Play\/Deep.*Work\/Deep/);
  expect(await agent.error('add_bookmark', { url: 'javascript:alert(1)' })).toMatch(/^invalid_argument/);
  expect((await agent.result('list_bookmarks', { limit: 2 })).notes).toContain('offset 2');

  block(new URL(hidden).origin);
  expect(await agent.error('add_bookmark', { url: hidden })).toMatch(/^denied/);
  expect(await agent.json('list_bookmarks', { folder: 'Work', recursive: false })).toMatchObject([
    { title: 'Script' },
    { title: 'One' },
    { name: 'Deep' },
  ]);
  expect(await agent.json('open_bookmark_folder', { folder: 'Work' })).toEqual({
    folder: 'Work',
    opened: 2,
    total: 3,
    truncated: false,
  });
  expect(await agent.json('list_tabs')).toMatchObject([{ url }, { url: one }, { url: two }]);
  expect([...site.requestsTo('/ran'), ...site.requestsTo('/hidden')]).toEqual([]);
  block();
});

// On Safari a download of the browser's own stalls the session.
test.each(ENGINE === 'safari' ? ['download'] : ['download', 'navigate'])(
  'the owner sees and cancels what %s downloads',
  async (tool) => {
    const { agent, site, home } = browser;
    const url = site.route(`/${tool}`, (response) => {
      response.writeHead(200, { 'content-length': 9e6, 'content-disposition': `attachment; filename=${tool}.bin` });
      response.write(Buffer.alloc(1e6));
    });
    const failure = agent.error(tool, { url });
    const newest = async () => (await asOwner('downloads/list', { offset: 0, limit: 1 })).rows[0];
    await expect.poll(newest).toMatchObject({ name: `${tool}.bin`, state: 'running', received: 1e6 });
    await asOwner('downloads/cancel', { id: (await newest()).id });
    expect(await failure).toMatch(/^denied: The owner cancelled/);
    expect((await newest()).state).toBe('cancelled');
    expect(existsSync(join(home.downloads, `${tool}.bin`))).toBe(false);
  },
);

test('a part of a large library counts the rest, and its parts add up to the whole', async () => {
  const { agent, home } = browser;
  const file = join(home.root, 'many.html');
  const links = (from) =>
    Array.from({ length: 400 }, (_, n) => link(`https://many.example/${from + n}`, 'Page')).join('');
  writeFileSync(file, netscapeFile(folder('Many', folder('First', links(0)) + folder('Second', links(400)))));
  await home.run(['bookmarks', 'import', file]);
  const part = (offset, limit) => agent.result('list_bookmarks', { folder: 'Many', offset, limit });
  expect((await part(0, 1)).notes).toBe('801 more entries. Go on with offset 1, or name a folder.');
  expect((await part(400, 2)).notes).toMatch(/^400 more entries/);
  expect(JSON.parse((await part(402, 1)).text)).toMatchObject([
    { name: 'Second', children: [{ url: 'https://many.example/400' }] },
  ]);
  const parts = await Promise.all([0, 300, 600].map((offset) => part(offset, 300)));
  const numbers = parts.flatMap(({ text }) => text.match(/(?<=example\/)\d+/g).map(Number));
  expect(numbers).toEqual([...Array(800).keys()]);
});

test("a starred page's token is not listed", async () => {
  const { agent, site } = browser;
  await agent.call('navigate', { url: `${site.page('Inbox')}?token=hunter2` });
  const answers = (await agent.call('add_bookmark')) + (await agent.call('list_bookmarks'));
  expect([answers.includes('token=***'), answers.includes('hunter2')]).toEqual([true, false]);
});
