/** Plain words, one action for one gesture, and a way back from each deletion. */

import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { bar, folder, link, netscapeFile } from '../support/bookmarks.ts';
import { useDashboard } from '../support/dashboard.ts';
import { pendingId } from '../support/owner.ts';
import { scratchHome } from '../support/scratch.ts';

const dashboard = useDashboard({ settings: { approval_wait_ms: 200, blocked_origins: ['a.example', 'b.example'] } });
const sees = (text) => dashboard.sees(text);
const click = async (label, more = {}) =>
  dashboard.owner.call('click', { selector: await dashboard.owner.ref(label), ...more });
const undo = () => dashboard.owner.call('click', { selector: '.toast:last-child button:not(.icon-button)' });
const visited = async () =>
  (await dashboard.agent.json('search_history')).map(({ url }) => url.replace(dashboard.site.origin, ''));

async function importBookmarks(html) {
  const path = join(dashboard.home.root, 'bookmarks.html');
  writeFileSync(path, netscapeFile(html));
  return JSON.parse((await dashboard.home.run(['bookmarks', 'import', path, '--json'])).stdout);
}

test('an approval says who wants to do what, takes one answer, and goes once it is void', async () => {
  const { agent, owner, home, site } = dashboard;
  const path = join(home.root, 'report.pdf');
  writeFileSync(path, Buffer.alloc(2_000_000));
  await dashboard.open('<input type=file>');
  await dashboard.show('approvals');
  const id = pendingId(await agent.error('upload_file', { selector: 'input', path }));
  const headline = `test wants to upload report.pdf, 2 MB, to ${site.origin}.`;
  await sees(headline);
  expect((await home.run(['approvals'])).stdout).toContain(headline);
  expect(await owner.call('read_text', { selector: '.card' })).not.toContain('upload_file');
  await click('button "Allow once"', { count: 2 });
  await sees('Nothing is waiting');
  expect(await owner.evaluate('document.querySelectorAll(".toast").length')).toBe(0);
  await agent.call('resume', { id });

  await agent.error('download', { url: `${site.origin}/files/Q1%20plan.csv?a=1` });
  await sees('wants to download \\"Q1 plan.csv\\" from');
  await dashboard.open('Elsewhere');
  await sees('Nothing is waiting');
});

test('history keeps ordinary parameters, one row for replaced addresses, and loses one row to a double click', async () => {
  const { agent, owner, site } = dashboard;
  const url = site.page('<title>東京の天気予報</title>', '/shop');
  for (const query of ['code=DE', 'code=FR', 'code=4f9a7c1e22b0d5a6e3&state=1', 'step=0'])
    await agent.call('navigate', { url: `${url}?${query}` });
  for (const change of ['replace', 'replace', 'push']) {
    const address = await agent.evaluate(
      `history.${change}State(0, '', '?step=' + (Number(location.search.at(-1)) + 1)), location.search`,
    );
    await expect.poll(visited).toContain(`/shop${address}`);
  }
  const pages = ['step=3', 'step=2', 'code=***&state=1', 'code=FR', 'code=DE'].map((query) => `/shop?${query}`);
  expect((await visited()).filter((path) => path.startsWith('/shop'))).toEqual(pages);

  await dashboard.show('history');
  await sees('code=***');
  expect(await owner.evaluate('[...document.links].some(({ href }) => href.includes("***"))')).toBe(false);
  const before = await visited();
  await owner.call('click', { selector: '.library li:first-child button', count: 2 });
  await sees('deleted from the history');
  expect(await visited()).toEqual(before.slice(1));
  await undo();
  await expect.poll(visited).toEqual(before);

  await dashboard.show('live');
  await owner.call('fill', { selector: '.address-field input', value: '天気' });
  await sees('option "東京の天気予報');
  await owner.call('press_key', { key: 'Escape' });
});

test('a folder is counted whole, comes back whole, and is not imported twice after a new name', async () => {
  const { owner, home } = dashboard;
  const links = Array.from({ length: 40 }, (_, number) =>
    link(`https://site.example/${number}`, `Page ${number}`),
  ).join('');
  const file = bar(link('https://first.example/', 'First')) + folder('Work', folder('Deep', links));
  await importBookmarks(file);
  const tree = async () => (await home.run(['bookmarks', 'export'])).stdout;
  const before = await tree();
  await dashboard.show('bookmarks');
  await sees('Work');
  await click('button "Delete Work"');
  await sees('41 items');
  await click('button "Delete"');
  await sees('is deleted');
  await undo();
  await expect.poll(tree).toBe(before);

  await sees('Edit or move Work');
  await click('button "Edit or move Work"');
  await owner.call('fill_form', { fields: [{ selector: '[name=title]', value: 'Job' }], submit: true });
  await sees('Job');
  expect(await importBookmarks(file)).toMatchObject({ added: 0, foldersAdded: 0 });

  await owner.call('fill', { selector: '.search', value: 'deep' });
  await sees('Use Deep as the bookmarks bar');
  await click('button "Use Deep as the bookmarks bar"');
  await dashboard.show('live');
  await sees('More bookmarks');
  expect(await owner.outline()).not.toContain('Page 39');
  await click('button "More bookmarks"');
  await sees('Page 39');
  await owner.call('press_key', { key: 'Escape' });
});

test('a double click removes one site, and Undo puts it back', async () => {
  const blocked = async () =>
    JSON.parse((await dashboard.home.run(['config', 'get', 'blocked_origins', '--json'])).stdout).sort();
  await dashboard.show('settings');
  await sees('a.example');
  await click('button "Remove a.example from Blocked sites"', { count: 2 });
  await sees('Removed a.example');
  expect(await blocked()).toEqual(['b.example']);
  await undo();
  await expect.poll(blocked).toEqual(['a.example', 'b.example']);
});

test('downloads that fail or are gone say so, and a login by localStorage is listed as not encrypted', async () => {
  const { agent, site, home } = dashboard;
  home.writeSettings({ permissions: { download: 'allow' } });
  const broken = site.route('/broken.bin', (response) =>
    response.writeHead(200, { 'content-length': 9 }).write('a', () => response.destroy()),
  );
  await expect.poll(() => agent.error('download', { url: `${site.origin}/missing.pdf` })).toContain('404');
  await agent.error('download', { url: broken });
  rmSync((await agent.result('download', { url: site.file('/kept.bin', 'data', {}) })).text);
  await dashboard.show('downloads');
  for (const text of ['missing.pdf', '404', 'The connection broke off', 'Gone: it has been moved or deleted'])
    await sees(text);

  await agent.call('navigate', { url: site.crossOrigin(site.page('<script>localStorage.token = "abc"</script>')) });
  await dashboard.show('settings');
  await sees('1 stored item (not encrypted)');
  expect((await home.run(['cookies', 'forget', 'localhost'])).code).toBe(0);
  await expect.poll(async () => (await home.run(['cookies', 'list'])).stdout).not.toContain('localhost');
});

test('at 390 px no view is wider than the window, and no two controls overlap', async () => {
  const { owner } = dashboard;
  expect(await owner.json('resize', { width: 390, height: 800 })).toMatchObject({ width: 390 });
  const faults = `(() => {
    const main = document.querySelector('main');
    const parts = [...main.querySelectorAll('button, a, input, select, time, code, .badge, h1')].filter((each) => each.checkVisibility({ visibilityProperty: true }) && each.offsetWidth > 1 && !each.closest('.unseen, .tab-strip, pre') && each.getClientRects().length === 1);
    const boxes = parts.map((each) => each.getBoundingClientRect());
    const overlap = (a, b) => Math.min(a.right, b.right) - Math.max(a.left, b.left) > 2 && Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 2;
    const isFaulty = (part, at) => boxes[at].right > innerWidth || parts.some((other, index) => !part.contains(other) && !other.contains(part) && overlap(boxes[at], boxes[index]));
    return [...(main.scrollWidth > main.clientWidth ? ['too wide'] : []), ...parts.filter(isFaulty).map((part) => part.outerHTML.slice(0, 80))];
  })()`;
  for (const view of ['live', 'approvals', 'activity', 'bookmarks', 'history', 'downloads', 'recorder', 'settings']) {
    await dashboard.show(view);
    await owner.call('wait_for', { selector: 'main :is(li, .empty, canvas)' });
    expect({ view, faults: await owner.evaluate(faults) }).toEqual({ view, faults: [] });
  }
});

test("Activity's search goes by what is shown, and Favorites is the bar wherever a file has it", async () => {
  const { owner } = dashboard;
  await dashboard.show('activity');
  await owner.call('fill', { selector: '.search', value: 'missing.pdf' });
  await sees('did not load');
  await owner.call('fill', { selector: '.search', value: 'durationMs' });
  await owner.call('wait_for', { selector: '.log li', count: 0 });

  const home = scratchHome();
  const path = join(home.root, 'ipad.html');
  const folded = (name) => `<DT><H3 FOLDED>${name}</H3><DL><p>${link(`https://${name}.example/`, name)}</DL><p>`;
  writeFileSync(path, netscapeFile(folded('Firefox') + folded('Favorites')));
  await home.run(['bookmarks', 'import', path]);
  expect((await home.run(['bookmarks', 'export'])).stdout).toMatch(/PERSONAL_TOOLBAR_FOLDER="true">Favorites</);
});
