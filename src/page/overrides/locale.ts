/** The language and time zone that the page's formatting falls back on. */
import { wrapMethod } from '../natives.ts';
import { once, overrideGetter, overrides } from './current.ts';

const FORMATTERS = [
  'Collator',
  'DateTimeFormat',
  'DisplayNames',
  'DurationFormat',
  'ListFormat',
  'NumberFormat',
  'PluralRules',
  'RelativeTimeFormat',
  'Segmenter',
];

function withDefaults([locales, options]: unknown[], showsTime: boolean): unknown[] {
  const { locale, timeZone } = overrides;
  const isUnnamed = locales === undefined || locales === 'default' || (Array.isArray(locales) && locales.length === 0);
  const given = options as Intl.DateTimeFormatOptions | undefined;
  return [
    isUnnamed ? (locale ?? locales) : locales,
    showsTime && timeZone ? { ...given, timeZone: given?.timeZone ?? timeZone } : options,
  ];
}

export const pretendLocale = once(() => {
  overrideGetter(Navigator.prototype, 'language', () => overrides.locale);
  overrideGetter(Navigator.prototype, 'languages', () => overrides.locale && Object.freeze([overrides.locale]));
  for (const name of FORMATTERS.filter((each) => each in Intl)) {
    const showsTime = name === 'DateTimeFormat';
    const formatter = new Proxy(Reflect.get(Intl, name), {
      construct: (target, args, newTarget) => Reflect.construct(target, withDefaults(args, showsTime), newTarget),
      apply: (target, self, args) => Reflect.apply(target, self, withDefaults(args, showsTime)),
    });
    Reflect.set(Intl, name, formatter);
  }
  for (const method of ['toLocaleString', 'toLocaleDateString', 'toLocaleTimeString'] as const)
    wrapMethod(Date.prototype, method, (proceed, args) => proceed(...withDefaults(args, true)));
  wrapMethod(Number.prototype, 'toLocaleString', (proceed, args) => proceed(...withDefaults(args, false)));
  wrapMethod(BigInt.prototype, 'toLocaleString', (proceed, args) => proceed(...withDefaults(args, false)));
  wrapMethod(String.prototype, 'localeCompare', (proceed, [other, ...args]) =>
    proceed(other, ...withDefaults(args, false)),
  );
});
