// On Safari each command is a round trip, so their number is what makes a call quick or slow.

import { expect, test } from 'vitest';
import { cookieCounts } from '../support/logins.ts';
import { thorough } from '../support/matrix.ts';
import { SafariStandIn } from '../support/safari.ts';
import { scratchHome, scratchSite } from '../support/scratch.ts';

async function start(args = []) {
  const [home, site] = [scratchHome(), await scratchSite()];
  const safari = new SafariStandIn(home);
  return { home, site, safari, ...(await safari.start(['--allow', 'eval', ...args])) };
}

const ROUNDS = 12;
/** Background checks send these too, at any moment, and so does a slow press. These are their highest rates. */
const CHECKS_PER_SECOND = { ping: 15, 'GET /window/handles': 1 };

test('common calls send these commands and no others', async () => {
  const { site, safari, agent } = await start(['--ephemeral']);
  const url = site.page(`<input>${'<button onclick="this.textContent++">0</button>'.repeat(ROUNDS)}`);
  await agent.call('navigate', { url });
  const calls = [
    ['eval_js', () => ({ script: '1' }), ['evaluation'], { ping: 1 }],
    ['accessibility_tree', () => ({}), ['outline']],
    ['fill', (round) => ({ selector: 'input', value: `Ada ${round}` }), ['prepare', 'replaceValue', 'observe']],
    [
      'click',
      (round) => ({ selector: `button:nth-of-type(${round})` }),
      ['prepare', 'POST /actions', 'POST /actions', 'observe'],
    ],
  ];
  for (const [tool, argsOf, expected, ownChecks = {}] of calls) {
    const [began, before] = [Date.now(), safari.steps().length];
    for (let round = 1; round <= ROUNDS; round++) await agent.call(tool, argsOf(round));
    const sent = safari.steps().slice(before);
    // Settling is a poll, so a busy machine takes more looks.
    const own = sent
      .filter((step) => !(step in CHECKS_PER_SECOND))
      .filter((step, index, all) => step !== 'observe' || all[index - 1] !== step);
    expect(own, tool).toEqual(Array(ROUNDS).fill(expected).flat());
    for (const [check, rate] of Object.entries(CHECKS_PER_SECOND)) {
      const most = ROUNDS * (ownChecks[check] ?? 0) + 2 + (rate * (Date.now() - began)) / 1000;
      expect(sent.filter((step) => step === check).length, `${tool}: ${check}`).toBeLessThanOrEqual(most);
    }
  }

  const before = safari.steps().length;
  await agent.call('navigate', { url });
  const load = safari
    .steps()
    .slice(before)
    .filter((step) => !(step in CHECKS_PER_SECOND));
  // The other two are polls.
  for (const step of ['POST /url', 'beginWatch', 'warnsOfLeaving'])
    expect(load.filter((each) => each === step)).toEqual([step]);
  expect([...new Set(load)].sort()).toEqual(['GET /url', 'POST /url', 'beginWatch', 'observe', 'warnsOfLeaving']);
});

thorough('an unused browser is left alone for seconds, and a login that it then gets is still saved', async () => {
  const { home, site, safari, agent } = await start();
  const signIn = site.held('/signal');
  site.route('/login', (response) => response.setHeader('set-cookie', 'sid=1; HttpOnly').end());
  const url = site.page(`<script>setTimeout(() => fetch('/signal').then(() => fetch('/login')), 700)</script>`);
  await agent.call('navigate', { url });
  let last = { count: 0, at: 0 };
  const msWithoutCommand = () => {
    const count = safari.commands().length;
    if (count !== last.count) last = { count, at: Date.now() };
    return Date.now() - last.at;
  };
  await expect.poll(msWithoutCommand, { timeout: 40_000 }).toBeGreaterThan(1500);

  expect(await cookieCounts(home)).toEqual({});
  signIn.release();
  await expect.poll(() => cookieCounts(home)).toEqual({ '127.0.0.1': 1 });
});
