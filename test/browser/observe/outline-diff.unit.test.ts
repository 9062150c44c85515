import { expect, test } from 'vitest';
import { comparableParts, diffOutlines, notInOutline } from '../../../src/browser/observe/outline-diff.ts';
import { PAGE_GOES_ON } from '../../../src/common/gaps.ts';

const whole = (...lines) => lines.join('\n');
const cut = (...lines) => whole(...lines, PAGE_GOES_ON);

test('whole outlines are compared as they are', () => {
  expect(comparableParts('One', 'Two')).toEqual(['One', 'Two', false]);
});

test('outlines that were cut in different places are compared up to the last ref that they share', () => {
  const [link, next] = ['link "A" [e1]', 'link "B" [e2]'];
  const expected = [whole('Old', link), whole('New', 'Newer', link), true];
  expect(comparableParts(cut('Old', link, 'Row', next), cut('New', 'Newer', link, 'Row'))).toEqual(expected);
  expect(comparableParts(whole('Old', link, next), cut('New', 'Newer', link))).toEqual(expected);
});

test('without a ref in common, no part is compared', () => {
  expect(comparableParts(cut('Row', 'link "A" [e1]'), cut('Row', 'link "A" [e2]'))).toEqual(['', '', true]);
});

test.each([
  [
    'a line that changes its region',
    'region "A"\n  One\n  Two',
    'region "A"\n  One\nregion "B"\n  Two',
    ['appeared region "B"', 'moved Two, now in region "B"'],
  ],
  [
    'a region that is renamed',
    'region "Cart 1"\n  Pen',
    'region "Cart 2"\n  Pen',
    ['appeared region "Cart 2"', 'went region "Cart 1"'],
  ],
  ['one of equal lines that goes', 'Pen\n2\nInk\n2', 'Ink\n2', ['went Pen', 'went 2']],
  [
    'an alert and a dialog',
    'Text',
    'Text\nMore\ndialog\n  Sure?\nalert\n  Failed',
    ['appeared dialog', 'appeared Sure?', 'appeared More', 'alert alert', 'alert Failed'],
  ],
])('the changes for %s', (_, before, after, expected) => {
  expect(diffOutlines(before, after).map(({ kind, text }) => `${kind} ${text}`)).toEqual(expected);
});

test('a text that came and went is news unless an outline has it as a whole', () => {
  const seen = ['Saved', 'Go on', 'Read the terms before you order'].map((text) => ({ text }));
  const outline = 'heading 1 "Saved items"\nbutton "Go on" [e1]\nRead the link "terms" [e2] before you order';
  expect(notInOutline(seen, outline)).toEqual([{ text: 'Saved' }]);
});
