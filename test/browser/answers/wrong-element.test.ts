/** Input reaches only what the agent meant when it sent the call. */

import { describe, expect, test } from 'vitest';
import { useBrowser } from '../../support/browser.ts';
import { thorough } from '../../support/matrix.ts';

const browser = useBrowser();
const answer = async (tool, args) => (await browser.agent.result(tool, args)).text;
const value = (expression) => browser.agent.evaluate(expression);
const clicks = (...selectors) => ({ steps: selectors.map((selector) => ({ tool: 'click', arguments: { selector } })) });

describe('while a load is pending', () => {
  const STYLE = '<style>#act { position: absolute; left: 100px; top: 100px; width: 150px; height: 40px }</style>';
  let pages = 0;
  /** The next page has a harmful control where this one has a harmless one, and tells the server of any input. */
  async function leaving() {
    const heard = `/heard-${++pages}`;
    const next = browser.site.held(
      `/next-${pages}`,
      `${STYLE}<input id=act value="Delete account" autofocus onpointerdown="fetch('${heard}')" onkeydown="fetch('${heard}')" oninput="fetch('${heard}')">`,
    );
    await browser.open(`${STYLE}<a href=${next.url}>Export</a><input id=act value=Cancel>`);
    expect(await answer('click', { selector: 'a' })).toMatch(/not finished yet: loading/);
    const expectUntouched = async () => {
      await browser.agent.call('wait_for', { selector: '#act', value: 'Delete account' });
      expect(browser.site.requestsTo(heard)).toEqual([]);
    };
    return { next, expectUntouched };
  }

  test('no input goes to the page that comes', async () => {
    const { next, expectUntouched } = await leaving();
    const waiting = answer('click', { selector: '#act' });
    // The read takes no turn, and so returns once the click is under way.
    expect((await browser.agent.result('read_text')).notes).toContain('Another page is still loading');
    next.release();
    expect(await waiting).toMatch(/^stale_ref: .*nothing was sent/);
    await expectUntouched();
  });

  thorough('nor to one that has come since the last answer, until the agent has heard of it', async () => {
    const { next, expectUntouched } = await leaving();
    expect(await answer('press_key', { key: 'x' })).toMatch(/^not_actionable: .*still loading/);
    next.release();
    expect(await answer('click', { x: 150, y: 120 })).toMatch(/^stale_ref: .*nothing was sent/);
    await expectUntouched();
    expect(await answer('click', { selector: '#act' })).toMatch(/^clicked/);
  });
});

describe('after an earlier step', () => {
  const RENAMING = `<input type=checkbox id=edit onchange="act.textContent = 'Delete'">
    <button id=act onclick="pressed = this.textContent">Save</button><script>pressed = null</script>`;

  test('a batch does not press a button that it has renamed, and may once the agent has seen that', async () => {
    await browser.open(RENAMING);
    const save = await browser.agent.ref('button "Save"');
    expect(await answer('batch', clicks('#edit', save))).toMatch(
      /^stale_ref: The batch stopped at step 2.*now button "Delete"/,
    );
    expect(await value('pressed')).toBeNull();
    expect(await answer('click', { selector: save })).toMatch(/^clicked/);
  });

  test("a reading inside the batch, another agent's and a call sent at the same time show the agent nothing", async () => {
    await browser.open(RENAMING);
    const save = await browser.agent.ref('button "Save"');
    const [first, second] = clicks('#edit', save).steps;
    expect(await answer('batch', { steps: [first, { tool: 'accessibility_tree' }, second] })).toMatch(/^stale_ref/);

    await browser.open(RENAMING);
    const again = await browser.agent.ref('button "Save"');
    const other = await browser.daemon.connect('other');
    await other.call('click', { selector: '#edit' });
    expect(await answer('click', { selector: again })).toMatch(/^stale_ref/);

    const held = browser.site.held('/go-on');
    await browser.open(
      `${RENAMING}<script>fetching = () => fetch('${held.url}').then(() => document.body.append('Ready'))</script>`,
    );
    const third = await browser.agent.ref('button "Save"');
    const steps = [{ tool: 'eval_js', arguments: { script: 'fetching()' } }, ...clicks(third).steps];
    const earlier = answer('batch', { steps });
    await expect.poll(() => browser.site.requestsTo('/go-on')).toHaveLength(1);
    expect(await answer('click', { selector: '#edit' })).toContain(`button "Delete" [${third}]`);
    held.release();
    expect(await earlier).toMatch(/^stale_ref/);
  });

  test('fill_form does not fill a field that an earlier one has renamed', async () => {
    await browser.open(
      `<select id=kind onchange="amount.ariaLabel = 'Withdraw'"><option>In<option>Out</select><input id=amount aria-label=Deposit>`,
    );
    const fields = [
      { selector: '#kind', value: 'Out' },
      { selector: await browser.agent.ref('textbox "Deposit"'), value: '5' },
    ];
    expect(await answer('fill_form', { fields })).toMatch(/^stale_ref: Not every field/);
    expect(await value('amount.value')).toBe('');
  });
});

describe('a repeated control is known by its row', () => {
  const page = (row, around, records, next) => `<${around} id=list>${records.map(row).join('')}</${around}>
    <button id=more onclick='list.querySelectorAll("[data-name]").forEach((each, index) => each[each.localName == "input" ? "value" : "textContent"] = ${JSON.stringify(next)}[index])'>Next</button>
    <script>removed = 0; list.addEventListener('click', () => removed++)</script>`;
  const NAMES = [
    ['Ana', 'Ben'],
    ['Cleo', 'Dov'],
  ];

  test.for([
    ['a list', (name) => `<li><span data-name>${name}</span> <button>Remove</button>`, 'ul', ...NAMES],
    [
      'a table that numbers its rows',
      (name, n) => `<tr><td>${n}<td data-name>${name}<td><a href=#>Remove</a>`,
      'table',
      ...NAMES,
    ],
    [
      'cards',
      (name) => `<div><h3 data-name>${name}</h3><p>Member</p><div><button>Remove</button></div></div>`,
      'div',
      ...NAMES,
    ],
    ['a flat grid', (name) => `<span data-name>${name}</span><button>Remove</button>`, 'div', ...NAMES],
    ['rows of fields', (name) => `<p><input data-name value=${name}><button>Remove</button></p>`, 'div', ...NAMES],
    [
      'rows that differ by a number',
      (id) => `<li>Invoice <b data-name>${id}</b> <button>Remove</button>`,
      'ul',
      [17, 18],
      [19, 20],
    ],
    ['a list of one', (name) => `<li><span data-name>${name}</span> <button>Remove</button>`, 'ul', ['Ana'], ['Cleo']],
  ])('in %s', async ([, ...shape]) => {
    await browser.open(page(...shape));
    const [, ref] = /"Remove" \[(e\d+)/.exec(await browser.agent.outline());
    expect(await answer('batch', clicks('#more', ref))).toMatch(
      /^stale_ref: .*step 2.*in the row ".*(Ana|17).*in the row ".*(Cleo|19)/,
    );
    expect(await value('removed')).toBe(0);
  });

  test('a count that rises, and a state that the row itself switches, make it no other row', async () => {
    const row = (name) => `<tr><td>${name}<td class=count>1<td class=state>Active<td>
      <button onclick="closest('tr').querySelector('.count').textContent++">More</button>
      <button onclick="closest('tr').querySelector('.state').textContent = 'Paused'">Pause</button>`;
    await browser.open(`<table>${row('Pen')}${row('Ink')}</table>`);
    const [more, pause] = [await browser.agent.ref('button "More"'), await browser.agent.ref('button "Pause"')];
    await browser.agent.call('batch', clicks(more, more, pause, more));
    expect(await browser.agent.outline()).toContain('Pen | 4 | Paused');
  });
});

describe('when the page moves the focus', () => {
  const FIELDS =
    '<form onsubmit="sent = true; return false"><input id=guest aria-label=Guest value=Wren></form><input id=street aria-label=Street><script>sent = false;';

  test.for([
    ['as the field gets it', 'street.onfocus = () => setTimeout(() => guest.focus())'],
    ['at a key', 'street.onkeydown = ({ key }) => key == "M" && guest.focus()'],
    ['after some text', 'street.oninput = () => street.value.length == 4 && guest.focus()'],
  ])('%s, no key reaches the other field', async ([, script]) => {
    await browser.open(`${FIELDS}${script}</script>`);
    expect(await answer('type_text', { selector: '#street', text: '9 Mill Lane\n' })).toMatch(
      /^not typed as asked\. The page moved the focus to textbox "Guest"/,
    );
    expect(await value('[guest.value, sent]')).toEqual(['Wren', false]);
  });

  test('nor does a key, a paste or a fill', async () => {
    await browser.open(`${FIELDS}street.onfocus = () => setTimeout(() => guest.focus())</script>`);
    expect(await answer('press_key', { selector: '#street', key: 'Enter' })).toMatch(/^not pressed as asked/);
    expect(await answer('fill', { selector: '#street', value: 'Mill' })).toMatch(/^filled\n/);
    await answer('paste', { selector: '#street', text: ' Lane' });
    expect(await value('[guest.value, sent]')).toEqual(['Wren', false]);
  });
});
