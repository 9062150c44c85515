/** The same steps by real input and by script must give the same events and the same end state. */

import { afterAll, beforeAll, expect, test } from 'vitest';
import { Home } from '../support/daemon.ts';
import { sample } from '../support/matrix.ts';
import { SafariStandIn } from '../support/safari.ts';
import { Site } from '../support/site.ts';

const TYPES = `pointerover pointerenter pointerout pointerleave pointerdown pointerup gotpointercapture lostpointercapture
  mouseover mouseenter mouseout mouseleave mousedown mouseup click dblclick focus blur input change submit toggle`;

/** Every page has a corner where the pointer starts, so that both kinds come from the same place. */
const page = (html) => `<!doctype html><body style="margin: 60px; font: 16px DejaVu Sans">${html}
  <i id=corner style="position: fixed; left: 0; top: 0; width: 20px; height: 20px"></i><script>
  log = [];
  for (const type of ${JSON.stringify(TYPES.split(/\s+/))}) document.addEventListener(type, (event) => {
    const { target, button, buttons, detail, shiftKey } = event;
    const facts = /down|up|click/.test(type) ? [button, buttons, detail, shiftKey] : [];
    if (target.id) log.push([type, target.id, ...facts].join(' '));
  }, true);
  endState = () => ({
    // After a drag, the X server tells MiniBrowser that its own idle pointer lies elsewhere.
    log: log.join().replace(/(,(pointer|mouse)(out|leave) \\w+)+$/, '').split(','),
    focus: document.activeElement.id,
    selected: String(getSelection()),
    fields: [...document.querySelectorAll('input,textarea,select')].map((f) => [f.value, f.checked, f.selectionStart, f.selectionEnd]),
    text: document.body.innerText,
  });
</script>`;

const click = (selector, more = {}) => ['click', { selector, ...more }];
const box = (id, more = '') => `<div id=${id} style="width: 200px; height: 40px" ${more}>${id}</div>`;
const CASES = [
  ['a button in a box', '<div id=box><button id=b><b id=label>Go</b></button></div>', [click('#label')]],
  ['a label', '<label id=l for=c>Agree</label> <input id=c type=checkbox>', [click('#l')]],
  ['radio buttons', '<input id=a type=radio name=r checked><input id=b type=radio name=r>', [click('#b')]],
  ['a form', '<form id=f onsubmit="return false"><button id=b>Send</button></form>', [click('#b')]],
  ['a summary', '<details id=d><summary id=s>More</summary>Inside</details>', [click('#s')]],
  ['a caret in a field', '<input id=f value="alpha beta gamma delta">', [click('#f'), ['type_text', { text: '|' }]]],
  [
    'a caret in an email field',
    '<input id=f type=email value="alpha beta gamma delta">',
    [click('#f'), ['type_text', { text: 'x' }]],
  ],
  [
    'a caret in a textarea',
    '<textarea id=f rows=3>one two\nthree four five six\nseven</textarea>',
    [click('#f'), ['type_text', { text: '|' }]],
  ],
  [
    'a caret in an editor',
    '<p id=e contenteditable style="width: 150px">alpha beta gamma</p>',
    [click('#e'), ['type_text', { text: '|' }]],
  ],
  ['a double click on a word', '<span id=s>alpha betagamma delta</span>', [click('#s', { count: 2 })]],
  ['a double click in a field', '<input id=f value="alpha betagamma delta">', [click('#f', { count: 2 })]],
  ['a triple click', '<p id=p style="width: 150px">alpha beta gamma</p>', [click('#p', { count: 3 })]],
  ['a click beside a field', `<input id=f>${box('away')}`, [click('#f'), ['type_text', { text: 'a' }], click('#away')]],
  ['a prevented mousedown', `<input id=f>${box('tool', 'onmousedown="return false"')}`, [click('#f'), click('#tool')]],
  ['a prevented pointerdown', box('pad', 'onpointerdown="return false"'), [click('#pad')]],
  ['a click with Shift', '<button id=b>Go</button>', [click('#b', { modifiers: ['shift'] })]],
  ['a range', '<input id=r type=range value=0 max=10>', [click('#r')]],
  [
    'a hover menu',
    '<style>a { display: none } #m:hover a { display: block }</style><div id=m><p id=t>Menu</p><a id=a>Item</a></div>',
    [['hover', { selector: '#t' }]],
  ],
  [
    'a drag with pointer capture',
    box(
      'from',
      'onpointerdown="this.setPointerCapture(event.pointerId); return false" onpointerup="this.append(event.clientY)"',
    ) + box('to'),
    [['drag', { from: '#from', to: '#to' }]],
  ],
  ['a drag over text', box('from') + box('to'), [['drag', { from: '#from', to: '#to' }]]],
];

const site = new Site();
const homes = [new Home(), new Home()];
const agents = [];
beforeAll(async () => {
  await site.listen();
  const real = await (await homes[0].start(['--engine', 'minibrowser'])).connect();
  agents.push(real, (await new SafariStandIn(homes[1], { state: 'behind' }).start()).agent);
});
afterAll(() => Promise.all(homes.map((home) => home.remove())).then(() => site.close()));

test.for(sample(CASES, 10))('%s', async ([, html, steps]) => {
  const url = site.page(page(html));
  const [real, byScript] = await Promise.all(
    agents.map(async (agent) => {
      await agent.call('navigate', { url });
      await agent.call('hover', { selector: '#corner' });
      await agent.evaluate('log.length = 0');
      const answers = [];
      for (const step of steps) answers.push(await agent.call(...step));
      return { wasByScript: answers[0].includes('by script'), ...(await agent.evaluate('endState()')) };
    }),
  );
  expect(real.wasByScript).toBe(false);
  expect(byScript).toEqual({ ...real, wasByScript: true });
});
