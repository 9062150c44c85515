/** No click lands on what the owner did not see, nothing covers a control, and each message is true. */

import { describe, expect, test } from 'vitest';
import { useDashboard } from '../support/dashboard.ts';
import { sample, thorough } from '../support/matrix.ts';
import { pendingId } from '../support/owner.ts';

const dashboard = useDashboard({
  args: ['--engine', 'webkitgtk', '--ephemeral'],
  settings: { permissions: { eval: 'ask' } },
});
const click = (selector, more = {}) => dashboard.owner.call('click', { selector, ...more });
const ask = async () => pendingId(await dashboard.agent.error('eval_js', { script: String(Math.random()) }));
const api = (route, body) => dashboard.home.askAsOwner(route, body);
const activeTab = async () => (await api('live/state')).tabs.find(({ isActive }) => isActive);
const BIG_BUTTON = `<button style="position:fixed;inset:0;width:100%" onclick="fetch('/pressed')">Pay</button>`;

describe.for(sample([390, 1280]))('at %i px', (width) => {
  test('a double click on Take over or Deny does nothing more, and Deny is free during a recording', async () => {
    const { owner, site, sees } = dashboard;
    await owner.call('resize', { width, height: 800 });
    await dashboard.open(BIG_BUTTON);
    await dashboard.show('live');
    await api('recorder/start', { name: 'Sign' });
    await ask();
    await sees('Recording your steps');
    await click('text="Take over"', { count: 2 });
    await sees('You have taken over');
    await click('text=Allow once');
    await sees('Hand it back, then allow this');
    await click('text="Deny"', { count: 2 });
    await expect.poll(() => api('approvals/list')).toEqual([]);
    await click('#hand-back');
    await api('recorder/stop');
    expect([site.requestsTo('/pressed'), (await activeTab()).zoom]).toEqual([[], 1]);
  });

  test('a double click on a folder opens only that, an undo covers nothing, and a search names folders', async () => {
    const { owner, sees, site } = dashboard;
    const folder = await api('bookmarks/add', { parent: 0, title: `Trips ${width}`, url: null });
    await api('bookmarks/add', { parent: folder.id, title: `Oslo ${width}`, url: site.page('Oslo') });
    await dashboard.show('bookmarks');
    await click(`text=Trips ${width}`, { count: 2 });
    await sees(`Oslo ${width}`);
    expect(await owner.call('current_url')).toMatch(/#bookmarks\/\d+$/);
    await owner.call('fill', { selector: '.search', value: 'Oslo' });
    await click(`text=in Trips ${width}`);
    expect((await owner.json('get_element', { selector: '.search' })).value).toBe('');
    await click(`[aria-label="Delete Oslo ${width}"]`);
    await click('dialog .primary');
    await sees(`“Oslo ${width}” is deleted.`);
    expect(
      await owner.evaluate(
        `document.querySelector('.toasts').getBoundingClientRect().top >= document.querySelector('main').getBoundingClientRect().bottom`,
      ),
    ).toBe(true);
    await click('.toast:last-child [aria-label=Dismiss]');
  });

  thorough('among many tabs the active one is on screen with its title', async () => {
    const { agent, owner, site, sees } = dashboard;
    await dashboard.show('live');
    const tabs = [];
    for (const number of [1, 2, 3, 4])
      tabs.push((await agent.call('new_tab', { url: site.page(`<title>Tab ${number}</title>`) })).split('\n')[0]);
    await sees('Live view of Tab 4');
    const { bounds } = await owner.json('get_element', { selector: '.tab.active .one-line' });
    expect([bounds.width > 30, bounds.x + bounds.width < width]).toEqual([true, true]);
    for (const id of tabs) await agent.call('close_tab', { id });
  });
});

thorough('a card goes once its permission is denied, and one for another tab leads there', async () => {
  const { agent, site, sees, home } = dashboard;
  await dashboard.owner.call('resize', { width: 1280, height: 800 });
  await dashboard.open('<title>Asking</title>');
  const id = await ask();
  await api('live/toolbar', { tool: 'new_tab', arguments: { url: site.page('<title>Other</title>') } });
  await click('text=Show its tab');
  await sees('Live view of Asking');
  home.writeSettings({ permissions: { eval: 'deny' } });
  await expect.poll(() => api('approvals/list')).toEqual([]);
  expect(await agent.error('resume', { id })).toMatch(/^denied: .*permissions.eval/);
});

thorough('the picture gives a hint, Back and Forward follow the history, and a prompt takes the keys', async () => {
  const { agent, owner, site, sees } = dashboard;
  await dashboard.show('live');
  await agent.call('new_tab', { url: site.page('First') });
  await dashboard.open(
    `<button style="position:fixed;inset:0;width:100%" onclick="fetch('/named?' + prompt('Name?', 'old'))">Ask</button>`,
  );
  await expect.poll(() => owner.outline()).toMatch(/"Back" \[e\d+\]\n.*"Forward" \[e\d+\] disabled/);
  await click('canvas');
  await sees('Press "Take over"');
  await click('text="Take over"');
  await sees('You have taken over');
  await click('canvas');
  await sees('Name?');
  await expect.poll(() => owner.evaluate('document.activeElement.localName')).toBe('input');
  await owner.call('type_text', { text: 'Ada\n' });
  await expect.poll(() => site.requestsTo('/named')).toMatchObject([{ url: '/named?Ada' }]);
  await click('#hand-back');
});

test("an owner's download gives a sign, and one that the server refuses says so", async () => {
  const { site, sees } = dashboard;
  const tab = (await activeTab()).id;
  const attachment = { 'content-disposition': 'attachment; filename=report.csv' };
  await api('live/toolbar', { tool: 'navigate', arguments: { tab, url: site.file('/report', 'a,b', attachment) } });
  await sees('report.csv');
  await api('live/toolbar', {
    tool: 'navigate',
    arguments: { tab, url: site.route('/gone', (response) => response.writeHead(404, attachment).end('no')) },
  });
  await sees('HTTP 404');
});

test('Stop tells the agent who stopped the load', async () => {
  const { agent, owner, site } = dashboard;
  await dashboard.open('Before');
  await dashboard.show('live');
  const loading = agent.result('navigate', { url: site.held('/slow').url });
  await expect.poll(() => site.requestsTo('/slow')).toHaveLength(1);
  await owner.call('wait_for', { selector: '[aria-label=Stop]' });
  await click('[aria-label=Stop]');
  expect((await loading).text).toContain('your user stopped the load');
});

test('Activity keeps its filters, stays on its tab, and finds a request by its status', async () => {
  const { agent, owner, site, sees } = dashboard;
  await dashboard.open('<script>fetch("/absent")</script>');
  await dashboard.show('activity');
  await click('text=Network');
  await owner.call('fill', { selector: '.search', value: '404' });
  await agent.call('new_tab', { url: site.page('Later') });
  await dashboard.show('settings');
  await dashboard.show('activity');
  await sees('/absent');
  expect((await owner.json('get_element', { selector: '.search' })).value).toBe('404');
});
