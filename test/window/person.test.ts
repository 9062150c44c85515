import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { useBrowser } from '../support/browser.ts';
import { Person } from '../support/desktop.ts';
import { thorough } from '../support/matrix.ts';

const browser = useBrowser({ args: ['--engine', 'webkitgtk'] });
const person = () => new Person(browser.home);
const activeTab = async () => (await browser.agent.json('list_tabs')).find(({ active }: { active: boolean }) => active);
/** Fills the top of the page, so that a click at `IN_PAGE` hits it. */
const WIDE = 'style="display:block;width:600px;height:200px"';
const IN_PAGE = [50, 190] as const;
const SAVE_BUTTON = [1220, 868] as const;

async function visit(title: string, html = ''): Promise<string> {
  await person().press('ctrl+l');
  await person().enter(browser.site.page(`<title>${title}</title>${html}`));
  await expect.poll(() => person().title()).toBe(`${title} - mcp-browser`);
  const { id } = await activeTab();
  await browser.agent.call('wait_for', { tab: id, idle: true, idle_ms: 100 });
  return id;
}

test("the owner's tabs and navigations are listed, and the one that they look at is active", async () => {
  const { agent, daemon, site } = browser;
  const first = await visit('First');
  await person().press('ctrl+t');
  const second = await visit('Second');
  await visit('Third');
  await person().press('alt+Left');
  await expect.poll(activeTab).toMatchObject({ id: second, title: 'Second' });
  await person().click(100, 20);
  await expect.poll(activeTab).toMatchObject({ id: first, title: 'First' });

  const newcomer = await daemon.connect();
  await newcomer.call('navigate', { url: site.page("<title>Agent's</title>") });
  await expect.poll(() => person().title()).toBe("Agent's - mcp-browser");
  await person().press('ctrl+w');
  await expect.poll(() => agent.json('list_tabs')).toMatchObject([{ id: first }, { id: second }]);
  await agent.call('switch_tab', { id: first });
  await expect.poll(() => person().title()).toBe('First - mcp-browser');
});

test("an agent works in a tab behind the owner's, and neither gets the other's keys", async () => {
  const { agent } = browser;
  await browser.open('<input onfocus="this.dataset.focused = 1">');
  await person().press('ctrl+t');
  const own = await visit('Writing', `<textarea ${WIDE}></textarea>`);
  await person().click(...IN_PAGE);
  await person().xdotool('type', 'owner ');
  await agent.call('type_text', { selector: 'input', text: 'agent' });
  await agent.call('press_key', { key: 'Control+w' });
  expect((await agent.result('screenshot')).image).toBeDefined();
  await person().xdotool('type', 'still');
  await expect
    .poll(async () => (await agent.json('get_element', { tab: own, selector: 'textarea' })).value)
    .toBe('owner still');
  expect(await agent.json('get_element', { selector: 'input' })).toMatchObject({
    value: 'agent',
    attributes: { 'data-focused': '1' },
  });
  expect((await activeTab()).id).toBe(own);
});

test('the owner answers dialogs, and chooses files', async () => {
  const { agent, home } = browser;
  const tab = await visit('Asking', `<button ${WIDE} onclick="document.title = prompt('Name?')">Ask</button>`);
  await person().click(...IN_PAGE);
  await expect.poll(async () => (await agent.json('dialog', { tab })).open).toEqual({ type: 'prompt', text: 'Name?' });
  await person().enter('Ada');
  await expect.poll(() => person().title()).toBe('Ada - mcp-browser');

  // Should the path go to the address bar, it stays on this machine.
  home.writeSettings({ search_url: `${browser.site.origin}/?q=%s` });
  const path = join(home.root, 'chosen.txt');
  writeFileSync(path, 'Chosen');
  await visit(
    'Upload',
    `<label ${WIDE}><input type=file hidden onchange="files[0].text().then((text) => document.title = text)"></label>`,
  );
  await person().click(...IN_PAGE);
  const findChooser = () =>
    person()
      .xdotool('search', '--onlyvisible', '--name', 'Choose a file')
      .catch(() => '');
  await expect.poll(findChooser).not.toBe('');
  // The chooser drops or completes keys that come while it still reads its folder, so the path may need typing again.
  const choose = async () => {
    await person().xdotool('windowfocus', '--sync', await findChooser(), 'key', 'ctrl+l', 'ctrl+a', 'type', path);
    await vi.waitUntil(
      async () =>
        !(await findChooser()) ||
        person()
          .xdotool('key', 'Return')
          .then(() => false),
      { timeout: 4000, interval: 400 },
    );
  };
  await vi.waitFor(async () => (await findChooser()) && choose(), { timeout: 40_000 });
  await expect.poll(() => person().title()).toBe('Chosen - mcp-browser');
});

test("the owner's download waits for their word, whatever the policy says of agents", async () => {
  const { site, home } = browser;
  home.writeSettings({ permissions: { download: 'deny' } });
  const file = site.file('/report', 'mine', { 'content-type': 'text/plain' });
  const saved = join(home.downloads, 'report.txt');
  await visit('Files', `<a ${WIDE} download=report.txt href=${file}>Report</a>`);
  await person().click(...IN_PAGE);
  await expect.poll(() => site.requestsTo('/report')).toHaveLength(1);
  expect(existsSync(saved)).toBe(false);
  await expect
    .poll(() =>
      person()
        .click(...SAVE_BUTTON)
        .then(() => existsSync(saved)),
    )
    .toBe(true);
  expect(readFileSync(saved, 'utf8')).toBe('mine');
});

test('find selects a match, and closing the window ends neither the daemon nor the tabs', async () => {
  const { agent } = browser;
  const tab = await visit('Long', '<p style="margin-top:5000px">needle');
  await person().press('ctrl+f');
  await person().enter('needle');
  await expect.poll(() => agent.json('eval_js', { tab, script: 'scrollY' })).toBeGreaterThan(3000);
  await person().press('Escape', 'ctrl+q');
  await expect.poll(() => person().title()).toBeUndefined();
  expect((await agent.result('screenshot', { tab })).image).toBeDefined();
  await expect.poll(() => person().title()).toBe('Long - mcp-browser');
});

thorough('zoom is remembered per host, across a restart', async () => {
  const { agent, daemon, home, site } = browser;
  const tab = await visit('Small');
  await person().press('ctrl+minus', 'ctrl+minus');
  await expect.poll(() => agent.json('eval_js', { tab, script: 'innerWidth' })).toBe(1600);
  await person().press('ctrl+0', 'ctrl+plus', 'ctrl+plus');
  await expect.poll(() => agent.json('eval_js', { tab, script: 'innerWidth' })).toBe(1024);
  await daemon.program.stop();
  const next = await (await home.start()).connect();
  const url = site.page('<p>Again');
  await next.call('navigate', { url });
  expect(await next.evaluate('innerWidth')).toBe(1024);
  await next.call('navigate', { url: site.crossOrigin(url) });
  expect(await next.evaluate('innerWidth')).toBe(1280);
});
