/** The owner types and picks in widgets, and the replay sends the same. */

import { describe, expect, test } from 'vitest';
import { serveBundle } from '../support/apps.ts';
import { useBrowser } from '../support/browser.ts';
import { engines, sample, thorough } from '../support/matrix.ts';
import { recordOwner } from '../support/recording.ts';

const SEND = `<button id=send style="position:fixed;right:0;bottom:0" onclick="fetch('/sent', { method: 'POST', body: JSON.stringify({ state: state() }) })">Send</button>`;
const TOWNS = (
  id,
) => `<form method=post action=/sent><input name=town id=town autocomplete=off><input type=hidden name=town_id>
  <input type=hidden name=nonce value=${Math.random()}><button id=send>Send</button></form><div id=list></div>
  <script>town.onkeyup = () => list.innerHTML = '<p>Berlin</p>';
  list.onmousedown = () => { town.value = 'Berlin'; town.form.town_id.value = ${id}; list.innerHTML = '' }</script>`;

describe.for(engines('minibrowser', 'webkitgtk'))('on %s', (engine) => {
  const t = useBrowser({ args: ['--engine', engine] });
  const bodies = () => t.site.requestsTo('/sent').map(({ body }) => body.replace(/&nonce.*/, ''));

  async function recordAndReplay(url, act) {
    t.site.page('Sent', '/sent');
    t.site.requests.length = 0;
    const recording = await recordOwner(t, url, async (owner) => {
      await act(owner);
      await owner.click('#send');
      await expect.poll(bodies).toHaveLength(1);
    });
    expect(await t.home.run(['replay', recording.path, '--junit', `${recording.path}.xml`])).toMatchObject({
      code: 0,
      stderr: '',
    });
    expect(bodies()[1]).toBe(bodies()[0]);
    return recording;
  }

  test.for(
    sample(
      [
        ['widgets', '#town', 'Ber', 'text="Berlin"', 'berlin'],
        ['masks', '#phone', '5551234567', '', '5551234567'],
        ['masks', '#expiry', '1230', '', '1230'],
        ['quill', '.ql-editor', 'Dear all', '', 'Dear all'],
        ['prosemirror', '.ProseMirror', 'Dear all', '', 'Dear all'],
        ['lexical', '[contenteditable]', 'Dear all', '', 'Dear all'],
        ['codemirror', '.cm-content', 'let a', '', 'let a'],
      ],
      0,
    ),
  )('%s: %s', async ([app, field, text, option, sent]) => {
    const { script, styles } = await serveBundle(t.site, app);
    await recordAndReplay(
      t.site.page(`<style>${styles}</style><div id=app></div><script src=${script}></script>${SEND}`),
      async ({ click, keys }) => {
        await click(field);
        await keys(...text);
        if (option) await click(option);
      },
    );
    expect(bodies()[0]).toContain(sent);
  });

  test('a list that picks on mouse-down, and a replay that sends something else fails at that step', async () => {
    const { path } = await recordAndReplay(t.site.page(TOWNS(1), '/towns'), async ({ click, keys }) => {
      await click('#town');
      await keys(...'Bex', 'Backspace', 'r');
      await click('#list p');
    });
    expect(bodies()[0]).toBe('town=Berlin&town_id=1');
    t.site.page(TOWNS(2), '/towns');
    expect((await t.home.run(['replay', path])).stderr).toMatch(
      /Stopped at step 7 of 7 \(click\): It sent POST \/sent with another town_id/,
    );
  });

  test.for(sample(['keydown', 'keyup', 'input'], 0))(
    'a tag field that takes an entry at each comma, on %s',
    async (type) => {
      const html = `<input id=tag>${SEND}<script>const tags = []; state = () => tags.join('|');
      tag.on${type} = (event) => { if ((event.key ?? event.data) !== ',') return; event.preventDefault(); tags.push(tag.value.replace(',', '')); tag.value = '' }</script>`;
      await recordAndReplay(t.site.page(html), async ({ click, keys }) => {
        await click('#tag');
        await keys(...'red,red,sky blue,');
      });
      expect(bodies()[0]).toContain('red|red|sky blue');
    },
  );

  thorough(
    'a ticket and a postal code are no passwords, and a stored secret is typed only where the owner ties it',
    async () => {
      await t.home.run(['secrets', 'set', 'PASSWORD', '--site', '127.0.0.1', '--yes'], { input: 'stored-one-9' });
      t.site.page('Sent', '/sent');
      const url = t.site.page(
        '<form method=post action=/sent><input name=ticket><input name=pin_code><input name=pw type=password><button>Go</button></form>',
      );
      const { path, steps } = await recordOwner(t, url, async ({ click, keys }) => {
        await click('[name=ticket]');
        await keys(...'T7', 'Tab', ...'110', 'Tab', ...'typed', 'Tab');
        await click('button');
      });
      expect(steps.flatMap((step) => step.arguments.value ?? [])).toMatchObject(['T7', '110', { $secret: 'PASSWORD' }]);
      expect((await t.home.run(['replay', path])).stderr).toMatch(/Nothing has run: set MCP_BROWSER_SECRET_PASSWORD/);
      expect((await t.home.run(['replay', path, '--secret', 'PASSWORD=PASSWORD'])).code).toBe(0);
      expect(bodies().at(-1)).toBe('ticket=T7&pin_code=110&pw=stored-one-9');
    },
  );

  test('what cannot be recorded is noted', async () => {
    const { gaps } = await recordOwner(
      t,
      t.site.page('<button>First</button><div id=pad style="height:99px"></div>'),
      async ({ click, keys }) => {
        await click('button');
        await click('#pad', 0.2);
        await keys('j');
      },
    );
    expect(gaps).toEqual([expect.stringMatching(/^A drag/), expect.stringMatching(/^Characters/)]);
  });
});
