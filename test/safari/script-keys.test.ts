/** Keys made by script, against real keys: the same steps must give the same events and the same end state. */

import { afterAll, beforeAll, expect, test } from 'vitest';
import type { Agent } from '../support/agent.ts';
import { Home } from '../support/daemon.ts';
import { sample } from '../support/matrix.ts';
import { SafariStandIn } from '../support/safari.ts';
import { Site } from '../support/site.ts';

/** Logs each event, and at each `keyup` how the focused element stands. It gives the focus to `#start`. */
const RECORDER = `<script>
  const log = [];
  const focused = (element = document.activeElement) => {
    const inner = (element.shadowRoot ?? element.contentDocument)?.activeElement;
    return inner ? focused(inner) : element;
  };
  const standing = (element = focused()) => {
    const { id, value, checked, selectionStart, selectionEnd, isContentEditable, innerHTML } = element;
    if (isContentEditable) return [id, innerHTML, getSelection().anchorOffset, getSelection().focusOffset];
    return [id, value, checked, selectionStart, selectionEnd];
  };
  const FACTS = 'key code keyCode which charCode location shiftKey ctrlKey altKey metaKey inputType data'.split(' ');
  const TYPES = 'keydown keypress keyup textInput beforeinput input change focusin focusout click submit invalid cancel';
  document.getElementById('start')?.focus();
  for (const type of TYPES.split(' ')) addEventListener(type, (event) => {
    const facts = FACTS.filter((name) => event[name]).map((name) => name + '=' + event[name]);
    log.push([type, event.composedPath()[0].id, ...facts, ...(type === 'keyup' ? standing() : [])].join(' '));
  }, true);
  let submits = '';
  addEventListener('submit', (event) => {
    event.preventDefault();
    submits += event.target.id + ':' + (event.submitter?.id ?? '') + ' ';
  });
</script>`;

/**
 * A string is a chord for `press_key`, and `{ text }` goes to `type_text`. `{ until }` waits for an expression, since a
 * real key that comes during the last one's animation lands a pixel or two off.
 */
type Step = string | { text: string } | { until: string };

interface Case {
  html: string;
  steps: Step[];
  /** An expression, and what it must come to. This keeps two runs that both did nothing from passing. */
  ends: [expression: string, value: unknown];
  /** Lines of the log that a script can't match. */
  differsIn?: RegExp;
}

const TALL = '<div style="height:5000px"></div>';

const SAME_AS_REAL: Record<string, Case> = {
  'typing, with each sort of key': {
    html: '<input id=start>',
    steps: [{ text: 'aZ 0!;"\\é' }, 'Shift+1', 'Alt+x', 'F2'],
    ends: ['start.value', 'aZ 0!;"\\é!'],
  },
  'the caret, and deleting': {
    html: '<input id=start value="one two three four">',
    steps: [
      'End',
      'Control+Backspace',
      'ArrowLeft',
      'Backspace',
      'Control+Shift+ArrowLeft',
      { text: 'X' },
      'Home',
      'Delete',
      'Control+Delete',
      'Shift+End',
      'Control+Backspace',
    ],
    ends: ['start.value', ''],
  },
  'maxlength, readonly, number fields and select all': {
    html: '<input id=start maxlength=2><input id=fixed readonly value=ro><input id=n type=number step=2 max=14>',
    steps: [{ text: 'abc\tx' }, 'Backspace', { text: '\t12' }, 'ArrowUp', 'ArrowUp', 'Control+a', { text: '7' }],
    ends: ['[start.value, fixed.value, n.value]', ['ab', 'ro', '7']],
  },
  'lines in a textarea': {
    html: '<textarea id=start></textarea>',
    steps: [{ text: 'ab\ncd' }, 'Shift+Enter', 'ArrowUp', 'Shift+ArrowUp', 'Delete', 'Control+End', 'Control+Enter'],
    ends: ['start.value', 'cd\n'],
  },
  'lines in an editor': {
    html: '<div id=start contenteditable></div>',
    steps: [{ text: 'a b\nc' }, 'Shift+Enter', { text: 'de' }, 'Backspace', 'Control+Home', 'Control+Delete'],
    ends: ['start.innerText.trim()', 'b\nc\nd'],
  },
  'the caret stays in view': {
    html: `<textarea id=start rows=3>${'line\n'.repeat(40)}</textarea><input id=narrow size=5 onkeydown="reached = scrollLeft">
      <div id=editor contenteditable style="height:50px;overflow:auto">${'line<br>'.repeat(40)}</div>`,
    steps: ['Control+Home', 'Control+End', { text: `\t${'w'.repeat(20)}\t` }, 'Control+End'],
    ends: ['[start.scrollTop > 400, reached > 50, editor.scrollTop > 400]', [true, true, true]],
  },
  'a page that prevents each stage, and moves the focus': {
    html: `<input id=start><input id=other><script>
      for (const [type, text] of Object.entries({ keydown: 'a', keypress: 'b', textInput: 'c', beforeinput: 'd' }))
        start.addEventListener(type, (event) => (event.key ?? event.data) === text && event.preventDefault());
      start.addEventListener('beforeinput', (event) => event.inputType === 'deleteWordBackward' && event.preventDefault());
      start.addEventListener('keydown', (event) => event.key === 'Tab' ? event.preventDefault() : event.key === 'f' && other.focus());
      other.oninput = () => Promise.resolve().then(() => start.focus());
    </script>`,
    steps: [{ text: 'abcde\t' }, 'Control+Backspace', { text: 'fg' }, { selector: '#start', text: 'g' }],
    ends: ['[start.value, other.value]', ['eg', '']],
    // A real key that is withheld has been sent, and a listener that came before the page script still hears it.
    differsIn: /other key=g/,
  },
  'the order of Tab': {
    html: `<input id=late tabindex=2 value=late><input id=start tabindex=1><input disabled><input hidden><p inert><input></p>
      <input tabindex=-1><input type=radio name=r><input id=on type=radio name=r checked>
      <p><template shadowrootmode=open><input id=shadowed></template></p><iframe srcdoc="<input id=framed>"></iframe><input id=last>`,
    steps: [{ text: '\tx\t\t\ty\t' }, 'Shift+Tab'],
    ends: ['[late.value, focused().id, focused().value]', ['x', 'framed', 'y']],
    // A Tab that leaves a frame is let go in that frame, since each document makes its own events.
    differsIn: /^keyup last/,
  },
  'implicit submit': {
    html: `<form id=a><input id=start><button type=button tabindex=-1></button><button id=go tabindex=-1></button></form>
      <form id=b><input id=only></form><form id=c><input id=first><input tabindex=-1></form>
      <form id=d><input id=off><button disabled></button></form>`,
    steps: [{ text: 'x\n\t\n\t\n\t\n' }],
    ends: ['submits', 'a:go b: '],
  },
  'Space and Enter': {
    html: `<button id=start>b</button><input id=box type=checkbox><details id=more><summary id=s>s</summary></details><a id=link href=#to>l</a>${TALL}`,
    steps: [{ text: ' \n\t \t \t\n' }],
    ends: ['[box.checked, more.open, location.hash, scrollY]', [true, true, '#to', 0]],
  },
  'radio buttons and a range': {
    html: '<input id=start type=radio name=r><input type=radio name=r disabled><input id=b type=radio name=r><input id=range type=range>',
    steps: ['ArrowDown', 'ArrowRight', 'ArrowUp', 'Tab', 'PageUp'],
    ends: ['range.value', '60'],
  },
  selects: {
    html: `<select id=start><option>Ant<option disabled>Bat<option>Cat<option>Cow<option>Dog<option>Eel</select>
      <select id=list size=3><option>Ant<option>Bat<option>Cat</select>`,
    steps: ['ArrowDown', 'End', 'PageUp', { text: 'do\tb' }, 'ArrowDown'],
    ends: ['[start.value, list.value]', ['Dog', 'Cat']],
  },
  'Escape, in a search field in a modal dialog': {
    // With no opener to give it back to, the focus would go at the next frame, before the key's release or after.
    html: '<input id=a><dialog id=modal><input id=start type=search value=x><input id=b></dialog><script>a.focus(); modal.showModal()</script>',
    steps: ['Escape', 'Tab', 'Escape'],
    ends: ['[start.value, modal.open]', ['', false]],
  },
  'Escape on a popover': {
    html: '<button id=start popovertarget=tip>b</button><p id=tip popover>tip</p>',
    steps: ['Enter', 'Escape'],
    ends: ['tip.matches(":popover-open")', false],
  },
  'paging a scroller': {
    html: `<div id=start tabindex=0 style="height:200px;overflow:auto">${TALL}</div>${TALL}`,
    steps: [
      'PageDown',
      { until: 'start.scrollTop === 160' },
      'Space',
      { until: 'start.scrollTop === 320' },
      'ArrowDown',
    ],
    ends: ['[start.scrollTop, scrollY]', [354, 0]],
  },
  'paging the page': {
    html: TALL,
    steps: ['End'],
    ends: ['scrollY + innerHeight === document.documentElement.scrollHeight', true],
  },
  'date and time fields': {
    html: '<input id=start><input id=day type=date><input id=time type=time value=03:04>',
    steps: [{ text: '\t12\t25\t2030' }, 'ArrowUp', { text: '\t11' }],
    ends: ['[day.value, time.value]', ['2031-12-25', '11:04']],
    // The engine holds `change` back while a part is typed, and announces the focus anew when a script sets the value.
    differsIn: /^(change|focusin|focusout) (day|time)/,
  },
};

/** What real keys in MiniBrowser can't show. */
const BY_SCRIPT_ALONE: Record<string, Case> = {
  'undo and redo, which MiniBrowser binds to no key': {
    html: '<input id=start oninput="values.push(value)"><script>const values = []</script>',
    steps: [{ text: 'ab' }, 'Control+z', 'Control+Shift+z'],
    ends: ['values', ['a', 'ab', '', 'ab']],
  },
  'the chords of a Mac': {
    html: `<input id=start value="one two three"><script>Object.defineProperty(navigator, 'platform', { value: 'MacIntel' })</script>`,
    steps: ['Meta+ArrowRight', 'Alt+Backspace', 'Alt+ArrowLeft', 'Meta+Backspace', 'Alt+é'],
    ends: ['start.value', 'étwo '],
  },
  'a date and a time typed straight through': {
    html: '<input id=start type=datetime-local><input id=next type=date>',
    steps: [{ text: '122520302:30p\t1/2/2031' }],
    ends: ['[start.value, next.value]', ['2030-12-25T14:30', '2031-01-02']],
  },
};

const homes = [new Home(), new Home()] as const;
const site = new Site();
let real: Agent;
let scripted: Agent;

beforeAll(async () => {
  await site.listen();
  [real, { agent: scripted }] = await Promise.all([
    homes[0].start(['--engine', 'minibrowser']).then((daemon) => daemon.connect()),
    new SafariStandIn(homes[1], { input: 'dropped' }).start(),
  ]);
});
afterAll(async () => {
  await Promise.all(homes.map((home) => home.remove()));
  site.close();
});

async function perform(agent: Agent, html: string, steps: Step[]): Promise<void> {
  await agent.call('navigate', { url: site.page(html + RECORDER) });
  for (const step of steps) {
    if (step.until) {
      await expect.poll(() => agent.evaluate(step.until)).toBe(true);
      continue;
    }
    const answer = await (typeof step === 'string'
      ? agent.call('press_key', { key: step })
      : agent.call('type_text', step));
    expect(answer.includes('made by script')).toBe(agent === scripted);
  }
}

for (const [name, { html, steps, ends, differsIn }] of sample(Object.entries(SAME_AS_REAL), 2)) {
  test(`as with real keys: ${name}`, async () => {
    const [byRealKeys, byScript] = await Promise.all(
      [real, scripted].map(async (agent) => {
        await perform(agent, html, steps);
        // Real keys scroll smoothly.
        await expect
          .poll(() => agent.evaluate(ends[0]), { message: agent === real ? 'real' : 'script' })
          .toEqual(ends[1]);
        const log: string[] = await agent.evaluate('log');
        return log.filter((line) => !differsIn?.test(line));
      }),
    );
    expect(byScript).toEqual(byRealKeys);
  });
}

for (const [name, { html, steps, ends }] of Object.entries(BY_SCRIPT_ALONE)) {
  test(`by script: ${name}`, async () => {
    await perform(scripted, html, steps);
    expect(await scripted.evaluate(ends[0])).toEqual(ends[1]);
  });
}

test('what a script cannot do is an error', async () => {
  await perform(scripted, '<input id=start value=abc oninput="frames[0].focus()"><iframe></iframe>', ['Control+a']);
  expect(await scripted.error('press_key', { key: 'Control+x' })).toContain('only a real one can cut');
  expect(await scripted.error('press_key', { key: 'Control+v' })).toContain('only a real one can paste');
  expect(await scripted.call('type_text', { text: 'xyz' })).toMatch(/^not typed as asked.*Only 1 of 3 keys/);
});

test("another site's frame refuses the focus to a Tab by script, and the next answer shows it", async () => {
  await perform(scripted, `<input id=start><iframe src=${site.crossOrigin(site.page('<input>'))}></iframe>`, ['Tab']);
  expect(await scripted.call('type_text', { text: 'x' })).toContain('No element had the focus');
});

test('an engine that ignores keys made by script still takes text, and Enter is an error', async () => {
  const ignoring = 'KeyboardEvent = class extends Event {}';
  await perform(scripted, `<form><input id=start></form><script>${ignoring}</script>`, [{ text: 'ab' }]);
  expect(await scripted.evaluate('start.value')).toBe('ab');
  expect(await scripted.error('press_key', { key: 'Enter' })).toContain('does not act on that key');
});
