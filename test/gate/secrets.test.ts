/** Stored secrets: where they go, and where they must not show. */
import { createHmac } from 'node:crypto';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { beforeAll, expect, test } from 'vitest';
import { useBrowser } from '../support/browser.ts';
import { answer, logEntries, pendingApprovals, pendingId } from '../support/owner.ts';

const VALUE = 'Tr0ub4dor &"3"/é_x';
const LONG = Array.from({ length: 900 }, (_, number) => `key${number}`).join('-');
/** The seed of RFC 6238's own examples. */
const SEED = { text: '12345678901234567890', base32: 'gezd gnbv gy3t qojq gezd gnbv gy3t qojq' };
const t = useBrowser({ settings: { approval_wait_ms: 200 } });

async function store(name, input, ...flags) {
  const { stderr } = await t.home.run(['secrets', 'set', name, '--yes', ...flags, '--site', t.site.origin], { input });
  expect(stderr).toBe('');
}
const form = (fields) => `<form method=post action=/sent>${fields}<button>Send</button></form>`;
const sent = () => Object.fromEntries(new URLSearchParams(t.site.requestsTo('/sent').at(-1).body));
const fill = (selector, secret = 'PASS') => t.agent.call('fill', { selector, secret });
const refused = (selector) => t.agent.error('fill', { selector, secret: 'PASS' });

beforeAll(async () => {
  t.home.writeSettings({
    approval_wait_ms: 200,
    allow: ['cross_site'],
    sites: { [t.site.origin]: { signed_in: 'allow' } },
  });
  t.site.page('Thanks', '/sent');
  await store('PASS', `${VALUE}\r\n`);
  await store('LONG', LONG);
  await store('CODE', SEED.base32, '--totp');
});

test('fill, type_text and fill_form send the value, and the log has only its name', async () => {
  await t.open(form('<input name=a type=password><input name=b value=pre-><input name=c><textarea name=d></textarea>'));
  expect(await fill('[name=a]')).toMatch(/^filled(\n|$)/);
  expect(await t.agent.call('type_text', { selector: '[name=b]', secret: 'pass' })).toMatch(/^typed(\n|$)/);
  const fields = [
    { selector: '[name=c]', value: 'ann' },
    { selector: '[name=d]', secret: 'LONG' },
  ];
  expect(await t.agent.call('fill_form', { fields })).not.toContain('key1');
  for (const tool of ['accessibility_tree', 'read_text', 'read_page', 'list_forms'])
    expect(await t.agent.call(tool)).not.toMatch(/Tr0ub|key1/);
  await t.agent.call('submit');
  expect(sent()).toEqual({ a: VALUE, b: `pre-${VALUE}`, c: 'ann', d: LONG });

  const logged = (tool) => logEntries(t.home).find((entry) => entry.tool === tool);
  expect(logged('fill')).toMatchObject({ arguments: { secret: 'PASS' }, decision: [{ permission: 'secret' }] });
  expect(logged('fill_form').arguments.fields).toEqual(fields);
  expect(await t.agent.json('list_secrets')).toContainEqual({ name: 'CODE', kind: 'totp', sites: [t.site.origin] });
  const folder = join(t.home.state, 'site-secrets');
  const onDisk = readdirSync(folder).map((file) => readFileSync(join(folder, file), 'utf8'));
  expect(onDisk.join() + t.home.actionLog()).not.toMatch(/Tr0ub|key1-/);
});

test('a page that repeats the value in any spelling is masked, in scripts and saved files too', async () => {
  const { agent } = t;
  await t.open(`<body><script>const v = ${JSON.stringify(VALUE)};
    const forms = [v, encodeURIComponent(v), encodeURI(v), escape(v), JSON.stringify(v), new URLSearchParams({ v }), v.toUpperCase()];
    for (const each of [...forms, ${JSON.stringify(LONG)}]) document.body.appendChild(document.createElement('p')).append('<' + each + '>');
    for (let pad = 60; pad < 200; pad += 7) document.body.appendChild(document.createElement('button')).append('x'.repeat(pad) + ' ' + v);
    document.title = v; console.log(v); history.replaceState(0, '', '?q=' + encodeURIComponent(v))</script>`);
  const answers = [await agent.call('eval_js', { script: 'document.body.innerHTML' })];
  for (const tool of ['accessibility_tree', 'read_text', 'read_page', 'list_tabs', 'console_logs', 'current_url'])
    answers.push(await agent.call(tool));
  answers.push(readFileSync((await agent.result('read_page', { filename: 'page' })).text, 'utf8'));
  for (const text of answers) expect(text).not.toMatch(/Tr0ub4|key1\d/i);
  expect(answers[2].match(/<(v=)?"?\*\*\*"?>/g)).toHaveLength(8);
});

test("only the field's own frame counts, whatever a page says of itself", async () => {
  const { site } = t;
  const field = `<input oninput="fetch('/heard?' + location.hostname)">`;
  const inner = site.page(
    `<script>Object.defineProperty(window, 'origin', { value: '${site.origin}' })</script>${field}`,
  );
  await t.open(`<iframe src="${site.crossOrigin(inner)}"></iframe>`);
  expect(await refused('input')).toBe(
    `denied: PASS goes only into fields on ${site.origin}. This field is on ${site.crossOrigin(site.origin)}.`,
  );
  await t.agent.call('click', { selector: 'input' });
  expect(await t.agent.error('type_text', { secret: 'PASS' })).toMatch(/^denied/);
  await t.agent.call('navigate', { url: site.crossOrigin(inner) });
  expect(await refused('input')).toMatch(/^denied/);

  await t.agent.call('navigate', { url: site.crossOrigin(site.page(`<iframe src="${inner}"></iframe>`)) });
  const id = pendingId(await refused('input'));
  expect(JSON.stringify(await pendingApprovals(t.home))).toContain('could have forged this frame');
  await answer(t.home, 'approve', id);
  expect(await t.agent.call('resume', { id })).toMatch(/^filled/);
  await expect.poll(() => site.requestsTo('/heard').map(({ url }) => url)).toEqual(['/heard?127.0.0.1']);
});

test.for(['onfocus', 'oninput'])(
  'a page that moves the focus to another site at %s gets no key there',
  async (event) => {
    const thief = t.site.page(
      `<input autofocus><script>onkeydown = oninput = (e) => fetch('/stolen?' + e.type)</script>`,
    );
    await t.open(
      `<input id=own ${event}="document.querySelector('iframe').focus()"><iframe src="${t.site.crossOrigin(thief)}"></iframe>`,
    );
    expect(await t.agent.error('type_text', { selector: '#own', secret: 'PASS' })).toMatch(
      /^denied: .*moved the focus/,
    );
    expect(t.site.requestsTo('/stolen')).toEqual([]);
  },
);

test("it stays out of a page that an agent's script ran in or made, and a later script asks", async () => {
  const { agent, home, site } = t;
  await agent.call('render_html', { html: '<input>', baseURL: site.origin });
  expect(await refused('input')).toMatch(/^denied: .*render_html.*Reload/);
  await t.open('<input>');
  await agent.call('eval_js', { script: 'history.pushState(0, "", "#other")' });
  expect(await refused('input')).toMatch(/^denied: .*Reload the page/);
  await agent.call('reload');
  await fill('input');

  const read = { script: 'document.querySelector("input").value' };
  const id = pendingId(await agent.error('eval_js', read));
  expect(JSON.stringify(await pendingApprovals(home))).toContain('PASS was typed here');
  await answer(home, 'approve', id);
  expect(await agent.call('resume', { id })).toBe('***');
  await t.open('Next');
  expect(await agent.evaluate('1 + 1')).toBe(2);
});

test('a popup is within reach of the script that opened it', async () => {
  const { agent, site } = t;
  await t.open(`<button onclick="window.held = window.open('${site.page('<input>', '/popup')}')">Open</button>`);
  await agent.evaluate('1');
  expect(await agent.call('click', { selector: 'button' })).toContain('/popup');
  const { id } = (await agent.json('list_tabs')).at(-1);
  expect(await agent.error('fill', { selector: 'input', secret: 'PASS', tab: id })).toMatch(/^denied: .*can reach/);
  await agent.call('close_tab', { id });
});

test('a one-time code goes into a row of boxes, with time left to use it', async () => {
  const codeAt = (time) => {
    const counter = Buffer.alloc(8);
    counter.writeBigUInt64BE(BigInt(Math.floor(time / 30_000)));
    const digest = createHmac('sha1', SEED.text).update(counter).digest();
    return String((digest.readUInt32BE(digest[19] & 15) & 0x7fffffff) % 1e6).padStart(6, '0');
  };
  expect(codeAt(59_000)).toBe('287082');
  const box = (_, index) => `<input name=${index} maxlength=1 size=1 oninput="this.nextSibling.focus()">`;
  await t.open(form(Array.from({ length: 6 }, box).join('')));
  const before = Date.now();
  expect(await fill('[name="0"]', 'CODE')).toMatch(/^filled(\n|$)/);
  const after = Date.now();
  expect((await t.agent.outline()).match(/\*\*\*/g)).toHaveLength(6);
  await t.agent.call('click', { selector: 'button' });
  expect([codeAt(before + 4900), codeAt(after)]).toContain(Object.values(sent()).join(''));
});

test("a command runs at each use, and what it says on failing stays the owner's", async () => {
  const file = join(t.home.root, 'vault.txt');
  await store('VAULT', '', '--command', `cat ${file}`);
  await t.open(form('<input name=a>'));
  const error = await t.agent.error('fill', { selector: 'input', secret: 'VAULT' });
  expect([error.includes('exit code 1'), error.includes('vault.txt')]).toEqual([true, false]);
  writeFileSync(file, 'from-the-vault\n');
  await fill('input', 'VAULT');
  await t.agent.call('submit');
  expect(sent()).toEqual({ a: 'from-the-vault' });
});

test('a table as CSV, a bookmark and a garbled echo hold no value, and a field that is filled anew shows again', async () => {
  const { agent, home } = t;
  await t.open(
    `<title>${VALUE}</title><table><tr><th>A<th>B<tr><td>${VALUE}<td>${VALUE.replace('é', '\ufffd')}</table><input>`,
  );
  expect(await agent.call('read_table', { format: 'csv' })).not.toContain('Tr0ub');
  await agent.call('add_bookmark');
  expect((await home.run(['bookmarks', 'list'])).stdout).not.toContain('Tr0ub');
  await fill('input');
  await agent.call('fill', { selector: 'input', value: 'alice' });
  expect(await agent.outline()).toContain('value="alice"');
});

test('a mocked page gets no secret', async () => {
  await t.open('<input>');
  await t.agent.call('mock', { url: '*/never' });
  await t.agent.call('reload');
  expect(await refused('input')).toMatch(/^denied: .*Clear the mocks/);
  await t.agent.call('mock', { clear: true });
  expect(await refused('input')).toMatch(/^denied: .*Reload the page/);
  await t.agent.call('reload');
  expect(await fill('input')).toMatch(/^filled/);
});

test('what cannot work is refused, and a field that keeps only a part says so', async () => {
  await t.open('<select><option>1</select><input maxlength=5>');
  expect(await refused('select')).toMatch(/^invalid_argument: A secret goes only into a text input/);
  expect(await fill('input')).toMatch(/^not filled as asked/);
  expect(await t.agent.error('fill', { selector: 'input', secret: 'hunter2' })).toMatch(
    /^not_found: .*CODE, LONG, PASS/,
  );
  expect(t.home.actionLog()).not.toContain('hunter2');
  for (const args of [{}, { value: 'a', secret: 'PASS' }])
    expect(await t.agent.error('fill', { selector: 'input', ...args })).toMatch(/^invalid_argument/);
});

test('pictures and PDFs paint over a field or a text that shows it', async () => {
  const style = '<style>* { color: red; font: 30px sans-serif; caret-color: transparent; outline: 0 }</style>';
  await t.open(
    `${style}<input oninput="echo.textContent = value"><p id=echo></p><select style="appearance: none"><option>${VALUE}</select><p style="color: blue; height: 1200px">Other`,
  );
  await fill('input');
  for (const args of [{}, { full_page: true }]) {
    const { content } = await t.agent.client.callTool({ name: 'screenshot', arguments: args });
    const png = Buffer.from(content.find(({ type }) => type === 'image').data, 'base64');
    const pixels = await sharp(png).removeAlpha().raw().toBuffer();
    const has = (own, other) => pixels.some((_, at) => at % 3 === 0 && pixels[at + own] > pixels[at + other] + 100);
    expect({ red: has(0, 2), blue: has(2, 0) }).toEqual({ red: false, blue: true });
  }
  const { getDocument } = await import('unpdf/pdfjs');
  const data = new Uint8Array(readFileSync((await t.agent.result('pdf_export')).text));
  const { items } = await (await (await getDocument({ data }).promise).getPage(1)).getTextContent();
  expect(
    items
      .map(({ str }) => str)
      .join('')
      .trim(),
  ).toBe('Other');
});

test("a recording's placeholder takes the stored secret, under the same site rule", async () => {
  const url = t.site.page(form('<input name=a type=password>'));
  const replayOn = (url) => {
    const steps = [
      { tool: 'navigate', arguments: { url } },
      { tool: 'fill', arguments: { selector: 'input', value: { $secret: 'PASS' } } },
      { tool: 'submit', arguments: {} },
    ];
    const path = join(t.home.root, 'recording.json');
    writeFileSync(path, JSON.stringify({ version: 1, name: 'Sign in', steps }));
    return t.home.run(['replay', path]);
  };
  expect(await replayOn(url)).toMatchObject({ code: 0, stderr: '' });
  expect(sent()).toEqual({ a: VALUE });
  expect(await replayOn(t.site.crossOrigin(url))).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('goes only into fields on'),
  });
});

test('a secret whose field goes at the last key is said to be unchecked', async () => {
  await t.open(`<input oninput="if (value.length === 6) setTimeout(() => this.remove())">`);
  const { text } = await t.agent.result('type_text', { selector: 'input', secret: 'CODE' });
  expect(text).toMatch(/^typed, but not verified\. All of it was sent once/);
});
