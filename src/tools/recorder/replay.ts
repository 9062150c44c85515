/** Runs a recording's steps through the pipeline, as an agent with no rights of its own. */

import { randomBytes } from 'node:crypto';
import type { Agent } from '../../browser/core/agent.ts';
import type { BrowserEvents } from '../../browser/core/events.ts';
import { describeDialog } from '../../browser/core/interruptions.ts';
import type { Tab } from '../../browser/core/tab.ts';
import { syncTabs } from '../../browser/core/tab-sync.ts';
import type { Tabs } from '../../browser/core/tabs.ts';
import { hasCode, messageOf, ToolError } from '../../common/errors.ts';
import { inOwnersWords } from '../../common/owners-words.ts';
import { DEFAULT_PROFILE } from '../../common/profile-names.ts';
import { clip, quote } from '../../common/text.ts';
import type { ReplayState, Step } from '../../protocol/owner/recording.ts';
import { toPlainFileName } from '../../store/outputs/downloads-folder.ts';
import { poll } from '../../system/waiting.ts';
import type { Arguments } from '../pipeline/arguments.ts';
import type { Job } from '../pipeline/jobs.ts';
import type { Outcome } from '../pipeline/outcome.ts';
import type { Pipeline } from '../pipeline/pipeline.ts';
import type { Steps } from '../pipeline/steps.ts';
import { stopCodeOf } from '../pipeline/steps.ts';
import type { Tool } from '../tool.ts';
import type { Sending, TypedTexts } from './effects.ts';
import { differenceFrom, Sendings, textOfStep } from './effects.ts';
import { NAMES_A_TAB } from './runnable-steps.ts';

const APPEARING_MS = 10_000;
const EFFECT_MS = 5000;

const NO_DIALOG = 'The page did not show the dialog that the recording answers.';

export interface ReplayOptions {
  pipeline: Pipeline;
  tabs: Tabs;

  events: BrowserEvents;
  look(tab: Tab): Promise<unknown>;
  tools: Tool[];
}

export class Replay {
  private readonly progress: ReplayState;
  private readonly job: Job;
  private steps: Steps | undefined;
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
    this.progress = { id: randomBytes(6).toString('hex'), name, total: steps.length, done: 0, state: 'running' };
    this.tabsAtStart = new Set(options.tabs.all);
    this.job = options.pipeline.startFlow(this.agent, 'replay', (runner) => {
      this.steps = runner;
      return this.run(steps);
    });
  }

  get state(): ReplayState {
    const { approval } = this.job.awaiting ?? {};
    if (!approval || approval.decision) return this.progress;
    const message = `Step ${this.progress.done + 1} (${approval.request.tool}) waits for your approval ${approval.id}.`;
    return { ...this.progress, state: 'waiting', message };
  }

  get isRunning(): boolean {
    return this.progress.state === 'running';
  }

  cancel(): void {
    this.job.cancel();
  }

  private async run(steps: Step[]): Promise<void> {
    const { progress: state } = this;
    let message: string | undefined;
    const sendings = new Sendings(this.options.events);
    const typed: TypedTexts = new Map();
    try {
      for (const step of steps) {
        const startedAt = Date.now();
        await this.runStep(step);
        typed.set(state.done + 1, String(textOfStep(step)));
        await this.checkEffects(step, () => sendings.between(this.tabs.get(step.tab), startedAt), typed);
        state.done++;
      }
      this.checkDialogs();
    } catch (error) {
      const step = steps[state.done];
      // The code stays, for programs that read it.
      const code = error instanceof ToolError ? `${error.code}: ` : '';
      const why = this.job.signal.aborted ? 'It was cancelled.' : code + inOwnersWords(messageOf(error));
      const where = step ? `at step ${state.done + 1} of ${state.total} (${step.tool})` : 'after the last step';
      message = `Stopped ${where}: ${clip(why, 2000)}`;
      if (this.isTest) await this.gatherEvidence(this.tabs.get((step ?? steps.at(-1))?.tab ?? 1));
    }
    sendings.stop();
    if (this.isTest) for (const { id } of this.tabs.values()) await this.call('close_tab', { id }).catch(() => {});
    Object.assign(state, { state: message ? 'failed' : 'done', message });
  }

  private async checkEffects({ saw, tab: number }: Step, sent: () => Sending[], typed: TypedTexts): Promise<void> {
    const tab = this.tabs.get(number);
    if (!saw || !tab || tab.isClosed || tab.dialogs.open) return;
    const difference = () => differenceFrom(saw, sent(), tab.url, typed);
    // The page tells what it has sent only when it is asked something.
    const isSame = async () =>
      !difference() ||
      (await this.options.look(tab).then(
        () => !difference(),
        () => false,
      ));
    if (!(await poll(isSame, EFFECT_MS, this.job.signal)))
      throw new Error(`${difference()} If that is as it should be, remove "saw" from the step.`);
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
    const filename = toPlainFileName(`${this.progress.name.replace(/[/\\]/g, '-')} failed.png`);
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
    this.progress.evidence = evidence;
  }

  /** With no dialog open, the step would only arrange the answer for a later one. A person never did that. */
  private async expectDialog(tab: Tab, by: string | undefined): Promise<void> {
    const look = async () =>
      tab.dialogs.open || (await this.call('dialog', { tab: tab.id }).then(() => tab.dialogs.open));
    if (tab.dialogs.open) return;
    if (by !== 'owner') this.answeredEarly.add(tab);
    else if (!(await poll(look, APPEARING_MS, this.job.signal))) throw new Error(NO_DIALOG);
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
    const popup = await poll(look, APPEARING_MS, this.job.signal);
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
    const id = await poll(look, APPEARING_MS / 2, this.job.signal);
    if (!id) throw new Error(problem);
    return id;
  }

  /** Throws unless the replay may go on. */
  private async call(tool: string, args: Arguments): Promise<Outcome> {
    const { prepare, run } = this.steps as Steps;
    this.job.signal.throwIfAborted();
    const outcome = await run(prepare(tool, args));
    const {
      code,
      texts: [text = '', ...notes],
      breach,
      dataJson,
    } = outcome;
    if (breach) throw new Error(breach);
    if (tool === 'emulate' && dataJson)
      this.progress.limits = [...new Set([...(this.progress.limits ?? []), ...JSON.parse(dataJson).unsupported])];
    if (!stopCodeOf(outcome)) return outcome;
    throw code === 'ok' ? new Error(dataJson ? notes.join('\n') : text) : new ToolError(code, text);
  }
}
