import { beforeEach, expect, test } from 'vitest';
import { useBrowser } from '../../support/browser.ts';
import { BY_SCRIPT, hasOwnWindow, isSafari } from '../../support/engine.ts';
import { testIf } from '../../support/matrix.ts';

const browser = useBrowser();
const PAGE = `<button id=ask onclick="out.textContent = confirm('Delete it?')">Ask</button>
  <button id=name onclick="out.textContent = prompt('Name?')">Name</button><p id=out></p>`;
const allowAccepting = () => browser.home.writeSettings({ permissions: { dialog_accept: 'allow' } });
beforeEach(() => browser.home.writeSettings({}));

test('a dialog is reported, holds other calls up, and is accepted only with permission', async () => {
  const { agent } = browser;
  await browser.open(PAGE);
  expect(await agent.call('click', { selector: '#ask' })).toBe(
    `clicked${BY_SCRIPT}\ndialog: a confirm "Delete it?" is open. Answer it with the dialog tool.`,
  );
  expect(await agent.error('read_text')).toMatch(/^dialog_open: .*"Delete it\?"/);
  if (!hasOwnWindow) expect(await agent.error('new_tab')).toMatch(/^dialog_open/);
  expect(await agent.json('list_tabs')).toHaveLength(1);
  expect(await agent.json('dialog')).toEqual({
    open: { type: 'confirm', text: 'Delete it?' },
    policy: null,
    events: [],
  });
  expect(await agent.error('dialog', { action: 'accept' })).toMatch(/^approval_pending: .*dialog_accept/);
  const dismissed = await agent.result('dialog', { action: 'dismiss' });
  expect(JSON.parse(dismissed.text)).toMatchObject({ open: null, events: [{ answer: 'dismissed' }] });
  expect(dismissed.notes).toBe('+ false');

  allowAccepting();
  await agent.call('click', { selector: '#name' });
  expect((await agent.result('dialog', { action: 'accept', prompt_text: 'Ada' })).notes).toContain('+ Ada');
});

test('a policy answers the next dialog or all of them, for as long as the owner allows', async () => {
  const { agent, home } = browser;
  await browser.open(PAGE);
  expect(await agent.error('dialog', { action: 'accept' })).toMatch(/^approval_pending/);
  allowAccepting();
  expect(await agent.json('dialog', { action: 'accept', clear: true })).toEqual({
    open: null,
    policy: { action: 'accept', apply_to: 'next' },
    events: [],
  });
  expect(await agent.call('click', { selector: '#ask' })).toMatch(/accepted by policy\n\+ true/);
  expect(await agent.json('dialog')).toMatchObject({ policy: null });
  await agent.call('dialog', { action: 'accept', apply_to: 'all' });
  expect(await agent.call('eval_js', { script: '[confirm(1), confirm(2)]' })).toBe('[true,true]');
  home.writeSettings({});
  expect(await agent.call('click', { selector: '#ask' })).toContain('is open');
  expect(await agent.json('dialog', { action: 'dismiss', clear: true })).toMatchObject({ open: null, policy: null });
});

test('a policy stops accepting as soon as the permission goes, also under a call that began before', async () => {
  const { agent, home, site } = browser;
  await browser.open(PAGE);
  allowAccepting();
  await agent.call('dialog', { action: 'accept', apply_to: 'all' });
  const signal = site.held('/withdrawn');
  const running = agent.result('eval_js', { script: `await fetch('${signal.url}'); confirm('Late')` });
  await expect.poll(() => site.requestsTo('/withdrawn')).toHaveLength(1);
  home.writeSettings({});
  signal.release();
  await running;
  const { open } = await agent.json('dialog');
  await agent.call('dialog', { action: 'dismiss', clear: true });
  expect(open).toMatchObject({ text: 'Late' });
});

test('an alert needs no permission, and a dialog during the load can be answered', async () => {
  const { agent } = browser;
  await browser.open('<button onclick="alert(1)">Go</button>');
  await agent.call('click', { selector: 'button' });
  expect(await agent.json('dialog', { action: 'accept' })).toMatchObject({ open: null });
});

// Safari's limit here is tested in test/safari/browsing.
testIf(!isSafari)('a dialog holds up a load', async () => {
  const { agent, site } = browser;
  const url = site.page('<script>alert("Welcome")</script><p>After');
  expect(await agent.call('navigate', { url })).toMatch(/"Welcome" is open/);
  await agent.call('dialog', { action: 'dismiss' });
  expect(await agent.call('read_text')).toBe('After');
  const held = await agent.result('navigate', {
    url: site.page('<script>onload = () => confirm("Sure?")</script>'),
    outline: true,
  });
  await agent.call('dialog', { action: 'dismiss' });
  expect(held).toMatchObject({ isError: false, notes: expect.stringMatching(/The outline was not read. dialog_open/) });
});

testIf(!isSafari)('a dialog that follows another keeps a fill waiting for its check', async () => {
  const { agent } = browser;
  await browser.open(
    `<select onchange="if (!confirm('Sure?')) this.value = 'US'; alert('Noted')"><option>US<option>DE</select>`,
  );
  const dismiss = async () => (await agent.result('dialog', { action: 'dismiss' })).notes;
  await agent.call('fill', { selector: 'select', value: 'DE' });
  expect(await dismiss()).toMatch(/^dialog: an alert "Noted" is open/);
  expect(await dismiss()).toMatch(/^The field was not filled as asked/);
});

test('a dialog in a tab that the browser has left waits where it can be reached, and is dismissed elsewhere', async () => {
  const { agent, site } = browser;
  const signal = site.held('/signal');
  await browser.open('<p>Waiting');
  const [{ id }] = await agent.json('list_tabs');
  await agent.evaluate(`void fetch('/signal').then(() => fetch('/answered?' + confirm('Still there?')))`);
  await agent.call('new_tab');
  signal.release();
  if (hasOwnWindow) {
    await expect.poll(async () => (await agent.json('dialog', { tab: id })).open?.text).toBe('Still there?');
    expect(await agent.evaluate('1 + 1')).toBe(2);
    await agent.call('dialog', { tab: id, action: 'dismiss' });
  }
  await expect.poll(() => site.requestsTo('/answered')).toMatchObject([{ url: '/answered?false' }]);
  expect((await agent.json('dialog', { tab: id })).events.at(-1)).toMatchObject({
    text: 'Still there?',
    answer: 'dismissed',
  });
});

test('a tab can be closed with its dialog open, and a dialog that was left behind holds no other agent', async () => {
  const { agent, daemon, site } = browser;
  const id = (await agent.call('new_tab', { url: site.page(PAGE) })).split('\n')[0];
  await agent.call('click', { selector: '#ask' });
  expect(await agent.call('close_tab', { id })).toMatch(/^closed/);

  const leaver = await daemon.connect('leaver');
  await leaver.call('new_tab', { url: site.page(PAGE) });
  await leaver.call('click', { selector: '#ask' });
  await leaver.transport.terminateSession();
  expect(await agent.call('navigate', { url: site.page('<title>Free</title>') })).toContain('Free');
});

test('a second dialog that follows an answer is reported, and nothing else is claimed', async () => {
  const { agent } = browser;
  await browser.open('<button onclick="alert(1); alert(2)">Go</button>');
  await agent.call('click', { selector: 'button' });
  expect((await agent.result('dialog', { action: 'dismiss' })).notes).toMatch(/^dialog: an alert "2" is open[^\n]*$/);
  await agent.call('dialog', { action: 'dismiss' });
});
