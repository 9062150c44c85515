import { expect, test } from 'vitest';
import { useBrowser } from '../../support/browser.ts';
import { isHidden, isPointerByScript } from '../../support/engine.ts';
import { testIf } from '../../support/matrix.ts';

const browser = useBrowser();

test('hover opens a CSS menu, whose item can then be clicked', async () => {
  const { agent } = browser;
  await browser.open(`<style>ul { display: none; margin: 0 } nav:hover ul { display: block }</style>
    <nav><span>Account</span><ul><li><a href=#out>Sign out</a></ul></nav>`);
  expect(await agent.call('hover', { selector: 'text=Account' })).toMatch(
    /^hovered\n(The input was made by script.*\n)?\+ link "Sign out"/,
  );
  expect(await agent.call('click', { selector: 'a' })).toContain('#out');
  expect(await agent.error('hover', { selector: 'e999999' })).toMatch(/^not_found/);
});

test('drag moves a pointer-driven element, with real input where that arrives', async () => {
  const { agent } = browser;
  await browser.open(`<style>div { position: absolute; width: 80px; height: 80px; user-select: none }</style><div id=zone style="left:400px;top:200px">Zone</div><div id=box>Box</div><script>
    moves = 0;
    box.onpointerdown = () => {
      onpointermove = (event) => { moves += event.isTrusted == ${!isPointerByScript} && event.buttons; box.style.left = event.x - 40 + 'px'; box.style.top = event.y - 40 + 'px' };
      onpointerup = () => { onpointermove = null; zone.textContent = 'At ' + box.offsetLeft + ',' + box.offsetTop };
    }</script>`);
  expect(await agent.call('drag', { from: '#box', to: '#zone' })).toMatch(
    /^dragged\n(The input was made by script.*\n)?\+ At 400,200/,
  );
  expect(await agent.evaluate('moves')).toBeGreaterThan(3);
});

test('HTML drag and drop carries its data, and fails where nothing accepts it', async () => {
  const { agent } = browser;
  await browser.open(`<p id=card draggable=true ondragstart="event.dataTransfer.setData('text/plain', 'card-7')" ondragend="ends++">Card</p><p id=wall>Wall</p>
    <p id=lane ondragover="return false" ondrop="this.textContent = event.dataTransfer.getData('text/plain')">Lane</p><script>ends = 0</script>`);
  expect(await agent.call('drag', { from: '#card', to: '#lane' })).toContain('+ card-7');
  expect(await agent.error('drag', { from: '#card', to: '#wall' })).toMatch(/^not_actionable: .*does not accept/);
  expect(await agent.evaluate('ends')).toBe(2);
});

// In a hidden window, an observer that was made during the load cannot be reached.
testIf(!isHidden)('scroll moves the page, and tells the end only after what the end loads', async () => {
  const { agent, site } = browser;
  site.route('/more', (response) => response.end('More rows'));
  await browser.open(`<body style="margin:0"><div style="height:3000px"></div><p id=last style="margin:0">Last</p><script>
    const observer = new IntersectionObserver(async ([{ isIntersecting }]) => {
      if (!isIntersecting) return;
      observer.disconnect();
      last.insertAdjacentHTML('afterend', '<div style="height:2000px">' + await (await fetch('/more')).text());
    });
    observer.observe(last)</script>`);
  expect(await agent.call('scroll', { dy: 500 })).toMatch(/^scrolled to x=0, y=500 of \d+\n/);
  expect(await agent.call('scroll', { selector: '#last' })).toMatch(/of \d+\n\+ More rows/);
  expect(await agent.call('scroll', { y: 99_999 })).toContain('(the end)');
  expect(await agent.error('scroll', { dy: 'far' })).toMatch(/^invalid_argument: dy must be of type number/);
});

test('a virtual list scrolls, and the ref of a recycled row is stale', async () => {
  const { agent } = browser;
  await browser.open(`<div id=list style="height:100px;overflow:auto;position:relative"><div style="height:10000px"></div></div><script>
    const rows = [0, 1].map(() => list.appendChild(Object.assign(document.createElement('button'), { style: 'position:absolute' })));
    (list.onscroll = () => rows.forEach((row, index) => {
      const number = Math.floor(list.scrollTop / 50) + index;
      row.textContent = 'Row ' + number; row.style.top = number * 50 + 'px';
    }))()</script>`);
  const first = await agent.ref('button "Row 0"');
  await agent.evaluate('list.scrollTop = 100');
  await agent.call('wait_for', { text: 'Row 2' });
  expect(await agent.error('click', { selector: first })).toMatch(/^stale_ref: .*is now button "Row 2"/);
  expect(await agent.call('scroll', { selector: await agent.ref('scrollable'), y: 5000 })).toMatch(
    /y=5000 of 9900\n\+ button "Row 100"/,
  );
});
