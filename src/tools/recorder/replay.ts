/** Runs a recording's steps through the pipeline, as an agent with no rights of its own. */

import { randomBytes } from 'node:crypto';
import type { Agent } from '../../browser/core/agent.ts';
import { describeDialog } from '../../browser/core/interruptions.ts';
import type { Tab } from '../../browser/core/tab.ts';
import { syncTabs } from '../../browser/core/tab-sync.ts';
import type { Tabs } from '../../browser/core/tabs.ts';
import { hasCode, messageOf, ToolError } from '../../common/errors.ts';
import { inOwnersWords } from '../../common/owners-words.ts';
import { DEFAULT_PROFILE } from '../../common/profile-names.ts';
import { clip, quote } from '../../common/text.ts';
import type { Approvals } from '../../gate/approvals.ts';
import type { ReplayState, Step } from '../../protocol/owner/recording.ts';
import { toPlainFileName } from '../../store/outputs/downloads-folder.ts';
import { poll } from '../../system/waiting.ts';
import type { Arguments } from '../pipeline/arguments.ts';
import { letsFlowGoOn, type Outcome } from '../pipeline/outcome.ts';
import type { Pipeline } from '../pipeline/pipeline.ts';
import type { Tool } from '../tool.ts';
import { NAMES_A_TAB } from './runnable-steps.ts';

const APPEARING_MS = 10_000;
const LONGEST_STEP_MS = 3_700_000;
const NO_DIALOG = 'The page did not show the dialog that the recording answers.';

export interface ReplayOptions {
  pipeline: Pipeline;
  tabs: Tabs;
  approvals: Approvals;
  tools: Tool[];
}

export class Replay {
  readonly state: ReplayState;
  private readonly cancellation = new AbortController();
  private readonly agent: Agent = { name: 'replay', isReplay: true, isConnected: () => this.isRunning };
  private readonly tabs = new Map<number, Tab>();
  private readonly tabsAtStart: Set<Tab>;
  /** Tabs in which a step has answered a dialog before it came. */
  private readonly answeredEarly = new Set<Tab>();

  constructor(
    private readonly options: ReplayOptions,
    name: string,
    steps: Step[],
    secrets: string[],
    private readonly isTest = false,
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
    let message: string | undefined;
    try {
      for (const step of steps) {
        await this.runStep(step);
        Object.assign(state, { done: state.done + 1, state: 'running', message: undefined });
      }
      this.checkDialogs();
    } catch (error) {
      const step = steps[state.done];
      // The code stays, for programs that read it.
      const code = error instanceof ToolError ? `${error.code}: ` : '';
      const why = this.cancellation.signal.aborted ? 'It was cancelled.' : code + inOwnersWords(messageOf(error));
      const where = step ? `at step ${state.done + 1} of ${state.total} (${step.tool})` : 'after the last step';
      message = `Stopped ${where}: ${clip(why, 2000)}`;
      if (this.isTest) await this.gatherEvidence(this.tabs.get((step ?? steps.at(-1))?.tab ?? 1));
    }
    if (this.isTest) for (const { id } of this.tabs.values()) await this.call('close_tab', { id }).catch(() => {});
    Object.assign(state, { state: message ? 'failed' : 'done', message });
  }

  private checkDialogs(): void {
    for (const tab of [...this.tabs.values()].filter(({ isClosed }) => !isClosed)) {
      const { open, policy } = tab.dialogs;
      if (open && open.type !== 'alert')
        throw new Error(
          `The page shows ${describeDialog(open)}, which no step answers. Add a dialog step, or record it again.`,
        );
      if (policy && this.answeredEarly.has(tab)) throw new Error(NO_DIALOG);
    }
  }

  private async gatherEvidence(tab: Tab | undefined): Promise<void> {
    const evidence: NonNullable<ReplayState['evidence']> = { problems: [] };
    const filename = toPlainFileName(`${this.state.name.replace(/[/\\]/g, '-')} failed.png`);
    const calls = {
      screenshot: ['screenshot', { filename }],
      console: ['console_logs', { fold: true, limit: 50 }],
    } as const;
    for (const kind of tab ? (['screenshot', 'console'] as const) : []) {
      const [tool, args] = calls[kind];
      await this.call(tool, { ...args, tab: tab?.id }).then(
        ({ texts: [answer] }) => Object.assign(evidence, { [kind]: answer }),
        (error) => evidence.problems.push(`No ${kind}: ${clip(messageOf(error), 300)}`),
      );
    }
    this.state.evidence = evidence;
  }

  /** With no dialog open, the step would only arrange the answer for a later one. A person never did that. */
  private async expectDialog(tab: Tab, by: string | undefined): Promise<void> {
    const look = async () =>
      tab.dialogs.open || (await this.call('dialog', { tab: tab.id }).then(() => tab.dialogs.open));
    if (tab.dialogs.open) return;
    if (by !== 'owner') this.answeredEarly.add(tab);
    else if (!(await poll(look, APPEARING_MS, this.cancellation.signal))) throw new Error(NO_DIALOG);
  }

  private async runStep({ tool, arguments: args, tab: number, popup, by }: Step): Promise<void> {
    const kind = this.options.tools.find(({ name }) => name === tool)?.kind;
    if (kind === 'browser' && !NAMES_A_TAB.includes(tool)) {
      await this.call(tool, tool === 'new_tab' ? { profile: DEFAULT_PROFILE, ...args } : args);
      const opened = tool === 'new_tab' && this.options.tabs.lastOf(this.agent);
      if (opened) this.tabs.set(number, opened);
      return;
    }
    const tab = this.tabs.get(number) ?? (popup ? await this.awaitPopup() : await this.openTab());
    this.tabs.set(number, tab);
    if (tool === 'dialog' && args.action && !args.apply_to) await this.expectDialog(tab, by);
    if (kind === 'browser') await this.call(tool, { id: tab.id });
    else if (tool !== 'call_page_tool') await this.call(tool, { ...args, tab: tab.id });
    else {
      const { name, origin, ...rest } = args;
      await this.call(tool, { ...rest, id: await this.pageToolId(tab, String(name), origin), tab: tab.id });
    }
  }

  private async openTab(): Promise<Tab> {
    await this.call('new_tab', { profile: DEFAULT_PROFILE });
    return this.options.tabs.currentOf(this.agent);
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
        if (!hasCode(error, 'not_found')) throw error;
      });
      const tools: { id: string; origin: string }[] = JSON.parse(listed?.dataJson ?? '[]');
      return tools.find((each) => origin === undefined || each.origin === origin)?.id;
    };
    const id = await poll(look, APPEARING_MS / 2, this.cancellation.signal);
    if (!id) throw new Error(problem);
    return id;
  }

  /** Waits until the call has ended, and throws unless the replay may go on. An approval ends by itself when it expires. */
  private async call(tool: string, args: Arguments): Promise<Outcome> {
    const { signal } = this.cancellation;
    signal.throwIfAborted();
    const deadline = Date.now() + LONGEST_STEP_MS;
    let result = await this.options.pipeline.call(this.agent, tool, args, signal);
    for (;;) {
      const {
        code,
        texts: [text = '', ...notes],
        resumeId: id,
        breach,
        dataJson,
      } = result;
      if (breach) throw new Error(breach);
      if (tool === 'emulate' && dataJson)
        this.state.limits = [...new Set([...(this.state.limits ?? []), ...JSON.parse(dataJson).unsupported])];
      if (letsFlowGoOn(result)) return result;
      if (code === 'ok') throw new Error(dataJson ? notes.join('\n') : text);
      if (!id || Date.now() > deadline) throw new ToolError(code, text);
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
