/** The owner types in a tab that they have taken over, as the dashboard sends it. Safari is behind the dashboard then. */

import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { Home } from '../support/daemon.ts';
import { sample, testIf } from '../support/matrix.ts';
import { SafariStandIn } from '../support/safari.ts';
import { Site } from '../support/site.ts';

const ROWS = `<style>body { margin: 0 } body > *, form > * { display: block; margin: 0; padding: 0; border: 0;
  width: 100vw; height: 10vh; font: 20px monospace }</style>`;
const site = new Site();

/** A press in a row of the page, this far from the left edge. */
const press = (row, x = 0.9) => ['down', 'up'].map((type) => ({ type, x, y: (row + 0.5) / 10, modifiers: [] }));
const keys = (...names) => names.map((key) => ({ type: 'key', key, modifiers: [] }));

beforeAll(() => site.listen());
afterAll(() => site.close());

describe.for(sample([{ state: 'behind' }, { state: 'hidden' }, { input: 'dropped' }]))('with %j', (behaviour) => {
  const home = new Home();
  const session = {};
  beforeAll(async () => Object.assign(session, await new SafariStandIn(home, behaviour).start()));
  afterAll(() => home.remove());

  async function live(method, body = {}) {
    const headers = { authorization: `Bearer ${home.secret('owner-key')}`, 'content-type': 'application/json' };
    const url = new URL(`/owner/live/${method}`, session.daemon.url);
    const answer = await (await fetch(url, { method: 'POST', headers, body: JSON.stringify(body) })).json();
    expect(answer.refusal).toBeUndefined();
    return answer.result;
  }

  async function takeOver(html) {
    await session.agent.call('navigate', { url: site.page(ROWS + html) });
    const [{ id: tab }] = await session.agent.json('list_tabs');
    await live('takeOver', { tab });
    return tab;
  }

  /** What the expression gives once the owner has done all this. */
  async function after(html, events, expression) {
    const tab = await takeOver(html);
    await live('input', { tab, events });
    await live('handBack', { tab });
    return session.agent.evaluate(expression);
  }

  test('a click puts the caret into a filled field, and keys go there', async () => {
    const events = [...press(0), ...keys('!'), ...press(0, 0.001), ...keys('>', 'ArrowRight', 'Delete')];
    expect(await after('<input id=field value=ada>', events, 'field.value')).toBe('>aa!');
  });

  test('a double click selects a word, and a paste replaces it', async () => {
    const events = [...press(0, 0.02), ...press(0, 0.02), { type: 'paste', text: 'Grace' }];
    expect(await after('<input id=field value="Adelaide Byron">', events, 'field.value')).toBe('Grace Byron');
  });

  test('a date field takes digits', async () => {
    const events = [...press(0, 0.005), ...keys(...'03142026')];
    expect(await after('<input id=field type=date>', events, 'field.value')).toBe('2026-03-14');
  });

  test('Page Down scrolls', async () => {
    await after('<p style="height: 500vh">Long', [...press(5), ...keys('PageDown')], '0');
    await expect.poll(() => session.agent.evaluate('scrollY / innerHeight')).toBeGreaterThan(0.7);
  });

  testIf(behaviour.state)(
    'after a popup has closed, the password goes into its own field of a framed form',
    async () => {
      const popup = site.page(`${ROWS}<button onclick="window.close()">Agree</button>`);
      const form = site.page(`${ROWS.replace('10vh', '20vh')}<form method=post action=/session><input name=user>
      <button type=button onclick="window.open('${popup}')">Terms</button><input name=pw type=password><button>Go</button></form>`);
      site.route('/session', (response) => response.end('in'));
      const before = site.requestsTo('/session').length;
      const tab = await takeOver(`<iframe style="height: 50vh" src=${site.crossOrigin(form)}></iframe>`);
      await live('input', { tab, events: [...press(0), ...keys(...'ada'), ...press(1)] });
      const ids = async () => (await live('state')).tabs.map(({ id }) => id);
      await expect.poll(ids).toHaveLength(2);
      await live('input', { tab: (await ids())[1], events: press(0) });
      await expect.poll(ids).toEqual([tab]);
      await live('input', { tab, events: [...press(2), ...keys(...'pw1', 'Enter')] });
      await expect.poll(() => site.requestsTo('/session')[before]?.body).toBe('user=ada&pw=pw1');
      await live('handBack', { tab });
    },
  );
});
