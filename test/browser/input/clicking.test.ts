import { expect, test } from 'vitest';
import { useBrowser } from '../../support/browser.ts';
import { BY_SCRIPT, IF_HIDDEN, isPointerByScript, isSafari, NO_CHANGE } from '../../support/engine.ts';
import { thorough } from '../../support/matrix.ts';

const browser = useBrowser();
const isReal = !isPointerByScript;
const LOG = '<script>log = []</script>';
const click = (selector: string, args = {}) => browser.agent.call('click', { selector, ...args });

test('clicks are real where they can be, and two of them are no double click', async () => {
  const { agent } = browser;
  await browser.open(`${LOG}<button onclick="log.push([event.isTrusted, event.detail, event.shiftKey].join())" ondblclick="log.push('double')"
    oncontextmenu="log.push('menu')">Go</button><input type=checkbox ondblclick="log.push('double')">`);
  expect(await click('button')).toBe(`clicked${BY_SCRIPT}\n${NO_CHANGE}${IF_HIDDEN}`);
  await click('xpath=//button');
  await click('text=go', { modifiers: ['shift'] });
  await click('input');
  await click('input');
  expect(await agent.evaluate('log.splice(0)')).toEqual([`${isReal},1,false`, `${isReal},1,false`, `${isReal},1,true`]);
  await click('button', { count: 2 });
  await click('button', { button: 'right' });
  expect(await agent.evaluate('log')).toEqual([`${!isSafari},1,false`, `${!isSafari},2,false`, 'double', 'menu']);
});

test('a click at a point says what it hit', async () => {
  const { agent } = browser;
  await browser.open(
    `<body style="margin:0"><button style="width:200px;height:100px" onclick="this.textContent = event.x + ',' + event.y">Big</button>`,
  );
  expect(await agent.call('click', { x: 30, y: '40' })).toMatch(
    /^clicked\non button "Big".*\n(The input was made by script.*\n)?\+ button "30,40"/,
  );
  expect(await agent.error('click', { x: 99_999, y: 1 })).toMatch(/^invalid_argument: .*outside the viewport/);
  expect(await agent.error('click', { x: 1 })).toMatch(/^invalid_argument/);
});

test('several visible matches are listed with refs, and hidden ones do not count', async () => {
  const { agent } = browser;
  await browser.open('<button>Save</button><button>Save all</button><button hidden>Save all</button>');
  expect(await agent.error('click', { selector: 'button' })).toMatch(
    /^ambiguous: 2 .*\nbutton "Save" \[e\d+\]\nbutton "Save all" \[e\d+\]$/,
  );
  expect(await click('text=Save')).toMatch(/^clicked/);
  expect(await click('text=all')).toMatch(/^clicked/);
  expect(await agent.error('click', { selector: 'a[' })).toMatch(/^invalid_argument: .*not valid CSS/);
  expect(await agent.error('click', { selecter: 'a' })).toMatch(
    /^invalid_argument: unknown argument selecter\. click takes selector, x, y/,
  );
});

test('an element that is missing, covered, disabled or hidden is not clicked, and the error says why', async () => {
  const { site, daemon } = browser;
  const failures = ['#none', '#covered', '#disabled', '#hidden'].map(async (selector) => {
    const agent = await daemon.connect();
    const url =
      site.page(`${LOG}<body onclick="log.push(1)"><button id=covered>Buy</button><button id=hidden hidden>H</button>
      <div id=cookies style="position:fixed;inset:0 0 auto 0;height:100px">We use cookies</div><p style="margin-top:200px"><button id=disabled disabled>D</button>`);
    await agent.call('new_tab', { url });
    const error = await agent.error('click', { selector });
    expect(await agent.evaluate('log')).toEqual([]);
    return error;
  });
  expect(await Promise.all(failures)).toEqual([
    expect.stringMatching(/^not_found/),
    expect.stringMatching(/^not_actionable: .*covered by generic "We use cookies" \[e\d+\] \(#cookies\)/),
    expect.stringMatching(/^not_actionable: .*disabled/),
    expect.stringMatching(/^not_actionable: .*not visible/),
  ]);
});

test('it waits for an element that comes late, is enabled late, slides in or keeps being re-rendered', async () => {
  const { agent } = browser;
  await browser.open(`${LOG}<div id=root></div><div id=churn></div><script>
    function show() {
      setTimeout(() => { root.innerHTML = '<button id=b disabled onclick="log.push(this.getBoundingClientRect().x)">Late</button>' }, 200);
      setTimeout(() => { b.disabled = false; b.animate({ translate: ['0', '300px'] }, { duration: 600, fill: 'forwards' }) }, 600);
    }
    function churnAway() { setInterval(() => { churn.innerHTML = '<button onclick="log.push(0)">Churn</button>' }, 150) }</script>`);
  await agent.evaluate('show()');
  await click('#b');
  await agent.evaluate('churnAway()');
  expect(await click('text=Churn')).toMatch(/^clicked/);
  expect((await agent.evaluate('log'))[0]).toBe(308);
});

test('it scrolls clear of sticky bars and within inner scrollers, and works hidden controls through their label', async () => {
  const { agent } = browser;
  await browser.open(`${LOG}<header style="position:fixed;inset:0 0 auto 0;height:55vh;background:white">Bar</header>
    <div style="height:2000px"></div><button onclick="log.push('far')">Far</button>
    <div style="height:100px;overflow:auto"><div style="height:900px"></div><button onclick="log.push('inner')">Inner</button></div>
    <input id=c type=checkbox hidden><label for=c>Agree</label><div style="height:2000px"></div>`);
  await click('text=Far');
  await click('text=Inner');
  expect(await click('#c')).toContain('checked');
  expect(await agent.evaluate('log')).toEqual(['far', 'inner']);
});

test('a click that would land on something which appears under the pointer is stopped', async () => {
  const { agent } = browser;
  await browser.open(`${LOG}<button onmousemove="ad.hidden = false" onclick="log.push('wanted')">Go</button>
    <div id=ad hidden style="position:fixed;inset:0" onclick="log.push('ad')">Advert</div>`);
  expect(await agent.error('click', { selector: 'button' })).toMatch(
    /^not_actionable: .*covered by clickable "Advert"/,
  );
  expect(await agent.evaluate('log')).toEqual([]);
});

test('a click on a card avoids the button in its middle', async () => {
  await browser.open(
    `${LOG}<div id=card onclick="log.push(event.target.id)" style="display:grid;place-items:center;width:300px;height:200px"><button id=remove>Delete</button></div>`,
  );
  await click('#card');
  expect(await browser.agent.evaluate('log')).toEqual(['card']);
});

test('the answer waits for the requests, timers and transitions that the click started', async () => {
  const { site } = browser;
  site.route('/data', (response) => setTimeout(() => response.end('"Loaded"'), 300));
  await browser.open(`<button>Go</button><p id=out style="transition:opacity .3s" ontransitionend="this.textContent = text"></p><script>
    document.querySelector('button').onclick = async () => {
      text = await (await fetch('/data')).json();
      const request = new XMLHttpRequest();
      request.onload = () => setTimeout(() => { out.style.opacity = .5; console.error('Careful') }, 400);
      request.open('GET', '/data');
      request.send();
    }</script>`);
  expect(await click('button')).toMatch(
    /^clicked\n(The input was made by script.*\n)?console error: Careful\n\+ Loaded$/,
  );
});

thorough(
  'polling, streams and endless animations are not waited for, and a request that never ends is named',
  async () => {
    const { site } = browser;
    site.route('/poll', (response) => setTimeout(() => response.end(), 100));
    site.route('/stream', (response) =>
      response.writeHead(200, { 'content-type': 'text/event-stream' }).write('data: 1\n\n'),
    );
    await browser.open(`<button onclick="start()">Start</button><a onclick="fetch('${site.held('/never').url}')">Hang</a><script>
    const poll = () => fetch('/poll').then(() => setTimeout(poll, 100));
    const draw = () => requestAnimationFrame(draw);
    setInterval(() => fetch('/poll'), 150);
    function start() {
      poll(); draw(); new EventSource('/stream');
      fetch('/stream').then((response) => response.body.getReader().read());
      document.body.animate({ opacity: [1, .9] }, { duration: 500, iterations: Infinity });
    }</script>`);
    expect(await click('button')).toMatch(
      /^clicked\n(The input was made by script.*\n)?no change was seen.*\nstill repeating, so more may follow: .*a timer/,
    );
    expect(await click('a')).toMatch(/^clicked\n(The input was made by script.*\n)?not finished yet: GET \S+\/never/);
  },
);

test('evidence stays within 1,500 characters', async () => {
  await browser.open(
    `<button onclick="for (let i = 0; i < 500; i++) { list.innerHTML += '<p>Row number ' + i; console.error('x'.repeat(900)) }">Go</button><div id=list></div>`,
  );
  const answer = await click('button');
  expect(answer).toMatch(/\+ Row number 0\n.*more lines appeared\)$/s);
  expect(answer.length).toBeLessThanOrEqual(1500);
});

test('a custom select opens and takes an option', async () => {
  await browser.open(`<div role=combobox aria-label=Colour id=box tabindex=0 aria-expanded=false onmousedown="list.hidden = false">None</div>
    <ul role=listbox id=list hidden onclick="box.textContent = event.target.textContent; this.hidden = true"><li role=option>Red<li role=option>Blue</ul>`);
  const ref = /option "Blue" \[(e\d+)\]/.exec(await click('#box'))?.[1] ?? '';
  expect(await click(ref)).toMatch(/\+ combobox "Colour" \[e\d+\] collapsed value="Blue"/);
});

test('effects that the outline does not show are told: a write, a new class, a frame that gets its address', async () => {
  const { site } = browser;
  site.route('/save', (response) => response.writeHead(500).end());
  site.route('/card', (response) =>
    setTimeout(() => response.setHeader('content-type', 'text/html').end('Card form'), 400),
  );
  await browser.open(`<button id=save onclick="fetch('/save', { method: 'POST' })">Save</button>
    <button id=size onclick="this.className = 'wide'">M</button><button id=pay onclick="f.src = '/card'">Pay</button><iframe id=f></iframe>`);
  expect(await click('#save')).toBe(`clicked${BY_SCRIPT}\nrequest: POST ${site.origin}/save 500`);
  expect(await click('#size')).toBe(`clicked${BY_SCRIPT}\n${NO_CHANGE} but class="wide" on <button>${IF_HIDDEN}`);
  expect(await click('#pay')).toBe(`clicked${BY_SCRIPT}\n+ Card form`);
});

test('a click on a native select or its option points to fill', async () => {
  await browser.open('<select><option>Red<option>Blue</select>');
  expect(await click('select')).toContain('Choose an option with fill');
  expect(await browser.agent.error('click', { selector: 'text=Blue' })).toMatch(
    /^invalid_argument: .*Use fill on combobox/,
  );
});

test('on a large page, evidence still sees what scripts, input and CSS alone change', async () => {
  const { agent } = browser;
  const rows = Array.from(
    { length: 800 },
    (_, n) => `<tr id=r${n}><td>Row ${n}<td><span class=extra>${n === 7 ? 'Revealed' : ''}</span>`,
  );
  await browser.open(`<style>.extra { display: none } #show:checked ~ table .extra { display: inline } button { padding: 20px }</style>
    <input type=checkbox id=show aria-label=Show>
    <button id=edit onclick="r500.cells[0].firstChild.data = 'Edited'; r600.remove(); note.value = 'set'">Edit</button>
    <button id=idle>Idle</button><div><input id=note aria-label=Note></div><table>${rows.join('')}</table>`);
  expect(await agent.call('click', { selector: '#idle' })).toBe(`clicked${BY_SCRIPT}\n${NO_CHANGE}${IF_HIDDEN}`);
  expect(await agent.call('click', { selector: '#show' })).toContain('+ Row 7 | Revealed');
  const edited = await agent.call('click', { selector: '#edit' });
  for (const line of ['value="set"', '+ Edited', '- Row 500', '- Row 600']) expect(edited).toContain(line);
  expect(await agent.call('click', { selector: '#idle' })).toBe(`clicked${BY_SCRIPT}\n${NO_CHANGE}${IF_HIDDEN}`);
});

test('what a page does about being scrolled is no evidence of the click', async () => {
  await browser.open(`<p style="height:300vh"></p><button>Dead</button><a id=up href=#top hidden>Back to top</a>
    <script>onscroll = () => { up.hidden = false }</script>`);
  expect(await click('button')).toBe(`clicked${BY_SCRIPT}\n${NO_CHANGE}${IF_HIDDEN}`);
  expect(await browser.agent.outline()).toContain('Back to top');
});

thorough(
  'on a page of many frames, the one that is acted in is compared, and the answer says that others were not',
  async () => {
    const { agent } = browser;
    const frame = (number: number) => `<iframe width=150 height=110 srcdoc="<p id=out>Frame ${number}</p>
    <button id=own${number} onclick='out.textContent = &quot;Done&quot;'>A</button>
    <button id=style${number} onclick='out.className = &quot;on&quot;'>B</button>
    <button id=other${number} onclick='parent[17].out.textContent = &quot;Unseen&quot;'>C</button>"></iframe>`;
    await browser.open(Array.from({ length: 20 }, (_, index) => frame(index + 1)).join(''));
    expect(await agent.call('click', { selector: '#own20' })).toBe(
      `clicked${BY_SCRIPT}\n+ Done\n- Frame 20\nnot compared: 7 frames of this page`,
    );
    expect(await agent.call('click', { selector: '#style19' })).toMatch(/no change was seen but .*class/);
    expect(await agent.call('click', { selector: '#other1' })).toBe(
      `clicked${BY_SCRIPT}\nno change was seen${IF_HIDDEN}\nnot compared: 8 frames of this page`,
    );
  },
);

thorough('a search says when a page has more frames than it goes through', async () => {
  await browser.open('<iframe width=40 height=40 srcdoc="<a href=/x>Link</a>"></iframe>'.repeat(53));
  expect((await browser.agent.result('list_links')).notes).toBe('3 frames beyond the first 50 went unsearched.');
});
