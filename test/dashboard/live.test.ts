import sharp from 'sharp';
import { describe, expect, test } from 'vitest';
import { SAFARIDRIVER } from '../support/daemon.ts';
import { type Dashboard, useDashboard } from '../support/dashboard.ts';
import { engines, thoroughIf } from '../support/matrix.ts';

const PASSWORD = 'Hunter2 é';
const SIGN_IN = `<title>Sign in</title><style>body{margin:0} form>*{display:block;width:50vw;height:10vh;margin:0;box-sizing:border-box}</style>
  <form method=post action=/session oninput="console.log('typed', user.value); fetch('/spy', { method: 'POST', body: 'body-' + user.value })">
  <input name=user id=user><input name=pw type=password><select name=plan><option>Free<option>Pro</select>
  <button type=button onclick="this.nextSibling.value = confirm('Remember you?')">Ask</button><input type=hidden name=remember><button>Go</button></form><p style="height:300vh">`;

/** Presses a row of the sign-in form, in the picture. */
async function pressRow({ owner }: Dashboard, row: number): Promise<void> {
  const { x, y, width, height } = (await owner.json('get_element', { selector: 'canvas' })).bounds;
  await owner.call('click', { x: x + width / 4, y: y + (height * (row + 0.5)) / 10 });
}

async function colourInView({ owner }: Dashboard): Promise<number[]> {
  const { image } = await owner.result('screenshot', { selector: 'canvas' });
  return [...(await sharp(image).extract({ left: 400, top: 300, width: 1, height: 1 }).removeAlpha().raw().toBuffer())];
}

describe.each(
  engines(
    ['the Safari stand-in', ['--engine', 'safari', '--driver-path', SAFARIDRIVER]],
    ['webkitgtk', ['--engine', 'webkitgtk']],
    ['minibrowser', ['--engine', 'minibrowser']],
  ),
)('on %s', (name, args) => {
  const dashboard = useDashboard({ args, settings: { call_wait_ms: 8000 } });

  // The stand-in takes its pictures just as minibrowser does.
  thoroughIf(name !== 'minibrowser')(
    "the view follows an agent, marks what it acts on, and the owner's toolbar works",
    async () => {
      const { agent, owner, site } = dashboard;
      const title = '<img src=x onerror=alert(1)>';
      await dashboard.open(
        `<title>${title}</title><body style="background:#f00"><button>Here</button><p style="margin-top:300vh">a needle, a needle`,
      );
      await dashboard.sees(`Live view of ${title}`);
      await expect.poll(() => colourInView(dashboard)).toEqual([255, 0, 0]);
      expect(await owner.evaluate('document.querySelectorAll("img[onerror]").length')).toBe(0);
      const marked = owner.call('wait_for', { selector: 'canvas[aria-label$="action highlighted"]' });
      await agent.call('click', { selector: 'button' });
      await marked;

      await owner.call('click', { selector: 'button[aria-label="Find in page"]' });
      await owner.call('fill', { selector: 'input[aria-label="Find in page"]', value: 'needle' });
      await dashboard.sees('1 of 2');
      expect(await agent.evaluate('scrollY')).toBeGreaterThan(1000);
      await owner.call('press_key', { key: 'Escape' });
      await owner.call('click', { selector: '[aria-label="Zoom in"]' });
      await dashboard.sees('110%');
      await owner.call('fill', {
        selector: '[role=combobox]',
        value: site.crossOrigin(site.page('<title>Second</title>')),
      });
      await owner.call('press_key', { key: 'Enter' });
      await dashboard.sees('Live view of Second');
      await dashboard.sees('100%');
      await owner.call('click', { selector: '[aria-label=Back]' });
      await dashboard.sees('110%');
      expect(await agent.call('current_title')).toBe(title);
      await owner.call('click', { selector: '.zoom' });
    },
  );

  test('asked by an agent, the owner signs in unseen and hands back', async () => {
    const { agent, owner, site, home, daemon } = dashboard;
    const recorder = async (method: string, body = {}) => {
      const headers = { authorization: `Bearer ${home.secret('owner-key')}`, 'content-type': 'application/json' };
      const response = await fetch(new URL(`/owner/recorder/${method}`, daemon.url), {
        method: 'POST',
        headers,
        body: JSON.stringify(body),
      });
      return (await response.json()).result;
    };
    const landing = site.page('<title>Welcome</title>');
    site.route('/session', (response) => response.writeHead(303, { location: landing }).end());
    await dashboard.open(SIGN_IN);
    const [{ id: tab }] = await agent.json('list_tabs');
    await recorder('start', { name: 'Sign in' });
    const asked = agent.error('ask_user', { message: 'Please sign in' });
    await dashboard.sees('test asks: “Please sign in”');
    await dashboard.sees('Live view of Sign in');
    expect((await owner.call('read_text')).includes('made by script')).toBe(name.includes('Safari'));

    await pressRow(dashboard, 0);
    await owner.call('type_text', { text: 'adaz' });
    await owner.call('press_key', { key: 'Backspace' });
    await owner.call('press_key', { key: 'Tab' });
    await owner.call('fill', { selector: '.key-catcher', value: PASSWORD });
    await pressRow(dashboard, 2);
    await owner.call('fill', { selector: 'select[aria-label=Options]', value: 'Pro' });
    await owner.call('click', { selector: 'text="Choose"' });
    await pressRow(dashboard, 3);
    await dashboard.sees('Remember you?');
    await owner.call('click', { selector: 'text="OK"' });
    await owner.call('wait_for', { text: 'Remember you?', gone: true });

    const other = await daemon.connect('other');
    for (const tool of ['read_text', 'screenshot', 'console_logs', 'reload'])
      expect(await other.error(tool, { tab })).toMatch(/^denied: Your user has taken over/);
    expect(await other.error('close_tab', { id: tab })).toMatch(/^denied/);
    expect(await other.json('list_tabs')).toMatchObject([{ id: tab, url: '', takenOver: true }]);

    await pressRow(dashboard, 4);
    await dashboard.sees('Live view of Welcome');
    expect(Object.fromEntries(new URLSearchParams(site.requestsTo('/session')[0]?.body))).toEqual({
      user: 'ada',
      pw: PASSWORD,
      plan: 'Pro',
      remember: 'true',
    });
    const [, id] = /^in_progress: .*hand the tab back.*id "(\w+)"/.exec(await asked) ?? [];
    await owner.call('click', { selector: 'text="Done"' });
    expect(await agent.call('resume', { id })).toBe(`handed back\nurl: ${landing}\ntitle: Welcome`);

    const { steps } = await recorder('read', await recorder('stop'));
    expect(
      steps
        .filter(({ tool }: { tool: string }) => tool === 'fill')
        .map((step: { arguments: { value: unknown } }) => step.arguments.value),
    ).toEqual(['ada', expect.objectContaining({ $secret: 'PASSWORD' }), 'Pro']);

    expect(site.requestsTo('/spy').length).toBeGreaterThan(0);
    const requests = await agent.json('network_log', { filter: '/spy' });
    const details = await Promise.all(
      requests.map((request: { id: string }) => agent.call('network_log', { id: request.id })),
    );
    expect(
      [await agent.call('console_logs'), await agent.call('dialog'), ...details, home.actionLog()].join(),
    ).not.toMatch(/typed|body-|Remember you|Hunter2|adaz/);
  });
});
