/** The outline tells what a person sees: state, place and order, and not what is hidden. */
import { describe, expect, test } from 'vitest';
import { useBrowser } from '../support/browser.ts';

const t = useBrowser();
const bare = (text) => text.replace(/\[e\d+\]/g, '[e]');
const outlineOf = async (html, args = {}) => bare(await t.open(html).then(() => t.agent.outline(args)));
const pointer = 'style="cursor: pointer"';

test.for([
  [
    'an active tab',
    '<button class="tab active">A</button><button class="tab inactive">B</button>',
    'button "A" [e] active\nbutton "B" [e]',
  ],
  [
    "an entry's class",
    '<ul style="list-style: none"><li class=nav__item--current><a href=/a>A</a></ul>',
    'link "A" [e] current',
  ],
  ['a class of a CSS module', '<button class="_tab_1x _selected_1x">A</button>', 'button "A" [e] selected'],
  ['no state in a utility class', '<button class="active:bg-red add-on not-selected">A</button>', 'button "A" [e]'],
  [
    'a tab that only a style marks',
    '<p><button>A</button><button style="background: navy">B</button><button>C</button>',
    'button "A" [e]\nbutton "B" [e] highlighted\nbutton "C" [e]',
  ],
  ['an unread row', '<table><tr class=unread><td>Ana<td>Hi<tr><td>Ben<td>Yo</table>', 'Ana (unread) | Hi\nBen | Yo'],
  ['a bold entry', '<ul><li>A<li style="font-weight: bold">B<li>C</ul>', '- A\n- B (bold)\n- C'],
  [
    'a range',
    '<div role=slider aria-label=Heat aria-valuemin=10 aria-valuemax=38 aria-valuenow=25>·</div>',
    'slider "Heat" [e] min=10 max=38 value="25" text="·"',
  ],
  [
    'a tree grid',
    '<table role=treegrid><tr><th aria-sort=descending>Name<tr tabindex=0 aria-level=1 aria-expanded=true><td>Music<tr aria-level=2><td>Song</table>',
    'treegrid\n  Name (sorted descending)\n  clickable [e] level=1 expanded Music\n  row [e] level=2 Song',
  ],
  [
    'a clickable row, once',
    `<table><tr ${pointer}><td>A-1<td><a onclick="">Open</a><td><button style="opacity: 0">Remove</button></table>`,
    'clickable [e] A-1 | clickable "Open" [e] | button "Remove" [e] hidden',
  ],
  [
    'a link with no address in a row',
    `<div ${pointer}><p>Order 7</p><a>Track</a></div>`,
    'clickable "Order 7" [e]\n  clickable "Track" [e]',
  ],
  ["a symbol's tooltip", '<button title="Mark done">✓</button>', 'button "✓" [e] guess="Mark done"'],
  [
    'the label beside a field',
    '<div><label>Start</label><input placeholder=YYYY></div>',
    'Start\ntextbox "YYYY" [e] guess="Start"',
  ],
  [
    'only the tick that shows',
    `<style>i::after { content: '✓'; opacity: 0 } .a::after { opacity: 1 }</style><i class=a ${pointer}></i><i ${pointer}></i>`,
    'clickable "✓" [e]\nclickable [e]',
  ],
  [
    'a reversed column',
    '<div style="display: flex; flex-direction: column-reverse"><p>Last<p>First</div>',
    'First\nLast',
  ],
  ['an order', '<div style="display: grid"><p style="order: 2">Last<p>First</div>', 'First\nLast'],
  [
    'transparent text low in the viewport',
    '<p style="position: absolute; top: 700px; opacity: 0; transition: opacity 1s">Paid',
    '(hidden: "Paid")',
  ],
  [
    'white on a shape',
    '<svg height=40><rect width=80 height=40 fill=navy /><text x=10 y=25 fill=white>Seven</text></svg>',
    'Seven',
  ],
  [
    'white beside a shape',
    '<svg height=40><rect width=5 height=5 fill=navy /><text x=10 y=25 fill=white>Seven</text></svg>',
    '(hidden: "Seven")',
  ],
  [
    'what no scrolling reaches',
    '<div style="position: fixed; inset: 0">In<p style="position: absolute; top: 100%">Out</div>',
    'In\n(hidden: "Out")',
  ],
  [
    'an overlay with no role',
    '<button>Behind</button><div style="position: fixed; inset: 0; background: #0008"></div><div style="position: fixed; inset: 30%"><button>OK</button></div>',
    '(A modal dialog is open. The page behind it is left out.)\ndialog\n  button "OK" [e]',
  ],
  [
    "an app's own frame",
    '<div style="position: fixed; inset: 0; background: #eee"><button>OK</button></div>',
    'button "OK" [e]',
  ],
  [
    'no gap for an empty box',
    '<x-a style="display: block; height: 9px"></x-a><div style="padding: 9px"></div>Text',
    'Text',
  ],
])('the outline has %s', async ([, html, outline]) => expect(await outlineOf(html)).toBe(outline));

test('a closed shadow root is read, or gets a line', async () => {
  const outline = await outlineOf('<a-box><template shadowrootmode=closed><button>Renew</button></template></a-box>');
  expect(outline).toMatch(/Renew|closed shadow root, and was not read/);
});

test('a list that is virtual sideways gets a line', async () => {
  const cards = Array.from(
    { length: 6 },
    (_, n) => `<div style="position: absolute; left: ${n * 100}px; width: 90px">Card ${n}</div>`,
  );
  const list = (width) =>
    `<div style="width: 500px; overflow: auto"><div style="position: relative; width: ${width}px; height: 50px">${cards.join('')}</div></div>`;
  expect(await outlineOf(list(20_000))).toContain('Scroll it sideways');
  expect(await outlineOf(list(600))).not.toContain('Only about');
});

test('generated text is in every reading', async () => {
  await t.open(`<style>p::before { content: 'Overdue: ' }</style><p>Bill 7`);
  for (const [tool, args] of [
    ['read_page'],
    ['read_text'],
    ['find_in_page', { query: 'Overdue' }],
    ['get_element', { selector: 'text=Overdue' }],
  ])
    expect(await t.agent.call(tool, args), tool).toContain('Overdue:');
});

test('a repeated control names its row', async () => {
  const html = ['Apples', 'Pears', 'Plums'].map((name) => `<div><div>${name}</div><button>Buy</button></div>`).join('');
  expect(await outlineOf(html, { interactive: true })).toMatch(/^button "Buy" \[e\] row="Apples"\n.*Pears"\n.*Plums"$/);
  expect(bare(await t.agent.call('find', { query: 'Plums Buy' }))).toMatch(/^button "Buy" \[e\] row="Plums"/);
  expect(await t.agent.error('click', { selector: 'text=Buy' })).toMatch(/^ambiguous.*row="Pears"/s);
});

describe('text= finds', () => {
  test.for([
    [
      'words in two boxes',
      `<div id=it style="display: flex; cursor: pointer"><span>Tickets</span><span>58</span></div>`,
      'Tickets 58',
    ],
    ['a part of a placeholder', '<input id=it placeholder="Search tickets...">', 'Search tickets'],
    ['a control before plain words', '<div>Tags</div><button id=it title=Tags>★</button>', '"Tags"'],
    [
      'what is in an overlay',
      '<p>Travel</p><div style="position: fixed; inset: 0; background: #0008"><p id=it>Travel</p></div>',
      'Travel',
    ],
    [
      'what is in a menu over its namesake',
      '<button>Copy</button><div style="position: absolute; top: 0; width: 99px"><button id=it style="height: 50px">Copy</button></div>',
      'Copy',
    ],
  ])('%s', async ([, html, text]) => {
    await t.open(`${html}<script>onclick = ({ target }) => window.hit = target.closest('[id]')?.id</script>`);
    await t.agent.call('click', { selector: `text=${text}` });
    expect(await t.agent.evaluate('hit')).toBe('it');
  });
});
