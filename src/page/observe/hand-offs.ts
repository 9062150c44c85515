/** Work that an action hands to something that shows no end: a worker, a socket, a canvas, or code that is loaded. */

import { parseUrl } from '../../common/address.ts';
import { BoundedMap } from '../../common/bounded-map.ts';
import { ANSWER_MS, LOOK_MS, NAMED_TIMER_MS } from '../../common/times.ts';
import type { Trace } from '../../protocol/page/watch.ts';
import { nextFrame, passTurns, setOwnTimeout, sleep } from '../clock.ts';
import { isElement } from '../dom/tree.ts';
import { runsBeforePage } from '../injection.ts';
import { kindOf } from '../input/field-kinds.ts';
import { listen, now, onWindow, readQuietly, wrapConstructor, wrapMethod, wrapSetter } from '../natives.ts';
import { isInAction, startWork, workOfLoad } from './activity.ts';
import { isAgentActing } from './driver-presence.ts';
import { hasRunningInterval } from './timers.ts';

const DRAWING = 'fill stroke fillRect strokeRect clearRect fillText strokeText drawImage putImageData'.split(' ');
const CALLS_IMPORT = /\bimport\s*\(/;
const STARTS_WORK =
  /\b(fetch|import|setTimeout|setInterval)\s*\(|XMLHttpRequest|WebSocket|EventSource|Worker|indexedDB/;
const MAX_SCRIPTS = 20;

/** The methods and setters whose effect neither an outline nor a mutation shows. */
const UNSEEN_EFFECTS: [string, object | undefined, string][] = [
  ['a message was sent to other tabs', window.BroadcastChannel?.prototype, 'postMessage'],
  ['code is being loaded', window.WebAssembly, 'instantiateStreaming'],
  ["the page's storage was written", Storage.prototype, 'setItem removeItem clear'],
  ["the page's database was written", window.IDBObjectStore?.prototype, 'put add delete clear'],
  ["the page's database was opened", window.IDBFactory?.prototype, 'open deleteDatabase'],
  ['a cookie was written', Document.prototype, 'cookie'],
  ['the page wrote to the clipboard', window.Clipboard?.prototype, 'write writeText'],
  ['a sound or a video was started or paused', HTMLMediaElement.prototype, 'play pause'],
  ['an image is being loaded', HTMLImageElement.prototype, 'src'],
  ['an element was animated', Element.prototype, 'animate'],
  ['a style sheet changed', CSSStyleSheet.prototype, 'insertRule deleteRule replace replaceSync'],
  ['a style sheet changed', StyleSheet.prototype, 'disabled'],
  ['a style sheet changed', Document.prototype, 'adoptedStyleSheets'],
];

const installedAt = now();
/** By their words. */
let traces = new Map<string, Trace>();
let isFollowingCanvases = false;
let hasLookedFurther = false;
let hadInterval = false;
/** The action pressed something. Entering a field, hovering or a page tool's own answer needs no other outcome. */
let expectsOutcome = false;
/** Whether each script file has an `import()` in it. */
const importers = new BoundedMap<string, Promise<boolean>>(MAX_SCRIPTS);

export function noteUnfollowed(text: string, isMinor = true): void {
  if (traces.get(text)?.isMinor !== false) traces.set(text, { kind: 'unfollowed', text, isMinor });
}

export function beginHandOffWatch(): void {
  traces = new Map();
  hasLookedFurther = false;
  expectsOutcome = false;
  hadInterval = hasRunningInterval();
  // Only now, since a page that no agent acts in should draw at full speed.
  if (!isFollowingCanvases) followCanvases();
  isFollowingCanvases = true;
}

export function handOffTraces(): Trace[] {
  return [...traces.values()];
}

/** The first message that comes back counts as the answer. */
function awaitAnswer(from: EventTarget, receiver: string): void {
  if (!isInAction()) return;
  const [own, sent] = [traces, `a message was sent to ${receiver}`];
  const unanswered = `${sent}, and no answer has come`;
  const work = startWork(sent, `the answer of ${receiver}`);
  const answered = () => {
    own.delete(unanswered);
    if (own === traces) noteUnfollowed(sent);
    work.end();
    work.resume();
  };
  noteUnfollowed(unanswered, false);
  listen(from, 'message', answered, { capture: true, once: true });
  setOwnTimeout(() => work.end(false), ANSWER_MS);
}

export function trackHandOffs(): void {
  const after = <Owner extends object>(
    owner: Owner | undefined,
    name: keyof Owner,
    note: (self: Owner, args: unknown[]) => void,
  ) =>
    owner &&
    wrapMethod(owner, name, (proceed, args, self) => {
      const result = proceed(...args);
      if (isInAction()) note(self, args);
      return result;
    });
  after(Worker.prototype, 'postMessage', (worker) => awaitAnswer(worker, 'a worker'));
  after(WebSocket.prototype, 'send', (socket) => awaitAnswer(socket, 'a WebSocket'));
  after(window.ServiceWorker?.prototype, 'postMessage', () => awaitAnswer(navigator.serviceWorker, 'a service worker'));
  // A framework's message to itself has no content.
  after(
    MessagePort.prototype,
    'postMessage',
    (_, [data]) => data && noteUnfollowed('a message was sent through a port'),
  );
  for (const [text, owner, names] of UNSEEN_EFFECTS)
    for (const name of names.split(' ')) {
      if (owner && Object.getOwnPropertyDescriptor(owner, name)?.set)
        wrapSetter(owner, name, () => isInAction() && noteUnfollowed(text));
      else after(owner, name as never, () => noteUnfollowed(text));
    }
  onWindow(
    ['scroll'],
    ({ target }) => isAgentActing() && target !== document && noteUnfollowed('a part of the page scrolled'),
  );
  onWindow(['click', 'keydown', 'submit', 'drop', 'contextmenu'], (event) => {
    const [target] = event.composedPath();
    const entersField = event.type === 'click' && isElement(target) && kindOf(target) === 'text';
    const onlyMoves = event instanceof KeyboardEvent && /^(Tab|Shift|Arrow|Page|Home|End)/.test(event.key);
    expectsOutcome ||= !entersField && !onlyMoves;
  });
  wrapConstructor('EventSource', (stream) => {
    awaitAnswer(stream, 'an event stream');
    if (isInAction()) noteUnfollowed('an event stream was opened, and may bring more', false);
  });
}

function followCanvases(): void {
  const contexts = [CanvasRenderingContext2D, window.WebGLRenderingContext, window.WebGL2RenderingContext];
  for (const { prototype } of contexts.filter(Boolean))
    for (const name of [...DRAWING, 'drawArrays', 'drawElements'])
      wrapMethod(prototype as WebGLRenderingContext, name as 'drawArrays', (proceed, args, { canvas }) => {
        if (isAgentActing() && (canvas as Node).isConnected) noteUnfollowed('a canvas was drawn on', !isInAction());
        return proceed(...args);
      });
}

/** Before an action is said to have changed nothing: gives the page's own loops a turn, and names what may yet act. */
export async function lookForHiddenWork(isStillUntouched: () => boolean): Promise<void> {
  if (hasLookedFurther) return;
  hasLookedFurther = true;
  await nextFrame().then(nextFrame);
  if (hadInterval) noteUnfollowed('the page has a loop of its own, which may take the input up');
  if (!isStillUntouched() || !(await mayImport())) return;
  // No script can see an import() before its code has come.
  noteUnfollowed('the page may be loading code by import()');
  if (!expectsOutcome) return;
  const work = startWork('import', 'loading code');
  const loads = new PerformanceObserver(() => void passTurns(2).then(() => work.end()));
  loads.observe({ type: 'resource' });
  setOwnTimeout(() => {
    loads.disconnect();
    work.end();
  }, ANSWER_MS);
}

function inlineCode(): string {
  const handlers = document.evaluate(
    '//@*[starts-with(name(), "on")]',
    document,
    null,
    XPathResult.UNORDERED_NODE_SNAPSHOT_TYPE,
  );
  const attributes = Array.from(
    { length: handlers.snapshotLength },
    (_, index) => handlers.snapshotItem(index)?.nodeValue,
  );
  return [...attributes, ...[...document.scripts].map(({ text }) => text)].join('\n');
}

/** A module may, as may any that it imports. The site's own script files are read, from the cache if they are there. */
async function mayImport(): Promise<boolean> {
  if (CALLS_IMPORT.test(inlineCode())) return true;
  const scripts = [...document.scripts].filter(({ src }) => src).slice(0, MAX_SCRIPTS);
  const answers = scripts.map(({ src, type }) => {
    const url = parseUrl(src);
    // Any other address may do something when it is asked for.
    if (type === 'module' || url?.origin !== location.origin || !url.pathname.endsWith('.js')) return type === 'module';
    const reading = () =>
      readQuietly(src).then(
        (code) => CALLS_IMPORT.test(code),
        () => false,
      );
    const answer = importers.get(src) ?? reading();
    importers.set(src, answer);
    return Promise.race([answer, sleep(LOOK_MS * 2).then(() => true)]);
  });
  return (await Promise.all(answers)).includes(true);
}

/** A page may fill its form some time after it has loaded, over what an agent has put there. */
export function loadTraces(): Trace[] {
  const isUnseen = !runsBeforePage && now() - installedAt < NAMED_TIMER_MS;
  const mayHaveStarted =
    isUnseen &&
    (document.querySelector('script[src]') || [...document.scripts].some(({ text }) => STARTS_WORK.test(text)));
  const [known] = workOfLoad();
  const what = known ?? (mayHaveStarted && 'work of its scripts');
  return what ? [{ kind: 'unfollowed', text: `the page's load may still overwrite a value (${what})` }] : [];
}
