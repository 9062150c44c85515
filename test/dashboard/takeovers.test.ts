/** What agents ask of the owner, and what the owner does in the live view. */

import { existsSync, readdirSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { useDashboard } from '../support/dashboard.ts';
import { engines, thorough } from '../support/matrix.ts';

describe.for(engines('minibrowser', 'webkitgtk'))('on %s', (engine) => {
  const dashboard = useDashboard({ args: ['--engine', engine] });
  const click = (selector) => dashboard.owner.call('click', { selector });
  const ADDRESS = '.address-field input';

  thorough('requests queue up, take no keys from the address bar, and each gets its own answer', async () => {
    const { agent, owner, daemon, site, sees } = dashboard;
    await dashboard.open('<title>Own</title>');
    const other = await daemon.connect('other');
    const [tab] = (await other.call('new_tab', { url: site.page('<title>Far</title>') })).split('\n');
    await sees('Live view of Far');
    await owner.call('type_text', { selector: ADDRESS, text: 'abc' });
    const first = agent.result('ask_user', { message: 'Sign in' });
    await sees('Sign in');
    await owner.call('type_text', { text: 'def' });
    expect((await owner.json('get_element', { selector: ADDRESS })).value).toMatch(/abcdef$/);
    await owner.call('press_key', { key: 'Escape' });
    const second = agent.result('ask_user', { message: 'Pay too' });
    await sees('Pay too');
    const third = other.result('ask_user', { message: 'Solve it', tab });
    await sees('Show its tab');

    await click('.takeover:first-child .primary');
    expect((await first).text).toMatch(/^handed back/);
    await owner.call('wait_for', { text: 'Sign in', gone: true });
    await click('xpath=//div[contains(strong, "Pay too")]/button[.="Decline"]');
    expect((await second).text).toMatch(/^denied: Your user declined/);
    await click('[aria-label="Close Far"]');
    expect((await third).text).toMatch(/^not_found: .*closed before your user answered/);
  });

  thorough("a take-over saves the owner's downloads, shows a prompt's default, and tells of a recording", async () => {
    const { owner, site, home, sees } = dashboard;
    site.file('/plain.bin', 'one', { 'content-disposition': 'attachment' });
    site.file('/named.txt', 'two', {});
    await dashboard.open(`<title>Files</title><style>body { margin: 0 } a { display: block; height: 25vh }</style>
      <a href=/plain.bin>A</a><a href=/named.txt download>B</a><a onclick="prompt('Name?', 'Zoë 😀')">C</a>
      <a onclick="for (let n = 0; n < 7; n++) setTimeout(() => Object.assign(document.createElement('a'), { href: 'data:,' + n, download: n + '.txt' }).click(), n * 250)">D</a>`);
    await dashboard.show('recorder');
    await click('text=Start recording');
    await dashboard.show('live');
    await sees('Live view of Files');
    await click('text="Take over"');
    await sees('the running recording keeps what you type');
    await sees('Recording your steps');
    const press = async (row) => {
      const { x, y, width, height } = (await owner.json('get_element', { selector: 'canvas' })).bounds;
      await owner.call('click', { x: x + width / 2, y: y + (height * (row + 0.5)) / 4 });
    };
    const saved = () => (existsSync(home.downloads) ? readdirSync(home.downloads).sort() : []);
    await press(0);
    await expect.poll(saved).toEqual(['plain.bin']);
    await press(1);
    await expect.poll(saved).toEqual(['named.txt', 'plain.bin']);
    await press(2);
    await sees('value="Zoë 😀"');
    await click('text="Cancel"');
    await press(3);
    await expect.poll(saved).toHaveLength(2 + 5);
    await dashboard.show('downloads');
    await sees('saves at most 5 files');
    await dashboard.show('live');
    await click('text="Hand back"');
  });

  test('what the owner types and loads in a take-over stays out of the logs', async () => {
    const { agent, owner, site, home, sees } = dashboard;
    await dashboard.open('<title>Before</title>');
    await sees('Live view of Before');
    await click('text="Take over"');
    const url = site.page(`<title>Inside</title><script>fetch('/api/hush-request')</script>`, '/hush-link');
    await owner.call('fill', { selector: ADDRESS, value: url });
    await owner.call('press_key', { key: 'Enter' });
    await expect.poll(() => site.requestsTo('/api/hush-request')).toHaveLength(1);
    await sees('Live view of Inside');
    await owner.call('fill', { selector: ADDRESS, value: site.page('<title>After</title>') });
    await owner.call('press_key', { key: 'Enter' });
    await sees('Live view of After');
    await click('.takeover .primary');
    await sees('button "Take over"');
    expect((await agent.call('network_log')) + home.actionLog()).not.toContain('hush');
  });

  thorough('a silent site shows as loading and locks nothing, and a new tab takes what is typed next', async () => {
    const { agent, owner, site, sees } = dashboard;
    const go = (url) =>
      owner.call('fill', { selector: ADDRESS, value: url }).then(() => owner.call('press_key', { key: 'Enter' }));
    const silent = site.held('/silent').url;
    await go(silent);
    await sees('button "Stop"');
    await click('[aria-label=Stop]');
    await sees('button "Reload"');
    await go(silent);
    await sees('button "Stop"');
    await go(site.page('<title>Next</title>a needle'));
    await sees('Live view of Next');

    await click('button[aria-label="Find in page"]');
    await owner.call('fill', { selector: 'search input', value: 'needle' });
    await sees('1 of 1');
    await go(site.page('<title>Empty</title>'));
    await owner.call('wait_for', { text: '1 of 1', gone: true });

    await click('button[aria-label="New tab"]');
    await owner.call('type_text', { text: `${site.page('<title>Typed</title>')}\n` });
    await expect
      .poll(async () => (await agent.json('list_tabs')).map(({ title }) => title).slice(-2))
      .toEqual(['Empty', 'Typed']);
    expect(await owner.evaluate('document.querySelectorAll(".toast.error").length')).toBe(0);
  });
});
