import fc from 'fast-check';
import { expect, test } from 'vitest';
import { compareValues, isKept } from '../../src/common/values.ts';

test.each([
  ['5551234567', '(555) 123-4567'],
  ['5551234567', '+1 (555) 123-4567'],
  ['4111 1111', '4111-1111'],
  ['ab1', 'AB1'],
  ['de12-3456', 'DE12 3456'],
  ['1,5', '1,50'],
  ['1234.5', '$1,234.50'],
  ['1234.5', '1.234,50 €'],
  ['1234', '1,234.00'],
  ['12.50', '12.5'],
  ['12', '12 kg'],
  ['1/2/2030', '01/02/2030'],
  ['2030-01-31', 'Jan 31, 2030'],
  ['  Ada ', 'Ada'],
  ['12', '12__ ____'],
  ['30', '30.0'],
  ['1,250', '1250.00'],
  ['1250', '1,250'],
  ['-5', '−5.00'],
  ['1234567', '12,34,567'],
  ['12', 'CHF 12.00'],
  ['$12', '12'],
  ['0', '-0.0'],
  ['7', '07'],
  ['01022030', '01.02.2030'],
  ['555-123-4567', '(555) 1234567'],
  ['2030-01-31', '31.01.2030'],
  ['sw1a1aa', 'SW1A 1AA'],
  ['1230', '12:30'],
])('%j is only written differently as %j', (asked, kept) => expect(compareValues(asked, kept)).toBe('reformatted'));

test.each([
  ['abcdef', 'abc'],
  ['1.5', '15'],
  ['-5', '5'],
  ['100', '1.00'],
  ['5', '15'],
  ['5', '50'],
  ['New text', 'New text and old'],
  ['ada@example.com', 'adaexample.com'],
  ['hello', 'olleh'],
  ['Zoë', 'Zo'],
  ['a', ''],
  ['2030-01-31', 'Jan 30, 2030'],
  ['', 'old'],
  ['1,5', '15'],
  ['john_doe', 'johndoe'],
  ['a.b+c@x.io', 'abc@xio'],
  ['Ada', 'Ada Lee'],
  ['Ada', 'Old Ada'],
  ['1,250', '12.50'],
  ['1,250', '1.25'],
  ['100', '-100'],
  ['100', '(100)'],
  ['100', '100-'],
  ['-100', '100'],
  ['1250', '12.50'],
  ['1,250.00', '125000'],
  ['12', '12k'],
  ['12A', '12'],
  ['12', 'abc12'],
  ['12 kg', '12 lb'],
  ['$12', '€12'],
  ['007', '7'],
  ['1/12/2030', '11/2/2030'],
  ['1-12-2030', '11-2-2030'],
  ['10.0.0.11', '10.0.01.1'],
  ['1/2', '12'],
  ['1/2', '1.2'],
  ['10-20', '1020'],
  ['Room 15', 'Room 1.5'],
  ['Ann-Marie', 'ANN MARIE'],
  ['Ada Lee', 'ADALEE'],
  ['2²', '22'],
  ['12345678901234567890', '12345678901234567000'],
  ['+49301234567', '49301234567'],
  ['2030-01-31', '2030-01-30'],
])('%j has been changed to %j', (asked, kept) => expect(compareValues(asked, kept)).toBe('different'));

test.each([
  ['1250', '1.250', '', 'unclear'],
  ['1250', '1.250', 'de', 'reformatted'],
  ['1250', '1.250', 'en', 'different'],
  ['1250', '1,250', 'de', 'different'],
  ['1,250', '1,25', 'de', 'unclear'],
  ['2030-03-04', '03/04/2030', 'en', 'unclear'],
  ['1', '1.0', 'no language at all', 'reformatted'],
])('%j kept as %j in the language %j is %s', (asked, kept, language, is) =>
  expect(compareValues(asked, kept, language)).toBe(is),
);

const holds = (property) => fc.assert(property, { seed: 25, numRuns: 500 });
const cents = fc.integer({ min: -1e11, max: 1e11 });
const style = fc.record({
  language: fc.constantFrom('en-US', 'de-DE', 'fr-FR', 'de-CH', 'en-IN'),
  currency: fc.constantFrom(undefined, 'EUR', 'CHF'),
  useGrouping: fc.boolean(),
});
const written = (amount, { language, currency, useGrouping }) =>
  (amount / 100).toLocaleString(language, {
    minimumFractionDigits: 2,
    useGrouping,
    ...(currency && { style: 'currency', currency }),
  });

test('any text is the same as itself', () =>
  holds(fc.property(fc.string({ unit: 'grapheme' }), (text) => compareValues(text, text) === 'same')));

test('an amount is kept in whichever way a page writes it', () =>
  holds(
    fc.property(cents, style, (amount, way) =>
      isKept(compareValues((amount / 100).toFixed(2), written(amount, way), way.language)),
    ),
  ));

test('an amount with another sign, scale or last digit is never kept', () => {
  const change = fc.constantFrom(
    (n) => -n,
    (n) => n * 10,
    (n) => n * 100,
    (n) => n * 1000,
    (n) => n + 1,
    (n) => Math.trunc(n / 100),
  );
  holds(
    fc.property(cents, change, style, style, (amount, changed, asked, kept) => {
      fc.pre(changed(amount) !== amount);
      return !isKept(compareValues(written(amount, asked), written(changed(amount), kept), kept.language));
    }),
  );
});

test('a value that has lost or gained a letter or a digit is never kept', () =>
  holds(
    fc.property(
      fc.stringMatching(/^[a-z1-9][a-z1-9 ./-]{0,12}$/),
      fc.nat(),
      fc.constantFrom('q', '7'),
      (text, place, extra) => {
        const longer = text.slice(0, place % text.length) + extra + text.slice(place % text.length);
        return !isKept(compareValues(text, longer)) && !isKept(compareValues(longer, text));
      },
    ),
  ));
