import { parse, tokenizer, tokTypes } from 'acorn';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { SetupError } from '../../src/common/errors.ts';
import { parseRecording } from '../../src/store/outputs/recordings.ts';
import { writeScript } from '../../src/tools/recorder/export/script.ts';
import { FORMATS, writeTest } from '../../src/tools/recorder/export/write-test.ts';
import { holds } from '../support/properties.ts';

const piece = fc.constantFrom(
  "'",
  '"',
  '`',
  '\\',
  '\n',
  '\u2028',
  '*/',
  '//',
  '$',
  '{',
  '}',
  ');',
  'INJECTED',
  ' ',
  '😀',
);
const text = fc.array(piece, { minLength: 1 }).map((pieces) => `a${pieces.join('')}`);
const step = fc.oneof(
  fc.record({ tool: fc.constant('fill'), arguments: fc.record({ selector: text, value: text }) }),
  fc.record({ tool: fc.constant('click'), arguments: fc.record({ selector: text }) }),
  fc.record({ tool: fc.constant('wait_for'), arguments: fc.record({ text }) }),
);
const recording = fc.record({
  version: fc.constant(1),
  name: text,
  gaps: fc.array(text, { maxLength: 2 }),
  steps: fc.array(step, { minLength: 1, maxLength: 4 }),
});

test('what was saved reads back the same', () => {
  holds([recording], (given) => {
    const read = parseRecording(JSON.parse(JSON.stringify(given)), 'a.json');
    expect(read).toMatchObject(given);
    expect(parseRecording(read, 'a.json')).toEqual(read);
  });
});

test('any value in any place is taken, or refused with a message that names the file', () => {
  const place = fc.constantFrom('version', 'name', 'steps', 'gaps', 'tool', 'arguments', 'tab', 'saw', 'other');
  holds([recording, place, fc.jsonValue(), fc.boolean()], (given, key, value, isInStep) => {
    const changed = isInStep ? { ...given, steps: [{ ...given.steps[0], [key]: value }] } : { ...given, [key]: value };
    try {
      expect(parseRecording(changed, 'a.json').steps.length).toBeGreaterThan(0);
    } catch (error) {
      expect(error).toBeInstanceOf(SetupError);
      expect(error.message).toContain('a.json');
    }
  });
});

test("no text of a recording becomes an export's code", () => {
  const options = { ecmaVersion: 'latest', sourceType: 'module', allowReturnOutsideFunction: true };
  holds(
    [recording],
    (given) => {
      const read = parseRecording(given, 'a.json');
      for (const { code } of [writeScript(read), ...[...FORMATS.values()].map((format) => writeTest(read, format))]) {
        parse(code, options);
        const names = [...tokenizer(code, options)].filter(({ type }) => type === tokTypes.name);
        expect(names.map(({ value }) => value).join()).not.toContain('INJECTED');
      }
    },
    60,
  );
});
