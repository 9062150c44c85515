import { z } from 'zod';
import type { TabContext } from '../../browser/core/tab-context.ts';
import { type Filling, fill as fillField } from '../../browser/input/fill.ts';
import { type FieldResult, fillForm as fillAll } from '../../browser/input/fill-form.ts';
import { parseChord } from '../../browser/input/key-chords.ts';
import * as keyboard from '../../browser/input/keyboard.ts';
import { paste as pasteInto } from '../../browser/input/paste.ts';
import { typeSecret } from '../../browser/input/secrets.ts';
import { selectText as selectWords } from '../../browser/input/select-text.ts';
import { submit as submitForm } from '../../browser/input/submit.ts';
import { typeText as typeKeys } from '../../browser/input/typing.ts';
import { perform } from '../../browser/perform.ts';
import { ToolError } from '../../common/errors.ts';
import { defineAction, defineBrowserTool, defineTool, json, selector } from '../tool.ts';
import { modifiers } from './pointer.ts';

const secretName = z.string().min(1).max(200).optional();
const fieldShape = { selector, value: z.string().optional(), secret: secretName };

interface Typed {
  selector?: string | undefined;
  value?: string | undefined;
  secret?: string | undefined;
}

async function plainAmong(context: TabContext, fields: Typed[]): Promise<string[]> {
  const hidden = new Set<string>();
  for (const { selector, value } of fields) {
    // A field that is not there yet may turn out to be a password field.
    if (value !== undefined && !(await keyboard.goesToPlainField(context, selector, value).catch(() => false)))
      hidden.add(value);
  }
  const names = fields.some(({ secret }) => secret) ? context.scope.secrets.list().map(({ name }) => name) : [];
  return [...names, ...fields.flatMap(({ value }) => value ?? []).filter((value) => !hidden.has(value))];
}

function valueOrSecret({ value, secret }: Typed, name: string): { value: string } | { secret: string } {
  if (value !== undefined && secret === undefined) return { value };
  if (value === undefined && secret !== undefined) return { secret };
  const problem =
    value === undefined ? `${name} is missing. Give that, or` : `The field goes in selector. Give either ${name} or`;
  throw new ToolError('invalid_argument', `${problem} secret: the name of a stored one.`);
}

const fillingOf = (field: Typed & { selector: string }): Filling => ({
  selector: field.selector,
  ...valueOrSecret(field, 'value'),
});

/** A stored secret has sites of its own, and a tick says no more than a click. */
const holdsWords = ({ value }: Typed) => value !== undefined && !/^(true|false|)$/.test(value);

const fill = defineAction({
  name: 'fill',
  word: 'filled',
  description:
    'Replace the value of an input, editor, select or custom dropdown (label; a list for several), checkbox or radio (true, false), slider or date.',
  result: '`filled`, then evidence. The value is read back, and the result says so where the page kept something else.',
  core: true,
  typed: ['value', 'secret'],
  input: fieldShape,
  check: fillingOf,
  sendsWords: holdsWords,
  bare: ['selector', 'value'],
  plainTexts: (context, field) => plainAmong(context, [field]),
  act: (action, field) => fillField(action, fillingOf(field)),
});

const typeText = defineAction({
  name: 'type_text',
  word: 'typed',
  description: 'Type key by key, at the end of the selector or into the focused element.',
  result: '`typed`, then evidence. A line feed presses Enter, and a tab presses Tab.',
  core: true,
  typed: ['text', 'secret'],
  input: { text: z.string().max(20_000).optional(), selector: selector.optional(), secret: secretName },
  check: ({ text, secret }) => valueOrSecret({ value: text, secret }, 'text'),
  bare: ['text'],
  sendsWords: ({ text }) => Boolean(text),
  // Where a Tab or an Enter leads can't be known beforehand.
  plainTexts: (context, { text, ...rest }) =>
    plainAmong(context, /[\t\r\n]./s.test(text ?? '') ? [] : [{ ...rest, value: text }]),
  act(action, { text, selector, secret }) {
    const given = valueOrSecret({ value: text, secret }, 'text');
    return 'secret' in given ? typeSecret(action, selector, given.secret) : typeKeys(action, given.value, selector);
  },
});

const pressKey = defineAction({
  name: 'press_key',
  word: 'pressed',
  description: 'Press a key or chord, such as Enter or Control+A.',
  result: '`pressed`, then evidence, and where the focus went.',
  core: true,
  typed: ['key'],
  // A chord may paste.
  sendsWords: ({ key, modifiers = [] }) =>
    modifiers.length > 0 || !/^(Enter|Escape|Tab|Home|End|(Arrow|Page)[a-z]+)$/i.test(key),
  input: { key: z.string().min(1).max(100), selector: selector.optional(), modifiers },
  plainTexts: async (context, { selector, key }) =>
    key.length > 2 ? [key] : plainAmong(context, [{ selector, value: key }]),
  act: (action, { key, modifiers, selector }) => keyboard.pressChord(action, parseChord(key, modifiers), selector, key),
});

const paste = defineAction({
  name: 'paste',
  word: 'pasted',
  description: 'Paste text, and html if given, at the end of the selector or into the focused element.',
  result:
    "`pasted`, then evidence. The page gets a paste event with that data. Unless it prevents that, the text is inserted exactly. The owner's clipboard is neither read nor written.",
  core: true,
  typed: ['text', 'html'],
  sendsWords: () => true,
  input: { text: z.string(), html: z.string().optional(), selector: selector.optional() },
  plainTexts: (context, { selector, text, html = text }) =>
    plainAmong(
      context,
      [text, html].map((value) => ({ selector, value })),
    ),
  act: pasteInto,
});

const selectText = defineAction({
  name: 'select_text',
  word: 'selected',
  description: 'Select these words in the page, or within selector. Typing or pasting then replaces them.',
  result:
    '`selected`, then evidence. The words may span inline tags, and lie in a field or an editor. A match in the same letter case is preferred. Without a selector, words that stand in several places are `ambiguous`.',
  input: { text: z.string().max(10_000).regex(/\S/, 'empty: give the words to select'), selector: selector.optional() },
  act: (action, { text, selector }) => selectWords(action, text, selector),
});

const fillForm = defineTool({
  name: 'fill_form',
  description: 'Fill several fields as fill does, then optionally submit their form.',
  result:
    'One line per field, then evidence. If a field fails, the others are still filled, nothing is submitted, and the result is an error.',
  effect: 'acts',
  typed: ['fields'],
  input: {
    fields: z.array(z.strictObject(fieldShape)).min(1).max(50),
    submit: z.boolean().optional(),
  },
  check: ({ fields }) => fields.forEach(fillingOf),
  sendsWords: ({ fields }) => fields.some(holdsWords),
  plainTexts: (context, { fields }) => plainAmong(context, fields),
  isInput: true,
  async run(context, { fields: given, submit = false }) {
    const fields: FieldResult[] = [];
    const outcome = await perform(context, (action) => fillAll(action, given.map(fillingOf), submit, fields));
    return { word: submit ? 'submitted' : 'filled', fields, ...outcome };
  },
});

const submit = defineAction({
  name: 'submit',
  word: 'submitted',
  description: 'Submit the form of an element, by default of the focused one.',
  result:
    '`submitted` once a submit event has fired, then evidence. Otherwise it says why not, such as the fields that fail validation.',
  input: { selector: selector.optional() },
  act: (action, args) => submitForm(action, args.selector),
});

const listSecrets = defineBrowserTool({
  name: 'list_secrets',
  description: 'Passwords and codes that your user stored. Give a name as secret to fill or type_text.',
  result:
    'JSON `[{name, kind, sites}]`, and never a value. `filter` is a part of a name or a site. See [secrets](logins.md#secrets).',
  effect: 'reads',
  core: true,
  input: { filter: z.string().optional() },
  run: async ({ scope }, { filter = '' }) =>
    json(
      scope.secrets
        .list()
        .filter(({ name, sites }) => [name, ...sites].join().toLowerCase().includes(filter.toLowerCase())),
    ),
});

export const typingTools = [fill, fillForm, typeText, pressKey, paste, selectText, submit, listSecrets];
