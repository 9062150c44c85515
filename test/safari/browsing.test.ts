import sharp from 'sharp';
import { afterAll, afterEach, beforeAll, describe, expect, test } from 'vitest';
import type { Agent } from '../support/agent.ts';
import { type Daemon, DRIVERS_PICTURES, Home } from '../support/daemon.ts';
import { thorough } from '../support/matrix.ts';
import { SafariStandIn } from '../support/safari.ts';
import { scratchHome } from '../support/scratch.ts';
import { Site } from '../support/site.ts';

const RECORDER = `<button>Go</button><input><script>
  seen = [];
  for (const type of ['click', 'input']) addEventListener(type, (event) => seen.push(type + ' ' + event.isTrusted));
</script>`;

const site = new Site();
beforeAll(() => site.listen());
afterAll(() => site.close());

describe('within the limits of safaridriver', () => {
  const home = new Home();
  const safari = new SafariStandIn(home);
  let daemon: Daemon;
  let agent: Agent;
  beforeAll(async () => {
    ({ daemon, agent } = await safari.start([], DRIVERS_PICTURES));
  });
  afterEach(() => expect(safari.violations()).toEqual([]));
  afterAll(() => home.remove());

  test('an agent signs in, follows a link into a new tab and reads it', async () => {
    site.route('/session', (response) => response.writeHead(303, { location: '/home', 'set-cookie': 'id=7' }).end());
    site.page('<a href="/report" target="_blank">Report</a>', '/home');
    site.page('<title>Report</title><p>Sales are up.', '/report');
    const url = site.page(`<form method="post" action="/session">
      <label>Name <input name="name"></label><label>Password <input name="password" type="password"></label>
      <button>Sign in</button></form>`);
    await agent.call('navigate', { url });
    await agent.call('fill', { selector: 'input[name=name]', value: 'Ada' });
    await agent.call('type_text', { selector: 'input[name=password]', text: 'Secret-1' });
    await agent.call('click', { selector: await agent.ref('button "Sign in"') });
    expect(site.requestsTo('/session').map(({ body }) => body)).toEqual(['name=Ada&password=Secret-1']);

    await agent.call('click', { selector: await agent.ref('link "Report"') });
    const tabs: { id: string; url: string }[] = await agent.json('list_tabs');
    await agent.call('switch_tab', { id: tabs.find((tab) => tab.url.endsWith('/report'))?.id });
    expect(await agent.call('read_text')).toContain('Sales are up.');
    expect(site.requestsTo('/report')[0]?.headers.cookie).toBe('id=7');
    await agent.call('close_tab', { id: tabs.at(-1)?.id });
    await agent.call('switch_tab', { id: tabs[0]?.id });
  });

  test('modifiers are pressed with the left hand', async () => {
    await agent.call('navigate', { url: site.page('<input onkeydown="this.value += event.code + ` `">') });
    await agent.call('press_key', { selector: 'input', key: 'Control+Shift+F2' });
    expect(await agent.evaluate('document.querySelector("input").value')).toMatch(/ControlLeft.*F2/);
  });

  test('a Retina screenshot comes back in CSS pixels', async () => {
    const box = '<div style="position: fixed; left: 100px; top: 50px; width: 40px; height: 20px; background: red">';
    await agent.call('navigate', { url: site.page(box) });
    const whole = sharp((await agent.result('screenshot')).image);
    expect(await whole.metadata()).toMatchObject(await agent.evaluate('{ width: innerWidth, height: innerHeight }'));
    const pixel = await whole.extract({ left: 120, top: 60, width: 1, height: 1 }).removeAlpha().raw().toBuffer();
    expect([...pixel]).toEqual([255, 0, 0]);
    const element = sharp((await agent.result('screenshot', { selector: 'div' })).image);
    expect(await element.metadata()).toMatchObject({ width: 40, height: 20 });
  });

  thorough('two agents work at once, and a slow command is never overlapped', async () => {
    const work = async (name: string) => {
      const worker = await daemon.connect(name);
      await worker.call('new_tab', { url: site.page(RECORDER) });
      await worker.call('eval_js', { script: 'for (const end = Date.now() + 700; Date.now() < end; );' });
      await worker.call('type_text', { selector: 'input', text: name });
      return worker.evaluate('document.querySelector("input").value');
    };
    expect(await Promise.all([work('one'), work('two')])).toEqual(['one', 'two']);
  });
});

thorough('input that the driver drops is made once by script, and the answer says so', async () => {
  const { agent } = await new SafariStandIn(scratchHome(), { input: 'dropped' }).start();
  await agent.call('navigate', { url: site.page(RECORDER) });
  expect(await agent.call('click', { selector: 'button' })).toContain('made by script');
  expect(await agent.evaluate('seen')).toEqual(['click false']);
  expect(await agent.call('type_text', { selector: 'input', text: 'abc' })).toContain('made by script');
  expect(await agent.evaluate('document.querySelector("input").value')).toBe('abc');
});

thorough('a download that stalls the session between calls is named at the next', async () => {
  const safari = new SafariStandIn(scratchHome());
  const { agent } = await safari.start([], { MCP_BROWSER_COMMAND_TIMEOUT_MS: '4000' });
  site.file('/late', 'a,b', { 'content-type': 'application/octet-stream', 'content-disposition': 'attachment' });
  const ready = site.held('/ready');
  const page = site.page('<p>Soon</p><script>fetch("/ready").then(() => location = "/late")</script>');
  await agent.call('navigate', { url: page });
  ready.release();
  await expect.poll(() => safari.commands()).toContain('DELETE /session');
  const { notes } = await agent.result('navigate', { url: site.page('<p>Next') });
  expect(notes).toMatch(/The browser was restarted\..*download tool/);
});

thorough('a download that stalls the session is named, and the next call gets a new session', async () => {
  const safari = new SafariStandIn(scratchHome());
  const { agent } = await safari.start([], { MCP_BROWSER_COMMAND_TIMEOUT_MS: '4000' });
  site.file('/export', 'a,b', { 'content-type': 'application/octet-stream', 'content-disposition': 'attachment' });
  await agent.call('navigate', { url: site.page('<button onclick="location = `/export`">Export</button>') });
  // The stall meets the click itself, a call soon after it, or the daemon's own look between two calls.
  let answer = await agent.result('click', { selector: 'button' });
  while (!answer.isError && !answer.notes.includes('restarted')) answer = await agent.result('read_text');
  expect(answer.isError ? answer.text : answer.notes).toMatch(/\bdownload tool\b/);
  expect(await agent.call('navigate', { url: site.page('<title>Next</title>') })).toContain('Next');
  const lives = safari.commands().filter((command) => command.endsWith(' /session'));
  expect(lives).toEqual(['POST /session', 'DELETE /session', 'POST /session']);
  expect(safari.violations()).toEqual([]);
});

thorough('a dialog during a load is named, or else its stall is, and the next call works', async () => {
  const { agent } = await new SafariStandIn(scratchHome()).start([], { MCP_BROWSER_COMMAND_TIMEOUT_MS: '4000' });
  const { isError, text } = await agent.result('navigate', { url: site.page('<script>alert("Welcome")</script>') });
  expect(text).toMatch(isError ? /^timeout: .*A dialog that the page opens by itself/ : /"Welcome" is open/);
  if (!isError) await agent.call('dialog', { action: 'dismiss' });
  expect(await agent.call('navigate', { url: site.page('<title>Next</title>') })).toContain('title: Next');
});
