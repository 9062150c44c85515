/** WebDriver tells only a dialog's text, so the page script ends that with its kind and default, in invisible characters. */
import type { DialogType } from './messages.ts';

const MARKS: Record<DialogType, string> = { alert: '\u2061', confirm: '\u2062', prompt: '\u2063' };
const DEFAULT_START = '\u2064';
/** The first of sixteen variation selectors, each of which stands for a hex digit. */
const ZERO = 0xfe00;
const MAX_DEFAULT_CHARS = 500;

export function markedText(type: DialogType, text: string, defaultText = ''): string {
  const units = defaultText.length <= MAX_DEFAULT_CHARS ? defaultText.split('') : [];
  const digits = units.flatMap((unit) => [12, 8, 4, 0].map((shift) => ZERO + ((unit.charCodeAt(0) >> shift) & 15)));
  return text + (digits.length > 0 ? DEFAULT_START + String.fromCharCode(...digits) : '') + MARKS[type];
}

/** Undefined for a dialog that opened before the page script arrived. */
export function readMarkedText(shown: string): { type: DialogType; text: string; defaultText?: string } | undefined {
  const type = (Object.keys(MARKS) as DialogType[]).find((each) => shown.endsWith(MARKS[each]));
  const start = type === 'prompt' ? shown.lastIndexOf(DEFAULT_START) : -1;
  if (!type || start < 0) return type && { type, text: shown.slice(0, -1) };
  const units = shown.slice(start + 1, -1).match(/.{4}/g) ?? [];
  const codeOf = (unit: string) => [...unit].reduce((code, digit) => code * 16 + digit.charCodeAt(0) - ZERO, 0);
  return {
    type,
    text: shown.slice(0, start),
    defaultText: units.map((unit) => String.fromCharCode(codeOf(unit))).join(''),
  };
}
