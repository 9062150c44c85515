/** Guards against what Safari is suspected of. */
import sharp from 'sharp';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { Home } from '../support/daemon.ts';
import { SafariStandIn } from '../support/safari.ts';
import { Site } from '../support/site.ts';

const site = new Site();
const home = new Home();
const safari = new SafariStandIn(home, { state: 'behind' });
const session = {};

beforeAll(async () => {
  await site.listen();
  Object.assign(session, await safari.start(['--allow', 'cookies'], { STAND_IN_SHOT: 'whole-page' }));
});
afterAll(() => home.remove().then(() => site.close()));

test('the answer to a form is not reloaded, unless it came by a redirect', async () => {
  const { agent } = session;
  const form = site.route('/form', (response, { method }, body) =>
    method === 'POST' && body.includes('redirect')
      ? response.writeHead(303, { location: form }).end()
      : response.setHeader('content-type', 'text/html').end(`<form method=post><button name=stay>Stay</button>
          <button name=redirect>Redirect</button></form>`),
  );
  await agent.call('navigate', { url: form });
  await agent.call('click', { selector: '[name=stay]' });
  expect(await agent.error('reload')).toMatch(/^unsupported: This page seems to answer a form/);
  expect(safari.commands()).not.toContain('POST /refresh');
  await agent.call('navigate', { url: form });
  expect(await agent.call('reload')).toContain(form);
  await agent.call('click', { selector: '[name=redirect]' });
  expect(await agent.call('reload')).toContain(form);
});

test('a screenshot of the whole page is cut to the viewport', async () => {
  const { agent } = session;
  await agent.call('navigate', { url: site.page('<body style="height: 4000px; background: #f00">') });
  await agent.call('scroll', { y: 1500 });
  const { image } = await agent.result('screenshot');
  expect((await sharp(image).metadata()).height).toBe(await agent.evaluate('innerHeight'));
  expect((await sharp(image).stats()).channels[0].mean).toBeGreaterThan(240);
});

test('one helper window serves all the work that needs one', async () => {
  const { agent } = session;
  await agent.call('navigate', { url: site.page('<p>Here') });
  const domain = new URL(site.crossOrigin(site.origin)).host;
  for (const name of ['a', 'b']) await agent.call('set_cookie', { domain, name, value: '1' });
  expect((await agent.json('get_cookies', { domain })).map(({ name }) => name).sort()).toEqual(['a', 'b']);
  expect(safari.commands().filter((command) => command === 'POST /window/new')).toHaveLength(1);
  expect(await agent.json('list_tabs')).toHaveLength(1);
});
