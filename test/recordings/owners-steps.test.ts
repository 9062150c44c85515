import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { useBrowser } from '../support/browser.ts';
import { send } from '../support/http.ts';
import { engines, sample } from '../support/matrix.ts';

describe.for(engines('minibrowser', 'webkitgtk'))('on %s', { timeout: 120_000 }, (engine) => {
  const t = useBrowser({ args: ['--engine', engine, '--allow', 'dialog_accept,cross_site'] });

  async function owner(route, body = {}) {
    const headers = { authorization: `Bearer ${t.home.secret('owner-key')}`, 'content-type': 'application/json' };
    const answer = JSON.parse(
      await (await send(t.daemon.port, `POST /owner/${route}`, headers, JSON.stringify(body))).ended,
    );
    if (!('result' in answer)) throw new Error(JSON.stringify(answer));
    return answer.result;
  }

  /** Gives the recording's path. */
  async function stopRecording() {
    return join(t.home.state, 'recordings', `${(await owner('recorder/stop')).id}.json`);
  }

  /** Records `act`, replays it, and gives what the site was told each time. */
  async function recordAndReplay(html, selectors, act, env = {}) {
    const { agent, site, home } = t;
    await t.open(`<script>const tell = (text) => fetch('/told?' + text)</script>${html}`);
    const { width, height } = await agent.json('emulate');
    const points = {};
    for (const selector of selectors) {
      const { bounds } = await agent.json('get_element', { selector });
      points[selector] = { x: (bounds.x + bounds.width / 2) / width, y: (bounds.y + bounds.height / 2) / height };
    }
    const { id: tab } = (await agent.json('list_tabs')).find(({ active }) => active);
    const input = (...events) => owner('live/input', { tab, events });
    const told = () => site.requests.splice(0).flatMap(({ url }) => /^\/told\?(.*)/.exec(url)?.[1] ?? []);
    const toldSoFar = (count) => expect.poll(() => site.requestsTo('/told')).toHaveLength(count);
    told();
    await owner('recorder/start', { name: 'Steps' });
    await owner('live/takeOver', { tab });
    await act({
      click: (selector) =>
        input(...['move', 'down', 'up'].map((type) => ({ type, ...points[selector], modifiers: [] }))),
      keys: (...keys) => input(...keys.map((key) => ({ type: 'key', key, modifiers: [] }))),
      async answer(accepts, text) {
        await expect
          .poll(async () => (await owner('live/state')).tabs.find(({ id }) => id === tab).dialog)
          .not.toBeNull();
        await owner('live/answerDialog', { tab, accepts, text });
      },
      input,
      toldSoFar,
    });
    await owner('live/handBack', { tab });
    const path = await stopRecording();
    const done = told();
    const { code, stderr } = await home.run(['replay', path, '--junit', join(home.root, 'report.xml')], { env });
    return { done, replayed: told(), code, stderr, text: readFileSync(path, 'utf8') };
  }

  test('answers to dialogs, the second of two like options, a repeated value and two passwords', async () => {
    const html = `<button id=delete onclick="tell(confirm('Delete?'))">Delete</button><button id=name onclick="tell(prompt('Name?'))">Name</button>
      <select onchange="tell(value)"><option>None<option value=us>Springfield<option value=uk>Springfield</select>
      <form onsubmit="event.preventDefault(); tell(tag.value); reset()"><input id=tag></form>
      <form onsubmit="event.preventDefault(); tell(pw.value); reset()"><input id=pw type=password></form>`;
    const env = { MCP_BROWSER_SECRET_PASSWORD: 'pw1', MCP_BROWSER_SECRET_PASSWORD_2: 'pw2' };
    const act = async ({ click, keys, input, answer, toldSoFar }) => {
      await click('#delete');
      await answer(true);
      await toldSoFar(1);
      await click('#name');
      await answer(true, 'Ann');
      await toldSoFar(2);
      await click('select');
      await input({ type: 'choose', index: 2 });
      await click('#tag');
      await keys('a', 'Enter', 'a', 'Enter');
      await click('#pw');
      await keys(...'pw1', 'Enter', ...'pw2', 'Enter', ...'pw1', 'Enter');
      await toldSoFar(8);
    };
    const { text, ...result } = await recordAndReplay(html, ['#delete', '#name', 'select', '#tag', '#pw'], act, env);
    const done = ['true', 'Ann', 'uk', 'a', 'a', 'pw1', 'pw2', 'pw1'];
    expect(result).toEqual({ done, replayed: done, code: 0, stderr: '' });
    expect(text).not.toMatch(/pw[12]/);
  });

  test.for([
    ['click', { selector: '#tag' }, ['move', 'down', 'up'].map((type) => ({ type, x: 0.1, y: 0.1, modifiers: [] }))],
    ['press_key', { key: 'Escape', selector: '#tag' }, [{ type: 'key', key: 'Escape', modifiers: [] }]],
    ['fill', { selector: '#tag', value: '12' }, [{ type: 'paste', text: '12' }]],
  ])("a %s right after an agent's call is the owner's", async ([tool, args, events]) => {
    const { agent } = t;
    await t.open('<input id=tag type=number autofocus style="width:50vw;height:50vh">');
    const { id: tab } = (await agent.json('list_tabs')).find(({ active }) => active);
    // The page goes on expecting the input of an action that failed.
    expect(await agent.error('fill', { selector: '#tag', value: 'many' })).toMatch(/^invalid_argument/);
    await owner('recorder/start', { name: 'Quick' });
    await owner('live/takeOver', { tab });
    await owner('live/input', { tab, events });
    await owner('live/handBack', { tab });
    const path = await stopRecording();
    const { steps } = JSON.parse(readFileSync(path, 'utf8'));
    expect(steps.slice(1)).toEqual([{ tool, arguments: args, tab: 1, by: 'owner' }]);
  });

  test.for(sample(['another', 'same']))('a submit in a frame of %s origin', async (origin) => {
    t.site.page('Sent', '/told');
    const form = t.site.page('<form action=/told><input name=q><button>Send</button></form>');
    const act = async ({ click, keys, toldSoFar }) => {
      await click('input');
      await keys('x');
      await click('button');
      await toldSoFar(1);
    };
    const html = `<iframe src=${origin === 'same' ? form : t.site.crossOrigin(form)}></iframe>`;
    expect(await recordAndReplay(html, ['input', 'button'], act)).toMatchObject({
      done: ['q=x'],
      replayed: ['q=x'],
      stderr: '',
    });
  });
});
