/** The browser's own functions as they were when this script arrived, and the means to wrap them. */

const setNativeTimeout = window.setTimeout.bind(window);
export const focusWindow = window.focus.bind(window);
export const nativeFetch = window.fetch.bind(window);
export const now = performance.now.bind(performance);
export const postToPort = MessagePort.prototype.postMessage;
const addListener = EventTarget.prototype.addEventListener;

type AnyFunction = (...args: never[]) => unknown;

/** Wraps a method in a proxy, so that its name, length and properties stay as the page knows them. */
export function wrapMethod<Owner extends object, Name extends keyof Owner>(
  owner: Owner,
  name: Name,
  around: (
    proceed: (...args: unknown[]) => ReturnType<Extract<Owner[Name], AnyFunction>>,
    args: unknown[],
    self: Owner,
  ) => unknown,
): void {
  const original = owner[name];
  if (typeof original !== 'function') return;
  const proxy = new Proxy(original, {
    apply: (method, self, args) => around((...passed) => Reflect.apply(method, self, passed), args, self),
  });
  // A page may have frozen the owner; then the method stays unwatched.
  Reflect.set(owner, name, proxy);
}

export function wrapSetter<Owner extends object>(owner: Owner, name: string, before: (self: Owner) => void): void {
  const { set: original } = Object.getOwnPropertyDescriptor(owner, name) ?? {};
  if (!original) return;
  const set = new Proxy(original, {
    apply(setter, self, args) {
      before(self);
      Reflect.apply(setter, self, args);
    },
  });
  Reflect.defineProperty(owner, name, { set });
}

export function listen<E extends Event>(
  target: EventTarget,
  type: string,
  listener: (event: E) => void,
  options: AddEventListenerOptions = {},
): void {
  addListener.call(target, type, listener as EventListener, options);
}

const windowListeners: [string, EventListener][] = [];

/** Listens ahead of the page's elements, for the life of the document. */
export function onWindow<E extends Event>(types: string[], listener: (event: E) => void): void {
  for (const type of types) {
    windowListeners.push([type, listener as EventListener]);
    listen(window, type, listener, { capture: true });
  }
}

/** `document.open()` drops all listeners. Adding one that is still there does nothing. */
export function restoreWindowListeners(): void {
  for (const [type, listener] of windowListeners) listen(window, type, listener, { capture: true });
}

/** Runs after the page's last handler for an event in flight, while its default can still be prevented. */
export function afterHandlers(event: Event, then: () => void, path = event.composedPath()): void {
  const listener = (seen: Event) => {
    if (seen === event && (event.cancelBubble || !event.bubbles || event.currentTarget === path.at(-1))) then();
  };
  for (const target of path) listen(target, event.type, listener);
  setNativeTimeout(() => {
    for (const target of path) target.removeEventListener(event.type, listener);
  });
}

export function wrapConstructor(
  name: 'WebSocket' | 'EventSource',
  note: (made: WebSocket | EventSource) => void,
): void {
  const original = window[name];
  const wrapped = new Proxy(original, {
    construct(target, args, newTarget) {
      const made = Reflect.construct(target, args, newTarget);
      note(made);
      return made;
    },
  });
  Reflect.set(window, name, wrapped);
  if (original.prototype.constructor === original) original.prototype.constructor = wrapped;
}

const nativeText = Response.prototype.text;

/** For this script's own use, unseen by the page's logs and waits. */
export async function readQuietly(url: string): Promise<string> {
  return nativeText.call(await nativeFetch(url, { cache: 'force-cache' }));
}
