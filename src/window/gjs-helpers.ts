import type Gio from 'gi://Gio?version=2.0';
import GLib from 'gi://GLib?version=2.0';
import System from 'system';

/** Turns one of GLib's pairs of `start` and `finish` into a promise. */
export function promiseFrom<Result>(
  start: (done: (source: unknown, result: Gio.AsyncResult) => void) => void,
  finish: (result: Gio.AsyncResult) => Result,
): Promise<Result> {
  return new Promise((resolve, reject) =>
    start((_, result) => {
      try {
        resolve(finish(result));
      } catch (error) {
        reject(error);
      }
    }),
  );
}

/** A timer that starts anew each time that it is set. */
export class Timer {
  private source: number | undefined;

  get isSet(): boolean {
    return this.source !== undefined;
  }

  set(ms: number, then: () => void = () => {}): void {
    this.clear();
    this.source = GLib.timeout_add(GLib.PRIORITY_DEFAULT, ms, () => {
      this.source = undefined;
      then();
      return GLib.SOURCE_REMOVE;
    });
  }

  clear(): void {
    if (this.source !== undefined) GLib.source_remove(this.source);
    this.source = undefined;
  }
}

/** Exits from a timer, since gjs keeps its main loop running after an exit from a promise's callback. */
export function quit(code: number): Promise<never> {
  return new Promise(() => new Timer().set(0, () => System.exit(code)));
}

/** The host with its port. gjs has no URL class, and WebKit gives addresses in their normal form. */
export function hostIn(url: string): string {
  return /^(?:blob:)?https?:\/\/(?:[^/@]*@)?([^/?#]+)/.exec(url)?.[1] ?? '';
}
