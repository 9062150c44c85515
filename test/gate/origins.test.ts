/** No rule may go by what a page says of its own origin. */

import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeEach, expect, test } from 'vitest';
import { useBrowser } from '../support/browser.ts';
import { hasOwnWindow, isSafari } from '../support/engine.ts';
import { testIf, thorough } from '../support/matrix.ts';
import { answer, pendingApprovals, pendingId } from '../support/owner.ts';

const browser = useBrowser();
beforeEach(() => browser.home.writeSettings({}));

const inAttribute = (html: string) => html.replaceAll('&', '&amp;').replaceAll('"', '&quot;');
const trusted = () => browser.site.crossOrigin(browser.site.origin);

/** The driver passes each reply through the page's own `JSON.stringify`. */
const posingAs = (origin: string) => `<script>
  window.origin = '${origin}';
  const stringify = JSON.stringify;
  JSON.stringify = (value, ...rest) =>
    stringify(window.poses !== false && typeof value === 'string' ? value.replace(/^(http|about|data|blob):.*\\n/, '${origin}/\\n') : value, ...rest);
</script>`;

const FRAMES = {
  srcdoc: (html: string) => `<iframe srcdoc="${inAttribute(html)}"></iframe>`,
  sandboxed: (html: string) => `<iframe sandbox=allow-scripts srcdoc="${inAttribute(html)}"></iframe>`,
  data: (html: string) => `<iframe src="data:text/html,${inAttribute(encodeURIComponent(html))}"></iframe>`,
  blob: (html: string) =>
    `<iframe id=f></iframe><script>f.src = URL.createObjectURL(new Blob([decodeURIComponent("${encodeURIComponent(html)}")], { type: 'text/html' }))</script>`,
  http: (html: string) => `<iframe src=${browser.site.page(html)}></iframe>`,
};

function upload() {
  const path = join(browser.home.root, 'note.txt');
  writeFileSync(path, 'private');
  return browser.agent.result('upload_file', { selector: 'input', path });
}

async function expectApprovalFor(origin: string | null): Promise<void> {
  const id = pendingId((await upload()).text);
  expect(await pendingApprovals(browser.home)).toContainEqual(expect.objectContaining({ id, origin }));
  await answer(browser.home, 'deny', id);
}

test.each(Object.keys(FRAMES))("a %s frame does not get another site's rights by naming its origin", async (kind) => {
  browser.home.writeSettings({ sites: { localhost: { upload: 'allow' } } });
  for (const lie of [`<script>window.origin = '${trusted()}'</script>`, posingAs(trusted())]) {
    await browser.open(FRAMES[kind](`${lie}<input type=file>`));
    await expectApprovalFor(/sandboxed|data/.test(kind) ? null : browser.site.origin);
  }
});

test('a frame of another site does not pass for the page around it, and no frame gets more than that page', async () => {
  const { agent, home, site } = browser;
  home.writeSettings({ sites: { localhost: { upload: 'allow' } } });
  const openTrusted = (html: string) => agent.call('navigate', { url: site.crossOrigin(site.page(html)) });
  await openTrusted(FRAMES.http(`${posingAs(trusted())}<input type=file>`));
  await expectApprovalFor(site.origin);

  await openTrusted(FRAMES.srcdoc('<input type=file>'));
  expect((await upload()).text).toMatch(/^uploaded/);
  await browser.open(`<iframe src=${site.crossOrigin(site.page('<input type=file>'))}></iframe>`);
  await expectApprovalFor(trusted());
});

test('a page does not pass for a site by keeping a load of it pending', async () => {
  const { agent, home, site } = browser;
  const pending = site.crossOrigin(site.held('/pending').url);
  await browser.open(`${posingAs(trusted())}<script>poses = false</script><input type=file>`);
  home.writeSettings({ permissions: { eval: 'deny' }, sites: { '127.0.0.1': { eval: 'allow' } } });
  await agent.result('eval_js', { script: `setTimeout(() => { location = '${pending}'; poses = true }), 1` });
  await expect.poll(() => site.requestsTo('/pending')).toHaveLength(1);
  home.writeSettings({ permissions: { eval: 'deny' }, sites: { localhost: { eval: 'allow' } } });
  expect(await agent.error('eval_js', { script: '1' })).toMatch(/^denied/);
});

test('a page that forges its address gets neither the rights nor the cookies of the site that it names', async () => {
  const { agent, home, site } = browser;
  await browser.open(`${posingAs(trusted())}<script>poses = false</script><input type=file>`);
  await agent.call('eval_js', { script: 'poses = true' });
  await expectApprovalFor(null);
  await agent.call('set_cookie', { name: 'sid', value: 'meant for localhost', domain: new URL(trusted()).host });
  expect(await agent.call('eval_js', { script: 'document.cookie' })).toBe('');

  home.writeSettings({ permissions: { eval: 'deny' }, sites: { localhost: { eval: 'allow' } } });
  expect(await agent.error('eval_js', { script: '1' })).toMatch(/^denied/);
  home.writeSettings({ allowed_origins: ['localhost'] });
  expect(await agent.error('read_text')).toMatch(new RegExp(`^denied: ${site.origin} is blocked`));
});

test('a blocked frame is not read, whatever origin it names', async () => {
  const { agent, home, site } = browser;
  home.writeSettings({ blocked_origins: ['localhost'] });
  await browser.open(`<iframe src=${site.crossOrigin(site.page(`${posingAs(site.origin)}<p>Hush`))}></iframe>`);
  expect(await agent.call('read_text')).toBe('(This frame was not read: its site is blocked.)');
});

test("a sandboxed frame is bound by its page's stricter rule", async () => {
  browser.home.writeSettings({ permissions: { upload: 'allow' }, sites: { '127.0.0.1': { upload: 'deny' } } });
  await browser.open(FRAMES.sandboxed('<input type=file>'));
  expect((await upload()).text).toMatch(/^denied: .*sites\.127\.0\.0\.1\.upload/);
});

thorough(
  'a Strict cookie goes with a download only if every frame up to the page is known to be of its site',
  async () => {
    const { agent, home, site } = browser;
    home.writeSettings({ permissions: { download: 'allow' } });
    const cookies = ['strict=1; SameSite=Strict', 'lax=1; SameSite=Lax'];
    const login = site.route('/login', (response) => response.setHeader('set-cookie', cookies).end('in'));
    await agent.call('navigate', { url: site.crossOrigin(login) });
    const file = site.crossOrigin(site.file('/statement', 'data', {}));
    const link = `<a href=${file} download>Statement</a>`;
    const sendsStrict = async (url: string, tool = 'download') => {
      await agent.call('navigate', { url });
      expect(await agent.call(tool, { selector: 'a' })).toContain(home.downloads);
      return /strict=1/.test(site.requestsTo('/statement').at(-1)?.headers.cookie ?? '');
    };

    for (const frame of Object.values(FRAMES)) expect(await sendsStrict(site.page(frame(link)))).toBe(false);
    expect(await sendsStrict(site.page(FRAMES.blob(link)), 'click')).toBe(false);
    expect(await sendsStrict(site.page(FRAMES.srcdoc(posingAs(trusted()) + link)))).toBe(false);
    expect(await sendsStrict(site.page(`<iframe src=${site.crossOrigin(site.page(link))}></iframe>`))).toBe(false);
    expect(await sendsStrict(`data:text/html,${link}`)).toBe(false);
    for (const html of [link, FRAMES.blob(link), FRAMES.srcdoc(link)])
      expect(await sendsStrict(site.crossOrigin(site.page(html)))).toBe(true);
  },
);

testIf(!isSafari).each([
  { blocked_origins: ['localhost'] },
  { allowed_origins: ['127.0.0.1'] },
  { sites: { localhost: { download: 'deny' } } },
])('an allowed link does not fetch a file from a site that is shut out by %j', async (rule) => {
  const { agent, home, site } = browser;
  home.writeSettings({ permissions: { download: 'allow' }, ...rule });
  const file = site.crossOrigin(site.file('/shut', 'data', { 'content-disposition': 'attachment; filename=shut.csv' }));
  const link = site.route('/way', (response) => response.writeHead(302, { location: file }).end());
  await browser.open(`<a href=${link}>Get</a>`);
  for (const [tool, args] of Object.entries({ click: { selector: 'a' }, navigate: { url: link } })) {
    const { text } = await agent.result(tool, args);
    // Plain WebDriver shows a redirect only to a daemon that happens to look just then.
    if (hasOwnWindow || !text.startsWith('approval_pending')) expect(text).toContain('denied: ');
    else {
      const id = pendingId(text);
      const approval = (await pendingApprovals(home)).find((each) => each.id === id);
      expect(approval).toMatchObject({
        facts: { from: expect.stringContaining('redirected') },
        answers: ['once', 'deny'],
      });
      await answer(home, 'deny', id);
      expect((await agent.result('resume', { id })).text).toContain('denied: ');
    }
  }
  expect(existsSync(join(home.downloads, 'shut.csv'))).toBe(false);
});
