/** Real widgets, checked against their own state. */
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { serveApp } from '../../support/apps.ts';
import { useBrowser } from '../../support/browser.ts';
import { isHidden } from '../../support/engine.ts';

const browser = useBrowser({ args: ['--allow', 'upload'] });
const state = (name = '') => browser.agent.evaluate(`state('${name}')`);
const act = async (tool, args) => (await browser.agent.call(tool, args)).split('\n')[0];
const open = async (app, hash = '') =>
  browser.agent.call('navigate', { url: (await serveApp(browser.site, app)) + hash });
const path = (...points) => points.map(([x, y]) => ({ x, y }));

test.for(['native', 'fallback'])('SortableJS, %s: an item moves down, up and into another list', async (kind) => {
  await open('sortable');
  expect(await act('drag', { from: `#${kind}-a`, to: `#${kind}-c` })).toBe('dragged');
  expect(await state(kind)).toBe('bca');
  await act('drag', { from: `#${kind}-c`, to: `#${kind}-b` });
  expect(await state(kind)).toBe('cba');
  await act('drag', { from: `#${kind}-a`, to: '#other-b' });
  expect([await state(kind), (await state('other')).length]).toEqual(['cb', 4]);
});

test('SortableJS with a delay needs a long press, and says so without one', async () => {
  await open('sortable');
  const drag = { from: '#delayed-a', to: '#delayed-c' };
  expect(await act('drag', drag)).toMatch(/^dragged, but note: .*still where it was.*hold_ms/);
  expect(await act('drag', { ...drag, hold_ms: 500 })).toBe('dragged');
  expect(await state('delayed')).toBe('bca');
});

test.for([
  ['', 0],
  ['#delayed', 400],
])('dnd-kit%s sorts', async ([hash, hold_ms]) => {
  await browser.open('');
  await open('dnd-kit', hash);
  expect(await act('drag', { from: '#a', to: '#c', hold_ms })).toBe('dragged');
  await act('drag', { from: '#d', to: '#b', hold_ms });
  expect(await state()).toBe('dbca');
});

test('Leaflet pans by a path, takes a click at a point, lets a pin be dragged, and zooms by the wheel', async () => {
  await open('leaflet');
  await act('drag', { from: '#app', path: path([100, 100], [180, 140]) });
  await act('click', { selector: '#app', x: 450, y: 60 });
  await act('drag', { from: '.pin', path: path([10, 10], [-90, 60]) });
  expect(await state()).toEqual({ zoom: 10, origin: [380, 240], pin: [280, 290], clicked: [450, 60] });
  expect(await act('scroll', { selector: '#app', dy: -200 })).toMatch(/^scrolled by the wheel/);
  // Leaflet keeps the browser's own requestAnimationFrame from its load, which a hidden window never answers.
  if (!isHidden) expect((await state()).zoom).toBeGreaterThan(10);
});

test('a signature pad far down the page gets one stroke through every point', async () => {
  await open('signature');
  expect(await act('drag', { from: 'canvas', path: path([20, 150], [200, 30], [380, 170]) })).toBe('dragged');
  const [stroke, other] = await state();
  expect([stroke[0], stroke.at(-1), other]).toEqual(['20,150', '380,170', undefined]);
  expect(stroke).toContain('200,30');
});

test('a drop zone with no input takes several files', async () => {
  await open('widgets');
  const paths = ['one', 'two'].map((name) => join(browser.home.root, `${name}.txt`));
  for (const [index, each] of paths.entries()) writeFileSync(each, `file ${index}`);
  expect(await act('upload_file', { selector: '#zone', paths })).toMatch(/^uploaded/);
  await expect.poll(async () => (await state()).files).toEqual(['file 0', 'file 1']);
});

test.for([
  ['type_text', 'text'],
  ['fill', 'value'],
  ['paste', 'text'],
])('%s enters a one-time code', async ([tool, argument]) => {
  await open('widgets');
  for (const selector of ['#slots', '[aria-label$="character 1"]'])
    expect(await act(tool, { selector, [argument]: '481596' })).toMatch(/^(typed|filled|pasted)$/);
  expect(await state()).toEqual({ slots: '481596', boxes: '481596' });
});

test('a searchable select is typed into, and chosen from by a click and by Enter', async () => {
  await open('widgets');
  expect(await act('type_text', { selector: '#search', text: 'Ber' })).toBe('typed');
  expect(await act('click', { selector: 'text="Berlin"' })).toBe('clicked');
  expect((await state()).town).toBe('berlin');
  expect(await act('type_text', { selector: '#town', text: 'aber\n' })).toBe('typed');
  expect((await state()).town).toBe('aberdeen');
  expect(await act('fill', { selector: '#town', value: 'Bergen' })).toBe('filled');
  expect((await state()).town).toBe('bergen');
  expect(await act('fill', { selector: '#town', value: 'Ber' })).toMatch(/^filled, but note: .*click an option/);
});
