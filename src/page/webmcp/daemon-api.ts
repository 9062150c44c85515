/** What the daemon asks about this document's tools. */
import { BoundedMap } from '../../common/bounded-map.ts';
import {
  type DocumentTools,
  MAX_DEFINITION_CHARS,
  MAX_LISTED_TOOLS,
  type ToolRegistration,
  type ToolRun,
  type ToolSummary,
} from '../../protocol/page/tools.ts';
import { sleep } from '../clock.ts';
import { errorText } from '../json.ts';
import { onWindow } from '../natives.ts';
import { enterAction } from '../observe/activity.ts';
import { provideModelContext } from './context.ts';
import { formToolNames, formTools } from './form-tools.ts';
import { type OfferedTool, toolAnswer } from './offered-tool.ts';
import { polyfillTools, refreshPolyfillTools } from './polyfill-tools.ts';
import { isWaitingForTools, ownTools } from './registry.ts';
import { mayHaveToolsInFrames, toolFrames } from './tool-frames.ts';

const MAX_LIST_CHARS = 2_000_000;
const MAX_APPEARED = 20;
const MAX_LATE_ANSWER_CHARS = 500;
const POLYFILL_LIST_MS = 2000;
const POLYFILL_STATUS_MS = 200;
/** A tool that answers and navigates leaves little time to pick its answer up, so each look waits a moment for it. */
const ANSWER_WAIT_MS = 25;

const Controller = AbortController;

interface Run {
  result: ToolRun;
  finished: Promise<void>;
  controller: AbortController;
}

const runs = new BoundedMap<number, Run>(20);
/** The current action's run. A dialog can cut off the call that would have carried its answer. */
let latest: Run | undefined;
let namesBefore = new Set<string>();
/** A document that comes back from the history cache has been navigated away from all the same. */
let pageHideCount = 0;

export function hostPageTools(): void {
  provideModelContext();
  onWindow(['pagehide'], (event) => event.isTrusted && pageHideCount++);
}

/** One tool for each name. A polyfill that wraps our context, or knows forms, lists the same tools again. */
function offeredTools(): OfferedTool[] {
  const byName = new Map<string, OfferedTool>(ownTools);
  for (const offer of [...formTools(), ...polyfillTools()]) if (!byName.has(offer.name)) byName.set(offer.name, offer);
  return [...byName.values()];
}

function keyOf(offer: OfferedTool): string {
  return `${pageHideCount}.${offer.key}`;
}

export async function pageTools(name: string | null): Promise<DocumentTools> {
  const isComplete = await refreshPolyfillTools(POLYFILL_LIST_MS);
  const wanted = offeredTools().filter((offer) => name === null || offer.name === name);
  const tools: ToolRegistration[] = [];
  let size = 0;
  for (const offer of wanted.sort((a, b) => (a.name < b.name ? -1 : 1)).slice(0, MAX_LISTED_TOOLS)) {
    const definition = offer.definition();
    if (definition.length > MAX_DEFINITION_CHARS) continue;
    size += definition.length;
    if (size > MAX_LIST_CHARS) break;
    tools.push({ key: keyOf(offer), definition });
  }
  const omitted = wanted.length - tools.length;
  return { tools, omitted, isWaiting: isWaitingForTools(), isIncomplete: !isComplete, frames: toolFrames() };
}

async function checkAndRun(
  { key, definition }: ToolRegistration,
  input: string,
  signal: AbortSignal,
): Promise<ToolRun> {
  const isCurrent = await refreshPolyfillTools(POLYFILL_LIST_MS);
  const offer = offeredTools().find((each) => keyOf(each) === key);
  const isInDoubt = !isCurrent && polyfillTools().some((each) => each === offer);
  if (offer?.definition() !== definition || isInDoubt || signal.aborted) return { state: 'stale' };
  enterAction();
  return offer.run(input, signal);
}

/** Starts the tool if one is given. The same id never starts it twice. */
export async function runPageTool(id: number, start: (ToolRegistration & { input: string }) | null): Promise<ToolRun> {
  if (start && !runs.has(id)) {
    const controller = new Controller();
    const finish = async () => {
      const result = await checkAndRun(start, start.input, controller.signal).catch((thrown) =>
        toolAnswer('failed', errorText(thrown)),
      );
      started.result = result;
    };
    const started: Run = { result: { state: 'running' }, finished: finish(), controller };
    runs.set(id, started);
    latest = started;
  }
  const run = runs.get(id);
  if (!run) return toolAnswer('failed', 'Too many tools were running at once.');
  await Promise.race([run.finished, sleep(ANSWER_WAIT_MS)]);
  return run.result;
}

export function cancelPageTool(id: number): void {
  const run = runs.get(id);
  if (run?.result.state === 'running') run.controller.abort();
}

async function toolNames(): Promise<Set<string>> {
  try {
    await refreshPolyfillTools(POLYFILL_STATUS_MS, true);
  } catch {
    // A broken context of the page's must not fail every action. Listing its tools tells of it.
  }
  return new Set([...ownTools.keys(), ...formToolNames(), ...polyfillTools().map(({ name }) => name)]);
}

export async function beginToolWatch(): Promise<void> {
  latest = undefined;
  namesBefore = await toolNames();
}

export async function toolSummary(): Promise<ToolSummary | undefined> {
  const names = await toolNames();
  const late = latest?.result;
  const lateAnswer = late && 'text' in late ? late.text.slice(0, MAX_LATE_ANSWER_CHARS) : undefined;
  const mayBeInFrames = mayHaveToolsInFrames();
  if (names.size === 0 && !mayBeInFrames && !lateAnswer) return undefined;
  const appeared = [...names].filter((name) => !namesBefore.has(name)).slice(0, MAX_APPEARED);
  return { count: names.size, appeared, mayBeInFrames, lateAnswer };
}
