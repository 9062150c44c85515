/** Several identities at once, on one machine. */

import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { SAFARIDRIVER } from '../support/daemon.ts';
import { identitySite } from '../support/identities.ts';
import { engines, thorough } from '../support/matrix.ts';
import { processesOf } from '../support/processes.ts';
import { scratchHome } from '../support/scratch.ts';

const drivers = (home) => processesOf(home).filter(({ name }) => name === 'WebKitWebDriver');
const profilesIn = async (home) => JSON.parse((await home.run(['profiles', 'list', '--json'])).stdout);

describe.for(engines('webkitgtk', 'minibrowser'))('on %s', (engine) => {
  test('profiles share nothing, outlast a crash of another, and go with their last tab', async () => {
    const home = scratchHome();
    const { site, url, signIn, whoIn } = await identitySite();
    const guarded = site.route('/guarded', (response, { headers }) =>
      response.end(headers.authorization ? 'in' : 'out'),
    );
    await home.run(['config', 'set', `http_credentials.${site.origin}`, '-'], { input: 'ann:secret' });
    const daemon = await home.start(['--engine', engine, '--allow', 'clear_session,download']);
    const agent = await daemon.connect();
    const own = await signIn(agent, 'default');
    const [ownDriver] = drivers(home);
    const seller = await signIn(agent, 'seller');
    const second = (await agent.call('new_tab', { url })).split('\n')[0];
    expect([await whoIn(agent, own), await whoIn(agent, second)]).toEqual(['default default', 'seller seller']);
    const tabs = await agent.json('list_tabs');
    expect(tabs.map(({ profile }) => profile)).toEqual([undefined, undefined, 'seller', 'seller']);
    expect(await agent.json('get_cookies')).toMatchObject([{ value: 'seller' }]);
    await agent.call('download', { url: guarded });
    expect(site.requestsTo('/guarded').map(({ headers }) => [headers.cookie, headers.authorization])).toEqual([
      ['user=seller', undefined],
    ]);

    const newcomer = await daemon.connect('newcomer');
    expect(await newcomer.call('current_title')).toBe('default default');
    expect(await whoIn(newcomer)).toBe('default default');
    await agent.call('close_tab', { id: seller });
    await agent.call('clear_session');
    expect([await whoIn(agent, own), await whoIn(agent)]).toEqual(['default default', 'nobody nobody']);

    process.kill(drivers(home).find(({ pid }) => pid !== ownDriver.pid).pid, 'SIGKILL');
    expect((await agent.result('current_title', { tab: own })).notes).not.toContain('restarted');
    expect(await agent.call('close_tab', { id: second })).toContain('(in the profile default)');
    expect(drivers(home).map(({ pid }) => pid)).toEqual([ownDriver.pid]);
    expect(readdirSync(join(home.state, 'profiles'))).toEqual([]);
    expect(daemon.program.stderr).toBe('');
  });

  thorough('when a tab closes itself, the answer tells of a move to another profile', async () => {
    const { site } = await identitySite();
    const daemon = await scratchHome().start(['--engine', engine]);
    const [agent, other] = [await daemon.connect(), await daemon.connect('other')];
    await agent.call('navigate', { url: site.page('Home') });
    await other.call('new_tab', { profile: 'guest' });
    const url = site.page(
      `<a href=${site.page('<button onclick="window.close()">Close</button>')} target=_blank rel=opener>Open</a>`,
    );
    const [opener] = (await agent.call('new_tab', { url, profile: 'guest' })).split('\n');
    await agent.call('click', { selector: 'a' });
    await expect.poll(() => agent.json('list_tabs')).toHaveLength(4);
    await agent.call('switch_tab', { id: (await agent.json('list_tabs'))[3].id });
    await agent.call('close_tab', { id: opener });
    expect(await agent.call('click', { selector: 'button' })).toMatch(/closed itself.*\(in the profile default\)/);
  });

  thorough('an added profile keeps its logins, even if it was added while open, until it is removed', async () => {
    const home = scratchHome();
    const { signIn, whoIn } = await identitySite();
    await home.run(['profiles', 'add', 'Buyer']);
    const first = await home.start(['--engine', engine, '--lazy']);
    let agent = await first.connect();
    await agent.call('close_tab', { id: await signIn(agent, 'buyer') });
    await signIn(agent, 'late');
    expect((await home.run(['profiles', 'add', 'late'])).stdout).toContain('from now on');
    await whoIn(agent);
    await first.program.stop();
    expect(processesOf(home)).toEqual([]);

    agent = await (await home.start(['--engine', engine, '--lazy'])).connect();
    for (const profile of ['buyer', 'late']) {
      await agent.call('new_tab', { profile });
      expect(await whoIn(agent)).toBe(`${profile} ${profile}`);
    }
    await home.run(['profiles', 'remove', 'late']);
    expect(await agent.error('navigate', { url: 'about:blank' })).toMatch(/was closed.*in the profile Buyer/);
    expect(await profilesIn(home)).toEqual([
      { name: 'default', saved: true, tabs: 0 },
      { name: 'Buyer', saved: true, tabs: 1 },
    ]);
    expect(existsSync(join(home.state, 'profiles/late'))).toBe(false);
  });
});

thorough('the next start clears up the profiles of a killed daemon, and tells the shell that was in one', async () => {
  const home = scratchHome();
  const daemon = await home.start(['--lazy']);
  await home.run(['call', 'new_tab', '--profile', 'guest']);
  await daemon.program.stop('SIGKILL');
  await home.start(['--lazy']);
  expect([processesOf(home).length, readdirSync(join(home.state, 'profiles'))]).toEqual([1, []]);
  expect((await home.run(['call', 'list_secrets'])).stderr).toContain('Your tab in the profile guest ended');
  expect((await home.run(['call', 'list_secrets'])).code).toBe(0);
});

test('local Safari has only the default profile, and names the ways out', async () => {
  const home = scratchHome();
  const agent = await (await home.start(['--lazy', '--engine', 'safari', '--driver-path', SAFARIDRIVER])).connect();
  expect(await agent.error('new_tab', { profile: 'seller' })).toMatch(
    /^unsupported: .*--webdriver-url.*safari-preview/,
  );
  expect(await agent.error('new_tab', { profile: '../up' })).toMatch(/^invalid_argument: .*not a profile name/);
});
