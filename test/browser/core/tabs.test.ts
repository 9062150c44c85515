import { expect, test } from 'vitest';
import { useBrowser } from '../../support/browser.ts';
import { isSafari, STATUS_200 } from '../../support/engine.ts';
import { testIf } from '../../support/matrix.ts';

const browser = useBrowser({ settings: { command_timeout_ms: 3000 } });

test('tabs open, list, switch and close, and closing the last leaves a blank one with the cookies', async () => {
  const { agent, site } = browser;
  const first = await browser.open('<title>One</title><script>document.cookie = "kept=1"</script>');
  const second = site.page('<title>Two</title>');
  expect(await agent.call('new_tab', { url: second })).toBe(`t2\nurl: ${second}\ntitle: Two${STATUS_200}`);
  expect(await agent.json('list_tabs')).toEqual([
    { id: 't1', url: first, title: 'One', active: false },
    { id: 't2', url: second, title: 'Two', active: true },
  ]);
  expect(await agent.call('current_title', { tab: 't1' })).toBe('One');
  expect(await agent.call('current_title')).toBe('Two');
  expect(await agent.call('close_tab', { id: 't2' })).toMatch(/^closed\n.*now t1/);
  expect(await agent.error('switch_tab', { id: 't2' })).toMatch(/^not_found: .*open tabs are t1/);
  await agent.call('close_tab', { id: 't1' });
  expect(await agent.json('list_tabs')).toEqual([{ id: 't3', url: 'about:blank', title: '', active: true }]);
  await browser.open('<p>Again');
  expect(await agent.evaluate('document.cookie')).toBe('kept=1');
});

test('two agents get a tab each, and work at once without crossed answers', async () => {
  const { daemon, site } = browser;
  const work = async (name: string) => {
    const agent = await daemon.connect(name);
    const html = `<title>${name}</title><input aria-label=${name}><button onclick="out.textContent = '${name} ' + ++window.n">Add</button><p id=out></p><script>n = 0</script>`;
    await agent.call('navigate', { url: site.page(html) });
    for (let round = 1; round <= 5; round++) {
      await agent.call('type_text', { selector: await agent.ref(`textbox "${name}"`), text: name[0] });
      expect(await agent.call('click', { selector: 'button' })).toContain(`${name} ${round}`);
    }
    expect(await agent.evaluate('document.querySelector("input").value')).toBe(name[0]?.repeat(5));
  };
  await Promise.all([work('ann'), work('bob')]);
  expect(await browser.agent.call('read_text')).toBe('Again');
});

test('a popup that closes itself is reported, and the agent goes back to its opener', async () => {
  const { agent, site } = browser;
  const popup = site.page(`<button onclick="opener.document.title = 'Authorised'; window.close()">Allow</button>`);
  await browser.open(`<button onclick="window.open('${popup}', 'login', 'width=500,height=400')">Log in</button>`);
  const id = /new tab (\w+)/.exec(await agent.call('click', { selector: 'button' }))?.[1];
  await agent.call('switch_tab', { id });
  expect(await agent.call('click', { selector: 'button' })).toContain(`tab ${id} closed itself`);
  expect(await agent.call('current_title')).toBe('Authorised');
});

test('an agent whose tab was closed by another is told before it acts on a different page', async () => {
  const { agent, daemon } = browser;
  const other = await daemon.connect('other');
  const id = await other.call('new_tab');
  await agent.call('close_tab', { id });
  expect(await other.error('click', { selector: 'button' })).toMatch(
    new RegExp(`^not_found: Your tab ${id} was closed`),
  );
});

testIf(!isSafari)('a page in an endless loop times out, can be closed, and stalls no other tab', async () => {
  const { agent } = browser;
  const id = await agent.call('new_tab');
  expect(await agent.error('eval_js', { script: 'for (;;);' })).toMatch(/^timeout/);
  expect(await agent.call('close_tab', { id })).toMatch(/^closed/);
  expect(await agent.call('current_title')).toBe('Authorised');
});
