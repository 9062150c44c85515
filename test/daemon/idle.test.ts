import { expect, test } from 'vitest';
import { descendantsOf } from '../../src/system/process-table.ts';
import { scratchHome, scratchSite } from '../support/scratch.ts';

test('a lazy daemon lets an idle browser go, never in mid-download, and loads no page again unasked', async () => {
  const [home, site] = [scratchHome(), await scratchSite()];
  home.writeSettings({ idle_ms: 1000, call_wait_ms: 10_000 });
  const daemon = await home.start(['--lazy', '--allow', 'download']);
  const children = () => descendantsOf([daemon.program.child.pid ?? 0]);
  const agent = await daemon.connect();
  expect(children()).toEqual([]);

  // The page's beats measure out more than the idle time while the download is held.
  site.route('/beat', (response) => response.end());
  const beating = site.page(`<title>One</title><script>setInterval(() => fetch('/beat'), 100)</script>`);
  const file = site.held('/file');
  await agent.call('batch', {
    steps: [
      { tool: 'navigate', arguments: { url: beating } },
      { tool: 'new_tab', arguments: { url: site.page('<title>Two</title>') } },
    ],
  });
  const downloading = agent.call('download', { url: file.url });
  await expect.poll(() => site.requestsTo('/file')).toHaveLength(1);
  const beats = site.requestsTo('/beat').length;
  await expect.poll(() => site.requestsTo('/beat').length).toBeGreaterThan(beats + 25);
  file.release();
  await downloading;

  await expect.poll(children).toEqual([]);
  const loads = () => site.requests.filter(({ url }) => url.startsWith('/page')).length;
  for (const tool of ['read_text', 'screenshot', 'get_cookies', 'accessibility_tree'])
    expect(await agent.error(tool)).toMatch(/^not_found: The page in tab t2 is gone\. Call reload/);
  expect(await agent.result('current_title')).toMatchObject({ text: 'Two', notes: expect.stringContaining('is gone') });
  expect(await agent.error('click', { selector: 'a' })).toMatch(/is gone/);
  expect(await agent.json('list_tabs')).toMatchObject([
    { id: 't1', url: beating },
    { id: 't2', title: 'Two' },
  ]);
  expect(loads()).toBe(2);
  expect(await agent.call('reload', { tab: 't1' })).toContain('title: One');
  expect(loads()).toBe(3);
});
