/** What has changed in the document since the daemon last looked, so that a large one needn't be searched again. */
import { setOwnTimeout } from '../clock.ts';
import { now } from '../natives.ts';

/** Observing costs the page time, so it stops when nobody has asked for this long. */
const IDLE_MS = 30_000;
/** Longer while all changes are known: an agent may think for minutes, and a large page takes long to walk anew. */
const IDLE_WITH_RECORDS_MS = 600_000;
const MAX_RECORDS = 2000;

let isObserving = false;
let lastAsked = 0;
let structure = 0;
let changes = 0;
let unchangedSince = 0;
/** Undefined once some were missed. */
let records: MutationRecord[] | undefined;

function note(more: MutationRecord[]): void {
  if (more.length === 0) return;
  changes++;
  unchangedSince = now();
  if (
    more.some(({ addedNodes, removedNodes }) => [...addedNodes, ...removedNodes].some(({ nodeType }) => nodeType === 1))
  )
    structure++;
  records = records && records.length + more.length <= MAX_RECORDS ? records.concat(more) : undefined;
}

const observer = new MutationObserver(note);

function stopIfIdle(): void {
  if (now() - lastAsked < (records ? IDLE_WITH_RECORDS_MS : IDLE_MS)) {
    setOwnTimeout(stopIfIdle, IDLE_MS);
    return;
  }
  observer.disconnect();
  isObserving = false;
  records = undefined;
  structure++;
  changes++;
}

export function observeRoot(root: Document | ShadowRoot): void {
  observer.observe(root, { subtree: true, childList: true, attributes: true, characterData: true });
}

function catchUp(): void {
  lastAsked = now();
  if (!isObserving) {
    unchangedSince = now();
    observeRoot(document);
    setOwnTimeout(stopIfIdle, IDLE_MS);
  }
  isObserving = true;
  note(observer.takeRecords());
}

/** Stays the same for as long as no element comes or goes. */
export function structureVersion(): number {
  catchUp();
  return structure;
}

/** Stays the same for as long as nothing in the document changes. */
export function changeVersion(): number {
  catchUp();
  return changes;
}

/** For how long the document has been seen not to change. */
export function unchangedMs(): number {
  catchUp();
  return now() - unchangedSince;
}

export function noteNewRoot(): void {
  unchangedSince = now();
  structure++;
  records = undefined;
}

/** The changes since the last call, if all of them are known. */
export function takeChanges(): MutationRecord[] | undefined {
  catchUp();
  const taken = records;
  records = [];
  return taken;
}
