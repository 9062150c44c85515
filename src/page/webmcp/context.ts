/** `document.modelContext`, which WebKit lacks: the current draft, and the older spellings that pages still use. */
import type { ToolDefinition } from '../../protocol/page/tools.ts';
import { nextTask } from '../clock.ts';
import { listen } from '../natives.ts';
import { domError, jsonCopy, optionsIn, originsIn, signalIn, toolIn } from './arguments.ts';
import { sendEventsTo, ToolActivatedEvent, ToolCancelEvent } from './events.ts';
import { formTools } from './form-tools.ts';
import { isObject, parseJson, serialize } from './offered-tool.ts';
import {
  addTool,
  ownTools,
  publishRegistry,
  type RegisteredTool,
  type Registry,
  registries,
  waitForTools,
} from './registry.ts';

const Controller = AbortController;

type Invoke = (input: object, signal: AbortSignal) => Promise<unknown>;

/** How to run each tool that `getTools` has handed out. The lookup throws once that registration is gone. */
const handles = new WeakMap<object, () => Invoke>();

function handleOf(declared: ToolDefinition, source: Window, find: () => Invoke): object {
  const {
    name,
    title,
    description,
    inputSchema = null,
    outputSchema = null,
    annotations = null,
  } = jsonCopy(declared) as ToolDefinition;
  const definition = { name, title, description, inputSchema, outputSchema, annotations };
  const handle = Object.freeze({ ...definition, origin: source.origin, source, window: source });
  handles.set(handle, find);
  return handle;
}

function unregisteredError(): DOMException {
  return domError('NotFoundError', 'The tool is no longer registered.');
}

function registeredHandle(peer: Registry, tool: RegisteredTool): object {
  return handleOf(tool.declared, peer.window, () => {
    if (!peer.document.defaultView) throw domError('InvalidStateError', "The tool's document is gone.");
    if (peer.tools.get(tool.name) !== tool) throw unregisteredError();
    return tool.invoke;
  });
}

function formHandles(): object[] {
  return formTools()
    .filter(({ name }) => !ownTools.has(name))
    .map((offer) =>
      handleOf(parseJson(offer.definition()), window, () => {
        if (!formTools().some(({ key }) => key === offer.key)) throw unregisteredError();
        return offer.invoke;
      }),
    );
}

let changes = 0;
let announcement: Promise<void> | undefined;

/** One event for each change, and one timer for all the changes of a task. */
function changed(): Promise<void> {
  changes++;
  announcement ??= (async () => {
    await nextTask();
    const count = changes;
    changes = 0;
    announcement = undefined;
    for (const peer of registries()) for (let sent = 0; sent < count; sent++) peer.announceChange();
  })();
  return announcement;
}

function remove(tool: RegisteredTool | undefined): void {
  if (!tool || ownTools.get(tool.name) !== tool) return;
  ownTools.delete(tool.name);
  void changed();
}

/** Older pages pass JSON text. */
function inputText(input: unknown): string {
  if (typeof input === 'string') return input;
  if (!isObject(input)) throw new TypeError('The input must be an object.');
  return serialize(input);
}

function inputIn(text: string): object {
  try {
    const input = parseJson(text);
    if (isObject(input)) return input;
  } catch {
    // The same error as for JSON that is no object.
  }
  throw domError('DataError', 'The input is not a JSON object.');
}

async function resultOf(invoke: Invoke, input: object, signal: AbortSignal): Promise<string> {
  try {
    // Returning nothing is success. An error would make an agent do it again.
    return serialize((await invoke(input, signal)) ?? null);
  } catch {
    throw domError('OperationError', 'The tool failed.');
  }
}

class ModelContext extends EventTarget {
  async registerTool(tool: unknown, options: unknown = {}): Promise<void> {
    const { definition, execute } = toolIn(tool);
    const given = optionsIn(options);
    const signal = signalIn(given);
    signal?.throwIfAborted();
    originsIn(given.exposedTo);
    const added = addTool(definition, execute);
    if (signal) listen(signal, 'abort', () => remove(added));
    await changed();
    signal?.throwIfAborted();
  }

  async getTools(options: unknown = {}): Promise<object[]> {
    originsIn(optionsIn(options).fromOrigins);
    await nextTask();
    const all = registries().flatMap((peer) => [...peer.tools.values()].map((tool) => registeredHandle(peer, tool)));
    const tools = [...all, ...formHandles()] as ToolDefinition[];
    return tools.sort((a, b) => Number(a.name > b.name) - Number(a.name < b.name));
  }

  async executeTool(tool: object, input: unknown = {}, options: unknown = {}): Promise<string> {
    const find = handles.get(tool);
    if (!find) throw new TypeError('Expected a tool from getTools().');
    const signal = signalIn(optionsIn(options));
    const text = inputText(input);
    signal?.throwIfAborted();
    await nextTask();
    signal?.throwIfAborted();
    const invoke = find();
    const parsed = inputIn(text);
    const running = new Controller();
    const listening = new Controller();
    return new Promise<string>((resolve, reject) => {
      const cancel = () => {
        reject(signal?.reason);
        running.abort();
      };
      if (signal) listen(signal, 'abort', cancel, { signal: listening.signal });
      resultOf(invoke, parsed, running.signal).then(resolve, reject);
    }).finally(() => listening.abort());
  }

  waitForToolsUntil(...promise: unknown[]): void {
    if (promise.length === 0) throw new TypeError('Expected a promise.');
    void waitForTools(promise[0]);
  }

  provideContext(context?: unknown): void {
    const tools = [...((optionsIn(context).tools ?? []) as unknown[])].map(toolIn);
    ownTools.clear();
    void changed();
    for (const { definition, execute } of tools) addTool(definition, execute);
  }

  clearContext(): void {
    ownTools.clear();
    void changed();
  }

  unregisterTool(tool: unknown): void {
    remove(ownTools.get(`${isObject(tool) ? tool.name : tool}`));
  }
}

function defineHandler(target: EventTarget, type: string): void {
  let handler: unknown = null;
  const call = (event: Event) => typeof handler === 'function' && handler.call(target, event);
  Object.defineProperty(target, `on${type}`, {
    configurable: true,
    get: () => handler,
    set(value) {
      handler = isObject(value) ? value : null;
      listen(target, type, call);
    },
  });
}

let context: ModelContext | undefined;

/** Made at its first use, since most documents never ask. */
function ownContext(): ModelContext {
  if (context) return context;
  context = new ModelContext();
  for (const type of ['toolchange', 'toolactivated', 'toolcancel']) defineHandler(context, type);
  sendEventsTo(context);
  publishRegistry();
  return context;
}

/** The page's own polyfill of the context, if it has one. */
export function polyfillContext(): object | undefined {
  for (const owner of [document, navigator]) {
    const isOurs =
      !Object.hasOwn(owner, 'modelContext') &&
      Object.getOwnPropertyDescriptor((owner === document ? Document : Navigator).prototype, 'modelContext')?.get ===
        ownContext;
    const found: unknown = isOurs ? undefined : Reflect.get(owner, 'modelContext');
    if (isObject(found) && found !== (context as unknown) && !('nodeType' in found)) return found;
  }
  return undefined;
}

export function provideModelContext(): void {
  if (!isSecureContext || 'modelContext' in document || 'modelContext' in navigator) return;
  const open = { configurable: true, writable: true };
  for (const { prototype } of [Document, Navigator]) {
    Reflect.defineProperty(prototype, 'modelContext', {
      configurable: true,
      enumerable: true,
      get: ownContext,
      // A polyfill that assigns without looking must not fail.
      set(value) {
        Reflect.defineProperty(this, 'modelContext', { ...open, value });
      },
    });
  }
  for (const [name, value] of Object.entries({ ModelContext, ToolActivatedEvent, ToolCancelEvent })) {
    if (!(name in window)) Reflect.defineProperty(window, name, { ...open, value });
  }
  // Defaults for a person's submission. An agent's sets both members on the event itself.
  Reflect.defineProperty(SubmitEvent.prototype, 'agentInvoked', { ...open, value: false });
  Reflect.defineProperty(SubmitEvent.prototype, 'respondWith', {
    ...open,
    value() {
      throw domError('InvalidStateError', 'No agent submitted this form.');
    },
  });
}
