import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { beforeAll, expect, test } from 'vitest';
import { useBrowser } from '../support/browser.ts';
import { thorough } from '../support/matrix.ts';
import { answer, logEntries, pendingId } from '../support/owner.ts';

const browser = useBrowser();
const run = (script, more = {}) => browser.agent.result('run_script', { script, ...more });
const approve = (error) => answer(browser.home, 'approve', pendingId(error));

beforeAll(() => {
  const html = (response, text) => response.setHeader('content-type', 'text/html').end(text);
  browser.site.route('/list', (response, { url }) => {
    const page = Number(url.split('=')[1]);
    html(
      response,
      `<table><tr><th>Page<th>Note<tr><td>${page}<td>=a, "b"</table>${page < 50 ? `<a href="?page=${page + 1}">Next</a>` : ''}`,
    );
  });
  browser.site.page('<form method=post action=/add><input name=who><button>Add</button></form>', '/new');
  browser.site.route('/add', (response, _, body) => html(response, body === 'who=row+4' ? 'Rejected: taken' : 'Added'));
});

test('one call collects 50 pages into a CSV file, in under 200 tokens', async () => {
  const { text, notes } = await run(
    `const rows = [];
    await browser.navigate({ url: args.start });
    for (;;) {
      rows.push(...(await browser.read_table()).data);
      if (!(await browser.accessibility_tree()).text.includes('"Next"')) return rows;
      await browser.click({ selector: 'text=Next' });
    }`,
    { arguments: { start: `${browser.site.origin}/list?page=1` }, filename: 'all.csv' },
  );
  const lines = readFileSync(text, 'utf8').trim().split('\n');
  expect([notes, lines[0], lines[50]]).toEqual(['50 rows', 'Page,Note', `50,"'=a, ""b"""`]);
  expect(countTokens(text + notes)).toBeLessThan(200);
  const entries = logEntries(browser.home);
  expect(entries.filter(({ stepOf }) => stepOf === entries.at(-1).flow)).toHaveLength(150);
});

test('it stops at the row that the page rejects, with the line, the log and the steps that had acted', async () => {
  const { text } = await run(`for (let row = 1; row <= 30; row++) {
      console.log('row', row);
      await browser.navigate({ url: '${browser.site.origin}/new' });
      const { text } = await browser.fill_form({ fields: [{ selector: 'input', value: 'row ' + row }], submit: true });
      if (!text.includes('Added')) throw new Error('row ' + row + ' was rejected');
    }`);
  expect(text).toMatch(
    /^page_error: The script stopped at line 5\. It threw Error: row 4 was rejected\n.*7 \(navigate\), 8 \(fill_form\)\.\nIt logged:\n.*row 4$/s,
  );
  expect(browser.site.requestsTo('/add')).toHaveLength(4);
});

test('a step that fails or falls short throws with its code, and a caught one is still told', async () => {
  await browser.open('<input maxlength=2><button onclick="fetch(\'/sent\')">Send</button>');
  expect(
    (
      await run(
        `\nawait browser.fill({ selector: 'input', value: 'long' });\nawait browser.click({ selector: 'button' })`,
      )
    ).text,
  ).toMatch(/^not_actionable: The script stopped at line 2\. Step 1 \(fill\) answered: not filled as asked/);
  const { text, notes } = await run(
    `try { await browser.click({ selector: 'e999999' }) } catch ({ code }) { return code }`,
  );
  expect(notes).toMatch(new RegExp(`went on after 1 step that failed.*${text}`));
  expect((await run(`browser.click({ selector: 'button' })`)).text).toMatch(/^invalid_argument: .*Put await before/);
  expect(
    (await run(`await Promise.allSettled([browser.clack(), browser.click({ selector: 'button' })])`)).notes,
  ).toMatch(/no tool "clack"/);
  expect(browser.site.requestsTo('/sent')).toEqual([]);
});

test('answers are whole, and data is parsed', async () => {
  await browser.open(`<p>${'word '.repeat(9000)}end</p>`);
  const script = `return [(await browser.read_text()).text.endsWith('end'), (await browser.eval_js({ script: '({ a: 1 })' })).data, typeof (await browser.eval_js({ script: '"1"' })).data]`;
  expect(JSON.parse((await run(script)).text)).toEqual([true, { a: 1 }, 'undefined']);
  const { notes } = await run('return (await browser.read_text()).text');
  expect(readFileSync(/\/.*/.exec(notes)[0], 'utf8')).toMatch(/end$/);
});

test('a ref counts as seen only by the script that read it', async () => {
  await browser.open(`<button id=b onclick="document.title = this.textContent">Cancel</button>`);
  const ref = await browser.agent.ref('button "Cancel"');
  await browser.agent.call('eval_js', { script: 'b.textContent = "Delete account"' });
  const click = `await browser.click({ selector: '${ref}' })`;
  expect((await run(`await browser.accessibility_tree(); ${click}`)).text).toMatch(/^stale_ref/);
  expect((await run(`(await browser.accessibility_tree()).text; ${click}`)).isError).toBe(false);
});

test.for([
  ['return [typeof process, typeof require, typeof fetch, typeof setTimeout].join()', /^(undefined,?){4}$/],
  ['await import("node:fs")', /^page_error/],
  ['const all = []; for (;;) all.push({ at: all.length })', /^invalid_argument: .*64 MB/],
  ['const all = []; for (;;) all.push("x".repeat(1e6) + all.length)', /^invalid_argument: .*64 MB/],
  ['const deeper = () => deeper() + 1; deeper()', /stack overflow/],
  ['\nreturn (;', /^invalid_argument: .*line 2\. SyntaxError/],
  ['await new Promise(() => {})', /never comes/],
  ['for (;;) await browser.list_secrets()', /2000 calls/],
])('%s', async ([script, expected]) => {
  expect((await run(script)).text).toMatch(expected);
});

thorough('an endless loop ends, and holds up no other call', async () => {
  let isOver = false;
  const looping = run('for (;;);').finally(() => {
    isOver = true;
  });
  expect([(await run('return 2')).text, isOver]).toEqual(['2', false]);
  expect((await looping).text).toMatch(/^timeout: .*10 s/);
});

test('a download waits for the owner, and no earlier step runs again', async () => {
  const { site, agent } = browser;
  const [page, file] = [site.page('once'), site.file('/file.txt', 'content', { 'content-type': 'text/plain' })];
  const { text } = await run(
    `await browser.navigate({ url: '${page}' });\nreturn (await browser.download({ url: '${file}' })).text`,
  );
  expect(text).toMatch(/^approval_pending: run_script at line 2, step 2 \(download\)/);
  await approve(text);
  expect(readFileSync(await agent.call('resume', { id: pendingId(text) }), 'utf8')).toBe('content');
  expect(site.requestsTo(new URL(page).pathname)).toHaveLength(1);
});

test('it reports progress, and cancelling stops it', async () => {
  const { site, agent, home } = browser;
  const cancellation = new AbortController();
  const script = `for (;;) await browser.navigate({ url: '${site.page('again')}' })`;
  const onprogress = ({ message }) => /at line 1, step \d+/.test(message) && cancellation.abort();
  await expect(
    agent.client.callTool({ name: 'run_script', arguments: { script } }, undefined, {
      signal: cancellation.signal,
      onprogress,
    }),
  ).rejects.toThrow();
  await expect
    .poll(() => logEntries(home).at(-1))
    .toMatchObject({ tool: 'run_script', result: expect.stringMatching(/cancelled/) });
});

test('a saved script is shown to the owner, named at its site, kept to it, and runs from the shell', async () => {
  const { site, agent, home, daemon } = browser;
  const script = 'await browser.navigate({ url: args.url });\nreturn (await browser.current_title()).text';
  const error = await agent.error('save_script', {
    name: 'title',
    description: 'Reads a title',
    script,
    sites: ['127.0.0.1'],
  });
  expect((await home.run(['approvals'])).stdout).toContain('> return (await browser.current_title()).text');
  await approve(error);
  await agent.call('resume', { id: pendingId(error) });

  const [url, other] = [site.page('<title>Own</title>'), await daemon.connect()];
  expect((await other.result('navigate', { url })).notes).toMatch(/Saved scripts.*: title\./);
  expect((await other.result('navigate', { url })).notes).not.toMatch(/Saved/);
  expect(await other.json('list_scripts')).toEqual([
    { name: 'title', description: 'Reads a title', sites: ['127.0.0.1'] },
  ]);
  expect(await home.run(['run', 'title', '--url', url])).toMatchObject({ code: 0, stdout: 'Own\n' });
  expect(await home.run(['run', 'title', '--url', site.crossOrigin(url)])).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/^denied: .*script's sites/),
  });

  const file = join(home.root, 'own.js');
  writeFileSync(
    file,
    `\ufeff#!/usr/bin/env -S mcp-browser run\r\n${(await home.run(['scripts', 'show', 'title'])).stdout}`,
  );
  await home.run(['scripts', 'remove', 'title']);
  expect((await home.run(['run', file, `--url=${url}`])).stdout).toBe('Own\n');
  expect((await home.run(['run', 'title'])).code).toBe(2);
});

test('a recording becomes a script whose arguments are what was typed', async () => {
  const { site, agent, home } = browser;
  await agent.call('record', { action: 'start' });
  await run(
    `await browser.navigate({ url: '${site.origin}/new' }); await browser.fill({ selector: 'input', value: 'Ada' }); await browser.click({ selector: 'button' })`,
  );
  const [recording] = (await agent.call('record', { action: 'stop' })).split('\n');
  const { stdout } = await home.run(['recordings', 'export', recording, '--format', 'script']);
  expect((await run(stdout, { arguments: { who: 'Grace' } })).isError).toBe(false);
  expect(site.requestsTo('/add').at(-1).body).toBe('who=Grace');
});
