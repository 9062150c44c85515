/** Real editors, checked against their own models. */

import { describe, expect, test } from 'vitest';
import { serveApp } from '../../support/apps.ts';
import { useBrowser } from '../../support/browser.ts';
import { sample } from '../../support/matrix.ts';

const browser = useBrowser();
const RICH = ['prosemirror', 'lexical', 'quill', 'draft', 'slate'];
const CODE = ['codemirror', 'codemirror5', 'ace', 'monaco'];
const LONG = Array.from({ length: 1500 }, (_, index) => `line ${index}`).join('\n');
const SOURCE = 'if (a) {\n  b("<i>&amp;", [1]);\n}';
const VALUES = [
  'New',
  'One\nTwo\n\nFour',
  '😀 👩‍👩‍👧 中文 שלום مرحبا',
  SOURCE,
  '(',
  '\n- a\n1. b\n',
  '',
  'a\nb',
  '',
  '',
  'Again',
];

const state = () => browser.agent.evaluate('state()');
const act = (tool, args) => browser.agent.call(tool, { selector: '#app', ...args });
const firstLine = async (tool, args) => (await act(tool, args)).split('\n')[0];

async function open(editor) {
  await browser.agent.call('navigate', { url: await serveApp(browser.site, editor) });
  await browser.agent.call('wait_for', { text: 'Second' });
}

async function fillExactly(value) {
  const answer = await act('fill', { value });
  expect.soft(answer).toMatch(/^filled\n/);
  expect.soft(answer).not.toMatch(/The page kept|could not be read back|console (error|exception)/);
  expect.soft(await state()).toBe(value);
}

describe.each(sample([...RICH, ...CODE]))('%s', (editor) => {
  test('fill gives exactly the text, and leaves the editor working', async () => {
    await open(editor);
    for (const value of VALUES) await fillExactly(value);
    expect(await firstLine('type_text', { text: ' 😀中' })).toBe('typed');
    await act('type_text', { text: '\nmore' });
    expect(await state()).toBe('Again 😀中\nmore');
  });

  test('a long document goes in whole, takes keys at its real end, and is replaced whole', async () => {
    await open(editor);
    await fillExactly(LONG);
    await act('press_key', { key: 'Control+Home' });
    expect(await firstLine('type_text', { text: '!' })).toBe('typed');
    expect(await state()).toBe(`${LONG}!`);
    await fillExactly('short');
  });

  test('selected words are replaced by typing and by pasting', async () => {
    await open(editor);
    expect(await firstLine('select_text', { text: 'Second old' })).toBe('selected');
    expect(await firstLine('type_text', { text: 'Last' })).toBe('typed');
    expect(await firstLine('select_text', { text: 'old line' })).toBe('selected');
    expect(await firstLine('paste', { text: '(one)\ntwo' })).toBe('pasted');
    expect(await state()).toBe('First (one)\ntwo\nLast line');
  });
});

test.for(sample(CODE))(
  '%s: the outline has one control, with its lines in order, and says if there are more',
  async (editor) => {
    await open(editor);
    expect(await browser.agent.outline({ interactive: true })).toMatch(
      /^textbox.* value="First old line\\nSecond old line"$/m,
    );
    await fillExactly(LONG);
    await act('scroll', { dy: -100 });
    const outline = await browser.agent.outline();
    const numbers = [...outline.matchAll(/line (\d+)/g)].map((match) => Number(match[1]));
    expect(numbers).toEqual(numbers.toSorted((a, b) => a - b));
    expect(outline).toMatch(/Only about .* in the page/);
  },
);

test('typing into a code editor warns of closed brackets', async () => {
  await open('codemirror5');
  expect(await firstLine('type_text', { text: 'f(' })).toMatch(/^typed, but note: A code editor may/);
});

test('an unseen textarea that is only a trap for robots is no editor', async () => {
  await browser.open('<div><input><textarea style="opacity: 0; height: 0; padding: 0; border: 0"></textarea></div>');
  await act('fill', { selector: 'div', value: 'Ada' });
  expect(await browser.agent.evaluate('document.querySelector("input").value')).toBe('Ada');
});
