/** WebKit keeps a closed tab's sandbox helpers and descriptors until its view is freed, which is up to gjs's collector. */
import type GObject from 'gi://GObject?version=2.0';
import System from 'system';
import { Timer } from './gjs-helpers.ts';

const PAUSE_MS = 300;
/** Each round frees one layer: a tab, its view, and then the resources that the view held. */
const ROUNDS = 4;

const nextRound = new Timer();
let roundsLeft = 0;

/** Forces a collection, after dropping objects that hold far more memory than the collector can see. */
export function collectSoon(rounds = ROUNDS): void {
  roundsLeft = Math.max(roundsLeft, rounds);
  if (!nextRound.isSet) nextRound.set(PAUSE_MS, collect);
}

function collect(): void {
  System.gc();
  if (--roundsLeft > 0) nextRound.set(PAUSE_MS, collect);
}

/** gjs adds a reference to an object that a signal's handler returns, and WebKit never gives it back. */
export function releaseReturned(object: GObject.Object): void {
  try {
    // The last reference is gjs's own.
    if (Reflect.get(object, 'ref_count') > 1) object.unref();
  } catch {
    // Newer versions of gjs forbid it. There the object stays.
  }
}
