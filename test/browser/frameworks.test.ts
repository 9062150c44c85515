import { describe, expect, test } from 'vitest';
import { serveApp } from '../support/apps.ts';
import { useBrowser } from '../support/browser.ts';

const browser = useBrowser();
const MIXED_SCRIPTS = '😀 👩‍👩‍👧 中文 שלום مرحبا';

const open = async (app: string) => browser.agent.call('navigate', { url: await serveApp(browser.site, app) });
const state = () => browser.agent.evaluate('state()');
const fill = (selector: string, value: unknown) => browser.agent.call('fill', { selector, value });
const type = (selector: string, text: string) => browser.agent.call('type_text', { selector, text });
const click = async (label: string) => browser.agent.call('click', { selector: await browser.agent.ref(label) });

/** Fills, and expects no remark that the value is another. */
async function fillExactly(selector: string, value: unknown): Promise<void> {
  expect.soft(await fill(selector, value)).not.toMatch(/The page kept|could not be read back/);
}

describe('React', () => {
  test('controlled inputs of every kind take a value', async () => {
    await open('react');
    const values = { name: MIXED_SCRIPTS, notes: 'a\nb', size: 'l', gift: true, volume: '70', day: '2030-01-31' };
    for (const [id, value] of Object.entries(values)) await fillExactly(`#${id}`, value);
    expect(await state()).toMatchObject(values);
    await fillExactly('#name', '');
    await type('#notes', 'c');
    expect(await state()).toMatchObject({ name: '', notes: 'a\nbc' });
  });

  test('fill tells when the app rewrites the value', async () => {
    await open('react');
    expect(await fill('#code', 'ab1')).toContain('The page kept "AB1" instead.');
    expect(await state()).toMatchObject({ code: 'AB1' });
  });

  test('a div with onClick has a ref, and a click waits for the fetch of an effect', async () => {
    browser.site.route('/user', (response) => setTimeout(() => response.end('Ada Lovelace'), 200));
    await open('react');
    await click('clickable "Add a card"');
    expect(await click('button "Load user"')).toContain('+ Ada Lovelace');
    expect(await state()).toMatchObject({ cards: 1, user: 'Ada Lovelace' });
  });

  test('a ref does not hit the entry that took over its element', async () => {
    const { agent } = browser;
    await open('react');
    const pear = await agent.ref('button "Remove Pear"');
    await agent.evaluate('document.querySelector("li button").click()');
    expect(await agent.error('click', { selector: pear })).toMatch(/^stale_ref: .*Remove Plum/);
    await click('button "Remove Pear"');
    expect(await state()).toMatchObject({ fruits: ['Plum'] });
  });
});

test('Vue: v-model follows every kind of field, also where it is lazy', async () => {
  await open('vue');
  await fillExactly('#city', 'Oslo');
  expect(await state()).toMatchObject({ city: 'Oslo' });
  const values = { '#name': MIXED_SCRIPTS, '#age': 42, '#size': 'Large', '[value=egg]': true, '[value=card]': 'cash' };
  for (const [selector, value] of Object.entries(values)) await fillExactly(selector, value);
  await type('#city', ' S');
  await click('clickable "Add a card"');
  expect(await state()).toEqual({
    name: MIXED_SCRIPTS,
    city: 'Oslo S',
    age: 42,
    size: 'l',
    toppings: ['egg'],
    pay: 'cash',
    cards: 1,
  });
});

test('Lit: fields and slotted buttons work inside nested shadow roots', async () => {
  await open('lit');
  await fillExactly('text-field', MIXED_SCRIPTS);
  await type(await browser.agent.ref('textbox "Name"'), '!');
  expect(await click('button "Save profile"')).toContain(`+ Saved: ${MIXED_SCRIPTS}!`);
  expect(await state()).toEqual({ name: `${MIXED_SCRIPTS}!`, saved: `${MIXED_SCRIPTS}!` });
});

describe('masked inputs', () => {
  test('imask takes bare and formatted values, more keys, and an empty value', async () => {
    await open('masks');
    expect(await fill('#phone', '5551234567')).toContain('The page kept "(555) 123-4567" instead.');
    await fillExactly('#card', '1234 5678');
    expect(await state()).toMatchObject({ phone: '5551234567', card: '12345678' });
    await fillExactly('#phone', '(444) 987');
    await type('#phone', '6543');
    await fill('#card', '');
    expect(await state()).toMatchObject({ phone: '4449876543', card: '' });
    await type('#card', '8765');
    expect(await state()).toMatchObject({ card: '8765' });
    await open('masks');
    await type('#card', '12');
    expect(await state()).toMatchObject({ card: '12' });
  });

  test('text that ends in underscores is not taken for a mask', async () => {
    await open('react');
    await fillExactly('#name', '__');
    await type('#name', 'init__');
    await type('#name', '.py');
    expect(await state()).toMatchObject({ name: '__init__.py' });
  });

  test('a mask that takes only keys is filled, replaced and cleared', async () => {
    await open('masks');
    for (const value of ['12/30', '01/29', '']) {
      await fillExactly('#expiry', value);
      expect(await state()).toMatchObject({ expiry: value.replace('/', '') });
    }
  });
});
