/** Runs a recording's steps through the pipeline, as an agent with no rights of its own. */

import { randomBytes } from 'node:crypto';
import type { Agent } from '../../browser/core/agent.ts';
import type { Tab } from '../../browser/core/tab.ts';
import { syncTabs } from '../../browser/core/tab-sync.ts';
import type { Tabs } from '../../browser/core/tabs.ts';
import { messageOf, SetupError } from '../../common/errors.ts';
import { DEFAULT_PROFILE } from '../../common/profile-names.ts';
import { clip, quote } from '../../common/text.ts';
import type { Approvals } from '../../gate/approvals.ts';
import {
  isPlaceholder,
  mapPlaceholders,
  type Placeholder,
  type Recording,
  type ReplayState,
  type Step,
} from '../../protocol/owner/recording.ts';
import { poll } from '../../system/waiting.ts';
import { tellsOfShortfall } from '../action.ts';
import { type Arguments, parseArguments } from '../pipeline/arguments.ts';
import type { Pipeline } from '../pipeline/pipeline.ts';
import type { Tool } from '../tool.ts';

const APPEARING_MS = 10_000;
const LONGEST_STEP_MS = 3_700_000;
const NAMES_A_TAB = ['switch_tab', 'close_tab'];

export interface ReplayOptions {
  pipeline: Pipeline;
  tabs: Tabs;
  approvals: Approvals;
  tools: Tool[];
}

/** The steps with their secrets in place, all checked. Without `secrets`, a stand-in takes each one's place. */
export function runnableSteps({ steps }: Recording, tools: Tool[], secrets?: Record<string, string>): Step[] {
  const secretFor = ({ $secret: name, json }: Placeholder) => {
    if (!secrets) return 'x';
    const value = secrets[name];
    if (value === undefined) throw new Error(`${name} has no value. Give one.`);
    try {
      return json ? JSON.parse(value) : value;
    } catch {
      // The parser's own message would repeat the secret.
      throw new Error(`${name} must be JSON. Correct it.`);
    }
  };
  return steps.map((given, index) => {
    try {
      const step = { ...given, arguments: mapPlaceholders(given.arguments, secretFor) as Arguments };
      check(step, tools, !secrets && isPlaceholder(given.arguments.input));
      return step;
    } catch (error) {
      throw new SetupError(`Nothing has run, because of step ${index + 1}: ${messageOf(error)}`);
    }
  });
}

function check(step: Step, tools: Tool[], lacksInput: boolean): void {
  const tool = tools.find(({ name }) => name === step.tool);
  if (!tool) throw new Error(`This daemon has no tool ${quote(clip(step.tool, 60))}. See docs/tools.md, and --tools.`);
  if (tool.kind === 'pipeline') throw new Error(`${tool.name} cannot be a step. List its steps one by one.`);
  if ('tab' in step.arguments) throw new Error('Tab ids do not last. Give the step a "tab" number instead.');
  if (tool.name !== 'call_page_tool') {
    parseArguments(tool, { ...step.arguments, ...(NAMES_A_TAB.includes(tool.name) && { id: 't1' }) });
    return;
  }
  const { name, origin: _, ...rest } = step.arguments;
  if (typeof name !== 'string' || !name) throw new Error('A page tool goes by its name here. Give "name".');
  parseArguments(tool, { ...rest, id: name, ...(lacksInput && { input: {} }) });
}

export class Replay {
  readonly state: ReplayState;
  private readonly cancellation = new AbortController();
  private readonly agent: Agent = { name: 'replay', isConnected: () => this.isRunning };
  private readonly tabs = new Map<number, Tab>();
  private readonly tabsAtStart: Set<Tab>;

  constructor(
    private readonly options: ReplayOptions,
    name: string,
    steps: Step[],
    secrets: string[],
  ) {
    this.agent.secrets = secrets;
    this.state = { id: randomBytes(6).toString('hex'), name, total: steps.length, done: 0, state: 'running' };
    this.tabsAtStart = new Set(options.tabs.all);
    void this.run(steps);
  }

  get isRunning(): boolean {
    return this.state.state === 'running' || this.state.state === 'waiting';
  }

  cancel(): void {
    this.cancellation.abort();
  }

  private async run(steps: Step[]): Promise<void> {
    const { state } = this;
    for (const step of steps) {
      try {
        await this.runStep(step);
      } catch (error) {
        const why = this.cancellation.signal.aborted ? 'It was cancelled.' : messageOf(error);
        const message = `Stopped at step ${state.done + 1} of ${state.total} (${step.tool}): ${clip(why, 2000)}`;
        Object.assign(state, { state: 'failed', message });
        return;
      }
      Object.assign(state, { done: state.done + 1, state: 'running', message: undefined });
    }
    state.state = 'done';
  }

  private async runStep({ tool, arguments: args, tab: number, popup }: Step): Promise<void> {
    const kind = this.options.tools.find(({ name }) => name === tool)?.kind;
    if (kind === 'browser' && !NAMES_A_TAB.includes(tool)) {
      await this.call(tool, tool === 'new_tab' ? { profile: DEFAULT_PROFILE, ...args } : args);
      const opened = tool === 'new_tab' && this.options.tabs.lastOf(this.agent);
      if (opened) this.tabs.set(number, opened);
      return;
    }
    const tab = this.tabs.get(number) ?? (popup ? await this.awaitPopup() : await this.openTab());
    this.tabs.set(number, tab);
    if (kind === 'browser') await this.call(tool, { id: tab.id });
    else if (tool !== 'call_page_tool') await this.call(tool, { ...args, tab: tab.id });
    else {
      const { name, origin, ...rest } = args;
      await this.call(tool, { ...rest, id: await this.pageToolId(tab, String(name), origin), tab: tab.id });
    }
  }

  private async openTab(): Promise<Tab> {
    return this.options.tabs.named((await this.call('new_tab', { profile: DEFAULT_PROFILE })).split('\n', 1)[0] ?? '');
  }

  private async awaitPopup(): Promise<Tab> {
    const { tabs } = this.options;
    const { profile } = tabs.lastOf(this.agent) ?? tabs.active;
    const own = [...this.tabs.values()];
    const isOurs = (tab: Tab) => (tab.opener ? own.includes(tab.opener) : !tab.holder && !tab.isOwners);
    const look = async () => {
      await syncTabs(profile, await profile.open(), tabs);
      return tabs.all.findLast((tab) => !this.tabsAtStart.has(tab) && !own.includes(tab) && isOurs(tab));
    };
    const popup = await poll(look, APPEARING_MS, this.cancellation.signal);
    if (!popup) throw new Error('The page did not open the tab that this step was recorded in. Record it again.');
    return popup;
  }

  private async pageToolId(tab: Tab, name: string, origin: unknown): Promise<string> {
    let problem = `The page offers no tool named ${quote(name)} from ${origin}. Correct "origin", or remove it.`;
    const look = async () => {
      const listed = await this.call('list_page_tools', { name, tab: tab.id }).catch((error) => {
        problem = messageOf(error);
        if (!problem.startsWith('not_found')) throw error;
        return '[]';
      });
      const tools: { id: string; origin: string }[] = JSON.parse(listed);
      return tools.find((each) => origin === undefined || each.origin === origin)?.id;
    };
    const id = await poll(look, APPEARING_MS / 2, this.cancellation.signal);
    if (!id) throw new Error(problem);
    return id;
  }

  /** Gives the first text block, once the call has ended. An approval ends by itself when it expires. */
  private async call(tool: string, args: Arguments): Promise<string> {
    const { signal } = this.cancellation;
    signal.throwIfAborted();
    const deadline = Date.now() + LONGEST_STEP_MS;
    const isInput = this.options.tools.some(
      ({ name, effect, returnsData }) => name === tool && effect === 'acts' && !returnsData,
    );
    let result = await this.options.pipeline.call(this.agent, tool, args, signal);
    for (;;) {
      const [text = ''] = result.content.flatMap((block) => (block.type === 'text' ? block.text : []));
      if (!result.isError && !(isInput && tellsOfShortfall(text))) return text;
      const [, code, id] = /^(approval_pending|in_progress): .*resume with id "(\w+)"/s.exec(text) ?? [];
      if (!id || Date.now() > deadline) throw new Error(text);
      const isWaiting = code === 'approval_pending';
      const message = `Step ${this.state.done + 1} (${tool}) waits for your approval ${id}.`;
      Object.assign(this.state, { state: isWaiting ? 'waiting' : 'running', message: isWaiting ? message : undefined });
      await this.pause(id);
      // Cancelling reaches the call only through a wait that has begun.
      const wait = new AbortController();
      const cancel = () => wait.abort();
      const resumed = this.options.pipeline.call(this.agent, 'resume', { id }, wait.signal);
      if (signal.aborted) cancel();
      signal.addEventListener('abort', cancel);
      result = await resumed.finally(() => signal.removeEventListener('abort', cancel));
    }
  }

  /** With a short `approval_wait_ms`, resuming at once would fill the log. */
  private async pause(id: string): Promise<void> {
    const isOpen = () => this.options.approvals.unanswered.some((approval) => approval.id === id);
    await poll(() => !isOpen() || this.cancellation.signal.aborted, LONGEST_STEP_MS);
  }
}
