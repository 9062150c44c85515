/** Fields, files and pages that take more than the plain way. */
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { describe, expect, test } from 'vitest';
import { useBrowser } from '../../support/browser.ts';
import { answer, pendingApprovals, pendingId } from '../../support/owner.ts';

const t = useBrowser();
const fill = (selector, value) => t.agent.call('fill', { selector, value });

describe.for([
  ['with roles', 'role=combobox tabindex=0', 'role=option'],
  ['with classes alone', 'class=select style="cursor: pointer"', 'style="cursor: pointer"'],
])('a dropdown %s', ([, opener, option]) => {
  const open = (onPick = 'box.textContent = this.textContent') =>
    t.open(`<p>Bern</p><div id=box ${opener} onclick="list.hidden = !list.hidden">Choose</div>
      <div id=list hidden>${['Berlin', 'Bern', 'Bernau'].map((name) => `<div ${option} onclick="${onPick}; list.hidden = true">${name}</div>`).join('')}</div>`);

  test('is filled in one call', async () => {
    await open();
    expect(await fill('#box', 'bern')).toMatch(/^filled\n/);
    expect(await t.agent.evaluate('box.textContent')).toBe('Bern');
    expect(await t.agent.call('fill_form', { fields: [{ selector: '#box', value: 'Berlin' }] })).toMatch(
      /^#box: filled\n/,
    );
  });

  test('says so where it has no such option, or does not take it', async () => {
    await open('0');
    expect(await fill('#box', 'Bern')).toMatch(/^filled, but not verified/);
    expect(await t.agent.error('fill', { selector: '#box', value: 'Ber' })).toMatch(
      /^not_found: Its list has no option "Ber"/,
    );
  });
});

test('a plain button is not clicked for a fill', async () => {
  await t.open('<button onclick="remove()">Delete</button>');
  expect(await t.agent.error('fill', { selector: 'button', value: 'x' })).toMatch(/holds no value/);
});

test('a mask that goes by keys, and a list that opens at a key', async () => {
  await t.open(`<input id=city onkeyup="hints.textContent = value + 'rto'"><p id=hints></p><input id=phone><script>let digits = '';
    const draw = (k = 0) => phone.value = '(___) ___'.replace(/_/g, () => digits[k++] ?? '_');
    phone.oninput = () => draw();
    phone.onkeydown = (event) => { if (/^\\d$/.test(event.key)) event.preventDefault(), digits += event.key, draw() }</script>`);
  expect(await fill('#city', 'Po')).toContain('+ Porto');
  expect(await fill('#phone', '202555')).toMatch(/^filled\n.*\(202\) 555/s);
});

test('a multiple select takes a list', async () => {
  await t.open('<select multiple><option>Salt, fine<option>Oil<option>Rice</select>');
  expect(await fill('select', ['Salt, fine', 'Rice'])).toContain('value="Salt, fine, Rice"');
});

test.for(['html { zoom: .8 }', 'div { zoom: 1.5 }'])('a page under %s is clicked and filled', async (style) => {
  await t.open(
    `<style>${style}</style><div style="margin: 1500px 400px"><button onclick="textContent = 'Done'">Go</button><input></div>`,
  );
  expect(await t.agent.call('click', { selector: 'button' })).toContain('+ button "Done"');
  expect(await fill('input', '2')).toMatch(/^filled\n/);
});

test('a folder is uploaded, once the owner has seen what is in it', async () => {
  const album = join(t.home.root, 'album');
  mkdirSync(join(album, 'sub'), { recursive: true });
  for (const name of ['a.txt', 'sub/b.txt', '.hidden']) writeFileSync(join(album, name), name);
  await t.open(
    `<input type=file webkitdirectory onchange="this.after([...files].map((file) => file.webkitRelativePath).sort().join(' '))">`,
  );
  const id = pendingId(await t.agent.error('upload_file', { selector: 'input', path: album }));
  expect(await pendingApprovals(t.home)).toMatchObject([
    { facts: { folder: album, holds: '2 files', 'file 2 of 2': 'sub/b.txt' } },
  ]);
  await answer(t.home, 'approve', id);
  expect(await t.agent.call('resume', { id })).toMatch(/^uploaded\n.*\+ album\/a\.txt album\/sub\/b\.txt$/ms);
});

test('a screenshot takes a whole scroller, or says that it has not', async () => {
  await t.open(
    '<div id=terms style="width: 400px; height: 200px; overflow: auto"><div style="height: 900px"></div></div>',
  );
  expect((await t.agent.result('screenshot', { selector: '#terms' })).text).toContain('scrolled out of sight');
  const path = await t.agent.call('screenshot', { selector: '#terms', full_page: true, filename: 'terms' });
  const { width, height } = await sharp(path).metadata();
  expect(height / width).toBeCloseTo(900 / 400, 0);
});

test('an empty text counts as omitted, wherever it has no meaning', async () => {
  await t.open('<input value=Ivo>');
  expect(await t.agent.call('fill', { selector: 'input', value: '', secret: '', tab: '' })).toMatch(/^filled\n/);
  expect(await t.agent.evaluate('document.querySelector("input").value')).toBe('');
  expect(
    (await t.agent.result('screenshot', { selector: '', filename: '', compare: '', full_page: '' })).image,
  ).toBeDefined();
  expect(await t.agent.call('wait_for', { idle: true, selector: '', text: '', url: '', value: '' })).toMatch(
    /^matched/,
  );
});

test('no answer holds half an emoji', async () => {
  await t.open(`<p id=p></p><script>document.title = p.textContent = 'picnic 🧺'.slice(0, -1) + '…'</script>`);
  for (const [tool, args] of [
    ['accessibility_tree'],
    ['read_page'],
    ['current_title'],
    ['eval_js', { script: 'p.textContent' }],
  ])
    expect(await t.agent.call(tool, args), tool).toContain('picnic \ufffd…');
  expect((await t.agent.json('list_tabs'))[0].title).toBe('picnic \ufffd…');
});

test('the network log has the bodies of a Blob and a Request', async () => {
  await t.open('Page');
  await t.agent.evaluate(`Promise.all([fetch('/blob', { method: 'POST', body: new Blob(['{"token":"abc12345","n":1}']) }),
    fetch(new Request('/request', { method: 'PUT', body: 'plain words' })), fetch('/bytes', { method: 'POST', body: new Uint8Array(9) })])`);
  const bodyOf = async (filter) =>
    (await t.agent.json('network_log', { id: (await t.agent.json('network_log', { filter }))[0].id })).requestBody;
  await expect
    .poll(() => Promise.all(['/blob', '/request', '/bytes'].map(bodyOf)))
    .toEqual(['{"token":"***","n":1}', 'plain words', '(9 bytes)']);
  expect(t.site.requestsTo('/request')).toMatchObject([{ body: 'plain words' }]);
});
