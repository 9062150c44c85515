/** Makes `Date` keep another zone's time. A wall time is a local time, counted as if it were UTC. */
import { stateFor } from '../../common/state-for.ts';
import { wrapMethod } from '../natives.ts';
import { once, overrides } from './current.ts';

const NativeDate = Date;
const NativeFormat = Intl.DateTimeFormat;
const { parse } = Date;
const { getTimezoneOffset: systemOffset } = Date.prototype;
const [MINUTE_MS, DAY_MS] = [60_000, 86_400_000];
const FIELDS = ['FullYear', 'Month', 'Date', 'Hours', 'Minutes', 'Seconds', 'Milliseconds'] as const;
/** A date with no time is in UTC, and any other text is local unless it names its zone. */
const NAMES_ZONE = /^[+-]?\d{4,6}(-\d\d){0,2}$|:\d\d(\.\d+)?\s*([ap]m)?\s*(Z|[+-]\d)|\b(GMT|UTC?|[ECMP][SD]T)\b/i;

const formatsOf = stateFor(({ timeZone }: typeof overrides) => ({
  offset: new NativeFormat('en-US', { timeZone, timeZoneName: 'longOffset' }),
  name: new NativeFormat('en-US', { timeZone, timeZoneName: 'long' }),
}));

function zoneAt(time: number, style: 'offset' | 'name'): string {
  return (
    formatsOf(overrides)
      [style].formatToParts(time)
      .find(({ type }) => type === 'timeZoneName')?.value ?? ''
  );
}

function offsetAt(time: number): number {
  if (Number.isNaN(new NativeDate(time).getTime())) return Number.NaN;
  const [, sign, hours = 0, minutes = 0, seconds = 0] =
    /([+-])(\d+):(\d+)(?::(\d+))?/.exec(zoneAt(time, 'offset')) ?? [];
  return (sign === '-' ? -1000 : 1000) * (Number(hours) * 3600 + Number(minutes) * 60 + Number(seconds));
}

const wallOf = (date: Date) => new NativeDate(date.getTime() + offsetAt(date.getTime()));

/** A wall time that comes twice, or is skipped, goes by the offset before the change. */
function timeOf(wall: number): number {
  const [before, after] = [offsetAt(wall - DAY_MS), offsetAt(wall + DAY_MS)];
  return wall - ([before, after].find((offset) => offsetAt(wall - offset) === offset) ?? before);
}

function parsed(text: string): number {
  const time = parse(text);
  return NAMES_ZONE.test(text.trim()) ? time : timeOf(time - systemOffset.call(new NativeDate(time)) * MINUTE_MS);
}

function textsOf(date: Date): { day: string; time: string } {
  const [weekday, day, month, year, clock] = wallOf(date).toUTCString().replace(',', '').split(' ');
  const offset = /[+-]\d\d:\d\d/.exec(zoneAt(date.getTime(), 'offset'))?.[0].replace(':', '') ?? '+0000';
  return {
    day: `${weekday} ${month} ${day} ${year}`,
    time: `${clock} GMT${offset} (${zoneAt(date.getTime(), 'name')})`,
  };
}

function inZone(name: keyof Date, pretend: (date: Date, args: unknown[]) => unknown): void {
  wrapMethod(NativeDate.prototype, name, (proceed, args, date) =>
    overrides.timeZone && !Number.isNaN(date.getTime()) ? pretend(date, args) : proceed(...args),
  );
}

export const pretendTimeZone = once(() => {
  for (const field of [...FIELDS, 'Day'] as const) inZone(`get${field}`, (date) => wallOf(date)[`getUTC${field}`]());
  for (const field of FIELDS) {
    inZone(`set${field}`, (date, args) => {
      const wall = wallOf(date);
      return date.setTime(timeOf(Reflect.apply(wall[`setUTC${field}`], wall, args)));
    });
  }
  inZone('getTimezoneOffset', (date) => (0 - offsetAt(date.getTime())) / MINUTE_MS);
  inZone('toDateString', (date) => textsOf(date).day);
  inZone('toTimeString', (date) => textsOf(date).time);
  inZone('toString', (date) => Object.values(textsOf(date)).join(' '));
  wrapMethod(NativeDate, 'parse', (proceed, [text]) => (overrides.timeZone ? parsed(String(text)) : proceed(text)));
  const pretended = new Proxy(window.Date, {
    construct(target, args, newTarget) {
      const isLocal = overrides.timeZone && (args.length > 1 || typeof args[0] === 'string');
      if (!isLocal) return Reflect.construct(target, args, newTarget);
      const time = args.length > 1 ? timeOf(Reflect.apply(NativeDate.UTC, NativeDate, args)) : parsed(args[0]);
      return Reflect.construct(target, [time], newTarget);
    },
    apply: () => new NativeDate().toString(),
  });
  window.Date = pretended;
  NativeDate.prototype.constructor = pretended;
});
