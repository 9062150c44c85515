/** A field is called filled only where it holds the value, and a flow stops where that is not known. */

import { describe, expect, test } from 'vitest';
import { useBrowser } from '../../support/browser.ts';
import { hasOwnWindow } from '../../support/engine.ts';
import { thorough } from '../../support/matrix.ts';

const browser = useBrowser();
const answer = async (tool, args) => (await browser.agent.result(tool, args)).text;
const value = (expression) => browser.agent.evaluate(expression);
const form = (fields) =>
  `<form onsubmit="sent = Object.fromEntries(new FormData(this)); return false">${fields}<button>Send</button></form><script>sent = null</script>`;
const send = (values) =>
  answer('fill_form', {
    fields: Object.entries(values).map(([name, value]) => ({ selector: `[name=${name}]`, value })),
    submit: true,
  });

test('amounts that a mask changes are not sent', async () => {
  await browser.open(
    form(
      `<input name=rent oninput="value = (value.replace(/\\D/g, '') / 100).toFixed(2)"><input name=fee oninput="value = '-' + value.replace('-', '')">`,
    ),
  );
  expect(await send({ rent: '1,250', fee: '100' })).toMatch(
    /nothing was submitted.*\n.*not filled as asked.*"12\.50".*\n.*not filled as asked.*"-100"/,
  );
  expect(await value('sent')).toBeNull();
  expect(await answer('type_text', { selector: '[name=fee]', text: '5' })).toMatch(/^typed\n/);
  await answer('eval_js', { script: 'document.forms[0].reset()' });
  expect(await answer('type_text', { selector: '[name=fee]', text: '100' })).toMatch(/^not typed as asked/);
  expect(await answer('type_text', { selector: '[name=rent]', text: '1250' })).toMatch(/^not typed as asked/);
});

test("an amount that could be read two ways is not verified, unless the page's language settles it", async () => {
  const field = `<input name=sum onchange="value = Number(value).toLocaleString('de')">`;
  await browser.open(form(field));
  expect(await send({ sum: '1250' })).toMatch(
    /^not_actionable: Not every field was verified.*\n.*filled, but not verified/,
  );
  await browser.open(`<html lang=de>${form(field)}`);
  expect(await send({ sum: '1250' })).toMatch(/kept "1\.250" instead\.\nsubmitted/);
});

test('a slider that writes 30.0 holds 30', async () => {
  await browser.open(`<div role=slider tabindex=0 aria-valuenow=28.0 style="height: 20px"
    onkeydown="this.ariaValueNow = (Number(this.ariaValueNow) + (event.key == 'ArrowUp' ? 0.5 : -0.5)).toFixed(1)"></div>`);
  expect(await answer('fill', { selector: 'div', value: '30' })).toMatch(/^filled\n/);
});

describe('a field that goes', () => {
  test.for([
    ['fill', { value: 'Bo' }, /^filled, but not verified\. The value was sent once, and the field then went/],
    ['paste', { text: 'Bo' }, /^pasted, but not verified\./],
    ['type_text', { text: 'B' }, /^typed, but not verified\./],
    ['type_text', { text: 'Bo' }, /^not typed as asked\..*Only 1 of 2 keys/],
  ])('gets its input once: %s %j', async ([tool, args, expected]) => {
    await browser.open('<input oninput="saves++; this.remove()"><script>saves = 0</script>');
    expect(await answer(tool, { selector: 'input', ...args })).toMatch(expected);
    expect(await value('saves')).toBe(1);
  });

  test('is not mistaken for the one that takes its place', async () => {
    await browser.open(
      `<p id=box><input aria-label=Name oninput="box.innerHTML = '<input aria-label=Age autofocus>'; box.firstChild.focus()">`,
    );
    expect(await answer('type_text', { selector: 'input', text: 'Bo' })).toMatch(/^not typed as asked/);
    expect(await value('box.firstChild.value')).toBe('');
  });

  test('with its page is verified only if the next page has its value', async () => {
    const sorted = browser.site.page('<select name=order><option>Old<option selected>New</select>');
    for (const [url, expected] of [
      [sorted, /^filled\n/],
      [browser.site.page('Thanks'), /^filled, but not verified/],
    ]) {
      await browser.open(`<select name=order onchange="location = '${url}'"><option>Old<option>New</select>`);
      expect(await answer('fill', { selector: 'select', value: 'New' })).toMatch(expected);
    }
  });
});

describe('a field that is drawn anew', () => {
  test.for([
    ['once', `box.addEventListener('input', () => city.replaceWith(city.cloneNode()), { once: true })`],
    [
      'at each key',
      'box.oninput = () => { box.innerHTML = `<input id=city aria-label=City value="` + city.value + `">` }',
    ],
  ])('%s takes the whole text', async ([, script]) => {
    await browser.open(`<p id=box><input id=city aria-label=City></p><script>${script}</script>`);
    expect(await answer('type_text', { selector: '#city', text: 'Tromso' })).toMatch(/^typed\n/);
    expect(await value('city.value')).toBe('Tromso');
    expect(await answer('fill', { selector: await browser.agent.ref('textbox "City"'), value: 'Oslo' })).toMatch(
      /^filled\n/,
    );
  });

  test('without its value is not filled', async () => {
    await browser.open(`<p id=box oninput="innerHTML = '<input name=city>'"><input name=city></p>`);
    expect(await answer('fill', { selector: 'input', value: 'Oslo' })).toMatch(
      /^not filled as asked\. The page kept ""/,
    );
  });
});

describe('work that a field starts', () => {
  thorough("a request that hangs does not turn off the next field's wait", async () => {
    const { url } = browser.site.held('/hang');
    await browser.open(
      form(
        `<input name=street oninput="fetch('${url}')"><input name=zip oninput="setTimeout(() => (shipping.value = '4.90'), 350)"><input name=shipping type=hidden>`,
      ),
    );
    expect(await send({ street: 'Mill', zip: '1' })).toMatch(/\nsubmitted\n.*not finished yet: GET \S+hang/s);
    expect(await value('sent.shipping')).toBe('4.90');
  });

  const capping = (ms) =>
    `<input name=sum oninput="clearTimeout(window.timer); timer = setTimeout(() => (value = Math.min(10, value)), ${ms})">`;

  test('a debounce is waited for, also before a form is sent', async () => {
    await browser.open(form(`${capping(800)}<input name=note>`));
    expect(await answer('fill', { selector: '[name=sum]', value: '50' })).toMatch(
      /^not filled as asked\. The page kept "10"/,
    );
    expect(await send({ sum: '60', note: 'x' })).toMatch(/nothing was submitted/);
  });

  test('a longer one is named, and wait_for waits for it', async () => {
    await browser.open(capping(3000));
    expect(await answer('fill', { selector: 'input', value: '50' })).toMatch(
      /\nset for later, so more may follow: a timer of 3000 ms/,
    );
    await browser.agent.call('wait_for', { idle: true, idle_ms: 0 });
    expect(await value('document.querySelector("input").value')).toBe('10');
  });
});

test('a fill says so while the load may still overwrite it', async () => {
  const { url, release } = browser.site.held('/title');
  await browser.open(
    `<input id=field><script>setTimeout(() => fetch('${url}').then(() => (field.value = 'Theirs')), ${hasOwnWindow ? 4000 : 0})</script>`,
  );
  expect(await answer('fill', { selector: 'input', value: 'Mine' })).toMatch(
    /the page's load may still overwrite a value/,
  );
  release();
  await browser.open('<input><script>1</script>');
  expect(await answer('fill', { selector: 'input', value: 'Mine' })).not.toMatch(/overwrite/);
});

test.for([
  ['a scroll that snaps back', { tool: 'scroll', arguments: { selector: '#snaps', dy: 20 } }],
  ['a fill that is not verified', { tool: 'fill', arguments: { selector: '#goes', value: 'x' } }],
  ['such a form', { tool: 'fill_form', arguments: { fields: [{ selector: '#goes', value: 'x' }] } }],
  ['a load that brings no page', { tool: 'navigate', arguments: { url: '/empty' } }],
])('a batch stops after %s', async ([, step]) => {
  const empty = browser.site.route('/empty', (response) => response.writeHead(204).end());
  await browser.open(`<button onclick="pressed = true">Go</button><input id=goes oninput="this.remove()"><script>pressed = false</script>
    <div id=snaps style="height: 200px; overflow: auto; scroll-snap-type: y mandatory">${'<p style="height: 200px; margin: 0; scroll-snap-align: start"></p>'.repeat(4)}</div>`);
  const steps = [
    step.tool === 'navigate' ? { ...step, arguments: { url: empty } } : step,
    { tool: 'click', arguments: { selector: 'button' } },
  ];
  expect(await answer('batch', { steps })).toMatch(/^not_actionable: The batch stopped at step 1/);
  expect(await value('pressed')).toBe(false);
});
