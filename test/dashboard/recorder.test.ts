import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import type { Recording } from '../../src/protocol/owner/recording.ts';
import { type Fixture, useBrowser } from '../support/browser.ts';
import { useDashboard } from '../support/dashboard.ts';
import { Person } from '../support/desktop.ts';
import { sample, thorough } from '../support/matrix.ts';
import { answer, logEntries, pendingApprovals } from '../support/owner.ts';

const PASSWORD = 'correct-horse-9';

function saved({ home }: Fixture) {
  const folder = join(home.state, 'recordings');
  // Two names from the same second sort at random.
  const [path = ''] = readdirSync(folder)
    .map((name) => join(folder, name))
    .sort((a, b) => statSync(b).mtimeMs - statSync(a).mtimeMs);
  const text = readFileSync(path, 'utf8');
  expect(text).not.toContain(PASSWORD);
  const { steps } = JSON.parse(text) as Recording;
  return {
    path,
    steps,
    brief: steps.map(({ tab, tool, arguments: args }) => `${tab} ${tool} ${args.selector ?? ''}`.trim()),
  };
}

describe.for(sample(['our own window'], 0))('in %s', { timeout: 120_000 }, () => {
  const dashboard = useDashboard({ args: ['--engine', 'webkitgtk'] });

  /** Starts a recording, in which the person opens the page and clicks the field at its top. */
  async function recordFrom(person, url, title) {
    await dashboard.owner.call('click', { selector: 'text=Start recording' });
    await dashboard.sees('0 steps so far');
    await person.press('ctrl+l');
    await person.enter(url);
    await expect.poll(() => person.title()).toBe(`${title} - mcp-browser`);
    await person.click(50, 190);
  }

  test("a person's steps are recorded without the password, and replayed from the dashboard", async () => {
    const { owner, site, home, sees } = dashboard;
    const person = new Person(home);
    const click = (selector: string) => owner.call('click', { selector });
    const wide = 'style="display:block;width:600px;height:200px"';
    site.page(`<title>In</title><button ${wide} onclick="fetch('/bought')">Buy &lt;b></button>`, '/in');
    const url = site.page(`<title>Form</title><form method=post action=/in><input name=user ${wide}>
      <label>Password <input type=password id=f83412 name=""  oninput="form.pw.value = value"></label><input type=hidden name=pw>
      <select name=size><option>S<option>M</select><input type=checkbox name=keep><button>Go</button></form>`);
    await dashboard.show('recorder');
    await sees('No recordings yet');
    await recordFrom(person, url, 'Form');
    await sees('input[name="user"]');
    // On a busy machine, the first key after xdotool's instant Ctrl+L may not reach the page.
    await person.press('shift');
    await person.xdotool('type', `ada\t${PASSWORD}\tM\t `);
    await person.press('Tab', 'Return');
    await expect.poll(() => person.title()).toBe('In - mcp-browser');
    await person.click(80, 220);
    await sees('text="Buy <b>"');
    await click('text=Stop recording');
    await sees('The recording is saved');
    expect(saved(dashboard).brief.filter((step) => !step.includes('press_key'))).toEqual([
      '1 navigate',
      '1 click input[name="user"]',
      '1 fill input[name="user"]',
      '1 fill xpath=//label[normalize-space()="Password"]//input',
      '1 fill select[name="size"]',
      '1 fill input[name="keep"]',
      '1 click text="Buy <b>"',
    ]);

    await click('[aria-label^="Rename"]');
    await owner.call('fill', { selector: 'dialog input', value: '<b>Sign in' });
    await owner.call('press_key', { key: 'Enter' });
    await click('[aria-label="Replay <b>Sign in"]');
    await owner.call('type_text', { selector: 'dialog input', text: 'another-one-7\n' });
    await expect.poll(() => site.requestsTo('/bought'), { timeout: 45_000 }).toHaveLength(2);
    await sees('Replayed <b>Sign in');
    expect(site.requestsTo('/in').map(({ body }) => body)).toEqual(
      [PASSWORD, 'another-one-7'].map((password) => `user=ada&pw=${password}&size=M&keep=on`),
    );
    expect(home.actionLog()).not.toContain('another-one-7');

    const [, file = ''] = /download: (.*)/.exec(await click('[aria-label^="Download"]')) ?? [];
    expect(JSON.parse(readFileSync(file, 'utf8')).steps).toEqual(saved(dashboard).steps);
    await click('[aria-label^="Delete"]');
    await click('dialog .primary');
    await sees('No recordings yet');
  });

  thorough('an Enter that comes right after a Tab is one step, and no click besides', async () => {
    const { owner, site, home, sees } = dashboard;
    const person = new Person(home);
    const ROUNDS = 20;
    const buttons = Array.from(
      { length: ROUNDS },
      (_, n) => `<button onclick="document.title = 'Pressed ${n + 1}'">No ${n}</button>`,
    );
    const url = site.page(
      `<title>Keys</title><input name=first style="display:block;width:600px;height:200px">${buttons.join('')}`,
    );
    await dashboard.show('recorder');
    await recordFrom(person, url, 'Keys');
    await sees('input[name="first"]');
    await person.press('--delay', '0', 'shift', ...buttons.flatMap(() => ['Tab', 'Return']));
    await expect.poll(() => person.title()).toBe(`Pressed ${ROUNDS} - mcp-browser`);
    await owner.call('click', { selector: 'text=Stop recording' });
    await sees('The recording is saved');
    const { steps } = saved(dashboard);
    expect(steps.filter((step) => step.arguments.key === 'Enter')).toHaveLength(ROUNDS);
    expect(steps.filter(({ tool }) => tool === 'click')).toHaveLength(1);
  });

  thorough("a click right after an agent's failed action is recorded", async () => {
    const { owner, agent, site, home, sees } = dashboard;
    const person = new Person(home);
    const url = site.page(`<title>Help</title><input type=number style="display:block;width:600px;height:200px">`);
    await agent.call('navigate', { url });
    await expect.poll(() => person.title()).toBe('Help - mcp-browser');
    await dashboard.show('recorder');
    await owner.call('click', { selector: 'text=Start recording' });
    await sees('0 steps so far');
    expect(await agent.error('fill', { selector: 'input', value: 'many' })).toMatch(/^invalid_argument/);
    await person.click(50, 190);
    await sees('2 steps so far');
    await owner.call('click', { selector: 'text=Stop recording' });
    await sees('The recording is saved');
    expect(saved(dashboard).steps.at(-1)).toMatchObject({ tool: 'click', by: 'owner' });
  });
});

describe('on plain WebDriver', () => {
  const browser = useBrowser({ args: ['--engine', 'minibrowser'] });
  const recorder = async (method: string, body = {}) => {
    const response = await fetch(new URL(`/owner/recorder/${method}`, browser.daemon.url), {
      method: 'POST',
      headers: { authorization: `Bearer ${browser.home.secret('owner-key')}`, 'content-type': 'application/json' },
      body: JSON.stringify(body),
    });
    expect(await response.json()).toHaveProperty('result');
  };

  test("a person's steps are fetched from the page, and from its frames", async () => {
    const { site, home } = browser;
    const person = new Person(home);
    const frame = site.page('<input type=password id=pw style="width:600px;height:400px" onchange="fetch(`/typed`)">');
    await browser.open(`<iframe src="${site.crossOrigin(frame)}" width=700 height=500></iframe>`);
    await recorder('start', { name: 'Person' });
    await person.click(200, 250);
    await person.xdotool('type', PASSWORD);
    await person.press('Return');
    await expect.poll(() => site.requestsTo('/typed')).toHaveLength(1);
    await recorder('stop');
    expect(saved(browser).brief).toEqual(['1 navigate', '1 click #pw', '1 fill #pw', '1 press_key #pw']);
  });

  test("a person's click is recorded while the daemon looks at the page for other work", async () => {
    const { agent, site, home } = browser;
    await browser.open(`<button id=pay style="width:600px;height:400px" onclick="fetch('/paid')">Pay</button>`);
    await recorder('start', { name: 'Beside other work' });
    let calls = 0;
    // Each asks the page how it stands, as the saving of logins does between calls, and sends no input.
    const otherWork = (async () => {
      while (site.requestsTo('/paid').length === 0 && calls < 300)
        await agent.call('set_cookie', { domain: '127.0.0.1', name: 'count', value: String(++calls) });
    })();
    await expect.poll(() => calls).toBeGreaterThan(30);
    await new Person(home).click(200, 250);
    await otherWork;
    await recorder('stop');
    expect(saved(browser).brief).toContain('1 click #pay');
  });

  thorough("an agent's steps replay through frames, shadow roots, a popup and an approval", async () => {
    const { agent, site, home } = browser;
    const hit = (name: string) => `fetch('/hit', { method: 'POST', body: ${name} })`;
    const frame = site.crossOrigin(site.page(`<button id=go title=Inner onclick="${hit("'frame'")}">Framed</button>`));
    const popup = site.page(`<input type=password name=pw onchange="${hit('value')}"><input>`);
    const url = await browser.open(`<button id=go>Outer</button><iframe src="${frame}"></iframe>
      <x-a id=first></x-a><x-a id=second></x-a><button onclick="window.open('${popup}')">Open</button>
      <script>for (const host of document.querySelectorAll('x-a'))
        host.attachShadow({ mode: 'open' }).innerHTML = \`<button onclick="${hit('getRootNode().host.id')}">Same</button>\`;
      onclick = () => window.offered ??= document.modelContext.registerTool({ name: 'order', description: 'Orders',
        inputSchema: { type: 'object', properties: { item: { type: 'string' } } }, execute: ({ item }) => void ${hit('item')} })</script>`);
    const setPageTools = (ruling: string) => home.writeSettings({ permissions: { page_tool: ruling } });
    setPageTools('allow');
    await recorder('start', { name: 'Agent' });
    await agent.call('click', { selector: await agent.ref('button "Framed"') });
    await agent.error('click', { selector: 'button' });
    const same = [...(await agent.outline()).matchAll(/"Same" \[(e\d+)/g)].at(-1)?.[1];
    const steps = [
      { tool: 'click', arguments: { selector: same } },
      { tool: 'storage', arguments: { kind: 'local', op: 'set', key: 'k', value: PASSWORD } },
      { tool: 'current_url' },
    ];
    await agent.call('batch', { steps });
    await agent.call('call_page_tool', { id: (await agent.json('list_page_tools'))[0].id, input: { item: 'tea' } });
    await agent.call('click', { selector: 'text=Open' });
    const { id } = (await agent.json('list_tabs')).at(-1);
    await agent.call('type_text', { tab: id, selector: '[type=password]', text: `${PASSWORD}\t` });
    await agent.call('close_tab', { id });
    await recorder('stop');
    const { path, brief, steps: recorded } = saved(browser);
    expect(recorded[0]?.arguments).toEqual({ url });
    expect(brief).toEqual([
      '1 navigate',
      '1 click text="Framed"',
      '1 click #second button:nth-child(1)',
      '1 storage',
      '1 call_page_tool',
      '1 click text="Open"',
      '2 type_text input[name="pw"]',
      '2 press_key',
      '2 close_tab',
    ]);

    setPageTools('ask');
    expect(await home.run(['replay', path])).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('MCP_BROWSER_SECRET_VALUE, MCP_BROWSER_SECRET_PASSWORD'),
    });
    const replay = home.spawn(['replay', path], {
      MCP_BROWSER_SECRET_VALUE: 'v',
      MCP_BROWSER_SECRET_PASSWORD: 'second-one-7',
    });
    await expect.poll(() => replay.stderr).toContain('Step 5 (call_page_tool) waits for your approval');
    await answer(home, 'approve', (await pendingApprovals(home))[0].id);
    expect([await replay.exited, replay.stdout]).toEqual([0, expect.stringContaining('Replayed 9 steps')]);
    const hits = (password: string) => ['frame', 'second', 'tea', password];
    expect(site.requestsTo('/hit').map(({ body }) => body)).toEqual([...hits(PASSWORD), ...hits('second-one-7')]);
    expect(home.actionLog() + replay.stdout).not.toContain('second-one-7');
  });

  thorough('offsets, paths, pastes and selections replay, and a step that falls short stops the replay', async () => {
    const { agent, site, home } = browser;
    await browser.open(`<canvas id=pad onpointerup="tell(event.offsetX)"></canvas><input id=note value="one two" oninput="tell(value)">
      <input id=pw type=password maxlength=20><script>tell = (body) => fetch('/told', { method: 'POST', body })</script>`);
    await recorder('start', { name: 'Gestures' });
    const pad = { selector: '#pad', x: 40, y: 10, hold_ms: 50 };
    const path = [10, 90].map((x) => ({ x, y: 20 }));
    await agent.call('click', pad);
    await agent.call('drag', { from: '#pad', path });
    await agent.call('select_text', { text: 'two' });
    await agent.call('paste', { text: 'three' });
    await agent.call('paste', { selector: '#pw', text: PASSWORD });
    await recorder('stop');
    const recording = saved(browser);
    expect(recording.steps.slice(1, 3).map((step) => step.arguments)).toEqual([pad, { from: '#pad', path }]);
    expect(
      await home.run(['replay', recording.path], { env: { MCP_BROWSER_SECRET_PASSWORD: 'x'.repeat(21) } }),
    ).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('Stopped at step 6 of 6 (paste): not pasted as asked'),
    });
    const told = ['40', '90', 'one three'];
    expect(site.requestsTo('/told').map(({ body }) => body)).toEqual([...told, ...told]);
  });

  test('a replay checks the whole file first, and stops at the step that fails', async () => {
    const { home, site } = browser;
    const path = join(home.root, 'steps.json');
    const replay = (document: object) => {
      writeFileSync(path, JSON.stringify(document));
      return home.run(['replay', path]);
    };
    const failing = (text: string) => ({ code: 1, stderr: expect.stringContaining(text) });
    const open = { tool: 'navigate', arguments: { url: site.page('<button>A</button><button>B</button>', '/once') } };
    expect(await replay({ version: 2, steps: [open] })).toMatchObject(failing('newer mcp-browser'));
    expect(await replay({ version: 1, steps: [open, { tool: 'fill' }] })).toMatchObject(
      failing('step 2: selector is missing'),
    );
    expect(site.requestsTo('/once')).toEqual([]);
    const steps = [open, { tool: 'click', arguments: { selector: 'button' } }, { tool: 'reload' }];
    expect(await replay({ version: 1, steps })).toMatchObject(
      failing('Stopped at step 2 of 3 (click): ambiguous: 2 elements match "button".\n'),
    );
    expect(site.requestsTo('/once')).toHaveLength(1);
    expect(logEntries(home).at(-1)).toMatchObject({ client: 'replay', tool: 'click', outcome: 'ambiguous' });

    writeFileSync(path, JSON.stringify({ version: 1, steps: [{ tool: 'clear_session' }, open] }));
    const waiting = home.spawn(['replay', path]);
    await expect.poll(() => waiting.stderr).toContain('waits for your approval');
    expect([await waiting.stop('SIGINT'), waiting.stderr]).toEqual([1, expect.stringContaining('It was cancelled')]);
    expect([await pendingApprovals(home), site.requestsTo('/once').length]).toEqual([[], 1]);
  });
});
