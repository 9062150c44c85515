/** Pages that misbehave, beside a tab that must go on working. */

import { beforeAll, beforeEach, expect, test } from 'vitest';
import type { Agent } from '../support/agent.ts';
import { useBrowser } from '../support/browser.ts';
import { hasOwnWindow } from '../support/engine.ts';
import { thorough } from '../support/matrix.ts';
import { openTab, PARTS, pidsOf, tabIds } from './support.ts';

const browser = useBrowser({ settings: { command_timeout_ms: 6000 } });
let bystander: Agent;

beforeAll(async () => {
  const { daemon, site } = browser;
  bystander = await daemon.connect('bystander');
  const url = site.page('<title>Good</title><button onclick="this.textContent++">0</button>', '/good');
  await openTab(bystander, site.crossOrigin(url));
});
beforeEach(async () => void (await bystander.evaluate(`window.mark = 'untouched'`)));

async function expectGoodTabWorks({ wasRestarted = false } = {}): Promise<void> {
  if (wasRestarted) await bystander.call('reload');
  expect(await bystander.call('click', { selector: 'button' })).toMatch(/\+ button "\d+"/);
  expect(await bystander.evaluate('window.mark ?? null')).toBe(wasRestarted ? null : 'untouched');
}

/** Gives a function that says whether the driver has been replaced since, going by the system's own process table. */
function watchForRestart(): () => boolean {
  const [driver] = pidsOf(browser.home, PARTS.driver);
  return () => !pidsOf(browser.home, PARTS.driver).includes(driver);
}

async function close(id: string): Promise<string> {
  const answer = await browser.agent.call('close_tab', { id });
  expect(await tabIds(bystander)).not.toContain(id);
  return answer;
}

/** Runs the script in a new tab, once that has loaded and no call is at work there. */
async function unleash(script: string): Promise<string> {
  const { agent, site } = browser;
  const path = `/go-${site.requests.length}`;
  const go = site.held(path);
  const begin = `const request = new XMLHttpRequest(); request.open('GET', '${path}-begun', false); request.send();`;
  const id = await openTab(agent, site.page('<title>Bad</title>'));
  await agent.evaluate(`void fetch('${go.url}').then(() => { ${begin} ${script} })`);
  go.release();
  await expect.poll(() => site.requestsTo(`${path}-begun`)).toHaveLength(1);
  return id;
}

test('a load that never ends', async () => {
  const { agent, site } = browser;
  const endless = site.route('/endless', (response) =>
    response.setHeader('content-type', 'text/html').write(`<p>${'More. '.repeat(500)}`),
  );
  const bad = await openTab(agent);
  expect(await agent.error('navigate', { url: site.held('/silent').url, timeout_ms: 500 })).toMatch(/^timeout: /);
  expect(await agent.error('navigate', { url: endless, timeout_ms: 1000 })).toMatch(/^timeout: /);
  await expectGoodTabWorks();
  await close(bad);
  await expectGoodTabWorks();
});

test('a console flood', async () => {
  const bad = await unleash(`setInterval(() => { for (let i = 0; i < 500; i++) console.log('x'.repeat(500)) }, 10)`);
  await expect.poll(() => browser.agent.call('console_logs')).toContain('xxx');
  await expectGoodTabWorks();
  expect((await browser.agent.call('console_logs')).length).toBeLessThan(21_000);
  await close(bad);
  await expectGoodTabWorks();
});

test.for([
  ['window.open', 'open', false],
  ['a copy of window.open from before the page script came', 'early', !hasOwnWindow],
] as const)('popups without end, through %s', async ([, opener, wasRestarted]) => {
  const { agent, site } = browser;
  const before = await tabIds(agent);
  const flood = `while (${opener}('about:blank')); setInterval(() => ${opener}('about:blank'), 20)`;
  const html = `<script>const early = open.bind(window); const flood = () => { ${flood} }</script>`;
  const bad = await openTab(agent, site.page(`${html}<button onclick="flood()">Win</button>`));
  await agent.result('click', { selector: 'button' });
  if (wasRestarted) {
    const notes = async () => (await bystander.result('current_title')).notes;
    await expect.poll(notes, { timeout: 45_000, interval: 500 }).toContain('opened popups without end');
  }
  await expectGoodTabWorks({ wasRestarted });
  await close(bad);
  const popups = (await tabIds(agent)).filter((id) => !before.includes(id));
  expect(popups).toHaveLength(wasRestarted ? 0 : 10);
  for (const id of popups) await agent.call('close_tab', { id });
  expect(await tabIds(agent)).toEqual(before);
});

test('an endless loop', async () => {
  const bad = await unleash('for (;;);');
  expect(await browser.agent.error('current_title')).toMatch(/^timeout: .*close_tab/);
  await expectGoodTabWorks();
  await close(bad);
  await expectGoodTabWorks();
});

thorough('an endless loop that no call has met yet', async () => {
  await close(await unleash('for (;;);'));
  await expectGoodTabWorks();
});

test('dialogs without end, in a tab that is closed', async () => {
  const bad = await unleash(`for (;;) alert('Again')`);
  await expect.poll(async () => (await browser.agent.result('read_text')).text).toMatch(/^dialog_open: /);
  const hasRestarted = watchForRestart();
  const answer = await close(bad);
  // Plain WebDriver gets by without a restart only if its command slips in between two dialogs.
  const wasRestarted = hasRestarted();
  expect(wasRestarted && hasOwnWindow).toBe(false);
  expect(answer.includes('the browser was restarted')).toBe(wasRestarted);
  await expectGoodTabWorks({ wasRestarted });
});

test('dialogs without end, while another agent needs the browser', async () => {
  const bad = await unleash(`for (;;) alert('Again')`);
  await expect.poll(async () => (await browser.agent.result('read_text')).text).toMatch(/^dialog_open: /);
  const hasRestarted = watchForRestart();
  const { isError, notes } = await bystander.result('read_text');
  const wasRestarted = hasRestarted();
  expect(isError).toBe(wasRestarted);
  expect(wasRestarted && hasOwnWindow).toBe(false);
  expect(notes.includes(`tab ${bad} opened dialogs without end`)).toBe(wasRestarted);
  await expectGoodTabWorks({ wasRestarted });
  await close(bad);
});
