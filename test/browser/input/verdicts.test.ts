/** An answer begins with the bare word only where that is what happened. */
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { useBrowser } from '../../support/browser.ts';

const browser = useBrowser({ args: ['--allow', 'upload'] });
const act = async (tool, args) => (await browser.agent.result(tool, args)).text.split('\n')[0];
const value = (expression) => browser.agent.evaluate(expression);
const LOG = '<script>log = []</script>';

describe('typing', () => {
  const boxes = (attributes, moveOn) =>
    `<form id=row>${`<input ${attributes} oninput="value = value[0]; ${moveOn}(() => nextSibling?.focus(), 40)">`.repeat(5)}</form>`;

  test.for([
    ['maxlength=1', 'setTimeout'],
    ['style="width: 30px"', 'requestAnimationFrame'],
  ])('a code goes into boxes with %s that move the focus by %s', async ([attributes, moveOn]) => {
    await browser.open(boxes(attributes, moveOn));
    expect(await act('type_text', { selector: 'input:first-child', text: '90817' })).toBe('typed');
    expect(await value('[...row].map((box) => box.value).join("")')).toBe('90817');
  });

  test.for([
    ['a limit', '<input id=f maxlength=3 value=aa>', 'aa', /^not typed as asked.*holds "aaa"/],
    ['a filter', `<input id=f oninput="value = value.replace(/\\D/g, '')">`, '1.5', /^not typed as asked.*holds "15"/],
    ['a caret that jumps', '<input id=f oninput="setSelectionRange(0, 0)">', 'abc', /^not typed as asked.*holds "cba"/],
    ['a refusal', '<input id=f onkeydown="return false">', 'abc', /^not typed as asked.*did not change/],
    [
      'a stolen focus',
      '<input id=f oninput="g.focus()"><input id=g>',
      'abc',
      /^not typed as asked.*moved the focus.*Only 1 of 3 keys/,
    ],
    ['a password that is cut', '<input id=f type=password maxlength=4>', 'hunter', /holds another value\.$/],
    ['a button', '<button id=f>Go</button>', 'abc', /^typed, but note: .*holds no text/],
    ['a mask', `<input id=f oninput="value = value.replace(/(\\d\\d)(\\d)/, '$1-$2')">`, '123', /^typed$/],
    ['tags', `<p><input id=f oninput="if (value.endsWith(',')) { before(value); value = '' }">`, 'red,blue', /^typed$/],
    ['a date', '<input id=f type=date>', '03142026', /^typed$/],
    ['a date in its stored form', '<input id=f type=date>', '2026-03-14', /^typed$/],
    ['a date in another order', '<input id=f type=date>', '31122026', /^not typed as asked/],
    ['a filter for signs', `<input id=f oninput="value = value.replace('_', '')">`, 'a_b', /^not typed as asked/],
  ])('with %s', async ([, html, text, expected]) => {
    await browser.open(html);
    expect(await act('type_text', { selector: '#f', text })).toMatch(expected);
  });

  test('no Enter follows a text that fell short, and a batch stops there', async () => {
    await browser.open(`${LOG}<form onsubmit="log.push('sent'); return false"><input maxlength=2></form>`);
    const steps = [{ tool: 'type_text', arguments: { selector: 'input', text: 'abc\n' } }, { tool: 'submit' }];
    expect(await browser.agent.error('batch', { steps })).toMatch(/stopped at step 1.*with 1 key to go/);
    expect(await value('log')).toEqual([]);
  });

  test('Control+Z undoes', async () => {
    await browser.open('<textarea id=f></textarea>');
    await act('type_text', { selector: '#f', text: 'abc' });
    await act('press_key', { key: process.platform === 'darwin' ? 'Meta+Z' : 'Control+Z' });
    expect(await value('f.value')).toBe('');
  });

  test('Shift+Tab has its name', async () => {
    await browser.open(`${LOG}<input id=a><input id=b onkeydown="log.push(event.key + event.shiftKey)">`);
    await act('press_key', { selector: '#b', key: 'Shift+Tab' });
    expect(await value('[log.at(-1), document.activeElement.id]')).toEqual(['Tabtrue', 'a']);
  });
});

describe('filling', () => {
  test("fields in another site's frame and in a sandboxed one need no click first", async () => {
    const inner = (id) => `<input id=${id} oninput='parent.postMessage(value, \`*\`)'>`;
    const url = browser.site.crossOrigin(browser.site.page(inner('far')));
    await browser.open(`${LOG}<script>onmessage = ({ data }) => typeof data == 'string' && log.push(data)</script>
      <iframe src=${url}></iframe><iframe sandbox=allow-scripts srcdoc="${inner('boxed')}"></iframe>`);
    expect(await act('fill', { selector: '#far', value: 'one' })).toBe('filled');
    expect(await act('type_text', { selector: '#boxed', text: '2' })).toBe('typed');
    await expect.poll(() => value('log')).toEqual(['one', '2']);
  });

  test('options and radio buttons that share a label are ambiguous', async () => {
    await browser.open(`<select id=s><option>None<optgroup label=East><option value=1>Ash</optgroup><option value=2>Ash</select>
      <input id=r type=radio name=r><label><input type=radio name=r value=x>Other</label><label><input type=radio name=r value=y>Other</label>`);
    expect(await act('fill', { selector: '#s', value: 'ash' })).toMatch(/^ambiguous: .*"1" in "East", "2"/);
    expect(await act('fill', { selector: '#r', value: 'Other' })).toMatch(/^ambiguous: .*"x", "y"/);
    expect(await value('s.value')).toBe('None');
    await act('fill', { selector: '#s', value: '2' });
    expect(await value('s.selectedIndex')).toBe(2);
  });

  test('a field that a later one resets keeps its form from being sent', async () => {
    await browser.open(`<form><input id=city><select onchange="city.value = ''"><option>FR<option>DE</select></form>`);
    const fields = [
      { selector: '#city', value: 'Bonn' },
      { selector: 'select', value: 'DE' },
    ];
    expect(await browser.agent.error('fill_form', { fields, submit: true })).toMatch(
      /#city: not filled as asked.*changed it to ""/,
    );
  });

  test('a value that was cut keeps its form from being sent, and one that was reformatted does not', async () => {
    await browser.open(
      `${LOG}<form onsubmit="log.push(f.value); return false"><input id=f maxlength=4 oninput="value = value.toUpperCase()"></form>`,
    );
    const send = (text) =>
      browser.agent.result('fill_form', { fields: [{ selector: '#f', value: text }], submit: true });
    expect((await send('abcde')).text).toMatch(
      /nothing was submitted.*\n#f: not filled as asked\. The page kept "ABCD"/,
    );
    expect((await send('abc')).text).toMatch(/^#f: filled\. The page kept "ABC" instead\.\nsubmitted/);
    expect(await value('log')).toEqual(['ABC']);
  });
});

test.for([
  ['cancels its click', 'return false', /^not submitted as asked/],
  ['submits a moment later', 'setTimeout(() => form.requestSubmit(), 100); return false', /^submitted$/],
  ['posts by itself', "fetch('/', { method: 'POST' }); return false", /^submitted, but note: No submit event/],
])('submit, with a button that %s', async ([, onclick, expected]) => {
  await browser.open(`<form onsubmit="return false"><input><button onclick="${onclick}">Send</button></form>`);
  expect(await act('submit', { selector: 'input' })).toMatch(expected);
});

test('submit tells of a form that the browser refuses to send', async () => {
  await browser.open(
    '<iframe sandbox=allow-scripts srcdoc="<form action=/sent><input><button>Send</button></form>"></iframe>',
  );
  expect(await act('submit', { selector: 'input' })).toMatch(/^not submitted as asked/);
});

describe('the pointer', () => {
  test('a click on a card keeps clear of a plain element in it that listens too', async () => {
    await browser.open(`${LOG}<div onclick="log.push(event.target.localName)" style="display: grid; place-items: center; height: 200px">
      <span onclick="0">Remove</span></div>`);
    expect(await act('click', { selector: 'div' })).toMatch(/kept clear of clickable "Remove"/);
    expect(await value('log')).toEqual(['div']);
  });

  test('a click that its element does not live to get is noted', async () => {
    await browser.open('<p onmousedown="innerHTML += ``"><button>Go</button></p>');
    expect(await act('click', { selector: 'button' })).toMatch(/^clicked, but note: .*no click event/);
  });

  test('clicks choose an option of a list box, and a range of them', async () => {
    await browser.open('<select id=s multiple><option>a<option>b<option>c<option>d</select>');
    expect(await act('click', { selector: 'text="b"' })).toBe('clicked');
    await act('click', { selector: 'text="d"', modifiers: ['shift'] });
    expect(await value('[...s.selectedOptions].map(({ text }) => text)')).toEqual(['b', 'c', 'd']);
  });

  test('a drag that is only announced to screen readers is noted', async () => {
    await browser.open(`<p id=card onpointerdown="live.append('Picked up')">Card</p><p id=lane>Lane</p>
      <p id=live aria-live=assertive style="width: 1px; height: 1px; overflow: hidden"></p>`);
    expect(await act('drag', { from: '#card', to: '#lane' })).toMatch(/^dragged, but note: .*still where it was/);
  });

  test('scroll moves an open dialog and not the page behind it, and tells of a snap back', async () => {
    await browser.open(`<p style="height: 300vh"></p><dialog id=d style="height: 200px; scroll-snap-type: y mandatory">
      ${'<p style="height: 200px; scroll-snap-align: start">'.repeat(4)}</dialog><script>d.showModal()</script>`);
    await act('scroll', {});
    expect(await value('[scrollY, d.scrollTop > 100]')).toEqual([0, true]);
    expect(await act('scroll', { dy: 20 })).toMatch(/^not scrolled as asked/);
  });

  test('a right or a middle click is whole, and leaves later clicks whole', async () => {
    await browser.open(`${LOG}<button id=b>Go</button><script>for (const type of ['pointerdown', 'pointerup', 'click', 'auxclick'])
      b.addEventListener(type, (event) => log.push(type + event.button))</script>`);
    for (const button of ['right', 'middle', 'left'])
      expect(await act('click', { selector: '#b', button })).toBe('clicked');
    expect((await value('log')).join(' ')).toBe(
      'pointerdown2 pointerup2 auxclick2 pointerdown1 pointerup1 auxclick1 pointerdown0 pointerup0 click0',
    );
  });

  test('a click on a wrapper names the control that it kept clear of', async () => {
    await browser.open('<div style="display: grid; place-items: center; height: 200px"><button>Start</button></div>');
    expect(await act('click', { selector: 'div' })).toMatch(
      /^clicked, but note: .*kept clear of button "Start" \[e\d+\]/,
    );
  });

  test('offsets reach any part of an element that is larger than its scroller, and none beyond it', async () => {
    await browser.open(`${LOG}<div style="width: 300px; height: 200px; overflow: auto"><canvas width=3000 height=3000
      onclick="log.push([event.offsetX, event.offsetY])" onmousemove="over = [event.offsetX, event.offsetY]"></canvas></div>`);
    expect(await act('click', { selector: 'canvas', x: 2500, y: 700 })).toBe('clicked');
    await act('hover', { selector: 'canvas', x: 0, y: 2900 });
    expect(await value('[log, over]')).toEqual([[[2500, 700]], [0, 2900]]);
    expect(await act('hover', { x: 20, y: 20 })).toBe('hovered');
    expect(await value('over[0]')).toBe(12);
    expect(await act('click', { selector: 'canvas', x: 3001, y: 1 })).toMatch(/^invalid_argument: .*3000 by 3000/);
    expect(await act('hover', { selector: 'canvas', x: 1 })).toMatch(/^invalid_argument/);
  });

  test('a long press lasts, and ends in a click', async () => {
    await browser.open(`${LOG}<button onpointerdown="timer = setTimeout(() => log.push('held'), 600)"
      onpointerup="clearTimeout(timer)" onclick="log.push('click')">Hold</button>`);
    await act('click', { selector: 'button', hold_ms: 800 });
    expect(await value('log')).toEqual(['held', 'click']);
  });

  test('a drop goes to what lies in the middle of its target, and only with an effect that the drag allows', async () => {
    await browser.open(`${LOG}<p id=card draggable=true ondragstart="event.dataTransfer.effectAllowed = 'move'"
      ondragend="log.push(event.dataTransfer.dropEffect)" onclick="log.push('click')">Card</p>
      <div id=outer style="padding: 20px"><p ondragover="return false" ondrop="log.push('drop'); return false">Inner</p></div>
      <p id=copies ondragover="event.dataTransfer.dropEffect = 'copy'; return false">Copies</p>`);
    expect(await act('drag', { from: '#card', to: '#outer' })).toMatch(/^dragged/);
    expect(await act('drag', { from: '#card', to: '#copies' })).toMatch(/^not_actionable: .*does not accept/);
    expect(await value('log')).toEqual(['drop', 'move', 'none']);
    expect(await act('drag', { from: '#card' })).toMatch(/^invalid_argument/);
  });

  test('the wheel reaches a page that handles it, and a scroller moves once', async () => {
    await browser.open(`${LOG}<div id=dial style="height: 100px" onwheel="log.push(event.deltaY); return false"></div>
      <div id=list style="height: 100px; overflow: auto" onwheel="log.push('list')"><p style="height: 900px"></div><p style="height: 200vh">`);
    expect(await act('scroll', { selector: '#dial', dy: 200 })).toMatch(/^scrolled by the wheel/);
    expect(await act('scroll', { selector: '#list', dy: 80 })).toMatch(/y=80 of/);
    expect(await value('[log, scrollY]')).toEqual([[100, 100, 'list'], 0]);
  });

  test('a scroller moves by the distance once, however long the page takes over each notch', async () => {
    await browser.open(`<div id=list style="height: 100px; overflow: auto"
      onwheel="for (const end = performance.now() + 25; performance.now() < end; );"><p style="height: 9000px"></div>`);
    for (const y of [1500, 3000, 4500])
      expect(await act('scroll', { selector: '#list', dy: 1500 })).toContain(`y=${y} of`);
  });

  test('a request to print is told', async () => {
    await browser.open('<button onclick="print()">Print</button>');
    expect(await browser.agent.call('click', { selector: 'button' })).toContain('the page asked to print');
  });
});

describe('paste', () => {
  test('the page gets both forms, and a field the exact text', async () => {
    await browser.open(`${LOG}<textarea id=area>x</textarea><p id=grid
      onpaste="log.push(['text/plain', 'text/html'].map((type) => event.clipboardData.getData(type))); append('!'); return false">Grid</p>`);
    expect(await act('paste', { selector: '#grid', text: 'a\tb', html: '<i>a</i>' })).toBe('pasted');
    expect(await act('paste', { selector: '#area', text: '\t(one\n  two' })).toBe('pasted');
    expect(await value('[log, area.value]')).toEqual([[['a\tb', '<i>a</i>']], 'x\t(one\n  two']);
  });

  test.for([
    ['<input id=f onpaste="return false">', /stopped the paste/],
    ['<input id=f maxlength=2>', /holds "ab"/],
    ['<p id=f>Words</p>', /did not take it/],
    [
      `<p><input id=f size=1 onpaste="value = event.clipboardData.getData('text')[0]; return false"><input size=1><input size=1>`,
      /hold "a"/,
    ],
  ])('into %s it falls short', async ([html, why]) => {
    await browser.open(html);
    const answer = await act('paste', { selector: '#f', text: 'abc' });
    expect(answer).toMatch(/^not pasted as asked/);
    expect(answer).toMatch(why);
  });

  test('a password stays out of the answer and the log', async () => {
    await browser.open('<input type=password oninput="after(value)">');
    const answer = await browser.agent.call('paste', {
      selector: 'input',
      text: 'pasted-secret',
      html: '<b>pasted-secret</b>',
    });
    expect(await value('document.querySelector("input").value.length')).toBe(13);
    expect(answer + browser.home.actionLog()).not.toContain('pasted-secret');
  });
});

test('select_text spans tags, reaches fields, and refuses what it cannot select or tell apart', async () => {
  await browser.open(`<p>Tea <b>for t</b>wo, tea <i>again</i></p><p>Tea time</p><p style="-webkit-user-select: none">Fixed words</p>
    <textarea id=area>some inner words</textarea><input type=password value=concealed>`);
  expect(await act('select_text', { text: 'for two' })).toBe('selected');
  expect(await value('String(getSelection())')).toBe('for two');
  expect(await act('select_text', { text: 'inner' })).toBe('selected');
  await act('type_text', { text: 'new' });
  expect(await value('area.value')).toBe('some new words');
  expect(await act('select_text', { text: 'Tea' })).toMatch(/^ambiguous/);
  expect(await act('select_text', { text: 'Fixed' })).toMatch(/^not selected as asked/);
  expect(await act('select_text', { text: 'concealed' })).toMatch(/^not_found/);
});

describe('uploads', () => {
  const files = (...names) =>
    names.map((name) => join(browser.home.root, name)).filter((path) => !writeFileSync(path, 'x'));
  const NAMES = '[...(event.dataTransfer ?? event.target).files].map(({ name }) => name).join()';

  test('several files are one choice, which an input for one file refuses', async () => {
    await browser.open(
      `${LOG}<input id=many type=file multiple onchange="log.push(${NAMES})"><input id=one type=file accept=image/*>`,
    );
    for (const paths of [files('a', 'b'), files('c')])
      expect(await act('upload_file', { selector: '#many', paths })).toBe('uploaded');
    expect(await act('upload_file', { selector: '#one', paths: files('a', 'b') })).toMatch(/^invalid_argument/);
    expect(await value('[log, one.files.length]')).toEqual([['a,b', 'c'], 0]);
    expect(await act('upload_file', { selector: '#one', paths: files('a.txt') })).toMatch(
      /^uploaded, but note: .*image/,
    );
  });

  test('a loose input and a drop zone take a file, and a page that only stops drops does not', async () => {
    await browser.open(`${LOG}<body ondragover="return false" ondrop="return false"><p id=wall>Wall</p>
      <p id=zone ondrop="event.dataTransfer.items[0].webkitGetAsEntry().file(({ name }) => { log.push(name); append(name) })">Zone</p>
      <button onclick="Object.assign(document.createElement('input'), { type: 'file', onchange: (event) => log.push(${NAMES}) })
        .dispatchEvent(new MouseEvent('click'))">Attach</button>`);
    const [path] = files('a');
    for (const selector of ['#zone', 'button']) expect(await act('upload_file', { selector, path })).toBe('uploaded');
    expect(await act('upload_file', { selector: '#wall', path })).toMatch(/^not_actionable/);
    expect(await value('log')).toEqual(['a', 'a']);
  });
});
