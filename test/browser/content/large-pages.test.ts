import { expect, test } from 'vitest';
import { useBrowser } from '../../support/browser.ts';
import { thorough } from '../../support/matrix.ts';

const browser = useBrowser();

const repeated = (count, html) => Array.from({ length: count }, (_, n) => html(n)).join('');

test('the first action on a large page reports its own change, and none from before it', async () => {
  const { agent, site } = browser;
  const change = site.held('/change');
  site.route('/changed', (response) => response.end());
  await browser.open(`<button onclick="row2500.append(' sold')">Sell</button>
    ${repeated(3000, (n) => `<p id=row${n}>Item <b>${n}</b></p>`)}
    <script>setTimeout(() => fetch('/change').then(() => (row7.append(' early'), fetch('/changed'))), 700)</script>`);
  // By then the daemon has read ahead, and what it keeps must not hide the change.
  await expect.poll(() => site.requestsTo('/change')).toHaveLength(1);
  change.release();
  await expect.poll(() => site.requestsTo('/changed')).toHaveLength(1);
  expect(await agent.call('click', { selector: 'button' })).toBe('clicked\n+ Item 2500 sold\n- Item 2500');
});

test.for([
  ['position: fixed; top: 40px; transform: translateX(-200%)', 'transform: none'],
  ['position: absolute; left: -9999px', 'left: 0'],
  ['font-size: 0', 'font-size: 16px'],
  ['color: white', 'color: black'],
])('text that a rule alone brings into sight is evidence of that click: %s', async ([hidden, shown]) => {
  await browser.open(`<style>#drawer { ${hidden} } :checked ~ div #drawer { ${shown} }</style><input type=checkbox>
    <div>${repeated(1100, (n) => `<p>Item <b>${n}</b></p>`)}<div><p id=drawer>Menu</p></div></div>`);
  const toggle = () => browser.agent.call('click', { selector: 'input' });
  expect(await toggle()).toContain('\n+ Menu\n');
  expect(await toggle()).toContain('\n+ (hidden: "Menu")\n');
});

test('a drawer that a rule alone moves out of sight is evidence of that click', async () => {
  await browser.open(`<style>nav { position: fixed; top: 0; right: 0 } :checked ~ div nav { right: -200px }</style><input type=checkbox>
    <div>${repeated(1100, (n) => `<p>Item <b>${n}</b></p>`)}<nav><p>Menu</p></nav></div>`);
  expect(await browser.agent.call('click', { selector: 'input' })).toContain('(hidden: "Menu")');
});

test('labels name their fields on a page of many, also once one has moved', async () => {
  const { agent } = browser;
  await browser.open(repeated(1200, (n) => `<label for=f${n}>Field ${n}</label><input id=f${n}>`));
  expect(await agent.outline()).toMatch(/textbox "Field 0" .*textbox "Field 1199" /s);
  await agent.evaluate(`document.querySelector('[for=f5]').htmlFor = 'f6'`);
  expect(await agent.outline()).toContain('textbox "Field 5 Field 6" ');
  expect(await agent.evaluate(`Object.hasOwn(f6, 'labels')`)).toBe(false);
});

thorough('past their limits, tools say what they left out or why they refuse, and the tab stays usable', async () => {
  const { agent } = browser;
  await browser.open(`<form>${'<input>'.repeat(201)}</form><button onclick="this.remove()">Go</button>
    <div hidden>${'<p><a href=/a>a</a></p>'.repeat(25_001)}</div>`);
  expect((await agent.result('list_links', { limit: 1 })).notes).toContain('The list stops at 20000 links');
  expect((await agent.result('list_forms')).notes).toContain("A form's list stops at 200 fields");
  expect(await agent.error('audit')).toMatch(/^unsupported: The page has 502\d\d elements.*more than 50000/);
  expect(await agent.call('click', { selector: 'button' })).toMatch(/^clicked\n- button "Go"/);
});
