import { NO_OVERRIDES, type Overrides } from '../../protocol/page/overrides.ts';

/** What this document pretends now. Each wrapper looks here when it is called, and so needs no undoing. */
export let overrides: Overrides = NO_OVERRIDES;

export function replaceOverrides(next: Overrides): void {
  overrides = next;
}

/** Pages that nobody overrides anything in keep the browser's own functions. */
export function once(install: () => void): () => void {
  let isInstalled = false;
  return () => {
    if (!isInstalled) install();
    isInstalled = true;
  };
}

/** The property gives what `pretend` gives, unless that is undefined. */
export function overrideGetter<Owner extends object>(
  owner: Owner,
  name: string,
  pretend: (self: Owner) => unknown,
): void {
  const original = Object.getOwnPropertyDescriptor(owner, name)?.get;
  if (!original) return;
  const get = new Proxy(original, { apply: (getter, self) => pretend(self) ?? Reflect.apply(getter, self, []) });
  Reflect.defineProperty(owner, name, { get });
}
