import { expect, test } from 'vitest';
import { useBrowser } from '../../support/browser.ts';
import { IF_HIDDEN, NO_CHANGE } from '../../support/engine.ts';

const browser = useBrowser();
const fill = (selector: string, value: unknown) => browser.agent.call('fill', { selector, value });
const refuse = (selector: string, value: string) => browser.agent.error('fill', { selector, value });

test('fill replaces the value of every kind of field', async () => {
  await browser.open(`<form id=f><input name=text value=old><textarea name=area>old</textarea><input type=number name=number>
    <select name=one><option value=fr>France<option value=es>Spain</select><select name=many multiple><option>a<option>b<option>c</select>
    <input type=checkbox name=box><label><input type=radio name=size value=s checked>Small</label><label><input type=radio name=size value=l>Large</label>
    <input type=range name=range><input type=date name=date><input type=color name=color><input name=cleared value=old></form>`);
  const values = {
    text: '😀 中文 שלום',
    area: 'a\nb',
    number: 1.5,
    one: 'Spain',
    many: 'a, c',
    box: true,
    range: '70',
    date: '2030-01-31',
    color: '#ff0000',
    cleared: '',
  };
  for (const [name, value] of Object.entries(values))
    expect(await fill(`[name=${name}]`, value)).toMatch(/^filled\n(The input was made by script.*\n)?\+/);
  await fill('[value=s]', 'Large');
  expect(await browser.agent.evaluate('[...new FormData(f)].map((pair) => pair.join("="))')).toEqual([
    ...['text=😀 中文 שלום', 'area=a\nb', 'number=1.5', 'one=es', 'many=a', 'many=c', 'box=on', 'size=l'],
    ...['range=70', 'date=2030-01-31', 'color=#ff0000', 'cleared='],
  ]);
  expect(await fill('[name=one]', 'fr')).toContain('value="France"');
  expect(await fill('[name=box]', 'true')).toBe(`filled\n${NO_CHANGE}${IF_HIDDEN}`);
});

test('fill sends a trusted input event and one change event', async () => {
  const { agent } = browser;
  await browser.open(
    `<script>log = []</script><input oninput="log.push(event.isTrusted)" onchange="log.push('change')"><button>Next</button>`,
  );
  await fill('input', 'a');
  expect(await agent.evaluate('log')).toEqual([true, 'change']);
  await agent.call('click', { selector: 'button' });
  expect(await agent.evaluate('log')).toEqual([true, 'change']);
});

test('fill says so where the page kept something else, and refuses what cannot be filled', async () => {
  await browser.open(`<input id=short maxlength=3><input id=later oninput="setTimeout(() => this.value = 'reset', 100)"><input id=fixed readonly>
    <select><option>France</select><input type=date><input type=number><input type=checkbox><button>Go</button>`);
  expect(await fill('#short', 'abcdef')).toContain('The page kept "abc" instead.');
  expect(await fill('#later', 'mine')).toContain('The page kept "reset" instead.');
  expect(await refuse('#fixed', 'a')).toMatch(/^not_actionable: .*read-only/);
  expect(await refuse('select', 'Peru')).toMatch(/^not_found: .*Choose from "France"/);
  expect(await refuse('[type=date]', '01/02/2030')).toMatch(/^invalid_argument: .*2030-01-31/);
  expect(await refuse('[type=number]', 'ten')).toMatch(/^invalid_argument/);
  expect(await refuse('[type=checkbox]', 'maybe')).toMatch(/^invalid_argument/);
  expect(await refuse('button', 'a')).toMatch(/^invalid_argument: .*holds no value/);
});

test('fill moves a slider made of plain elements', async () => {
  await browser.open(
    `<div role=slider tabindex=0 aria-valuenow=5 onkeydown="this.ariaValueNow = +this.ariaValueNow + (event.key == 'ArrowUp' ? 1 : -1)">o</div>`,
  );
  expect(await fill('div', '2')).toMatch(/^filled\n(The input was made by script.*\n)?\+ slider \[e\d+\] value="2"/);
});

test('type_text appends key by key, and waits for a debounced search', async () => {
  const { agent, site } = browser;
  site.route('/search', (response, { url }) =>
    response.end(`Results for ${decodeURIComponent(url?.split('=')[1] ?? '')}`),
  );
  await browser.open(`<input type=search value=ca><input type=email id=mail value=a@b><p id=out></p><script>keys = 0; let timer;
    const box = document.querySelector('input');
    box.onkeydown = (event) => { keys += event.isTrusted };
    box.oninput = () => { clearTimeout(timer); timer = setTimeout(async () => out.textContent = await (await fetch('/search?q=' + box.value)).text(), 450) }</script>`);
  expect(await agent.call('type_text', { selector: '[type=search]', text: 'T😀é!' })).toContain(
    '+ Results for caT😀é!',
  );
  expect(await agent.evaluate('keys')).toBe(4);
  expect(await agent.call('type_text', { selector: '#mail', text: '.org' })).toContain('value="a@b.org"');
});

test('press_key sends keys and chords, and tells where the focus went', async () => {
  const { agent } = browser;
  await browser.open(`<script>log = []; onkeydown = (event) => log.push((event.ctrlKey ? '^' : '') + (event.shiftKey ? '!' : '') + event.key)</script>
    <form onsubmit="log.push('sent'); return false"><input><input type=submit value=Send></form>`);
  await agent.call('press_key', { selector: 'input:first-child', key: 'enter' });
  await agent.call('press_key', { key: 'Control+K' });
  await agent.call('press_key', { key: 'ArrowLeft', modifiers: ['shift'] });
  expect(await agent.evaluate('log.filter((key) => !/Control|Shift/.test(key))')).toEqual([
    'Enter',
    'sent',
    '^k',
    '!ArrowLeft',
  ]);
  await agent.call('type_text', { text: 'old' });
  await agent.call('press_key', { key: 'Meta+A' });
  expect(await agent.call('type_text', { text: 'new' })).toContain('value="new"');
  expect(await agent.call('press_key', { key: 'Tab' })).toMatch(/^pressed\nfocus: button "Send"/);
  expect(await agent.error('press_key', { key: 'Entre' })).toMatch(/^invalid_argument: .*Enter/);
});

test.for([
  ['select', '<select onchange="leave()"><option>Stay<option>Go</select>'],
  ['input', '<input oninput="leave()">'],
])("a fill reports the navigation that the %s's script starts", async ([selector, html]) => {
  const next = browser.site.page('<title>Next</title>');
  await browser.open(`${html}<script>leave = () => { location = '${next}' }</script>`);
  expect(await browser.agent.call('fill', { selector, value: 'Go' })).toContain(`url: ${next}\ntitle: Next`);
});

test('a text of many lines goes into a textarea in one piece, exactly, with real events', async () => {
  const { agent } = browser;
  await browser.open(`<textarea id=area>old</textarea><textarea id=short maxlength=9></textarea>
    <textarea id=locked onbeforeinput="return false">kept</textarea><div id=editable contenteditable>old</div>
    <script>heard = []; for (const type of ['beforeinput', 'input', 'change'])
      area.addEventListener(type, (event) => heard.push([type, event.isTrusted, event.data?.length, area.value.length]))</script>`);
  const lines = Array.from({ length: 5000 }, (_, index) => (index % 7 ? `  <b>line</b>\t${index} ` : ''));
  const value = `${lines.join('\n')}\n\n`;
  expect(await agent.call('fill', { selector: '#area', value })).not.toContain('kept');
  expect(await agent.evaluate('heard')).toEqual([
    ['beforeinput', true, value.length, 3],
    ['input', true, value.length, value.length],
    ['change', false, null, value.length],
  ]);
  expect(await agent.evaluate(`area.value === ${JSON.stringify(value)}`)).toBe(true);
  await agent.call('fill', { selector: '#area', value: 'short again' });
  expect(await agent.evaluate('area.value')).toBe('short again');

  expect(await agent.call('fill', { selector: '#short', value })).toContain('The page kept "\\n  <b>lin" instead.');
  expect(await agent.call('fill', { selector: '#locked', value })).toContain('The page kept "kept" instead.');
  expect(await agent.call('fill', { selector: '#editable', value })).not.toContain('kept');
  expect(await agent.evaluate('[editable.children.length, editable.children[1].textContent]')).toEqual([
    5002,
    lines[1],
  ]);
});
