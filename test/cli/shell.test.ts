/** `call` with words, and the skill that teaches it. */

import { appendFileSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { describe, expect, test } from 'vitest';
import { useBrowser } from '../support/browser.ts';
import { thorough } from '../support/matrix.ts';
import { scratchHome, scratchSite } from '../support/scratch.ts';

describe('with a daemon', () => {
  const t = useBrowser();
  const call = async (...words) => (await t.home.run(['call', ...words])).stdout.trim();

  test('values follow the schema, bare or by name', async () => {
    await call('navigate', t.site.page('<input><button ondblclick="document.title = event.shiftKey">Go</button>'));
    for (const words of [['007'], ['-5'], ['--value', '--x'], ['--', '--json'], ['{"a": 1}'], ['']]) {
      await call('fill', 'input', ...words);
      expect(await call('eval_js', 'document.querySelector("input").value + "."')).toBe(`${words.at(-1)}.`);
    }
    await call('click', 'button', '--count=2', '--modifiers', 'shift');
    expect(await call('current-title')).toBe('true');
    expect(await call('accessibility_tree', '--interactive', '--max-chars', '500')).toContain('button "Go"');
  });

  test('each name given to --as has a current tab of its own', async () => {
    for (const name of ['ann', 'bob']) await call('--as', name, 'navigate', t.site.page(`<title>${name}</title>`));
    expect([await call('current_title', '--as', 'ann'), await call('current_title', '--as=bob')]).toEqual([
      'ann',
      'bob',
    ]);
  });
});

test.for([
  ['fill e1 hunter2 more', /Too many values: fill takes only selector, value/],
  ['fill e1 --valeu hunter2', /fill has no --valeu/],
  ['fill e1 --value', /needs a value/],
  ['clik e1', /no tool "clik"/],
])('call %s is a usage error, and starts no daemon', async ([words, cause]) => {
  const home = scratchHome();
  const { code, stderr } = await home.run(['call', ...words.split(' ')]);
  expect([code, stderr.includes('hunter2'), existsSync(join(home.state, 'daemon.json'))]).toEqual([2, false, false]);
  expect(stderr).toMatch(cause);
});

thorough('every example of the skill works, from a start with no daemon', { timeout: 120_000 }, async () => {
  const home = scratchHome();
  const site = await scratchSite();
  home.writeSettings({ port: 0 });
  site.page('<form action=/found><input name=q aria-label=Search></form>', '/');
  site.page('<a href=/next>Next</a>', '/found');
  site.page('<h1>Results</h1><input type=password><button>Sign in</button>', '/next');
  await home.run(['secrets', 'set', 'SHOP_PASSWORD', '--site', site.origin, '--yes'], { input: 'hunter2!' });
  const { stdout: skill } = await home.run(['skill', 'install', '--print']);
  expect(countTokens(skill)).toBeLessThan(1000);
  expect(skill).not.toMatch(/mcp-browser (?!call|skill v1)[a-z]|--yes|--allow/);

  const examples = skill.match(/(?<=^mcp-browser ).*/gm);
  expect(examples.length).toBeGreaterThan(10);
  for (const example of examples) {
    const words = example.replace('http://localhost:3000', site.origin).match(/(?<=")[^" ][^"]*(?=")|[^\s"]+/g);
    const { code, stdout, stderr } = await home.run(words);
    expect({ example, code, stderr }).toMatchObject({ example, code: 0 });
    expect(stdout).not.toMatch(/^not \w+ as asked/);
  }
  expect(site.requestsTo('/found')[0].url).toBe('/found?q=two+words');
  expect((await home.run(['stop'])).stdout).toContain('stopped');
});

test('the skill is installed for each kind of client, and an edited one is left alone', async () => {
  const home = scratchHome();
  const [claude, others] = ['.claude', '.agents'].map((folder) =>
    join(home.env().HOME, folder, 'skills/mcp-browser/SKILL.md'),
  );
  await home.run(['skill', 'install', 'claude', 'codex', 'cursor']);
  expect(readFileSync(others, 'utf8')).toMatch(/^---\nname: mcp-browser\ndescription: /);
  appendFileSync(claude, 'My own rule.\n');
  for (const command of ['install', 'uninstall'])
    expect((await home.run(['skill', command, 'claude', 'codex'])).stdout).toContain(`Left ${claude} alone`);
  expect([readFileSync(claude, 'utf8').endsWith('My own rule.\n'), existsSync(others)]).toEqual([true, false]);
  expect((await home.run(['skill', 'install', 'claude-desktop'])).stderr).toContain('has no shell');
});
