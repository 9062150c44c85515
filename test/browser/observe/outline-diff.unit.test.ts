import { expect, test } from 'vitest';
import { comparableParts } from '../../../src/browser/observe/outline-diff.ts';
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
