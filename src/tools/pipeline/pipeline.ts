/** The one path of every call, whoever makes it: validate, run, cut, mask, answer in time, log. */

import { unescape as unescapeQuery } from 'node:querystring';
import type { Agent } from '../../browser/core/agent.ts';
import type { CallScope } from '../../browser/core/call-scope.ts';
import { Deadline } from '../../browser/core/deadline.ts';
import { shownIn } from '../../browser/core/ref-ledger.ts';
import { hearOwnersPasswords } from '../../browser/owner/owners-passwords.ts';
import { ToolError } from '../../common/errors.ts';
import { MASK } from '../../common/redact.ts';
import { webOriginOf } from '../../common/site.ts';
import { clip } from '../../common/text.ts';
import type { Approval } from '../../gate/approvals.ts';
import { Gate, type GateOptions } from '../../gate/gate.ts';
import { approvalHeadline, describeApproval } from '../../protocol/owner/approval-words.ts';
import type { ActionLog } from '../../store/log/action-log.ts';
import type { DownloadsFolder } from '../../store/outputs/downloads-folder.ts';
import { catalog } from '../catalog/catalog.ts';
import { render, renderSaved } from '../render/answer.ts';
import { runScript } from '../scripts/run-script.ts';
import { Sandboxes } from '../scripts/sandbox.ts';
import { ScriptNotices } from '../scripts/script-notices.ts';
import type { Answer, Services, Tool } from '../tool.ts';
import { type Arguments, parseArguments } from './arguments.ts';
import { askOwner } from './asking-owner.ts';
import { runBatch } from './batch.ts';
import { Call } from './call.ts';
import { Job, Jobs } from './jobs.ts';
import { KeptResults } from './kept-results.ts';
import { KnownSecrets } from './known-secrets.ts';
import { logEntryFor } from './log-entry.ts';
import { failure, type Outcome } from './outcome.ts';
import { runTool } from './run-tool.ts';
import type { Steps } from './steps.ts';
import type { StoredSecrets } from './stored-secrets.ts';

/** Asks the client's user. Undefined if they put the question away. */
export type Elicit = (question: string, withdrawn: AbortSignal) => Promise<boolean | undefined>;

interface Client {
  elicit?: Elicit;
  /** Hears of each approval that the call waits for. */
  onWait?: ((message: string) => void) | undefined;
  /** Gets a way to tell how far the call has come. */
  onStart?(place: () => string): void;
  /** The connection that the answer would go to has closed. */
  gone?: AbortSignal | undefined;
}

export interface PipelineOptions extends GateOptions {
  tools: Tool[];
  services: Omit<Services, 'scope'>;
  log: ActionLog;
  downloads: CallScope['downloads'];
  storedHttpLogin: CallScope['storedHttpLogin'];
  secrets: StoredSecrets;
  callWaitMs: number;
  tellOwner(message: string): void;
  /** The daemon's own credentials, which no result or log line may hold. */
  credentials(): string[];
  /** The recorder's hook, before a call runs. What it gives hears the outcome. */
  follow(call: Call, scope: CallScope): ((outcome: Outcome) => void) | undefined;
}

export class Pipeline {
  private readonly passwords = new KnownSecrets();
  private readonly jobs = new Jobs();
  private readonly ownersPasswords = new KnownSecrets();
  private readonly results: KeptResults;
  private readonly sandboxes = new Sandboxes();
  private readonly scriptNotices: ScriptNotices;

  constructor(private readonly options: PipelineOptions) {
    const { tabs, events } = options.services.browser;
    this.results = new KeptResults(tabs);
    this.scriptNotices = new ScriptNotices(options.services.scripts);
    options.secrets.learnValues();
    hearOwnersPasswords(events, (value, where) => this.ownersPasswords.add(value, where));
  }

  /** Never throws. `signal` is the client's cancellation. */
  async call(agent: Agent, name: string, given: unknown, signal: AbortSignal, client: Client = {}): Promise<Outcome> {
    const call = new Call(agent, name, given);
    call.isPrivate = Boolean(agent.isOwner) && this.options.services.browser.tabs.all.some(({ takeover }) => takeover);
    this.options.secrets.learnValues();
    const outcome = await this.answerInTime(call, signal, client).catch((error) => failure(error, signal));
    this.log(call, outcome);
    if (agent.isOwner) return outcome;
    this.options.services.browser.refs.recordShown(agent, outcome.shown ?? []);
    const isAtSite = outcome.code === 'ok' && call.tool?.effect === 'acts' && call.name !== 'run_script';
    return isAtSite
      ? { ...outcome, texts: [...outcome.texts, ...this.scriptNotices.lineFor(agent, call.tab?.url ?? '')] }
      : outcome;
  }

  /** For the daemon's own use of the browser, between calls. */
  ownScope(signal: AbortSignal): CallScope {
    return this.scope(new Call({ name: 'daemon', isDaemon: true, isConnected: () => false }, '', {}), signal);
  }

  close(): Promise<void> {
    return this.jobs.close();
  }

  private async answerInTime(
    call: Call,
    signal: AbortSignal,
    { elicit, gone, onStart, onWait }: Client,
  ): Promise<Outcome> {
    const { tool, args } = this.validate(call);
    const { approval_wait_ms: approvalWaitMs, elicitation } = this.options.settings();
    const start = (job: Job) =>
      tool.kind === 'pipeline'
        ? this.runFlow(job, args).catch((error) => failure(error))
        : this.run(call, tool, args, job);
    const job =
      tool.name === 'resume'
        ? this.jobs.get(String(args.id))
        : new Job(call, this.options.services.browser.refs.answers, start);
    onStart?.(() => job.place);
    const onApproval = (approval: Approval, ending: AbortSignal) => {
      if (elicitation && elicit) this.elicit(elicit, approval, ending);
      if (approvalWaitMs > 0) onWait?.(`Waiting for your user's approval. ${approvalHeadline(approval.view)}`);
    };
    const outcome = await job.wait({ signal, gone, approvalWaitMs, onApproval, callWaitMs: this.options.callWaitMs });
    call.tab = job.call.tab;
    if (outcome) return outcome;
    if (!job.awaiting) this.jobs.keep(job.id, job);
    // The line for this answer tells nothing of how the call ends, so that gets one of its own.
    if (!job.isLate) void job.outcome.then((late) => job.wasReplaced || this.log(job.call, late));
    job.isLate = true;
    throw job.unfinishedError();
  }

  /** The holder of the token answers this, so it never grants more than the one call. */
  private elicit(elicit: Elicit, approval: Approval, ending: AbortSignal): void {
    const decide = (isAllowed: boolean | undefined) =>
      isAllowed === undefined
        ? undefined
        : this.options.approvals.decide(approval.id, isAllowed ? 'once' : 'deny', 'the client, by elicitation');
    elicit(describeApproval(approval.view), AbortSignal.any([ending, approval.signal]))
      .then(decide)
      .catch(() => {});
  }

  private validate(call: Call): { tool: Tool; args: Arguments } {
    const tools = call.agent.isOwner ? catalog('all') : this.options.tools;
    const tool = tools.find(({ name }) => name === call.name);
    if (!tool) {
      const names = tools.map(({ name }) => name).join(', ');
      throw new ToolError('invalid_argument', `There is no tool "${clip(call.name, 60)}". The tools are ${names}.`);
    }
    call.tool = tool;
    call.args = parseArguments(tool, call.given);
    return { tool, args: call.args };
  }

  private async run(
    call: Call,
    tool: Exclude<Tool, { kind: 'pipeline' }>,
    args: Arguments,
    job: Job,
  ): Promise<Outcome> {
    const { services } = this.options;

    const { calls } = services.browser.profileFor(call.agent, args.tab);
    const { signal } = job;
    const standing = services.tasks.standingOf(call.agent);
    call.task = standing.task?.id;
    standing.noteWritten(JSON.stringify({ ...args, url: typeof args.url === 'string' ? afterHost(args.url) : '' }));
    let scope: CallScope | undefined;
    let outcome: Outcome;
    let record: ReturnType<PipelineOptions['follow']>;
    try {
      scope = this.scope(call, signal, job);
      record = this.options.follow(call, scope);
      const given = { ...services, scope };
      const run = () => calls.whileUnfinished(() => runTool(tool, args, call, given));
      const { remarks, gaps } = scope;
      const withRemarks = async () => ({ ...(await run()), remarks, gaps: [...gaps] });
      const answer = await this.results.outputOf(call, tool, args, withRemarks);
      const mask = (text: string) => this.mask(text, tool);
      const shown = answer.saveAs
        ? await save(answer, answer.saveAs, scope.downloads.folder, mask)
        : render(tool, args, answer, mask, call.isWhole);
      outcome = { ...shown, breach: answer.breach && mask(answer.breach) };
    } catch (error) {
      outcome = failure(error, signal);
      outcome.texts = outcome.texts.map((text) => this.mask(text, tool));
    }
    record?.(outcome);
    call.task ??= standing.task?.id;
    if (outcome.code === 'ok') standing.noteShown(outcome.texts.join('\n'), webOriginOf(call.tab?.url ?? '')?.origin);
    if (call.tab?.notices.size) outcome.texts.push(this.mask([...call.tab.notices].join(' ')));
    call.tab?.notices.clear();
    return scope ? { ...outcome, shown: shownIn(outcome.texts.join('\n'), scope.mentions) } : outcome;
  }

  private async runFlow(job: Job, args: Arguments): Promise<Outcome> {
    const { tools, services, downloads } = this.options;
    job.call.flow = { id: job.id, isStep: false };
    job.call.task = services.tasks.standingOf(job.call.agent).task?.id;
    if (job.call.name === 'batch') return runBatch(this.stepsOf(job), args.steps as Parameters<typeof runBatch>[1]);
    const mask = (text: string) => this.mask(text);
    return runScript(this.stepsOf(job), args, {
      sandboxes: this.sandboxes,
      store: services.scripts,
      tools,
      folder: downloads.folder,
      mask,
    });
  }

  /** For a replay, which no request waits on. */
  startFlow(agent: Agent, name: string, flow: (steps: Steps) => Promise<void>): Job {
    const job = new Job(new Call(agent, name, {}), Number.POSITIVE_INFINITY, (own) =>
      flow(this.stepsOf(own)).then(() => ({ code: 'ok', texts: [] }), failure),
    );
    job.needsNoResume = true;
    return job;
  }

  private stepsOf(job: Job): Steps {
    return {
      job,
      prepare: (name, given) => {
        const call = new Call(job.call.agent, name, given);
        const { tool, args } = this.validate(call);
        if (tool.kind === 'pipeline')
          throw new ToolError('invalid_argument', `${name} cannot be a step. Call it by itself.`);
        return { call, tool, args };
      },
      run: async ({ call, tool, args }, isWhole = false) => {
        Object.assign(call, { startedAt: performance.now(), flow: { id: job.id, isStep: true }, isWhole });
        const outcome = await this.run(call, tool, args, job);
        job.hasActed = true;
        job.call.tab = call.tab ?? job.call.tab;
        this.log(call, outcome);
        return outcome;
      },
    };
  }

  /** Also mends half an emoji, for which a model's API may refuse a conversation for good. */
  mask(text: string, tool?: Tool): string {
    return this.maskOwn(this.ownersPasswords.mask(this.options.secrets.mask(text)), tool).toWellFormed();
  }

  /** The agent knows what it typed, and a script can read that back, so masking its result would hide nothing. */
  private maskOwn(text: string, tool?: Tool): string {
    const masked = tool?.permission === 'eval' ? text : this.passwords.mask(text);
    return this.options.credentials().reduce((rest, credential) => rest.replaceAll(credential, MASK), masked);
  }

  private scope(call: Call, signal: AbortSignal, job?: Job): CallScope {
    const { jobs, options } = this;
    const { browser, tasks, loginsOf } = options.services;
    const gate: Gate = new Gate(options, {
      standing: tasks.standingOf(call.agent),
      sendsWords: Boolean(call.args && call.tool?.sendsWords?.(call.args)),
      keepsTo: job?.keepsTo,
      logins() {
        const profile = call.tab?.profile ?? browser.profileFor(call.agent, call.args?.tab);
        return {
          originsIn: (url) => profile.loginMarks.originsIn(url),
          groupOf: (site) => loginsOf(profile).groupOf(site),
        };
      },
      async linksInView() {
        const tab = call.tab ?? browser.tabs.lastOf(call.agent);
        if (!tab?.isResponsive || tab.takeover) return [];
        return browser
          .contextFor(tab, scope)
          .top.current.linkAddresses()
          .catch(() => []);
      },
      note: (decision, subject) => call.note(decision, subject),
      ask: async (need) => {
        if (call.agent.isOwner) return 'the owner, whose own call it is';
        if (!job)
          throw new ToolError(
            'denied',
            `This needs the ${need.permission} permission, and no call is there to ask for it.`,
          );
        const mask = (text: string) => this.maskOwn(options.secrets.mask(text));
        const maskAll = (text: string) => this.mask(text);
        return askOwner(
          { call, job, jobs, mask, maskAll, approvals: options.approvals, lifeMs: gate.settings.approval_life_ms },
          need,
        );
      },
    });
    const scope: CallScope = {
      agent: call.agent,
      signal,
      policy: gate,
      settings: gate.settings,
      tellOwner: options.tellOwner,
      async standAside(progress, wait) {
        call.progress = progress;
        await call.locks.without(wait).finally(() => {
          call.progress = undefined;
        });
      },
      noteAction() {
        call.hasActed = true;
        if (job) job.hasActed = true;
      },
      downloads: options.downloads,
      storedHttpLogin: options.storedHttpLogin,
      secrets: options.secrets,
      deadline: new Deadline(),
      seenAs: (ref) =>
        job?.seenByScript.get(ref) ?? browser.refs.seenBy(call.agent, ref, job?.seenUpTo ?? Number.POSITIVE_INFINITY),
      isWhole: call.isWhole,
      mentions: new Map(),
      gaps: new Set(),
      arriving: new Set(),
      remarks: [],
      noteTyping: (text, isPassword, key = text) => {
        const isSecret = isPassword || call.agent.secrets?.includes(text);
        (isSecret ? call.passwords : call.harmlessTexts).add(text);
        if (isSecret) this.passwords.add(text, { key });
      },
    };
    return scope;
  }

  private log(call: Call, outcome: Outcome): void {
    this.options.log.record(logEntryFor(call, outcome, (text) => this.mask(text)));
  }
}

/** The text is masked as it would have been shown. A file of prose also says itself if its page was still loading. */
async function save(
  answer: Answer,
  name: string,
  folder: DownloadsFolder,
  mask: (text: string) => string,
): Promise<Outcome> {
  const isProse = answer.json === undefined && /\.(txt|md)$/i.test(name);
  const whole = mask([answer.text, ...(isProse ? (answer.partial ?? []) : [])].join('\n'));
  return renderSaved(await folder.write(name, Buffer.from(whole)), whole.length, answer, mask);
}

function afterHost(address: string): string {
  return unescapeQuery(address.replace(/^\s*(\w+:\/\/)?[^/?#\s]*/, ''));
}
