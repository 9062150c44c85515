/** What lies in the browser's profile on disk. */

import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import sharp from 'sharp';
import { expect, test } from 'vitest';
import type { Home } from '../support/daemon.ts';
import { sample, thorough } from '../support/matrix.ts';
import { scratchHome, scratchSite } from '../support/scratch.ts';

const HTTP_PASSWORD = 'basic-horse-battery';
const FORM_PASSWORD = 'form horse&staple';
const CACHEABLE = { 'cache-control': 'max-age=3600', vary: 'authorization, referer' };

/** Base64 depends on where in a group of three bytes the text begins. */
function spellings(secret: string): Buffer[] {
  const inBase64 = ['', '.', '..'].map((lead) => btoa(lead + secret).slice(4, -4));
  const inQuery = new URLSearchParams({ '': secret }).toString().slice(1);
  const texts = [secret, encodeURIComponent(secret), inQuery, ...inBase64];
  return texts.flatMap((text) => [Buffer.from(text), Buffer.from(text, 'utf16le')]);
}

function filesHolding(home: Home, secret: string): string[] {
  const profile = join(home.state, 'profile');
  return readdirSync(profile, { recursive: true, encoding: 'utf8' }).filter((name) => {
    if (!statSync(join(profile, name)).isFile()) return false;
    const content = readFileSync(join(profile, name));
    return spellings(secret).some((spelling) => content.includes(spelling));
  });
}

test.for(sample(['stored', 'in an address']))(
  'holds no HTTP password that was %s, and none that a form sent',
  async (how) => {
    const [home, site] = [scratchHome(), await scratchSite()];
    const icon = await sharp({ create: { width: 16, height: 16, channels: 3, background: 'red' } })
      .png()
      .toBuffer();
    site.file('/icon.png', icon, { 'content-type': 'image/png', ...CACHEABLE });
    site.file('/app.js', 'localStorage.kept = "stored-by-the-site"', {
      'content-type': 'text/javascript',
      ...CACHEABLE,
    });
    site.file('/worker.js', '', { 'content-type': 'text/javascript' });
    const parts = `<link rel=icon href=/icon.png><script src=/app.js></script>
    <script>navigator.serviceWorker.register('/worker.js')</script>`;
    const url = site.route('/private', (response, { headers }) => {
      if (headers.authorization !== `Basic ${btoa(`ann:${HTTP_PASSWORD}`)}`)
        return response.writeHead(401, { 'www-authenticate': 'Basic realm="staff"' }).end();
      const form = '<form action=/welcome><input type=password name=password><button>Go</button></form>';
      return response.writeHead(200, { 'content-type': 'text/html', ...CACHEABLE }).end(parts + form);
    });
    site.page(`<title>Welcome</title>${parts}`, '/welcome', CACHEABLE);
    const setLogin = ['config', 'set', `http_credentials.${site.origin}`, '-'];
    if (how === 'stored')
      expect(await home.run(setLogin, { input: `ann:${HTTP_PASSWORD}` })).toMatchObject({ code: 0 });
    const daemon = await home.start();
    const agent = await daemon.connect();
    await agent.call('navigate', { url: how === 'stored' ? url : url.replace('//', `//ann:${HTTP_PASSWORD}@`) });
    await agent.evaluate('navigator.serviceWorker.ready.then(() => true)');
    await agent.call('fill', { selector: 'input', value: FORM_PASSWORD });
    await agent.call('click', { selector: 'button' });
    expect(await agent.call('current_title')).toBe('Welcome');
    await expect.poll(() => site.requestsTo('/icon.png')).not.toEqual([]);
    // The site's own storage shows that the search can find things, and that the browser has written by now.
    await expect.poll(() => filesHolding(home, 'stored-by-the-site')).not.toEqual([]);
    await expect.poll(() => filesHolding(home, '/worker.js')).not.toEqual([]);
    if (how === 'stored') expect(filesHolding(home, HTTP_PASSWORD)).toEqual([]);
    await daemon.program.stop();
    expect([HTTP_PASSWORD, FORM_PASSWORD].map((secret) => filesHolding(home, secret))).toEqual([[], []]);
  },
);

thorough(
  "the next start removes the cache and favicons of earlier versions, and keeps the sites' storage",
  async () => {
    const [home, site] = [scratchHome(), await scratchSite()];
    const url = site.page('Notes');
    const database = `new Promise((resolve) => { indexedDB.open('notes').onsuccess = () => resolve(true) })`;
    const first = await home.start();
    const writer = await first.connect();
    await writer.call('navigate', { url });
    await writer.evaluate(`(localStorage.note = 'stored-by-the-site', ${database})`);
    await writer.evaluate(`caches.open('offline').then((cache) => cache.add('${url}'))`);
    await expect.poll(() => filesHolding(home, 'stored-by-the-site')).not.toEqual([]);
    await first.program.stop();
    const left = ['cache/WebKitCache/Version 17/Records/A/Resource/B', 'favicons/WebpageIcons.db-wal'].map((name) =>
      join(home.state, 'profile', name),
    );
    for (const path of left) {
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, `http://ann:${HTTP_PASSWORD}@example.test/`);
    }

    const reader = await (await home.start(['--lazy'])).connect();
    expect(left.filter(existsSync)).toEqual([]);
    await reader.call('navigate', { url });
    const stored = 'Promise.all([localStorage.note, indexedDB.databases().then(([{ name }]) => name), caches.keys()])';
    expect(await reader.evaluate(stored)).toEqual(['stored-by-the-site', 'notes', ['offline']]);
  },
);
