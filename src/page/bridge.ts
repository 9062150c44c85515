/** Runs the daemon's requests. */

import { ToolError } from '../common/errors.ts';
import type { Selector } from '../common/selector.ts';
import { type Aim, type AimOptions, type Matches, soleTarget, type Target } from '../protocol/page/api.ts';
import {
  type Bridge,
  type PageQuestion,
  type PageReply,
  type PageRequest,
  withTarget,
} from '../protocol/page/messages.ts';
import { api } from './api.ts';
import { keepTimeDuring, nextTask } from './clock.ts';
import { forgetClickables } from './dom/clickable.ts';
import { frameElement } from './dom/frames.ts';
import { forgetOrdinals } from './dom/ordinals.ts';
import { beginRefs, endRefs, liveElement } from './dom/refs.ts';
import { embeddedIndex, focusedElement, isFrame } from './dom/tree.ts';
import { forgetUnseen } from './dom/unseen.ts';
import { aimInPlace } from './input/aim.ts';
import { errorText, toJson } from './json.ts';
import { focusWindow, restoreWindowListeners } from './natives.ts';
import { enterAction } from './observe/activity.ts';
import { noteCommand, noteDriverLeft, takeHadInput } from './observe/driver-presence.ts';
import { documentId, isLeaving } from './observe/lifecycle.ts';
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

let last: { id: number; reply: Promise<string> } | undefined;
let knownRoot = document.documentElement;

export const bridge: Bridge = {
  document,
  call(text, script) {
    const request: PageRequest = parseJson(text);
    // A dialog that opens in mid-call takes the answer with it, and the daemon asks again.
    if (last?.id === request.id) return last.reply;
    last = { id: request.id, reply: answer(request, script) };
    // The daemon pings between calls, when a hidden page may rest.
    if (request.method !== 'ping') void keepTimeDuring(last.reply);
    return last.reply;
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
  const outcome = await run(request, script);
  flushResources();
  const reply: PageReply = {
    doc: documentId,
    title: String(document.title).slice(0, 500),
    icon: namedIcon(),
    origin: String(window.origin),
    leaving: isLeaving(),
    windowState: document.hidden ? 'hidden' : document.hasFocus() ? 'front' : 'behind',
    hadInput: takeHadInput(),
    entry: historyEntry + history.length,
    overridesVersion: overrides.version,
    ...outcome,
    ...endRefs(),
    events: takeEvents(),
  };
  return toJson(reply);
}

function takeFocusBack(): void {
  const element = focusedElement();
  if (element && !isFrame(element)) focusWindow();
}

async function run(request: PageRequest, script: unknown): Promise<Pick<PageReply, 'value' | 'ahead' | 'error'>> {
  if (request.doc !== undefined && request.doc !== documentId) return {};
  try {
    const value = await ask(request, script);
    // A look that comes with an action sees the page as a command of its own would: after the tasks that were due.
    if (request.ahead[0]?.method === 'watchedStatus' && request.method !== 'landing') await nextTask();
    return { value, ahead: mayRunAhead(request, value) ? await askAhead(request.ahead) : [] };
  } catch (error) {
    if (error instanceof ToolError) return { error: { code: error.code, message: error.message } };
    const message = `The page got in the way (${errorText(error).slice(0, 300)}). Try again, or take a screenshot.`;
    return { error: { code: 'page_error', message } };
  }
}

function ask({ method, args }: PageQuestion, script?: unknown): unknown {
  enterAction();
  forgetClickables();
  forgetOrdinals();
  forgetUnseen();
  return (api[method] as (...args: unknown[]) => unknown)(...args, ...(script ? [script] : []));
}

/** It is too early for more after an aim that failed or scrolled, and while input is still on its way. */
function mayRunAhead({ method }: PageQuestion, value: unknown): boolean {
  const aim = method === 'aim' ? (value as Aim) : undefined;
  return aim ? !('problem' in aim || aim.hasScrolled) : method !== 'landing' || value !== 'nothing';
}

async function askAhead(questions: PageQuestion[]): Promise<unknown[]> {
  const values: unknown[] = [];
  let target: Target | undefined;
  try {
    for (const given of questions) {
      const question = target ? withTarget(given, target) : given;
      // The gate has not ruled on this element yet, so nothing may scroll for it.
      const isInPlace = target && question.method === 'aim';
      const value = await (isInPlace ? aimInPlace(...(question.args as [Target, AimOptions])) : ask(question));
      if (isInPlace && 'problem' in (value as Aim)) break;
      values.push(value);
      if (question.method === 'match') target = soleTarget(value as Matches, question.args[0] as Selector);
      if (question.method === 'match' ? !target : !mayRunAhead(question, value)) break;
    }
  } catch {
    // If the daemon does need that answer, it asks again and gets the error.
  }
  return values;
}
