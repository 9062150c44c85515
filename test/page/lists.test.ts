import { expect, test } from 'vitest';
import { useBrowser } from '../support/browser.ts';

const browser = useBrowser();

test.each([
  ['<ol start=9><li>a<li><li>b</ol>', '9. a|11. b'],
  ['<ol><li value=20>a<li hidden>h<li>b</ol>', '20. a|21. b'],
  ['<ol><li value=0>a<li>b</ol>', '0. a|1. b'],
  ['<ol reversed><li>a<li hidden>h<li>b</ol>', '2. a|1. b'],
  ['<ol type=a start=26><li>a<li hidden>h<li>b</ol>', 'z. a|aa. b'],
  ['<ol type=I start=48><li>a<li>b</ol>', 'XLVIII. a|XLIX. b'],
  ['<ol style="list-style-type: lower-roman" start=4><li>a<li>b</ol>', 'iv. a|v. b'],
  ['<ol><div><li>a</li></div><template></template><div><li>b</li></div></ol>', '1. a|2. b'],
  ['<ol style="list-style-type: disc"><li>a<li>b</ol>', '- a|- b'],
])('the entries of %s have the markers that the page shows', async (html, expected) => {
  await browser.open(html);
  const entries = (text) => text.match(/\S+ [ab]$/gm).join('|');
  expect(entries(await browser.agent.call('read_page'))).toBe(expected);
  expect(entries(await browser.agent.outline())).toBe(expected);
});

test.each([
  ['<ol type=a><li>A<ul><li>in<li>too</ul><li>B</ol>', 'a. A\n    - in\n    - too\n\nb. B'],
  ['<ol><li>a</li><ol><li>sub</li></ol><li>b</li></ol>', '1. a\n    1. sub\n2. b'],
  ['<ol><li>before<ol><li>10</li></ol>5 left</li></ol>', '1. before\n    1. 10\n\n    5 left'],
  ['<ol><li>a<li style="display: block">note<li>b</ol>', '1. a\n\n- note\n2. b'],
])('read_page keeps the nesting of %s', async (html, expected) => {
  await browser.open(html);
  expect((await browser.agent.call('read_page')).replace(/ +$/gm, '')).toBe(expected);
});
