/** The steps that both formats write as calls to helpers of the same names. */

import { toFunctionBody } from '../../../browser/content/agent-script.ts';
import { parseChord } from '../../../browser/input/key-chords.ts';
import { parseAddress } from '../../../common/address.ts';
import { isPlaceholder } from '../../../protocol/owner/recording.ts';
import type { Arguments } from '../../pipeline/arguments.ts';
import { call, literal, NotExportable, only, type StepWriter, typedBy } from './format.ts';

const MODIFIER_KEYS = { ctrl: 'Control', alt: 'Alt', shift: 'Shift', meta: 'Meta' };

export const on = (selector: unknown) => `(await find(${literal(selector)}))`;

export function addressOf(url: unknown): unknown {
  if (isPlaceholder(url)) return url;
  const address = parseAddress(String(url), 'search:%s');
  if (address.protocol === 'search:') throw new NotExportable('a search in place of an address');
  return address.href;
}

export function keysOf({ key, modifiers }: Arguments): string[] {
  if (isPlaceholder(key)) throw new NotExportable('a secret key');
  const chord = parseChord(String(key), modifiers as string[] | undefined);
  return [...chord.modifiers.map((each) => MODIFIER_KEYS[each]), chord.key];
}

export function scriptOf(script: unknown): string {
  if (isPlaceholder(script)) throw new NotExportable('a script that holds a secret');
  return `(async () => { ${toFunctionBody(String(script))}\n})()`;
}

function mockOf({
  url,
  method,
  status = 200,
  body = '',
  content_type: type,
  headers,
  fail,
  delay_ms: delay,
  times,
}: Arguments) {
  const guess = /^\s*[[{]/.test(String(body)) ? 'application/json' : 'text/plain';
  const given = Object.entries(headers ?? {}).map(([name, value]) => [name.toLowerCase(), String(value)]);
  const all = {
    'content-type': guess,
    ...Object.fromEntries(given),
    ...(type !== undefined && { 'content-type': type }),
  };
  const answer = fail ? { fail } : { status, headers: all, body };
  return { url, method: typeof method === 'string' ? method.toUpperCase() : undefined, ...answer, delay, times };
}

const fill: StepWriter = (field) => call('fill', field.selector, typedBy(field));

/** `url` is the code that reads the page's address. */
export function commonSteps(url: string): Record<string, StepWriter> {
  return {
    fill,
    fill_form({ fields, submit }) {
      const all = fields as Arguments[];
      return [...all.flatMap(fill), ...(submit ? [call('submit', all.at(-1)?.selector)] : [])];
    },
    submit: ({ selector = ':focus' }) => call('submit', selector),
    switch_tab: () => [],
    wait_for({ selector, text, url: part, value, count, gone = false, idle, network_idle, idle_ms = 500, timeout_ms }) {
      const timeout = timeout_ms === undefined || timeout_ms === 10_000 ? '' : `, ${literal(timeout_ms)}`;
      const expect = (read: string, wanted: unknown) => `await eventually(${read}, ${literal(wanted)}${timeout});`;
      const isAboutUrl = selector === undefined && text === undefined;
      const visible = `() => countVisible(${literal(selector)})`;
      return [
        // Neither tool can tell when a page is quiet, and the steps that follow wait for what they need.
        (idle || network_idle) && `await new Promise((resolve) => setTimeout(resolve, ${literal(idle_ms)}));`,
        part !== undefined && expect(`async () => (${url}).includes(${literal(part)})`, !(gone && isAboutUrl)),
        count !== undefined && expect(visible, count),
        value !== undefined && expect(`() => fieldValue(${literal(selector)}, ${literal(value)})`, value),
        selector !== undefined &&
          (count ?? value) === undefined &&
          expect(`async () => (await countVisible(${literal(selector)})) > 0`, !gone),
        text !== undefined && expect(`() => showsText(${literal(text)})`, !gone),
      ].filter((line) => typeof line === 'string');
    },
    mock: only(
      ['url', 'method', 'status', 'body', 'content_type', 'headers', 'fail', 'delay_ms', 'times', 'clear'],
      (args) => {
        const adds = Object.keys(args).some((name) => !/^(url|method|clear)$/.test(name)) || !args.clear;
        return [
          ...(args.clear ? [call('clearMocks', adds ? undefined : args.url)] : []),
          ...(adds ? [call('mock', mockOf(args))] : []),
        ];
      },
    ),
  };
}

/** Runs in the page, for both formats. */
export const READ_VALUE = `(element, wanted) => {
    const field = element.control ?? element;
    if (/^(checkbox|radio)$/.test(field.type)) return String(field.checked);
    if (field.localName !== 'select') return field.value ?? field.innerText;
    return field.value === wanted && !field.multiple ? wanted : [...field.selectedOptions].map(({ label }) => label).join(', ');
  }`;

/** A page may add its own punctuation. The message leaves the value out, which may be a password. */
export const CHECK_KEPT = String.raw`const letters = (text) => text.replace(/[^\p{L}\p{N}]/gu, '').toLowerCase();
  if (letters(kept) !== letters(value)) throw new Error('The page kept another value in ' + selector);`;

export const SUBMIT_FORM = `(field) => {
    const form = field.form ?? field.closest('form');
    if (!form.checkValidity()) throw new Error('The form is not valid.');
    form.requestSubmit(field.type === 'submit' ? field : form.querySelector('[type=submit], button:not([type])'));
  }`;
