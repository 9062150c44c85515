/** The tools registered with our `modelContext` in this document, and the way to those of same-origin frames. */
import { BRIDGE_KEY } from '../../protocol/page/messages.ts';
import type { ToolDefinition } from '../../protocol/page/tools.ts';
import { toJson } from '../json.ts';
import { now } from '../natives.ts';
import { type Callback, domError } from './arguments.ts';
import { announceChange, runWithToolEvents } from './events.ts';
import { answerFromValue, newKey, type OfferedTool, parseJson } from './offered-tool.ts';

const MAX_REGISTERED = 20_000;
const MAX_WINDOWS = 200;
const LONGEST_WAIT_MS = 3000;
const REGISTRY_KEY = Symbol.for(`${BRIDGE_KEY}:tools`);

export interface RegisteredTool extends OfferedTool {
  declared: ToolDefinition;
  invoke(input: object, signal: AbortSignal): Promise<unknown>;
}

/** One document's registry, as other same-origin documents see it. */
export interface Registry {
  window: Window;
  document: Document;
  tools: Map<string, RegisteredTool>;
  announceChange(): void;
}

export const ownTools = new Map<string, RegisteredTool>();
const self: Registry = { window, document, tools: ownTools, announceChange };

export function publishRegistry(): void {
  Reflect.defineProperty(window, REGISTRY_KEY, { value: self, configurable: true });
}

/** The registries in and below a window, as far as this document may reach them. */
export function registries(root: Window = window.top ?? window): Registry[] {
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
    const peer: Registry | undefined = Object.getPrototypeOf(each) ? Reflect.get(each, REGISTRY_KEY) : undefined;
    if (peer) found.add(peer);
  }
  return [...found];
}

export function addTool(declared: ToolDefinition, execute: Callback): RegisteredTool {
  const { name } = declared;
  if (ownTools.has(name)) throw domError('InvalidStateError', `There is already a tool named ${name}.`);
  if (ownTools.size >= MAX_REGISTERED) throw domError('QuotaExceededError', 'This document has too many tools.');
  const invoke: RegisteredTool['invoke'] = (input, signal) =>
    runWithToolEvents(name, signal, async () => execute(input, { signal, requestUserInteraction }));
  const tool: RegisteredTool = {
    key: newKey(),
    name,
    declared,
    invoke,
    definition: () => toJson(declared),
    run: async (input, signal) => answerFromValue(await invoke(parseJson(input), signal)),
  };
  ownTools.set(name, tool);
  return tool;
}

/** Older drafts had a tool ask before it showed anything. */
async function requestUserInteraction(show: () => unknown): Promise<unknown> {
  return show();
}

let waits = 0;
let waitEnds = 0;

export async function waitForTools(promise: unknown): Promise<void> {
  waits++;
  waitEnds = now() + LONGEST_WAIT_MS;
  try {
    await promise;
  } catch {
    // A failure ends the wait too.
  }
  waits--;
}

export function isWaitingForTools(): boolean {
  return waits > 0 && now() < waitEnds;
}
