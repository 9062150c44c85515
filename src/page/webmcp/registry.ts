/** The tools that this document has registered with our host, and the way to those of its same-origin frames. */
import { BRIDGE_KEY } from '../../protocol/page/messages.ts';
import type { ToolDefinition } from '../../protocol/page/tools.ts';
import { toJson } from '../json.ts';
import { now } from '../natives.ts';
import { type Callback, failure } from './arguments.ts';
import { announceChange, announced } from './events.ts';
import { answerWith, newKey, type Offer, parseJson } from './offer.ts';

const MAX_REGISTERED = 20_000;
const MAX_WINDOWS = 200;
const LONGEST_WAIT_MS = 3000;
const PEER = Symbol.for(`${BRIDGE_KEY}:tools`);

export interface Registered extends Offer {
  declared: ToolDefinition;
  invoke(input: object, signal: AbortSignal): Promise<unknown>;
}

/** What the hosts of same-origin documents see of each other. */
export interface Peer {
  window: Window;
  document: Document;
  tools: Map<string, Registered>;
  announceChange(): void;
}

export const registered = new Map<string, Registered>();
const self: Peer = { window, document, tools: registered, announceChange };

export function joinPeers(): void {
  Reflect.defineProperty(window, PEER, { value: self, configurable: true });
}

/** The hosts in and below a window, as far as this document may reach them. */
export function peers(root: Window = window.top ?? window): Peer[] {
  const windows = [root];
  const found = new Set([self]);
  for (const each of windows) {
    for (let index = 0; index < each.length && windows.length < MAX_WINDOWS; index++) {
      // A page's own global named `length` takes the place of the count.
      const child = each[index];
      if (!child) break;
      windows.push(child);
    }
    // Asking for a cross-origin window's prototype gives null, where reading a property would log an error.
    const peer: Peer | undefined = Object.getPrototypeOf(each) ? Reflect.get(each, PEER) : undefined;
    if (peer) found.add(peer);
  }
  return [...found];
}

export function add(declared: ToolDefinition, execute: Callback): Registered {
  const { name } = declared;
  if (registered.has(name)) throw failure('InvalidStateError', `There is already a tool named ${name}.`);
  if (registered.size >= MAX_REGISTERED) throw failure('QuotaExceededError', 'This document has too many tools.');
  const invoke: Registered['invoke'] = (input, signal) =>
    announced(name, signal, async () => execute(input, { signal, requestUserInteraction }));
  const tool: Registered = {
    key: newKey(),
    name,
    declared,
    invoke,
    definition: () => toJson(declared),
    run: async (input, signal) => answerWith(await invoke(parseJson(input), signal)),
  };
  registered.set(name, tool);
  return tool;
}

/** Older drafts had a tool ask before it showed anything. */
async function requestUserInteraction(show: () => unknown): Promise<unknown> {
  return show();
}

let waits = 0;
let waitEnds = 0;

export async function waitFor(promise: unknown): Promise<void> {
  waits++;
  waitEnds = now() + LONGEST_WAIT_MS;
  try {
    await promise;
  } catch {
    // A failure ends the wait too.
  }
  waits--;
}

export function isWaiting(): boolean {
  return waits > 0 && now() < waitEnds;
}
