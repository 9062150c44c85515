/** Profiles as sessions on a Grid. */
import { expect, test } from 'vitest';
import { startGrid } from '../stand-ins/grid.ts';
import { identitySite } from '../support/identities.ts';
import { scratchHome } from '../support/scratch.ts';

async function onGrid(size, settings) {
  const grid = await startGrid(size);
  const home = scratchHome();
  home.writeSettings(settings);
  const daemon = await home.start(['--lazy', '--engine', 'safari', '--webdriver-url', grid.url]);
  return { grid, daemon, agent: await daemon.connect(), ...(await identitySite()) };
}

const resumeId = (error) => /^in_progress: .*resume with id "(\w+)"/s.exec(error)?.[1];

/** Goes on through any number of `in_progress` answers. */
async function outcome(agent, tool, args) {
  const { text } = await agent.result(tool, args);
  return resumeId(text) ? outcome(agent, 'resume', { id: resumeId(text) }) : text;
}

test('profiles work at the same time, outlast a dropped session and a lost node, and are given back', async () => {
  const { grid, daemon, agent, site, signIn, whoIn } = await onGrid(2, { max_profiles: 3 });
  const buyer = await signIn(agent, 'buyer');
  const [buyers] = grid.sessions();
  const seller = await signIn(agent, 'seller');
  const sellers = grid.sessions().find((session) => session !== buyers);
  expect(await agent.error('new_tab', { profile: 'third' })).toMatch(/^invalid_argument: .*max_profiles/);

  const held = site.held('/held');
  const script = `const request = new XMLHttpRequest(); request.open('GET', '${held.url}', false); request.send(); request.responseText`;
  const blocking = agent.call('eval_js', { script, tab: buyer });
  await expect.poll(() => site.requestsTo('/held')).toHaveLength(1);
  expect(await whoIn(agent, seller)).toBe('seller seller');
  held.release();
  expect(await blocking).toBe('released');

  await grid.drop(buyers);
  expect(await agent.result('reload', { tab: buyer })).toMatchObject({
    text: expect.stringContaining('title: buyer buyer'),
    notes: expect.stringMatching(/restarted.*Logins are kept/),
  });
  expect(await whoIn(agent, seller)).toBe('seller seller');
  await grid.loseNodeOf(sellers);
  const listed = await agent.result('list_tabs');
  expect([JSON.parse(listed.text).map(({ id }) => id), listed.notes]).toEqual([
    [buyer, seller],
    expect.stringContaining('restarted'),
  ]);
  await agent.call('close_tab', { id: buyer });
  expect(await whoIn(agent, seller)).toBe('seller seller');
  expect(grid.sessions()).toHaveLength(1);
  await daemon.program.stop();
  expect(grid.sessions()).toEqual([]);
});

test('on a full Grid a call is in progress, goes on once a node is free, or gives up and leaves nothing', async () => {
  const { grid, agent } = await onGrid(1, { call_wait_ms: 500 });
  const first = await outcome(agent, 'new_tab', { profile: 'first' });
  const waiting = await agent.error('new_tab', { profile: 'second' });
  expect(waiting).toMatch(/^in_progress: .*waiting for the Grid/s);
  await outcome(agent, 'close_tab', { id: first });
  const second = await outcome(agent, 'resume', { id: resumeId(waiting) });

  grid.queueMs = 100;
  expect(await outcome(agent, 'new_tab', { profile: 'third' })).toMatch(
    /^browser_unavailable: The Grid has no free node/,
  );
  expect(JSON.parse(await outcome(agent, 'list_tabs')).filter(({ profile }) => profile)).toMatchObject([
    { id: second, profile: 'second' },
  ]);
});

test('a session that comes after the daemon gave up is given back', async () => {
  const { grid, agent } = await onGrid(1, { grid_wait_ms: 100 });
  await agent.error('new_tab', { profile: 'late' });
  await expect.poll(() => [grid.served, grid.sessions()]).toEqual([1, []]);
});
