/** The ways by which a stored secret could come back to the agent once it is typed. */
import { beforeAll, expect, test } from 'vitest';
import { useBrowser } from '../support/browser.ts';
import { answer, pendingApprovals, pendingId } from '../support/owner.ts';
import { scratchHome, scratchSite } from '../support/scratch.ts';

const VALUE = 'vX9-tq27-Lm4z-88Qp';
const t = useBrowser({ args: ['--allow', 'cross_site'] });
const store = (home, site) => home.run(['secrets', 'set', 'PASS', '--yes', '--site', site.origin], { input: VALUE });
const signIn = (agent, site) =>
  agent.call('batch', {
    steps: [
      {
        tool: 'navigate',
        arguments: { url: site.page('<form method=post action=/try><input name=p type=password></form>') },
      },
      { tool: 'fill', arguments: { selector: 'input', secret: 'PASS' } },
      { tool: 'submit', arguments: {} },
    ],
  });
const REFILLED = `<p>Wrong</p><input id=p type=password value="${VALUE}"><button onclick="p.type = 'text'">Show</button>`;
const READ = { script: '[...p.value].reverse().join()' };

beforeAll(() => store(t.home, t.site));

test('a script asks for as long as the site may hold the value, and nowhere else', async () => {
  const [home, site] = [scratchHome(), await scratchSite()];
  const refilled = site.page(REFILLED, '/try');
  await store(home, site);
  const first = await home.start(['--allow', 'signed_in,cross_site']);
  let agent = await first.connect();
  await signIn(agent, site);
  await answer(home, 'deny', pendingId(await agent.error('eval_js', READ)));
  expect(await agent.error('mock', { url: '*', body: '1' })).toMatch(/^approval_pending/);

  await agent.call('navigate', { url: site.crossOrigin(site.page('Elsewhere')) });
  expect(await agent.evaluate('1 + 1')).toBe(2);
  expect(await agent.json('mock', { url: '*/part', body: 'mocked' })).toMatchObject([
    { only_on: expect.stringContaining('localhost') },
  ]);
  site.page('real', '/part');
  await agent.call('navigate', { url: site.page(`<button onclick="fetch('/part')">Get</button>`) });
  await agent.call('click', { selector: 'button' });
  expect(site.requestsTo('/part')).toHaveLength(1);

  await first.program.stop();
  agent = await (await home.start()).connect();
  await agent.call('navigate', { url: refilled });
  const id = pendingId(await agent.error('eval_js', { script: '1' }));
  expect(JSON.stringify(await pendingApprovals(home))).toContain('PASS was typed on this site');
  await answer(home, 'approve', id, '--always');
  expect(await agent.evaluate('2 + 2')).toBe(4);

  home.writeSettings({});
  await home.run(['cookies', 'forget', '127.0.0.1']);
  await agent.call('navigate', { url: site.page('Signed out') });
  expect(await agent.evaluate('3 + 3')).toBe(6);
});

test('a field or a text that shows it cannot be copied, cut or dragged', async () => {
  const { agent } = t;
  await t.open(`${REFILLED}<textarea></textarea><input id=plain value=harmless>`);
  await agent.call('click', { selector: 'button' });
  await agent.call('press_key', { selector: '#p', key: 'Control+A' });
  for (const key of ['Control+C', 'Control+X', 'Meta+C', 'Control+Insert', 'Shift+Delete'])
    expect(await agent.error('press_key', { key })).toMatch(/^denied: That holds a password/);
  expect(await agent.error('drag', { from: '#p', to: 'textarea' })).toMatch(/^denied: That holds a password/);
  expect(await agent.call('press_key', { selector: '#plain', key: 'Control+C' })).toMatch(/^pressed/);

  await t.open(`<p>You typed ${VALUE} just now</p>`);
  await agent.call('select_text', { selector: 'p', text: 'vX9' });
  expect(await agent.error('press_key', { key: 'Control+C' })).toMatch(/^denied/);
});

test('its base64 and its long parts are masked in the network log and in readings', async () => {
  const { agent } = t;
  await t.open(`<p>Begins ${VALUE.slice(0, 12)}, ends ${VALUE.slice(-9)}</p><input>
    <button onclick="fetch('/api', { method: 'POST', body: btoa('ada:' + document.querySelector('input').value) })">Go</button>`);
  await agent.call('fill', { selector: 'input', secret: 'PASS' });
  await agent.call('click', { selector: 'button' });
  const { id } = (await agent.json('network_log')).findLast(({ url }) => url.endsWith('/api'));
  expect(await agent.call('network_log', { id })).toMatch(/"YWRhO.\*\*\*.?=*"/);
  expect(await agent.call('read_text')).toContain('Begins ***, ends ***');
});
