import { beforeEach, expect, test } from 'vitest';
import { useBrowser } from '../support/browser.ts';
import { answer, pendingApprovals, pendingId } from '../support/owner.ts';

const browser = useBrowser({ args: ['--allow', 'signed_in,cross_site'] });
beforeEach(() => browser.home.writeSettings({}));

const FORM = `<form onsubmit="out.textContent = 'You sent ' + pw.value; return false">
  <input id=user><input id=pw type=password><button>Go</button></form><p id=out>`;

async function askOwner(tool: string, args: object) {
  const id = pendingId(await browser.agent.error(tool, { ...args }));
  const approval = (await pendingApprovals(browser.home)).find((each) => each.id === id);
  return { id, shown: approval.arguments };
}

test('an approval shows the text for a plain field, and never a password', async () => {
  const { agent, home } = browser;
  await browser.open(FORM);
  await agent.call('click', { selector: '#pw' });
  home.writeSettings({ sensitive_sites: ['127.0.0.1'] });
  const shown = async (tool: string, args: object) => (await askOwner(tool, args)).shown;
  const fields = [
    { selector: '#user', value: 'ada' },
    { selector: '#pw', value: 'abc' },
  ];
  expect(await shown('fill', fields[0])).toEqual(fields[0]);
  expect(await shown('fill_form', { fields })).toEqual({ fields: [fields[0], { selector: '#pw', value: '***' }] });
  expect(await shown('fill', { selector: '#not-there-yet', value: 'abc' })).toMatchObject({ value: '***' });
  expect(await shown('type_text', { text: 'abc' })).toEqual({ text: '***' });
  expect(await shown('type_text', { selector: '#user', text: 'ada\tabc' })).toMatchObject({ text: '***' });
  expect(await shown('type_text', { selector: '#user', text: 'ada\n' })).toMatchObject({ text: 'ada\n' });
  expect(await shown('press_key', { key: 'a' })).toEqual({ key: '***' });
  expect(await shown('press_key', { key: 'Enter' })).toEqual({ key: 'Enter' });
  expect(await shown('batch', { steps: [{ tool: 'fill', arguments: { selector: '#pw', value: 'xyz' } }] })).toEqual({
    selector: '#pw',
    value: '***',
  });
  const withLogin = browser.site.origin.replace('//', '//ada:abc@');
  expect((await shown('download', { url: withLogin })).url).not.toContain('abc');

  const { id, shown: args } = await askOwner('fill', fields[1]);
  expect(args).toEqual({ selector: '#pw', value: '***' });
  await answer(home, 'approve', id);
  await agent.call('resume', { id });
  home.writeSettings({});
  expect(await agent.evaluate('pw.value')).toBe('abc');
});

test.each([
  ['after a Tab', '', ['ada\tTab-Secret1\n']],
  ['after an Enter', `user.onkeydown = ({ key }) => key !== 'Enter' || (pw.focus(), false)`, ['ada\nEnter-Secret2\n']],
  [
    'where the page moves the focus',
    'user.oninput = () => user.value.length > 2 && pw.focus()',
    ['ada', 'Moved-Secret3\n'],
  ],
  ['in pieces', '', ['ada\tS', 'ec', 're', 't4', '\n']],
])('a password that is typed %s is masked where the page shows it', async (_, script, [first, ...rest]) => {
  const { agent, home } = browser;
  await browser.open(`${FORM}<script>${script}</script>`);
  const answers = [await agent.call('type_text', { selector: '#user', text: first })];
  for (const text of rest) answers.push(await agent.call('type_text', { text }));
  expect(await agent.evaluate('out.textContent')).toMatch(/^You sent \S*Secret\d$/);
  expect(await agent.call('read_text', { selector: '#out' })).toBe('You sent ***');
  expect([...answers, home.actionLog()].join()).not.toContain('Secret');
});

test('a short password is masked in the address that its form leads to', async () => {
  const { agent, home, site } = browser;
  await browser.open(`<form action=${site.page('<p>In')}><input name=p type=password></form>`);
  const typed = await agent.call('type_text', { selector: 'input', text: 'tulip\n' });
  expect(await agent.call('current_url')).toMatch(/\?p=\*\*\*$/);
  expect(typed + home.actionLog()).not.toContain('tulip');
});

test.each(['Owner’s 1st+best', 'rose'])(
  "the owner's password %j stays theirs after a GET form has sent it",
  async (password) => {
    const { agent, home, site, daemon } = browser;
    const live = async (method: string, body: object) => {
      const headers = { authorization: `Bearer ${home.secret('owner-key')}`, 'content-type': 'application/json' };
      const url = new URL(`/owner/live/${method}`, daemon.url);
      const response = await fetch(url, { method: 'POST', headers, body: JSON.stringify(body) });
      expect(await response.json()).toHaveProperty('result');
    };
    const path = `/in-${password.length}`;
    const landing = site.crossOrigin(site.page('<title>In</title><a href=#top>Top</a>', path));
    await browser.open(
      `<form action=${landing}><input name=u value=ada><input name=x type=password><button>Go</button>`,
    );
    await agent.call('click', { selector: '[name=x]' });
    const [{ id: tab }] = await agent.json('list_tabs');
    await live('takeOver', { tab });
    await live('input', { tab, events: [...password, 'Enter'].map((key) => ({ type: 'key', key, modifiers: [] })) });
    await expect
      .poll(() => new URL(site.requestsTo(path)[0]?.url ?? '', site.origin).searchParams.get('x'))
      .toBe(password);
    await live('handBack', { tab });

    await agent.call('wait_for', { text: 'Top' });
    expect(await agent.call('current_url')).toBe(`${landing}?u=ada&x=***`);
    const answers = [await agent.call('eval_js', { script: 'location.href' })];
    for (const tool of [
      'list_tabs',
      'list_links',
      'page_metadata',
      'network_log',
      'reload',
      'search_history',
      'add_bookmark',
    ])
      answers.push(await agent.call(tool));
    expect([...answers, home.actionLog()].join()).not.toMatch(/best|rose/);
  },
);

test('a page cannot have its address masked by calling it a password', async () => {
  const url = await browser.open(`<input id=pw type=password><button onclick="pw.value = location.href;
    pw.dispatchEvent(new Event('input', { bubbles: true }))">Hide</button>`);
  await browser.agent.call('new_tab', { url });
  await browser.agent.call('click', { selector: 'button' });
  expect(await browser.agent.call('current_url')).toBe(url);
});
