/** The tools in the page's own WebMCP polyfill, which a page installs where this script ran after its own. */
import { BoundedMap } from '../../common/bounded-map.ts';
import { TOOL_NAME, type ToolDefinition } from '../../protocol/page/tools.ts';
import { setOwnTimeout, sleep } from '../clock.ts';
import { wrapMethod } from '../natives.ts';
import { hintsIn } from './arguments.ts';
import { polyfillContext } from './context.ts';
import { answerFromValue, isObject, newKey, type OfferedTool, parseJson, serialize } from './offered-tool.ts';

const MAX_POLYFILL_TOOLS = 20_000;
const REGISTRATION_WAIT_MS = 1000;
/** Where the W3C polyfill keeps the id of a tool's registration. */
const W3C_STATE = Symbol.for('webmcp-polyfill.tool-state');

type PolyfillTool = ToolDefinition & { source?: unknown; window?: unknown; [W3C_STATE]?: { id: string } };

interface PolyfillContext extends Partial<EventTarget> {
  getTools?(): Promise<PolyfillTool[]>;
  executeTool?(tool: PolyfillTool, input: unknown, options: object): Promise<unknown>;
  registerTool?(tool: unknown): unknown;
  provideContext?(context: unknown): unknown;
}

/** Older polyfills list and run their tools only through this. */
interface PolyfillTestingApi {
  listTools(): PolyfillTool[];
  executeTool(name: string, input: string, options: object): Promise<unknown>;
}

let context: PolyfillContext | undefined;
let offers: OfferedTool[] = [];
let isOutdated = false;
let hasHeardChange = false;
/** A tool is listed before its event comes, and a list in between would leave that event unexplained. */
let registering: Promise<unknown> | undefined;
let reading: Promise<boolean> | undefined;
/** Most polyfills know a tool by its name alone, so telling one registration from the next is left to us. */
const keys = new BoundedMap<string, string>(MAX_POLYFILL_TOOLS);

function attachToPolyfill(): void {
  const found: PolyfillContext | undefined = polyfillContext();
  if (found === context) return;
  context = found;
  offers = [];
  keys.clear();
  isOutdated = true;
  if (!found) return;
  const forget = (name?: unknown) => {
    isOutdated = true;
    if (name === undefined) keys.clear();
    else keys.delete(String(name));
  };
  wrapMethod(found, 'registerTool', (proceed, args) => {
    forget(isObject(args[0]) ? args[0].name : '');
    const answer = proceed(...args);
    if (!(answer instanceof Promise)) return answer;
    registering = Promise.allSettled([registering, answer]).then(() => {});
    // A derived promise, so that a rejection which the page ignores is still reported as unhandled.
    return answer.then();
  });
  wrapMethod(found, 'provideContext', (proceed, args) => {
    forget();
    return proceed(...args);
  });
  found.addEventListener?.('toolchange', () => {
    isOutdated = true;
    hasHeardChange = true;
  });
}

function testing(): PolyfillTestingApi | undefined {
  return Reflect.get(navigator, 'modelContextTesting');
}

function parsed(value: unknown): unknown {
  try {
    return typeof value === 'string' ? parseJson(value) : value;
  } catch {
    return value;
  }
}

function offeredToolOf(owner: PolyfillContext, tool: PolyfillTool): OfferedTool {
  const { name, title, description, inputSchema, outputSchema, annotations } = tool;
  const id = tool[W3C_STATE]?.id;
  const key = id ?? keys.get(name) ?? newKey();
  keys.set(name, key);
  const execute = (input: string, signal: AbortSignal) => {
    if (!owner.getTools || !owner.executeTool) return testing()?.executeTool(name, input, { signal });
    // The drafts that call a tool's source `window` take JSON text.
    return owner.executeTool(tool, 'source' in tool ? parseJson(input) : input, { signal });
  };
  return {
    key,
    name,
    definition: () =>
      serialize({
        name,
        title: String(title ?? ''),
        description: String(description),
        inputSchema: parsed(inputSchema) ?? undefined,
        outputSchema: parsed(outputSchema) ?? undefined,
        annotations: hintsIn(annotations ?? undefined),
      }),
    run: async (input, signal) => answerFromValue(parsed(await execute(input, signal)) ?? undefined),
  };
}

async function registrationsAnnounced(): Promise<void> {
  const begun = registering;
  registering = undefined;
  if (begun) await Promise.race([begun, sleep(REGISTRATION_WAIT_MS)]);
}

async function read(owner: PolyfillContext): Promise<boolean> {
  try {
    // A list that was overtaken by a change could give a new registration the key of the old one.
    for (let attempt = 0; attempt < 3; attempt++) {
      await registrationsAnnounced();
      isOutdated = false;
      const all = owner.getTools && owner.executeTool ? await owner.getTools() : testing()?.listTools();
      if (!all || owner !== context) return false;
      if (isOutdated && attempt < 2) continue;
      const own = all
        .slice(0, MAX_POLYFILL_TOOLS)
        .filter((tool) => (tool.source ?? tool.window ?? window) === window && TOOL_NAME.test(tool.name));
      // Something changed and nothing shows it: a tool was replaced behind our back, and it could be any.
      const looksTheSame = own.length === offers.length && own.every(({ name }) => keys.has(name));
      if (isOutdated || (hasHeardChange && looksTheSame)) keys.clear();
      hasHeardChange = false;
      const names = new Set(own.map(({ name }) => name));
      for (const name of [...keys.keys()]) if (!names.has(name)) keys.delete(name);
      offers = own.map((tool) => offeredToolOf(owner, tool));
      break;
    }
    return true;
  } catch {
    return false;
  }
}

/** Asks the page's context for its tools. False if it gave no list in time. */
export async function refreshPolyfillTools(waitMs: number, onlyIfChanged = false): Promise<boolean> {
  attachToPolyfill();
  if (!context || (onlyIfChanged && !isOutdated)) return true;
  reading ??= read(context).finally(() => {
    reading = undefined;
  });
  return Promise.race([reading, new Promise<boolean>((resolve) => setOwnTimeout(() => resolve(false), waitMs))]);
}

export function polyfillTools(): OfferedTool[] {
  return offers;
}
