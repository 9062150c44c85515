import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { expect, test } from 'vitest';
import { SafariStandIn } from '../support/safari.ts';
import { scratchHome, scratchSite } from '../support/scratch.ts';

test('downloads, cookies, uploads, dialogs and long screenshots keep within the limits of Safari', async () => {
  const [home, site] = [scratchHome(), await scratchSite()];
  const safari = new SafariStandIn(home);
  const { agent } = await safari.start(['--allow', 'download,upload,clear_session']);
  site.route('/file', (response, { headers }) =>
    response.setHeader('content-disposition', 'attachment').end(headers.cookie),
  );
  const url =
    site.page(`<body style="margin:0;height:2000px"><a id=link href=/file download=a.txt>Link</a><input type=file>
    <button onclick="confirm('Sure?')">Ask</button><a id=blob>Blob</a><script>blob.href = URL.createObjectURL(new Blob(['made']))</script>`);
  await agent.call('navigate', { url });
  const otherSite = new URL(site.crossOrigin(url)).host;

  expect(await agent.call('set_cookie', { name: 'sid', value: '1', domain: '127.0.0.1' })).toBe('set');
  expect(await agent.call('set_cookie', { name: 'far', value: '2', domain: otherSite })).toBe('set');
  expect(await agent.json('get_cookies')).toMatchObject([{ name: 'sid', domain: '127.0.0.1', sameSite: 'Lax' }]);
  const saved = async (selector: string) =>
    readFileSync((await agent.call('click', { selector })).split('download: ')[1] ?? '', 'utf8');
  expect([await saved('#link'), await saved('#blob')]).toEqual(['sid=1', 'made']);

  writeFileSync(join(home.root, 'cv.txt'), 'text');
  expect(await agent.call('upload_file', { selector: 'input', path: '~/cv.txt' })).toContain('value="cv.txt"');
  expect(await agent.call('click', { selector: 'button' })).toContain('"Sure?" is open');
  expect(await agent.json('dialog', { action: 'dismiss' })).toMatchObject({ open: null });
  expect(await sharp(await agent.call('screenshot', { full_page: true, filename: 'long' })).metadata()).toMatchObject({
    height: 4000,
  });
  await agent.call('clear_session');
  expect(await agent.json('get_cookies', { domain: otherSite })).toEqual([]);
  expect(safari.violations()).toEqual([]);
});
