/** Reading real widgets. */
import { expect, test } from 'vitest';
import { serveApp } from '../support/apps.ts';
import { useBrowser } from '../support/browser.ts';

const browser = useBrowser();
const outline = async () => (await browser.agent.outline()).replace(/\[e\d+\]/g, '[ref]');

async function open(app, text, query = '') {
  await browser.agent.call('navigate', { url: (await serveApp(browser.site, app)) + query });
  await browser.agent.call('wait_for', { text });
}

test('AG Grid: pinned columns join their rows, and every reading tells the total', async () => {
  const { agent } = browser;
  await open('ag-grid', 'Town 3');
  expect(await outline()).toMatch(/"Code"[^|]*\|[^|]*"Town"[^|]*\|[^|]*"Weight".*P3[^|\n]*\|[^|\n]*Town 3/s);
  for (const tool of ['accessibility_tree', 'read_text', 'read_page'])
    expect(await agent.call(tool)).toMatch(/Only \d+ of 2001 rows/);
  const { text, notes } = await agent.result('read_table');
  expect(JSON.parse(text)[3]).toEqual({ Code: 'P3', Town: 'Town 3', Weight: '3' });
  expect(notes).toContain('of 2001 rows');
});

test.for(['', '?window'])(
  'TanStack Virtual%s: a list that tells no total gets an estimate, and so does a search',
  async (query) => {
    await open('tanstack-virtual', 'Entry 3', query);
    for (const tool of ['accessibility_tree', 'read_text', 'read_page'])
      expect((await browser.agent.call(tool)).match(/Only about .* of roughly 3\d00 lines/g)).toHaveLength(1);
    for (const tool of ['find', 'find_in_page'])
      expect((await browser.agent.result(tool, { query: 'Entry 2999' })).notes).toContain('Not all was searched');
  },
);

test('jQuery UI: each sortable item, tab and menu item has exactly one ref, which works', async () => {
  const { agent } = browser;
  await open('jquery-ui', 'Rename');
  const lines = (await outline()).split('\n');
  for (const name of ['Wash', 'Dry', 'Fold', 'Summary', 'History', 'Rename', 'Move'])
    expect(
      lines
        .filter((line) => line.includes(name) && line.includes('[ref]'))
        .join()
        .match(/\[ref\]/g),
      name,
    ).toHaveLength(1);
  expect(await agent.call('click', { selector: await agent.ref('link "History"') })).toContain('Earlier');
});

test('Font Awesome and Material icons give names or guesses, and no glyphs', async () => {
  await open('icons', 'Save');
  expect(await outline()).toBe(`button [ref] guess="trash can"
button "Save" [ref]
clickable [ref] guess="xmark"
button "settings" [ref]
button "Post" [ref] text="send Post"`);
});
