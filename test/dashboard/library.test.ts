import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { bar, folder, link, netscapeFile, RED_ICO } from '../support/bookmarks.ts';
import { useDashboard } from '../support/dashboard.ts';

const MARKUP = '<img src=x onerror=document.title=1>';
const dashboard = useDashboard({ args: ['--allow', 'download'] });
const click = async (label: string) => dashboard.owner.call('click', { selector: await dashboard.owner.ref(label) });
const images = () => dashboard.owner.evaluate('[...document.images].map(({ src }) => src.slice(0, 15))');

test('a file over the size of a request is imported, paged, searched, edited and exported', async () => {
  const { owner, site, ownersHome, agent } = dashboard;
  const many = Array.from({ length: 150 }, (_, number) => link(`${site.origin}/never/${number}`, `Page ${number}`));
  const withIcon = `<DT><A HREF="${site.origin}/never" ICON="data:${'A'.repeat(9e6)}">Large</A>`;
  const odd = link('javascript:alert(1)', MARKUP) + link('nonsense', 'Broken');
  const path = join(ownersHome.root, 'bookmarks.html');
  writeFileSync(path, netscapeFile(bar('') + folder('Many', many.join('')) + withIcon + odd));
  await dashboard.show('bookmarks');
  await dashboard.sees('No bookmarks yet');
  await owner.call('upload_file', { selector: 'input[type=file]', path });
  await dashboard.sees('Imported 152 bookmarks and 2 folders');
  await dashboard.sees(MARKUP);
  expect(await images()).toEqual([]);
  expect(await owner.evaluate(`[...document.querySelectorAll('a.entry')].map(({ hash }) => hash).at(-1)`)).toBe(
    `#live/open/${encodeURIComponent(`${site.origin}/never`)}`,
  );

  await click('button "Move up Large"');
  await click('link "Many 150 items"');
  await click('button "Next"');
  await dashboard.sees('101 to 150');
  await owner.call('fill', { selector: 'input[type=search]', value: 'page 149' });
  await click('button "Edit or move Page 149"');
  await owner.call('fill', { selector: '[name=parent]', value: 'Bookmarks Bar' });
  await owner.call('fill', { selector: '[name=url]', value: 'not an address' });
  await owner.call('press_key', { key: 'Enter' });
  await dashboard.sees('That address is not valid');
  await owner.call('fill', { selector: '[name=url]', value: 'moved.test' });
  await owner.call('press_key', { key: 'Enter' });
  await click('link "All bookmarks"');
  await click('button "Delete Many"');
  await click('button "Delete"');
  expect(await agent.json('list_bookmarks')).toMatchObject([
    { children: [{ title: 'Page 149', url: 'http://moved.test/' }] },
    { title: 'Large' },
    { title: MARKUP },
  ]);
  const [, saved = ''] = /download: (.*)/.exec(await click('button "Export"')) ?? [];
  expect(readFileSync(saved, 'utf8')).toContain('ADD_DATE="1700000000">&lt;img');
  expect(site.requests).toEqual([]);
});

test('history and downloads show what pages say as text, and are cleared and cancelled', async () => {
  const { owner, site, agent } = dashboard;
  site.file('/icon.png', '<svg xmlns="http://www.w3.org/2000/svg" onload="alert(1)"/>', {
    'content-type': 'image/svg+xml',
  });
  site.file('/favicon.ico', RED_ICO, { 'content-type': 'image/x-icon' });
  await agent.call('navigate', {
    url: `${site.crossOrigin(site.page(`<title>${MARKUP}</title><link rel=icon href=/icon.png>`))}#${MARKUP}`,
  });
  await dashboard.open('<title>Plain</title>');
  await dashboard.show('history');
  await dashboard.sees(MARKUP);
  await expect.poll(images).toEqual(['data:image/png;']);
  await click('button "Clear history…"');
  await click('button "Clear"');
  await dashboard.sees('No history yet');

  await agent.call('download', { url: site.page('text'), filename: `${MARKUP}.txt` });
  const url = site.route('/slow.bin', (response) =>
    response.writeHead(200, { 'content-length': 5e6 }).write(Buffer.alloc(2e6)),
  );
  const failure = agent.error('download', { url });
  await dashboard.show('downloads');
  await dashboard.sees('2 MB of 5 MB');
  await click('button "Cancel slow.bin"');
  expect(await failure).toContain('cancelled');
  await dashboard.sees('Cancelled');
  expect(await owner.call('read_text')).toContain(`${MARKUP}.txt`);
  expect(await images()).toEqual([]);
});
