/** An agent's own recording, its report, and its exports. */

import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'acorn';
import { expect, test } from 'vitest';
import { convert } from 'xmlbuilder2';
import { useBrowser } from '../support/browser.ts';
import { exportedTest } from '../support/exported.ts';
import { thorough } from '../support/matrix.ts';

const t = useBrowser({ args: ['--allow', 'dialog_accept'] });
const HOSTILE = `\`\${process.exit(7)}\` "\\ */ </script> \u2028 &amp;`;

const decodeXML = (text) => text.replace(/&(lt|gt|amp);/g, (_, name) => ({ lt: '<', gt: '>', amp: '&' })[name]);

function fileWith(name, steps) {
  const path = join(t.home.root, `${name}.json`);
  writeFileSync(
    path,
    JSON.stringify({ version: 1, name, steps: steps.map(([tool, args]) => ({ tool, arguments: args })) }),
  );
  return path;
}

thorough('it has the calls of that agent alone, and its exports do the same', { timeout: 120_000 }, async () => {
  const { agent, site, home } = t;
  site.page('Thanks', '/sent');
  const form =
    site.page(`<form method=post action=/sent><input name=note><input name=old type=password><input name=new type=password>
    <select name=size><option>S<option>M</select><input type=checkbox name=keep><button>Send</button></form>`);
  const url = site.page(
    `<button onclick="if (confirm('Sure?')) this.remove()">Delete</button><iframe src=${site.crossOrigin(form)}></iframe>`,
  );
  const other = await t.daemon.connect('other');
  await agent.call('record', { action: 'start', name: HOSTILE });
  await agent.call('navigate', { url });
  await other.call('new_tab', { url });
  const doomed = await agent.ref('button "Delete"');
  await agent.call('wait_for', { selector: doomed });
  await agent.call('click', { selector: doomed });
  await agent.call('dialog', { action: 'accept' });
  await agent.call('wait_for', { selector: 'button', count: 1 });
  const values = {
    note: HOSTILE.replace('\u2028', ''),
    old: 'first-pass',
    new: 'second-pass',
    size: 'M',
    keep: 'true',
  };
  await agent.call('fill_form', {
    fields: Object.entries(values).map(([name, value]) => ({ selector: `[name=${name}]`, value })),
  });
  await agent.call('wait_for', { selector: '[name=size]', value: 'M' });
  await agent.error('wait_for', { text: 'Never', timeout_ms: 0 });
  await agent.call('press_key', { selector: '[name=note]', key: 'Enter' });
  await agent.call('wait_for', { text: 'Thanks' });
  const [path, ...summary] = (await agent.call('record', { action: 'stop' })).split('\n');
  expect(summary).toEqual(['9 steps, with 4 assertions.', 'Left out: 1 call that failed.']);
  expect(JSON.parse((await home.run(['recordings', 'list', '--json'])).stdout)).toMatchObject([{ path, steps: 9 }]);

  const exported = await exportedTest(home, path);
  expect(
    await exported.run({ MCP_BROWSER_SECRET_PASSWORD: values.old, MCP_BROWSER_SECRET_PASSWORD_2: values.new }),
  ).toBe('passed');
  const [recorded, again] = site.requestsTo('/sent').map(({ body }) => body);
  expect([again, exported.stderr, exported.code.includes('-pass')]).toEqual([recorded, '', false]);

  const { stdout: code } = await home.run(['recordings', 'export', path, '--format', 'playwright']);
  const opening = parse(code, { ecmaVersion: 'latest', sourceType: 'module' }).body.find(
    ({ expression }) => expression,
  );
  expect(opening.expression.arguments[0].value).toBe(HOSTILE);
  expect(code).toMatch(/page.once\('dialog'.*\n.*Delete.*click/);
});

test.for([
  ['fill', { selector: 'input', value: 'abcdef' }, 'kept another value'],
  ['click', { selector: 'text="Delete"' }, 'Several elements match'],
])('an exported %s fails where the replay does', async ([tool, args, cause]) => {
  const url = t.site.page('<input maxlength=3><button>Delete</button><button>Delete</button>');
  const exported = await exportedTest(
    t.home,
    fileWith('short', [
      ['navigate', { url }],
      [tool, args],
    ]),
  );
  expect(await exported.run()).toContain(cause);
});

test('a step that a format cannot do fails the exported test, and is named', async () => {
  const path = fileWith('odd', [
    ['clear_session', {}],
    ['click', { x: 1, y: 2 }],
  ]);
  const { stdout, stderr } = await t.home.run(['recordings', 'export', path, '--format', 'playwright']);
  expect(stdout.match(/throw new Error\("Step \d/g)).toHaveLength(2);
  expect(stderr).toMatch(/Step 1 \(clear_session\) must be written by hand.*\n.*Step 2 \(click\).*argument x/);
});

thorough('several files give a JUnit report, with a screenshot and the console for a failed step', async () => {
  const url = t.site.page(
    `<button onclick="console.error('a < b &amp;amp; \\x01 ]]>')">Go</button><a onclick="confirm('Delete?')">Delete</a>`,
  );
  const start = ['navigate', { url }];
  const files = [
    fileWith('passes', [start, ['wait_for', { text: 'Go' }]]),
    fileWith('fails &amp; <so>', [
      start,
      ['click', { selector: 'button' }],
      ['wait_for', { text: 'Done', timeout_ms: 0 }],
    ]),
    join(t.home.root, 'missing.json'),
    fileWith('leaves a dialog', [start, ['click', { selector: 'a' }]]),
    fileWith('meets no dialog', [start, ['dialog', { action: 'dismiss' }]]),
  ];
  expect((await t.home.run(['replay', ...files, '--check'])).stdout).toContain('4 valid, 1 not. Nothing was run.');
  const tabs = await t.agent.json('list_tabs');
  const report = join(t.home.root, 'reports/junit.xml');
  expect(await t.home.run(['replay', ...files, '--junit', report])).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('1 passed, 4 failed.'),
  });
  const xml = readFileSync(report, 'utf8');
  const { testsuite } = convert(xml, { format: 'object' }).testsuites;
  expect(testsuite).toMatchObject({ '@tests': '5', '@failures': '3', '@errors': '1' });
  const [, failed, , left, unmet] = testsuite.testcase;
  expect(xml).toContain('name="fails &amp;amp; &lt;so&gt;"');
  expect([failed, left, unmet].map(({ failure }) => failure['@message'])).toEqual(
    [/step 3 of 3/, /no step answers/, /did not show the dialog/].map((each) => expect.stringMatching(each)),
  );
  expect(xml).toContain('a &lt; b &amp;amp;');
  expect(existsSync(decodeXML(/ATTACHMENT\|(.*)\]\]/.exec(xml)[1]))).toBe(true);
  expect(await t.agent.json('list_tabs')).toHaveLength(tabs.length);
});
