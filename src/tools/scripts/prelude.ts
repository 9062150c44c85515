import { SCRIPT_LIMITS } from './messages.ts';

/** Runs inside the sandbox. It gives a script `browser`, `args` and `console`, and takes its calls one at a time. */
export const PRELUDE = `(host, tools, args, script) => {
  const { parse, stringify } = JSON;
  const waiting = [];
  let ending;
  const lineOf = (error) => Number(/script\\.js:(\\d+)/.exec(error?.stack)?.[1]) || undefined;
  const plain = (_, value) => {
    if (value instanceof Promise) throw new TypeError('A value is still a promise. Put await before the call that gave it.');
    if (value instanceof Error) return String(value);
    if (value instanceof Map) return Object.fromEntries(value);
    return value instanceof Set ? [...value] : typeof value === 'bigint' ? String(value) : value;
  };
  const show = (value) => (typeof value === 'string' || value instanceof Error ? String(value) : stringify(value, plain));
  const log = (...values) => host.log(values.map((value) => String(show(value))).join(' '));
  const lazily = (target, name, make) => {
    let made;
    Object.defineProperty(target, name, { enumerable: true, get: () => (made ??= [make()])[0] });
  };
  const call = (tool) => (given = {}) =>
    new Promise((resolve, reject) => {
      if (waiting.length > ${SCRIPT_LIMITS.calls}) throw new RangeError('Too many calls are waiting. Put await before each.');
      waiting.push({ tool, argsJson: stringify(given, plain), error: new Error(), resolve, reject });
    });
  const browser = new Proxy(Object.fromEntries(tools.map((tool) => [tool, call(tool)])), {
    get: (known, name) => known[name] ?? (typeof name === 'string' && !/^(then|toJSON)$/.test(name) ? call(name) : undefined),
  });
  script(browser, args, { log, info: log, warn: log, error: log, debug: log })
    .then((value) => (ending = { json: stringify(value, plain) }))
    .catch((error) => (ending = { failure: { cause: 'thrown', message: String(show(error)), line: lineOf(error), step: error?.step } }));
  const misuse = (message, line) => ({ failure: { cause: 'misuse', message, line } });
  return {
    next() {
      const [first] = waiting;
      if (first && !ending) return stringify({ tool: first.tool, argsJson: first.argsJson, line: lineOf(first.error) });
      if (first && !ending.failure)
        return stringify(misuse('It ended before browser.' + first.tool + ' had run. Put await before each call, and use for in place of forEach.', lineOf(first.error)));
      return stringify(ending ?? misuse('It waits for something that never comes.'));
    },
    answer(step, errorJson) {
      const { error, resolve, reject } = waiting.shift();
      if (errorJson) {
        reject(Object.assign(error, parse(errorJson), { step, message: host.read(step, 'text') }));
        // Calls that were sent along with it count on it.
        for (const later of waiting.splice(0)) later.reject(error);
        return;
      }
      const answer = {};
      lazily(answer, 'text', () => host.read(step, 'text'));
      lazily(answer, 'data', () => {
        const json = host.read(step, 'dataJson');
        return json && parse(json);
      });
      resolve(answer);
    },
  };
}`;
