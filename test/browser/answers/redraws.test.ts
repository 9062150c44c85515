// biome-ignore-all lint/suspicious/noTemplateCurlyInString: the pages' own templates
/** A redraw is no change: refs survive it, and never pass to another record. */
import { describe, expect, test } from 'vitest';
import { useBrowser } from '../../support/browser.ts';

const t = useBrowser();
const click = (selector) => t.agent.call('click', { selector });
const changes = (answer) => answer.split('\n').filter((line) => /^[+-] /.test(line));
/** `view` is a template over `s`. Each handler changes `s`, and all is drawn anew. */
const app = (state, view) =>
  t.open(`<div id=app></div><script>const s = ${JSON.stringify(state)}; window.hits = [];
    function draw() { app.innerHTML = \`${view}\` } app.addEventListener('click', draw); draw()</script>`);
const refsOf = async (label) =>
  [...(await t.agent.outline()).matchAll(new RegExp(`${label} \\[(e\\d+)\\]`, 'g'))].map(([, ref]) => ref);
const each = (list, item) => `\${${list}.map((x, i) => \`${item}\`).join('')}`;

test('equal controls keep their refs, and only the new lines are evidence', async () => {
  await app(
    { asks: false },
    `${each('[...Array(60)]', '<button onclick="hits.push(${i})">Folder ${i}</button>')}
    <p><button onclick="s.asks = true">Delete account</button></p>\${s.asks ? '<h2>Really?</h2><button>Yes</button>' : ''}`,
  );
  const third = await t.agent.ref('button "Folder 3"');
  expect(changes(await click('text=Delete account'))).toEqual([
    '+ heading 2 "Really?"',
    expect.stringMatching(/^\+ button "Yes"/),
  ]);
  await click(third);
  expect(await t.agent.evaluate('hits')).toEqual([3]);
});

describe.for([
  ['a table', (rows) => `<table>${rows('<tr><td>${x}<td>BUTTON')}</table>`],
  ['cards', (rows) => rows('<div><b>${x}</b><div>BUTTON</div></div>')],
  ['a flat list', (rows) => rows('<span>${x}</span>BUTTON')],
])('in %s', ([, around]) => {
  const list = (names) =>
    app(
      { names },
      `<p><button id=sort onclick="s.names.reverse()">Sort</button><button id=turn onclick="s.names = s.names.map((x) => x + 0)">Turn</button></p>
      <div>${around((row) => each('s.names', row.replace('BUTTON', `<button onclick="hits.push(...s.names.splice(\${i}, 1))">Remove</button>`)))}</div>`,
    );

  test('a ref follows its record through a removal and a sort', async () => {
    await list(['Ana', 'Ben', 'Cleo', 'Dev']);
    const [ana, ben, , dev] = await refsOf('button "Remove"');
    await click(ben);
    await click('#sort');
    for (const ref of [ana, dev]) await click(ref);
    expect(await t.agent.evaluate('hits')).toEqual(['Ben', 'Ana', 'Dev']);
    expect(await t.agent.error('click', { selector: ben })).toMatch(/^stale_ref/);
  });

  test.for([[['Item 1', 'Item 2', 'Item 3']], [['Draft', 'Draft', 'Draft']]])(
    'among %j it is stale on the next page',
    async ([names]) => {
      await list(names);
      const [first] = await refsOf('button "Remove"');
      await click('#turn');
      expect(await t.agent.error('click', { selector: first })).toMatch(/^stale_ref/);
    },
  );
});

test.for(['<h2>${s.who}</h2>', '<p>${s.who}</p>'])(
  "under %s one record's button does not become the next one's",
  async (title) => {
    await app({ who: 'Ana' }, `${title}<button>Delete</button> <button onclick="s.who = 'Ben'">Next</button>`);
    const ref = await t.agent.ref('button "Delete"');
    await click('text=Next');
    expect(await t.agent.error('click', { selector: ref })).toMatch(/^stale_ref/);
  },
);

test("one row's menu is not another's", async () => {
  await app(
    { at: -1 },
    `${each("['Ana', 'Ben']", '<p>${x} <button id=m${i} onclick="s.at = ${i}">More</button></p>')}
    \${s.at < 0 ? '' : '<div role=menu style="position: absolute; left: 200px; top: ' + s.at * 40 + 'px"><button>Delete</button></div>'}`,
  );
  await click('#m0');
  const ref = await t.agent.ref('button "Delete"');
  expect(await click('#m1')).toContain('+ button "Delete"');
  expect(await t.agent.error('click', { selector: ref })).toMatch(/^stale_ref/);
});

test('a switch that only a class shows says that it changed', async () => {
  await app(
    { on: [true, false] },
    `<style>.switch { width: 36px; height: 20px; cursor: pointer }</style>
    ${each("['Mentions', 'Digests']", `<div><span>\${x}</span><div class="switch \${s.on[i] ? 'on' : ''}" onclick="s.on[\${i}] = !s.on[\${i}]"></div></div>`)}`,
  );
  expect(await t.agent.outline()).toMatch(/\] on guess="Mentions".*\] off guess="Digests"/s);
  const [, ref] = await refsOf('clickable');
  expect(changes(await click(ref))).toEqual([`+ clickable [${ref}] on guess="Digests"`]);
});

test('a field that is drawn anew at each input keeps its ref', async () => {
  await t.open(
    `<div id=app></div><script>function draw(v) { app.innerHTML = '<input aria-label=Search oninput="draw(value)" value=' + v + '>' } draw('""')</script>`,
  );
  const selector = await t.agent.ref('textbox "Search"');
  for (const value of ['abc', 'xyz'])
    expect(await t.agent.call('fill', { selector, value })).toBe(
      `filled\n+ textbox "Search" [${selector}] value="${value}"`,
    );
});

describe('evidence', () => {
  test('shows the changed cells of a long row, and the changed words of a long text', async () => {
    const cells = ['Item name', 'Long description', 'Quantity ordered', 'Discount given', 'Price'];
    const words = Array.from({ length: 150 }, (_, index) => `word${index}`).join(' ');
    await t.open(`<table><tr><th>${cells.join('<th>')}<tr>${cells.map((_, index) => `<td><input id=c${index} value=0>`).join('')}</table>
      <p>${words.replace('word90', '<b id=sum>none</b>')}</p><script>c4.oninput = () => sum.textContent = 'total ' + c4.value</script>`);
    const fields = [
      { selector: '#c0', value: 'Red' },
      { selector: '#c4', value: '450' },
    ];
    const answer = await t.agent.call('fill_form', { fields });
    expect(answer).toMatch(/\+ textbox \[e\d+\] value="Red".* \| … \| textbox \[e\d+\] value="450"/);
    expect(answer).toMatch(/\+ …word86 .* total 450 word91/);
  });

  const many = each('(s.done ? [...Array(80)] : [])', '<p><a href="/${i}">Result number ${i}</a></p>');
  test.for([
    ['a toast', '<div style="position: fixed; bottom: 0">Saved it</div>', '+ Saved it'],
    ['an overlay', '<div style="position: fixed; inset: 0; background: #0008"><p>Sure?</p></div>', '+ dialog'],
    ['a changed text', '<p>Footer</p><p>Count: 80</p>', '+ Count: 80'],
  ])('puts %s first', async ([, late, line]) => {
    await app({}, `<button onclick="s.done = true">Go</button>${many}\${s.done ? '${late}' : '<p>Footer</p>'}`);
    expect(changes(await click('button'))[0]).toBe(line);
  });

  test('gives a view that replaces the last as a new page', async () => {
    await app(
      { view: 'Mail' },
      `<button onclick="s.view = 'Task'">Go</button>${each('[...Array(9)]', '<p>${s.view} ${i}</p>')}`,
    );
    const { text, notes } = await t.agent.result('click', { selector: 'button' });
    expect([changes(text), notes]).toEqual([[], `The new page:\n${await t.agent.outline()}`]);
  });

  test('tells that an option has moved to another list', async () => {
    await t.open(`<div role=listbox aria-label=Keep><div role=option id=o>Tea</div><div role=option>Milk</div></div>
      <button onclick="bin.append(o); disabled = true">Move</button><div role=listbox aria-label=Discard id=bin><div role=option>Soda</div></div>`);
    expect(await click('button')).toMatch(/moved: option "Tea" \[e\d+\], now in listbox "Discard"/);
  });
});
