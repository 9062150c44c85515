/** Stacks, log filters, HAR, audits, comparisons and assertions. */
import { readFileSync } from 'node:fs';
import { transform } from 'esbuild';
import { har as validateHar } from 'har-validator';
import { expect, test } from 'vitest';
import { useBrowser } from '../../support/browser.ts';

const t = useBrowser();
const JS = { 'content-type': 'text/javascript' };

test('errors have stacks that lead to the source, and a map that is missing is named', async () => {
  const { agent, site } = t;
  const source = `function inner(user) {\n  return user.name.length;\n}\nwindow.fail = () => {\n  inner({});\n};\nwindow.warn = () => console.error('odd');`;
  const { code } = await transform(source, { minify: true, sourcemap: 'inline', sourcefile: 'src/user.js' });
  site.file('/lost.js', 'function lose() { Promise.reject(new Error("lost")) }\n//# sourceMappingURL=gone.map', JS);
  await t.open(
    `<script src=${site.file('/min.js', code, JS)}></script><script src=/lost.js></script><button onclick="warn(); lose(); fail()">Go</button>`,
  );
  await agent.call('click', { selector: 'button' });
  const { text, notes } = await agent.result('console_logs', { level: 'error' });
  expect(Object.fromEntries(JSON.parse(text).map(({ level, stack }) => [level, stack]))).toEqual({
    error: expect.stringMatching(/^http.*src\/user.js:7:\d+/),
    exception: expect.stringMatching(/^http.*src\/user.js:2:\d+\n.*user.js:5:\d+/),
    rejection: expect.stringMatching(/^lose \(http.*lost.js:1:\d+\)/),
  });
  expect(notes).toMatch(/No source map was used for .*lost.js \(HTTP 404\)/);
});

test('objects are printed readably, and the logs filter by text and page and fold repeats', async () => {
  const { agent } = t;
  await t.open('First');
  await agent.evaluate(`console.log('early'), fetch('/early').then(() => 1)`);
  await t.open('Second');
  await agent.call('eval_js', {
    script: `class Cart { items = new Set([NaN]); owner }; console.log(new Cart(), await fetch('/late')); for (const _ of 'abc') console.warn('Again')`,
  });
  const entries = await agent.json('console_logs', { current_page: true, fold: true });
  expect(entries.map(({ message, count }) => [message, count])).toEqual([
    [expect.stringMatching(/^Cart \{"items":Set \[NaN\],"owner":undefined\} Response \{.*"status":404/), undefined],
    ['Again', 3],
  ]);
  expect(await agent.json('console_logs', { filter: 'EARLY' })).toHaveLength(1);
  const paths = (await agent.json('network_log', { current_page: true })).map(({ kind, url }) =>
    kind === 'document' ? kind : url.split('/')[3],
  );
  expect(paths.filter((path) => path !== 'favicon.ico')).toEqual(['document', 'late']);
});

test('a HAR passes a validator, and holds bodies but no credentials', async () => {
  await t.open('HAR');
  const init = {
    method: 'POST',
    headers: { authorization: 'Bearer hunter2' },
    body: '{"item": 1, "password": "hunter2"}',
  };
  await t.agent.evaluate(`fetch('/order?ids[]=1|2&token=hunter2', ${JSON.stringify(init)}).then((r) => r.text())`);
  const { text: path } = await t.agent.result('network_log', { filename: 'log', current_page: true });
  const saved = readFileSync(path, 'utf8');
  const { log } = await validateHar(JSON.parse(saved));
  expect([path.endsWith('log.har'), saved.includes('hunter2')]).toEqual([true, false]);
  expect(log.entries.find(({ request }) => request.method === 'POST')).toMatchObject({
    request: { postData: { text: expect.stringContaining('item') } },
    response: { status: 404, content: { text: 'not found' } },
  });
});

test("an audit works under a strict CSP and in frames, gives refs, and leaves the page's globals alone", async () => {
  const { agent, site } = t;
  const inner = site.crossOrigin(site.page('<button></button>'));
  const html = `<html lang=en><title>Audit</title><main><h1>Audit</h1><p><input></p><iframe title=Part src=${inner}></iframe></main>`;
  await agent.call('navigate', {
    url: site.page(html, '/audit', { 'content-security-policy': "default-src 'none'; frame-src *" }),
  });
  const report = await agent.call('audit');
  expect(report.match(/^[\w-]+(?= \()/gm).sort()).toEqual(['button-name', 'label']);
  expect(report).toMatch(/Load timings: first byte .*load \d+ ms\.$/);
  expect(await agent.call('fill', { selector: /textbox \[(e\d+)\]/.exec(report)[1], value: 'a' })).toMatch(/^filled/);
  expect(await agent.call('audit', { selector: 'h1' })).toMatch(/^No accessibility fault/);
  expect(await agent.evaluate('typeof axe')).toBe('undefined');
});

test('a comparison ignores the caret, boxes a slight change, and tells of other sizes', async () => {
  const { agent } = t;
  await t.open(
    '<input style="outline: 0; border: 1px solid; font-size: 40px" value=Text><div style="position: absolute; left: 100px; top: 200px; width: 50px; height: 30px"></div>',
  );
  await agent.call('screenshot', { filename: 'base', selector: 'input' });
  await agent.call('screenshot', { filename: 'base' });
  await agent.call('click', { selector: 'input' });
  expect(await agent.call('screenshot', { compare: 'base' })).toMatch(/^same\n.*base-2.png/s);
  await agent.evaluate('document.querySelector("div").style.background = "#f8f8f8"');
  const { content } = await agent.client.callTool({ name: 'screenshot', arguments: { compare: 'base.png' } });
  expect(content).toMatchObject([
    { text: expect.stringMatching(/^differs\n[\d.]+% .*\nbox: x 100, y 200, width 50, height 30\n/) },
    { type: 'image' },
  ]);
  expect((await agent.result('screenshot', { compare: 'base', selector: 'div' })).text).toMatch(
    /^differs\nThe sizes differ/,
  );
  expect(await agent.error('screenshot', { compare: '../settings.json' })).toMatch(/^not_found/);
});

test('wait_for asserts a value or a count, and tells what it found instead', async () => {
  const { agent } = t;
  await t.open(
    '<li>Tea<li>Green tea<li hidden>Old tea</li><select><option value=m>Medium</select><input type=password value=a>',
  );
  const met = [
    { selector: 'text=tea', count: 2 },
    { selector: 'b', count: 0 },
    { selector: 'select', value: 'm' },
    { selector: 'select', value: 'Medium' },
  ];
  for (const args of met) expect(await agent.call('wait_for', args)).toBe('matched');
  expect(await agent.error('wait_for', { selector: 'li', count: 3, timeout_ms: 0 })).toContain(
    'has 2 visible elements',
  );
  expect(await agent.error('wait_for', { selector: 'select', value: '', timeout_ms: 0 })).toContain('holds "Medium"');
  expect(await agent.error('wait_for', { selector: 'input', value: 'a' })).toMatch(/^invalid_argument: .*password/);
  expect(await agent.error('get_element', { selector: 'select', styles: ['colour'] })).toContain(
    'no CSS property "colour"',
  );
});
