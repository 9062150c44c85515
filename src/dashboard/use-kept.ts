import { useState } from 'preact/hooks';

const kept = new Map<string, unknown>();

/** State that outlasts its view, such as a filter. */
export function useKept<Value>(name: string, initial: Value): [Value, (value: Value) => void] {
  const [, redraw] = useState({});
  if (kept.get(name) === undefined) kept.set(name, initial);
  const set = (value: Value) => {
    kept.set(name, value);
    redraw({});
  };
  return [kept.get(name) as Value, set];
}
