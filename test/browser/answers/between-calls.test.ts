/** What a page does out of the agent's sight: in a frame, between two calls, or between a press and its click. */

import { describe, expect, test } from 'vitest';
import { useBrowser } from '../../support/browser.ts';
import { thorough } from '../../support/matrix.ts';

const browser = useBrowser();
const answer = async (tool, args) => (await browser.agent.result(tool, args)).text;
const value = (expression) => browser.agent.evaluate(expression);

thorough("a frame's load is waited for, or named in the action and in a reading", async () => {
  const next = browser.site.held('/paid', '<h1>Paid</h1>');
  const form = browser.site.page(`<form method=post action=${next.url}><button id=pay>Pay</button></form>`);
  await browser.open(`<iframe src=${form}></iframe>`);
  expect(await answer('click', { selector: '#pay' })).toContain('not finished yet: loading a frame');
  expect((await browser.agent.result('read_text')).notes).toContain('another page in a frame');
  next.release();
  await browser.agent.call('wait_for', { idle: true });
  expect(await answer('read_text')).toContain('Paid');
});

describe('input to a point or to the focus is withheld', () => {
  let pages = 0;
  test.for([
    ['the focus has moved', 'chat.focus()', 'type_text', { text: 'x' }],
    ['the route has changed', "history.pushState(0, '', '/settings')", 'click', { x: 20, y: 15 }],
  ])('once %s', async ([, change, tool, args]) => {
    const go = browser.site.held(`/go-${++pages}`, '');
    const done = `/done-${pages}`;
    await browser.open(`<input id=first><input id=chat>`);
    await value(`first.focus() || void fetch('${go.url}').then(() => { ${change}; fetch('${done}') })`);
    go.release();
    await expect.poll(() => browser.site.requestsTo(done).length).toBe(1);
    expect(await answer(tool, args)).toMatch(/^stale_ref: .*nothing was sent/);
    expect(await answer(tool, args)).toMatch(/^(typed|clicked)/);
  });
});

describe('a form', () => {
  const form = (field) =>
    browser.open(
      `<form onsubmit="sent = amount.value; return false"><input id=amount ${field}><button>Pay</button></form><script>var sent = 'nothing'</script>`,
    );

  test('is not sent with a value that the Enter made the page change', async () => {
    await form('onchange="value = Math.min(value, 100)"');
    expect(await answer('type_text', { selector: '#amount', text: '250\n' })).toMatch(/^not typed as asked.*"100"/);
    expect(await value('sent')).toBe('nothing');
  });

  test('nor with one that changed as its button took the focus, until the click is repeated', async () => {
    await form('onblur="value = Math.min(value, 100)"');
    await answer('fill', { selector: '#amount', value: '250' });
    expect(await answer('click', { selector: 'button' })).toMatch(/^not clicked as asked.*"250" to "100"/);
    expect(await value('sent')).toBe('nothing');
    expect(await answer('click', { selector: 'button' })).toMatch(/^clicked/);
    expect(await value('sent')).toBe('100');
  });

  test('that fails validation names the field', async () => {
    await form('required aria-label=Amount');
    expect(await answer('click', { selector: 'button' })).toMatch(
      /^not clicked as asked.*validation: textbox "Amount"/,
    );
  });
});

test.for([
  ['an outer row', '<ul><li><h3>Order @</h3><ul><li>Invoice %</li></ul></li></ul>'],
  ['the row above', '<table><tbody><tr><td>@</td></tr><tr><td>Actions %</td></tr></tbody></table>'],
  ['a number', '<ul><li><b>Ann</b> <i>#10@</i> %</li></ul>'],
  ['a select', '<ul><li><select><option>Person @</select> %</li></ul>'],
  ['the end of a long text', `<ul><li>${'The same words. '.repeat(30)} <b>#@</b> %</li></ul>`],
])('a reused control is refused where %s names its record', async ([, html]) => {
  await browser.open(`${html}<script>
    const list = document.querySelector('ul,tbody');
    list.innerHTML = [1, 2, 3].map((id) => list.innerHTML.replace('@', id).replace('%', '<button>Delete</button>')).join('');
    var presses = 0;
    list.onclick = () => {
      presses++;
      const texts = document.createTreeWalker(list, NodeFilter.SHOW_TEXT);
      while (texts.nextNode()) texts.currentNode.data = texts.currentNode.data.replace(/\\d$/, (id) => +id + 1);
    };
  </script>`);
  const refs = (await answer('accessibility_tree')).match(/(?<="Delete" \[)e\d+/g);
  const steps = refs.slice(0, 2).map((selector) => ({ tool: 'click', arguments: { selector } }));
  expect(await answer('batch', { steps })).toMatch(/^stale_ref: The batch stopped at step 2/);
  expect(await value('presses')).toBe(1);
});

test('an effect that no outline shows is named', async () => {
  const effects = {
    'a cookie was written': "document.cookie = 'consent=1'",
    'a password field changed': "secret.value = 'other'",
    'a style sheet changed': "document.styleSheets[0].insertRule('p { color: red }')",
    'Wrong code (shown again)': "problem.textContent = 'Wrong code'",
  };
  const buttons = Object.values(effects).map((script, index) => `<button id=b${index} onclick="${script}">Go</button>`);
  await browser.open(
    `<style></style><input id=secret type=password value=first><p id=problem role=alert>Wrong code</p>${buttons.join('')}`,
  );
  for (const [index, words] of Object.keys(effects).entries())
    expect(await answer('click', { selector: `#b${index}` })).toContain(words);
});
