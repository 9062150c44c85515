import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { useDashboard } from '../support/dashboard.ts';
import { thorough } from '../support/matrix.ts';

const dashboard = useDashboard({ args: ['--allow', 'page_tool'], settings: { log_max_bytes: 2000 } });
const MARKUP = '<img src=x onerror=alert(1)>';

const click = (selector: string) => dashboard.owner.call('click', { selector });
const fill = (label: string, value: string) =>
  dashboard.owner.call('fill', { selector: `:is(input,select)[aria-label="${label}"]`, value });
const enter = async (label: string, value: string) => {
  await fill(label, value);
  await dashboard.owner.call('press_key', { key: 'Enter' });
};

test('the log is live, pages and searches back into rotated files, and markup stays text', async () => {
  const { agent, owner, home, site, sees } = dashboard;
  // More than one request reads, with a line that a crash cut short.
  const old = (index: number) =>
    JSON.stringify({
      time: '2020-01-01T00:00:00Z',
      client: 'old',
      tool: 'click',
      arguments: { selector: `#größe-${index}-` },
      result: 'x'.repeat(900),
      outcome: index === 7 ? 'not_found' : 'ok',
    });
  const lines = Array.from({ length: 10_000 }, (_, index) => old(index));
  writeFileSync(join(home.state, 'logs', 'actions.log.1'), `${lines.join('\n')}\n{"time":"20`);
  await dashboard.show('activity');
  await sees('#größe-9999-');
  await click('text=Older');
  await sees('#größe-9950-');
  expect(await owner.outline()).not.toContain('#größe-9951-');
  await click('text=Errors only');
  await sees('#größe-7-');
  await click('text=Errors only');
  await fill('Search the log', 'GRÖßE-0- old');
  await sees('#größe-0-');

  await fill('Search the log', 'greet');
  await sees('No call matches');
  site.file('/api', MARKUP, { 'content-type': 'text/plain' });
  const html = `<title>${MARKUP}</title><script>console.error('${MARKUP}'); fetch('/api?<b>');
    document.modelContext.registerTool({ name: 'greet', description: 'Says ${MARKUP}',
      execute: () => { document.body.append('Greeted'); return 'Answers ${MARKUP}'; } })</script><body>`;
  await agent.call('navigate', { url: `${site.page(html)}#${MARKUP}` });
  await agent.call('call_page_tool', { id: (await agent.json('list_page_tools'))[0].id });
  await sees('Call page tool id');
  await click('.log summary');
  await sees('Seen by the browser');
  expect(await owner.call('read_text', { selector: '.log dl' })).toMatch(
    /claim.*Says <img.*Decision.*Page tools on.*allowed by your general rule.*answer.*Answers <img.*Seen by the browser.*Greeted/s,
  );
  const elements = () => owner.evaluate('document.querySelectorAll("main img, main b").length');
  expect(await elements()).toBe(0);
  await click('text="Console"');
  await sees(`error\n  ${MARKUP}`);
  await sees(`: ${MARKUP}`);
  expect(await elements()).toBe(0);
  await click('text="Network"');
  await click('text=/api');
  await sees('Response body');
  expect(await owner.call('read_text', { selector: '.log dl' })).toContain(MARKUP);
  expect(await elements()).toBe(0);
});

thorough('changed settings take effect, bad ones change nothing, and clients get a regenerated token', async () => {
  const { agent, owner, home, site, daemon, sees } = dashboard;
  const stored = () => JSON.parse(readFileSync(join(home.state, 'settings.json'), 'utf8'));
  const evaluated = async () => (await agent.result('eval_js', { script: '1' })).text;
  mkdirSync(join(home.root, '.cursor'));
  await agent.call('set_cookie', { name: 'a', value: 'b', domain: '127.0.0.1', expires: 4e9 });
  await dashboard.show('settings');
  await sees('--allow overrides this');
  await fill('Permission eval', 'deny');
  await expect.poll(evaluated).toMatch(/^denied/);
  await fill('Its permission', 'eval');
  await enter('Site of a new rule', site.origin);
  await expect.poll(evaluated).toBe('1');
  await click(`[aria-label="Remove eval on ${site.origin}"]`);
  await expect.poll(() => stored().sites).toEqual({});

  await enter('Add to Blocked sites', 'no site');
  await sees('Nothing was changed');
  await sees('value="no site"');
  await enter('Add to Blocked sites', 'A.example, b.example;c.example https://d.example/page?q=1');
  await click('[aria-label="Remove b.example from Blocked sites"]');
  await expect.poll(() => stored().blocked_origins).toEqual(['a.example', 'c.example', 'https://d.example']);
  await enter('Site of a new rule', '.e.example, https://f.example/page');
  await expect.poll(() => Object.keys(stored().sites).sort()).toEqual(['e.example', 'https://f.example']);
  await enter('Add to Blocked sites', 'localhost');
  await enter('Search URL', `${site.page('Results', '/search')}?q=%s`);
  await expect.poll(() => stored().blocked_origins).toContain('localhost');
  await expect.poll(() => stored().search_url).toContain(site.origin);
  expect(await agent.error('navigate', { url: site.crossOrigin(site.origin) })).toMatch(/^denied/);
  expect(await agent.call('navigate', { url: 'two words' })).toContain('/search?q=two');

  await sees('Forget 127.0.0.1');
  await click('[aria-label="Forget 127.0.0.1"]');
  await click('dialog .primary');
  await sees('None yet');
  expect(await agent.json('get_cookies', { domain: '127.0.0.1' })).toEqual([]);

  const config = () => readFileSync(join(home.root, '.cursor', 'mcp.json'), 'utf8');
  await click('[aria-label="Add: cursor"]');
  await sees('registered (http)');
  expect(config()).toContain(daemon.token);
  expect(await owner.outline()).not.toContain(daemon.token);
  await click('text=Regenerate…');
  await click('dialog .primary');
  await sees('cursor has the new token');
  expect(config()).toContain(home.secret('token'));
  await expect(daemon.connect()).rejects.toThrow();
  await click('[aria-label="Remove: cursor"]');
  await expect.poll(config).not.toContain('mcp-browser');
});
