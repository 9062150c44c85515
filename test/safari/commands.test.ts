// On Safari each command is a round trip, so their number is what makes a call quick or slow.

import { expect, test } from 'vitest';
import { cookieCounts } from '../support/logins.ts';
import { thorough } from '../support/matrix.ts';
import { SafariStandIn } from '../support/safari.ts';
import { scratchHome, scratchSite } from '../support/scratch.ts';

async function start() {
  const [home, site] = [scratchHome(), await scratchSite()];
  const safari = new SafariStandIn(home);
  return { home, site, safari, ...(await safari.start(['--allow', 'eval'])) };
}

test('common calls keep to their budgets of commands', async () => {
  const { site, safari, agent } = await start();
  const url = site.page(
    `<form onsubmit="return false"><input id=a><input id=b><input id=c><button>Send</button></form>`,
  );
  const fields = ['#a', '#b', '#c'].map((selector) => ({ selector, value: 'Ada' }));
  const budgets = [
    ['eval_js', { script: '1' }, 2],
    ['fill', { selector: '#a', value: 'Grace' }, 5],
    ['click', { selector: '#b' }, 9],
    ['fill_form', { fields, submit: true }, 25],
    ['navigate', { url }, 10],
  ];
  await agent.call('navigate', { url });
  for (const [tool, given, budget] of budgets) {
    const commandsOfOneCall = async () => {
      const before = safari.commands().length;
      await agent.call(tool, given);
      return safari.commands().length - before;
    };
    // Background work, which is brisk for seconds after a load, adds commands and never takes one away.
    await expect.poll(commandsOfOneCall, { message: tool }).toBeLessThanOrEqual(budget);
  }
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
