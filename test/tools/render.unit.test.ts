import fc from 'fast-check';
import { expect, test } from 'vitest';
import { DONE, fellShort, noted, observed, unverified } from '../../src/browser/core/findings.ts';
import { stopCodeOf } from '../../src/tools/pipeline/steps.ts';
import { render } from '../../src/tools/render/answer.ts';

const reportOf = (observations, more = {}) => ({
  observations,
  isCompared: true,
  isHidden: false,
  isEarly: false,
  ...more,
});
const typed = (verdict, observations = [], mask = (text) => text) =>
  render({ effect: 'acts' }, {}, { word: 'typed', verdict, report: reportOf(observations) }, mask);

test.each([
  [DONE, 'typed', true],
  [noted('Look.'), 'typed, but note: Look.', true],
  [fellShort('Cut.'), 'not typed as asked. Cut.', false],
  [unverified('Gone.'), 'typed, but not verified. Gone. Read the page before you repeat this.', false],
  [fellShort('Refused.', 'denied'), 'denied: Refused.', false],
  [{ is: 'done', ifNothingChanged: 'Odd.' }, 'typed, but note: Odd.', true],
])('the verdict %j', (verdict, line, goesOn) => {
  const outcome = typed(verdict);
  expect([outcome.texts, !stopCodeOf(outcome)]).toEqual([[`${line}\nnothing changed`], goesOn]);
});

test('a check that fails after its dialog stops a flow, though the tool answers in JSON', () => {
  const report = reportOf(observed('shortfall', ['Not kept.']));
  const outcome = render(
    { effect: 'acts', returnsData: 'private' },
    {},
    { data: { open: null }, report },
    (text) => text,
  );
  expect([outcome.texts, outcome.dataJson, !stopCodeOf(outcome)]).toEqual([
    ['{"open":null}', 'Not kept.'],
    '{"open":null}',
    false,
  ]);
});

test.each(['unfollowed', 'postponed', 'repeating', 'uncompared'])(
  'with something %s, it is never said that nothing changed',
  (kind) => {
    expect(typed(DONE, observed(kind, ['a thing'])).texts[0]).toMatch(/^typed\nno change was seen\n.*: a thing$/);
  },
);

test('a secret is masked before a line is cut', () => {
  const text = `${'x'.repeat(110)} hunter2-hunter2`;
  expect(
    typed(DONE, observed('unfinished', [text]), (each) => each.replace('hunter2-hunter2', '***')).texts[0],
  ).not.toContain('hunt');
});

test('failures, dialogs, downloads and alerts come first and whole, however much else there is', () => {
  const some = (kinds, maxLength) =>
    fc.array(fc.record({ kind: fc.constantFrom(...kinds), size: fc.nat(200) }), { maxLength, size: 'max' });
  const property = fc.property(
    some(['appeared', 'went', 'request', 'tab'], 200),
    some(['failure', 'dialog', 'download', 'alert'], 10),
    (rest, grave) => {
      const all = [...rest, ...grave].map(({ kind, size }, index) => ({ kind, text: `<${index}>${'x'.repeat(size)}` }));
      const lines = typed(DONE, all).texts[0].split('\n').slice(1);
      const first = lines.slice(0, grave.length).map((line) => line.replace(/^\+ /, ''));
      expect(first.sort()).toEqual(
        all
          .slice(rest.length)
          .map(({ text }) => text)
          .sort(),
      );
      expect(lines.slice(grave.length).join('\n').length).toBeLessThan(2000);
    },
  );
  fc.assert(property, { seed: 25 });
});
