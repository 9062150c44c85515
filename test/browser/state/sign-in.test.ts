import { readFileSync } from 'node:fs';
import sharp from 'sharp';
import { expect, test } from 'vitest';
import { useBrowser } from '../../support/browser.ts';

const browser = useBrowser();
const PASSWORD = 'c0rrect horse&"battery';

test('an agent signs in from refs, follows a link into a new tab, reads it and takes a screenshot', async () => {
  const { agent, site, home, daemon } = browser;
  const login = site.page(`<title>Sign in</title><form method=post action=/session>
    <label>Email <input name=email></label><label>Password <input type=password name=password></label>
    <button>Sign in</button></form>`);
  site.route('/session', (response, _, body) => {
    const isRight = new URLSearchParams(body).get('password') === PASSWORD;
    response
      .writeHead(303, isRight ? { 'set-cookie': 'sid=s3ss10nvalue; HttpOnly', location: '/home' } : { location: login })
      .end();
  });
  site.page('<title>Home</title><a href=/report target=_blank>Report</a>', '/home');
  site.route('/report', (response, { headers }) => {
    const text = headers.cookie === 'sid=s3ss10nvalue' ? 'Revenue is up' : 'Signed out';
    response.setHeader('content-type', 'text/html').end(`<body style="background:#0080ff"><h1>${text}</h1>`);
  });

  await agent.call('navigate', { url: login });
  await agent.call('fill', { selector: await agent.ref('textbox "Email"'), value: 'ada@example.com' });
  await agent.call('fill', { selector: await agent.ref('textbox "Password"'), value: PASSWORD });
  expect(await agent.call('click', { selector: await agent.ref('button "Sign in"') })).toBe(
    `clicked\nurl: ${site.origin}/home\ntitle: Home`,
  );
  const opened = await agent.call('click', { selector: await agent.ref('link "Report"') });
  const [, id, url] = /new tab (\w+): (\S+)/.exec(opened) ?? [];
  expect(url).toBe(`${site.origin}/report`);
  expect(await agent.call('switch_tab', { id })).toBe('switched');
  expect(await agent.call('read_text')).toBe('Revenue is up');

  const { image } = await agent.result('screenshot');
  const pixel = await sharp(image).extract({ left: 400, top: 400, width: 1, height: 1 }).raw().toBuffer();
  expect([...pixel.subarray(0, 3)].map((value) => Math.round(value / 64))).toEqual([0, 2, 4]);
  const saved = await agent.call('screenshot', { filename: 'report' });
  expect(saved).toBe(`${home.downloads}/report.png`);
  expect(readFileSync(saved).subarray(1, 4).toString()).toBe('PNG');

  const log = home.actionLog();
  expect(log).toContain('ada@example.com');
  for (const secret of ['c0rrect', 's3ss10nvalue', daemon.token]) expect(log).not.toContain(secret);
  const entries = log
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  expect(entries.find(({ tool }) => tool === 'click')).toMatchObject({
    time: expect.stringMatching(/^\d{4}-/),
    client: 'test',
    tab: 't1',
    url: login,
    arguments: { selector: expect.stringMatching(/^e\d+$/) },
    result: 'clicked',
    evidence: [`url: ${site.origin}/home`, 'title: Home'],
    durationMs: expect.any(Number),
    outcome: 'ok',
  });
});

test('a password stays masked when it is typed, shown, echoed or sent in a URL, except to eval_js', async () => {
  const { agent, site, home } = browser;
  site.page('sent', '/sent');
  await browser.open(`<form action=/sent><input id=p type=password name=x oninput="echo.textContent = 'is ' + this.value"></form>
    <button onclick="p.type = 'text'">Show</button><p id=echo></p>`);
  const answers = [
    await agent.call('type_text', { selector: '#p', text: 'Tr0ub4dor' }),
    await agent.call('click', { selector: 'text=Show' }),
    await agent.outline(),
    await agent.call('read_text'),
  ];
  expect(await agent.evaluate('p.value')).toBe('Tr0ub4dor');
  answers.push(await agent.call('press_key', { selector: '#p', key: 'Enter' }), await agent.call('current_url'));
  expect(answers.join()).toContain('value="***"');
  expect(answers.join() + home.actionLog()).not.toContain('Tr0ub4dor');
});

test('typed text stays out of the log until its target is known, and so do credentials in URLs and scripts', async () => {
  const { agent, site, home } = browser;
  await agent.call('navigate', {
    url: `${site.page('<input id=u oninput=p.focus()><input id=p type=password>')}?access_token=tok123&q=shoes`,
  });
  await agent.error('fill', { selector: 'e999999', value: 'nowhere-typed' });
  await agent.error('fill', { selector: '#p', valeu: 'misspelt-typed' });
  await agent.call('press_key', { selector: '#p', key: '§' });
  await agent.call('eval_js', { script: 'document.cookie = "a=cookie-in-script"; document.cookie' });
  await agent.call('type_text', { selector: '#u', text: '1moved-on' });
  const log = home.actionLog();
  expect(log).toContain('access_token=***&q=shoes');
  for (const secret of ['tok123', 'moved-on', 'nowhere-typed', 'misspelt-typed', '§', 'cookie-in-script'])
    expect(log).not.toContain(secret);
});
