import { expect, test } from 'vitest';
import { isReformatted } from '../../src/common/reformatting.ts';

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
])('%j is only written differently as %j', (asked, kept) => expect(isReformatted(asked, kept)).toBe(true));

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
])('%j has been changed to %j', (asked, kept) => expect(isReformatted(asked, kept)).toBe(false));
