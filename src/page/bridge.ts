/** Runs the daemon's requests. */

import { ToolError } from '../common/errors.ts';
import type { Bridge, PageReply, PageRequest } from '../protocol/page/messages.ts';
import { api } from './api.ts';
import { keepTimeDuring } from './clock.ts';
import { frameElement } from './dom/frames.ts';
import { forgetLastReading, takeGaps } from './dom/reading.ts';
import { beginRefs, endRefs, liveElement } from './dom/refs.ts';
import { embeddedIndex, focusedElement, isFrame } from './dom/tree.ts';
import { errorText, toJson } from './json.ts';
import { focusWindow, onWindow, restoreWindowListeners } from './natives.ts';
import { enterAction } from './observe/activity.ts';
import { noteCommand, noteDriverLeft, takeHadInput } from './observe/driver-presence.ts';
import { documentId, isLeaving, isNewestInHistory, whatIsArriving } from './observe/lifecycle.ts';
import { flushResources } from './observe/network-log.ts';
import { reportEvent, takeEvents } from './observe/outbox.ts';
import { historyEntry } from './observe/page-start.ts';
import { setRecording } from './observe/recording.ts';
import { clearOutlineCache } from './outline/cache.ts';
import { overrides } from './overrides/current.ts';
import { setOverrides } from './overrides/index.ts';
import { namedIcon } from './read/icon.ts';
import { showUserAgent } from './read/page-state.ts';

const parseJson = JSON.parse;

const waiting = new Set<() => void>();
let freezes = 0;
let last: { id: number; reply: Promise<string> } | undefined;
let knownRoot = document.documentElement;

export const bridge: Bridge = {
  document,
  call(text, script) {
    const request: PageRequest = parseJson(text);
    // A dialog that opens in mid-call takes the answer with it, and the daemon asks again.
    if (last?.id === request.id) return unlessFrozen(last.reply);
    last = { id: request.id, reply: answer(request, script) };
    // The daemon pings between calls, when a hidden page may rest.
    if (request.method !== 'ping') void keepTimeDuring(last.reply);
    return unlessFrozen(last.reply);
  },
  frameElement(key) {
    noteCommand();
    const frame = frameElement(key);
    return frame && embeddedIndex(frame) >= 0 ? embeddedIndex(frame) : frame;
  },
  element: (ref) => liveElement(ref) ?? null,
  leave: noteDriverLeft,
  setRecording,
  setOverrides,
  takeStep: (step) => reportEvent({ type: 'step', step }),
};

/** A page that is kept for the way back runs no timers. If another such page takes its place, the driver would wait for good. */
function unlessFrozen(reply: Promise<string>): Promise<string | null> {
  return new Promise((resolve, reject) => {
    const cutOff = () => resolve(null);
    waiting.add(cutOff);
    reply.then(resolve, reject).finally(() => waiting.delete(cutOff));
  });
}

/** Call last, so that a wait which the page's end wakes still gives its reply. */
export function cutOffCallsAtFreeze(): void {
  onWindow<PageTransitionEvent>(['pagehide'], ({ isTrusted, persisted }) => {
    if (!isTrusted || !persisted) return;
    freezes++;
    for (const cutOff of waiting) cutOff();
  });
}

async function answer(request: PageRequest, script: unknown): Promise<string> {
  noteCommand();
  if (knownRoot !== document.documentElement) restoreWindowListeners();
  knownRoot = document.documentElement;
  if (request.refocus) takeFocusBack();
  showUserAgent(request.userAgent);
  setRecording(request.isRecording);
  if (request.overrides) setOverrides(request.overrides);
  // The outline cache holds refs, some of which have just been taken back.
  if (beginRefs(request)) clearOutlineCache();
  const arriving = whatIsArriving();
  const freezesBefore = freezes;
  const outcome = await run(request, script);
  // The page has come back, and nobody waits for this reply. It must not take the events and refs of the next.
  if (freezes !== freezesBefore) return '';
  flushResources();
  const reply: PageReply = {
    doc: documentId,
    at: Date.now(),
    title: String(document.title).slice(0, 500),
    icon: namedIcon(),
    origin: String(window.origin),
    leaving: isLeaving(),
    windowState: document.hidden ? 'hidden' : document.hasFocus() ? 'front' : 'behind',
    hadInput: takeHadInput(),
    entry: historyEntry + history.length,
    history: { length: history.length, isNewest: isNewestInHistory() },
    overridesVersion: overrides.version,
    ...outcome,
    ...endRefs(),
    gaps: takeGaps(),
    arriving,
    events: takeEvents(),
  };
  return toJson(reply);
}

function takeFocusBack(): void {
  const element = focusedElement();
  if (element && !isFrame(element)) focusWindow();
}

async function run({ doc, method, args }: PageRequest, script: unknown): Promise<Pick<PageReply, 'value' | 'error'>> {
  if (doc !== undefined && doc !== documentId) return {};
  try {
    enterAction();
    forgetLastReading();
    return { value: await (api[method] as (...args: unknown[]) => unknown)(...args, ...(script ? [script] : [])) };
  } catch (error) {
    if (error instanceof ToolError) return { error: { code: error.code, message: error.message } };
    const message = `The page got in the way (${errorText(error).slice(0, 300)}). Try again, or take a screenshot.`;
    return { error: { code: 'page_error', message } };
  }
}
