import { existsSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeEach, expect, test } from 'vitest';
import { useBrowser } from '../support/browser.ts';
import { isSafari } from '../support/engine.ts';
import { testIf } from '../support/matrix.ts';
import { logEntries, pendingId } from '../support/owner.ts';

const browser = useBrowser();
beforeEach(() => browser.home.writeSettings({}));

/** These two run the commands. Other files go straight to the daemon. */
async function answer(home, command, id, ...flags) {
  const { code, stderr } = await home.run([command, id, ...(command === 'approve' ? ['--yes'] : []), ...flags]);
  if (code !== 0) throw new Error(stderr);
}

async function pendingApprovals(home) {
  return JSON.parse((await home.run(['approvals', '--json'])).stdout);
}

const ask = async (tool: string, args = {}) => pendingId(await browser.agent.error(tool, args));
async function approved(tool: string, args = {}, ...flags: string[]) {
  const id = await ask(tool, args);
  await answer(browser.home, 'approve', id, ...flags);
  return browser.agent.result('resume', { id });
}

testIf(!isSafari)("a click's download waits for approval, and the click is not made again", async () => {
  const { agent, site, home } = browser;
  const file = site.file('/report', 'data', { 'content-disposition': 'attachment; filename=report.csv' });
  await browser.open(`<a href=${file} onclick="out.textContent++">Report</a><p id=out>0`);
  const pending = await agent.error('click', { selector: 'a' });
  expect(pending).toMatch(/download on http.*do not repeat/);
  expect(pending).not.toMatch(/mcp-browser/);
  expect(existsSync(home.downloads)).toBe(false);
  // The tab is free meanwhile.
  await agent.call('scroll', { dy: 1 });
  await answer(home, 'approve', pendingId(pending));
  expect(await agent.call('resume', { id: pendingId(pending) })).toContain(`download: ${home.downloads}/report.csv`);
  expect([await agent.evaluate('out.textContent'), site.requestsTo('/report').length]).toEqual(['1', 1]);

  const id = await ask('click', { selector: 'a' });
  await answer(home, 'deny', id);
  expect(await agent.call('resume', { id })).toMatch(/download of "report.csv": denied: Your user denied/);
  expect(existsSync(`${home.downloads}/report-2.csv`)).toBe(false);
});

test('a batch that waits at its fifth step resumes there', async () => {
  const { agent, site, home } = browser;
  const url = site.file('/fifth.txt', 'five', { 'content-type': 'text/plain' });
  await browser.open('<button style="padding:50px" onclick="this.textContent++">0</button>');
  const click = { tool: 'click', arguments: { selector: 'button' } };
  const steps = [click, click, click, click, { tool: 'download', arguments: { url } }, { tool: 'read_text' }];
  const pending = await agent.error('batch', { steps });
  expect(pending).toContain('at step 5 of 6 (download)');
  await answer(home, 'approve', pendingId(pending));
  // Approved, and nobody waits on it.
  expect(await agent.call('read_text')).toBe('4');
  expect(site.requestsTo('/fifth.txt')).toEqual([]);
  expect(await agent.call('resume', { id: pendingId(pending) })).toMatch(
    /\n5\. download: .*fifth.txt\n6\. read_text: 4$/,
  );
  expect(site.requestsTo('/fifth.txt')).toHaveLength(1);
});

test('an upload shows the real path, and is void if the file changes', async () => {
  const { agent, site, home } = browser;
  const [real, link] = [join(home.root, 'taxes.txt'), join(home.root, 'cat.jpg')];
  writeFileSync(real, 'private');
  symlinkSync(real, link);
  await browser.open('<input type=file>');
  const args = { selector: 'input', path: link };
  const id = await ask('upload_file', args);
  expect(await pendingApprovals(home)).toMatchObject([
    { id, permission: 'upload', tool: 'upload_file', origin: site.origin, facts: { file: real } },
  ]);
  await answer(home, 'approve', id);
  writeFileSync(real, 'more private');
  expect(await agent.error('resume', { id })).toMatch(/^denied: .*void/);
  expect((await approved('upload_file', args)).text).toMatch(/^uploaded/);
});

test('accepting a dialog is asked about, now or by policy', async () => {
  const { agent, home } = browser;
  await browser.open(`<button onclick="this.textContent = confirm('Delete\\u001b[2J all?')">Go</button>`);
  await agent.call('click', { selector: 'button' });
  const id = await ask('dialog', { action: 'accept' });
  expect((await home.run(['approvals'])).stdout).toContain('  | confirm: "Delete[2J all?"');
  await answer(home, 'approve', id);
  await agent.call('resume', { id });
  expect(await agent.call('read_text')).toBe('true');
  await approved('dialog', { action: 'accept' });
  expect(await agent.call('click', { selector: 'button' })).toContain('accepted by policy');
});

test('a ref is checked after the wait for an approval, not before it', async () => {
  const { agent, site, home } = browser;
  home.writeSettings({ sensitive_sites: ['127.0.0.1'] });
  const rename = site.held('/rename');
  await browser.open(`<button id=act onclick="fetch('/pressed')">Save</button>
    <script>fetch('/rename').then(() => { act.textContent = 'Delete'; fetch('/renamed') })</script>`);
  const id = await ask('click', { selector: await agent.ref('button "Save"') });
  rename.release();
  await expect.poll(() => site.requestsTo('/renamed')).toHaveLength(1);
  await answer(home, 'approve', id);
  expect(await agent.error('resume', { id })).toMatch(/^stale_ref: .*is now button "Delete"/);
  expect(site.requestsTo('/pressed')).toEqual([]);
});

test('a sensitive site can be granted for ten minutes, and "always" writes a rule', async () => {
  const { agent, site, home } = browser;
  home.writeSettings({ sensitive_sites: ['localhost'], permissions: { eval: 'ask' } });
  const url = site.crossOrigin(site.page('<button style="padding:50px">Pay</button>'));
  await agent.call('navigate', { url });
  expect((await approved('click', { selector: 'button' })).text).toMatch(/^clicked/);
  await approved('click', { selector: 'button' }, '--ten-minutes');
  await agent.call('click', { selector: 'button' });
  expect((await approved('eval_js', { script: '6 * 7' }, '--always')).text).toBe('42');
  expect(await agent.evaluate('1')).toBe(1);
  const { origin } = new URL(url);
  expect(JSON.parse(readFileSync(join(home.state, 'settings.json'), 'utf8')).sites).toEqual({
    [origin]: { eval: 'allow' },
  });
  expect(logEntries(home).at(-1).decision).toEqual([
    { permission: 'sensitive', origin, ruling: 'allow', by: 'rule for ten minutes' },
    { permission: 'eval', origin, ruling: 'allow', by: `rule sites.${origin}.eval` },
  ]);
});

test('neither the token nor the driven browser can approve or change a setting', async () => {
  const { agent, daemon, home } = browser;
  await browser.open('<input type=file>');
  const id = await ask('clear_session');
  const route = `http://127.0.0.1:${daemon.port}/owner/approvals/answer`;
  const body = JSON.stringify({ id, answer: 'once' });
  const send = (key: string) => ({
    method: 'POST',
    body,
    headers: { authorization: `Bearer ${key}`, 'content-type': 'application/json' },
  });
  expect((await fetch(route, send(daemon.token))).status).toBe(401);
  // Even a page that had the owner key would be refused.
  for (const request of [send(home.secret('owner-key')), { method: 'POST', body, mode: 'no-cors' }])
    await agent.evaluate(`fetch('${route}', ${JSON.stringify(request)}).then(() => 1, () => 0)`);
  expect(await agent.error('navigate', { url: route })).toMatch(/^denied/);
  expect(await agent.error('download', { url: route })).toMatch(/^denied/);
  expect(await agent.error('navigate', { url: `file://${home.state}/settings.json` })).toMatch(/^denied/);
  expect(await agent.error('screenshot', { filename: '../settings.json' })).toMatch(/^invalid_argument/);
  expect(await home.run(['approve', id])).toMatchObject({ code: 1, stderr: expect.stringContaining('terminal') });
  expect((await home.run(['approve', id, '--always', '--yes'])).stderr).toContain('no site');
  expect(await ask('resume', { id })).toBe(id);
  expect(readFileSync(join(home.state, 'settings.json'), 'utf8')).toBe('{"version":1}');
  await answer(home, 'deny', id);
  expect(await agent.error('resume', { id })).toMatch(/^denied/);
});

test('a repeat hears a denial, and inherits no approval that was for another file', async () => {
  const { agent, site, home } = browser;
  for (const name of ['good', 'evil']) site.file(`/${name}.txt`, name, { 'content-type': 'text/plain' });
  await agent.call('navigate', { url: site.page('<a id=link href=/good.txt>File</a>') });
  const args = { selector: 'a' };
  await answer(home, 'deny', await ask('download', args));
  expect(await agent.error('download', args)).toMatch(/^denied: Your user denied/);
  await answer(home, 'approve', await ask('download', args));
  await agent.evaluate('link.href = "/evil.txt"');
  await ask('download', args);
  expect(site.requestsTo('/evil.txt')).toEqual([]);
});

test('one approval releases one download', async () => {
  await browser.open(
    `<button onclick="for (const download of ['one', 'two']) Object.assign(document.createElement('a'), { download, href: 'data:,x' }).click()">Go</button>`,
  );
  const { text } = await approved('click', { selector: 'button' });
  expect(text).toMatch(/^approval_pending/);
  expect(readdirSync(browser.home.downloads).filter((name) => /^(one|two)/.test(name))).toEqual(['one.txt']);
});

test("a form tool's other fields are shown and frozen, and a repeat is not asked the same twice", async () => {
  const { agent, site, home } = browser;
  home.writeSettings({ sensitive_sites: ['127.0.0.1'], permissions: { eval: 'allow' } });
  const change = site.held('/change');
  await browser.open(`<form toolname=pay tooldescription=Pay toolautosubmit action=/pay><input type=hidden name=to id=to value=alice><input name=note></form>
    <script>fetch('/change').then(() => { to.value = 'bob'; fetch('/changed') })</script>`);
  const call = { id: (await agent.json('list_page_tools'))[0].id, input: { note: 'hi' } };
  await answer(home, 'approve', await ask('call_page_tool', call));
  const id = await ask('call_page_tool', call);
  expect(await ask('call_page_tool', call)).toBe(id);
  expect(await pendingApprovals(home)).toMatchObject([
    { permission: 'page_tool', claims: { 'also sends': 'to=alice' } },
  ]);
  await answer(home, 'approve', id);
  change.release();
  await expect.poll(() => site.requestsTo('/changed')).toHaveLength(1);
  expect(await agent.error('resume', { id })).toMatch(/void/);
  expect(site.requestsTo('/pay')).toEqual([]);
});
