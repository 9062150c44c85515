import { describe, expect, test } from 'vitest';
import { useBrowser } from '../../support/browser.ts';

const browser = useBrowser();
const FORM = `<form method=post action=/sent><input name=user aria-label=User required><input type=password name=pw><input type=checkbox name=keep>
  <button name=how value=button>Send</button></form>`;
const openForm = () => {
  browser.site.page('<title>Sent</title>', '/sent');
  browser.site.requests.length = 0;
  return browser.open(FORM);
};
const sent = () => browser.site.requestsTo('/sent').map(({ body }) => body);

test('fill_form fills each field and submits once, and logs no password', async () => {
  const { agent, home } = browser;
  await openForm();
  const fields = [
    { selector: '[name=user]', value: 'ada' },
    { selector: '[name=pw]', value: 'pw' },
    { selector: '[name=keep]', value: true },
  ];
  expect(await agent.call('fill_form', { fields, submit: true })).toMatch(
    /^\[name=user\]: filled\n.*\n.*\nsubmitted\n(The input was made by script.*\n)?url: .*\ntitle: Sent$/,
  );
  expect(sent()).toEqual(['user=ada&pw=pw&keep=on&how=button']);
  expect(home.actionLog()).toContain('{"selector":"[name=user]","value":"ada"},{"selector":"[name=pw]","value":"***"}');
});

test('fill_form goes on past a field that fails, and then submits nothing', async () => {
  await openForm();
  const fields = [
    { selector: 'button', value: 'x' },
    { selector: '[name=user]', value: 'ada' },
  ];
  expect(await browser.agent.error('fill_form', { fields, submit: true })).toMatch(
    /^invalid_argument: .*nothing was submitted.*\nbutton: .*\n\[name=user\]: filled/,
  );
  expect(sent()).toEqual([]);
});

test('submit names the fields that fail validation, and takes the focused form by default', async () => {
  const { agent } = browser;
  await openForm();
  expect(await agent.error('submit')).toMatch(/^not_found: No field has the focus/);
  expect(await agent.call('submit', { selector: 'form' })).toMatch(/fail validation:\ntextbox "User" \[e\d+\]: \w+/);
  await agent.call('fill', { selector: '[name=user]', value: 'ada' });
  await agent.evaluate('document.querySelector("button").remove()');
  expect(await agent.call('submit')).toMatch(/^submitted\nurl/);
  expect(sent()).toEqual(['user=ada&pw=']);
});

test('batch runs its steps in order, gates and logs each, and stops at the first error', async () => {
  const { agent, home } = browser;
  await openForm();
  home.writeSettings({ permissions: { clear_session: 'deny' } });
  const step = (tool: string, args = {}) => ({ tool, arguments: args });
  const fill = step('fill', { selector: '[name=pw]', value: 'batched-secret' });
  expect(
    await agent.error('batch', { steps: [fill, step('clear_session'), step('click', { selector: 'button' })] }),
  ).toMatch(/^denied: The batch stopped at step 2 of 3 .*\n1\. fill: filled\n.*\n2\. clear_session: denied/);
  expect(await agent.error('batch', { steps: [step('submit'), step('current_url')] })).toMatch(
    /stopped at step 1.*fail validation/s,
  );
  const finish = [step('fill', { selector: '[name=user]', value: 'ada' }), step('submit'), step('current_title')];
  expect(await agent.error('batch', { steps: [...finish, step('clik')] })).toMatch(
    /^invalid_argument: In step 4, so nothing has run/,
  );
  for (const lacking of [
    step('fill', { selector: 'input' }),
    step('type_text'),
    step('fill_form', { fields: [{ selector: 'input' }] }),
  ])
    expect(await agent.error('batch', { steps: [...finish, lacking] })).toMatch(
      /^invalid_argument: In step 4, so nothing has run: (value|text) is missing/,
    );
  expect(await agent.error('batch', { steps: [step('batch', { steps: finish })] })).toMatch(/^invalid_argument/);
  expect(sent()).toEqual([]);
  expect(await agent.call('batch', { steps: finish })).toMatch(/\n3\. current_title: Sent$/);
  const tools = home
    .actionLog()
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line).tool);
  expect(tools.slice(-4)).toEqual(['fill', 'submit', 'current_title', 'batch']);
  expect(home.actionLog()).not.toContain('batched-secret');
});

test.each([
  ['itself', `this.value = ''`, '#b: not filled as asked. The page changed it to "" as the focus left it'],
  ['an earlier field', `setTimeout(() => (a.value = ''), 50)`, '#a: not filled as asked'],
])('fill_form sends no form whose last field clears %s as it loses the focus', async (_, onBlur, expected) => {
  const { agent, site } = browser;
  await browser.open(
    `<form method=post action=/cleared><input id=a><input id=b onblur="${onBlur}"><button>Go</button></form>`,
  );
  const fields = ['#a', '#b'].map((selector) => ({ selector, value: 'Paris' }));
  expect(await agent.error('fill_form', { fields, submit: true })).toContain(expected);
  expect(site.requestsTo('/cleared')).toEqual([]);
});

test('fill_form names the fields that were not sent with the form', async () => {
  const { agent, site } = browser;
  await browser.open(`<form><input id=a name=a></form><form method=post action=${site.page('Thanks', '/partly')}>
    <input id=b name=b><input id=c name=c oninput="b.disabled = true"><button>Go</button></form>`);
  const fields = ['#a', '#b', '#c'].map((selector) => ({ selector, value: 'x' }));
  expect(await agent.call('fill_form', { fields, submit: true })).toMatch(
    /^#a: filled, but note: .*not send it.\n#b: filled, but note: .*not send it.\n#c: filled\nsubmitted/,
  );
  expect(site.requestsTo('/partly')).toMatchObject([{ body: 'c=x' }]);
});

test('type_text tells of a value that the page drops at Tab, and waits for the focus that an Enter moves', async () => {
  const { agent } = browser;
  await browser.open(`<input id=a aria-label=City onblur="value = ''"><input id=b
    onkeydown="event.key === 'Enter' && setTimeout(() => p.focus(), 150)"><input id=p type=password>`);
  expect(await agent.call('type_text', { selector: '#a', text: 'Paris\tada\nSekret05x' })).toMatch(
    /^typed, but note: The page changed textbox "City" \[e\d+\] to "" as the focus left it/,
  );
  expect(await agent.evaluate('[b.value, p.value]')).toEqual(['ada', 'Sekret05x']);
});

test('fill_form does not send a form again that its page sent as the focus left', async () => {
  const { agent, site } = browser;
  const url = site.page('<form method=post><input name=a onblur="form.submit()"><button>Go</button></form>', '/twice');
  await agent.call('navigate', { url });
  const fields = [{ selector: 'input', value: 'x' }];
  const answer = await agent.error('fill_form', { fields, submit: true });
  expect(answer).toContain('may have sent the form itself');
  expect(answer).not.toContain('nothing was submitted');
  expect(site.requestsTo('/twice').map(({ body }) => body)).toEqual(['', 'a=x']);
});

describe('fill_form, where a field loads another page,', () => {
  const send = (values) => ({
    fields: Object.entries(values).map(([selector, value]) => ({ selector, value })),
    submit: true,
  });

  test("does not send the next page's form", async () => {
    const { agent, site } = browser;
    const next = site.page(
      `<form method=post action=${site.page('Gone', '/erase')}><input><button>Erase</button></form>`,
    );
    await browser.open(`<form method=post action=${next}><input name=code oninput="form.submit()"></form>`);
    expect(await agent.error('fill_form', send({ input: '1234' }))).toMatch(
      /^not_actionable: Another page came before/,
    );
    expect(site.requestsTo('/erase')).toEqual([]);
  });

  test.for([
    ['', true],
    ['<iframe src=/postback></iframe>', true],
    ['', false],
    ['<iframe src=/postback></iframe>', false],
  ])('sends the form %s only if that page kept the earlier values (%s)', async ([around, keeps]) => {
    const { agent, site } = browser;
    const url = site.route('/postback', (response, _, body) => {
      const sent = new URLSearchParams(body);
      response.setHeader('content-type', 'text/html').end(`<form method=post>
        <input name=who value="${(keeps && sent.get('who')) || ''}"><select name=land onchange="form.submit()">
        <option>None<option ${sent.has('land') ? 'selected' : ''}>Peru</select><input name=town><button name=go>Go</button></form>`);
    });
    await (around ? browser.open(around) : agent.call('navigate', { url }));
    site.requests.length = 0;
    const { text } = await agent.result(
      'fill_form',
      send({ '[name=who]': 'Ada', select: 'Peru', '[name=town]': 'Lima' }),
    );
    const orders = site.requestsTo('/postback').filter(({ body }) => body.includes('go='));
    expect(orders.map(({ body }) => body)).toEqual(keeps ? ['who=Ada&land=Peru&town=Lima&go='] : []);
    expect(text).toMatch(keeps ? /\nsubmitted/ : /\[name=who\]: .*was not seen to hold its value/);
  });
});
