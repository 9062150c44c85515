/** For how long nothing has happened, for `wait_for`. */

import type { PageApi } from '../../protocol/page/api.ts';
import { allRoots } from '../dom/tree.ts';
import { now } from '../natives.ts';
import { workOfActions } from './activity.ts';

/** Observing every change costs the page time, so it stops when nobody has asked for this long. */
const IDLE_MS = 1000;

const transfers = new Set<object>();
let lastTransfer = 0;
let lastChange = 0;
let lastAsked = Number.NEGATIVE_INFINITY;

const changes = new MutationObserver(() => {
  lastChange = now();
  if (now() - lastAsked > IDLE_MS) changes.disconnect();
});

export function beginTransfer(): { end(): void } {
  const transfer = {
    end() {
      if (transfers.delete(transfer)) lastTransfer = now();
    },
  };
  transfers.add(transfer);
  return transfer;
}

export const quietTimes: PageApi['quietTimes'] = () => {
  if (now() - lastAsked > IDLE_MS) lastChange = now();
  lastAsked = now();
  // What it ends in may change a value, which no observer sees.
  if (workOfActions().length > 0) lastChange = now();
  for (const root of allRoots()) {
    changes.observe(root, { subtree: true, childList: true, attributes: true, characterData: true });
  }
  const resources = performance.getEntries().map(({ startTime, duration }) => startTime + duration);
  return {
    documentMs: now() - lastChange,
    networkMs: transfers.size > 0 ? 0 : now() - Math.max(lastTransfer, ...resources.slice(-1000)),
    isLoading: document.readyState !== 'complete',
    work: workOfActions().slice(0, 1),
  };
};
