/** The owner's recording has every agent's calls and a person's steps. An agent's has its own calls alone. While none runs, nothing of it runs. */

import type { Agent } from '../../browser/core/agent.ts';
import type { CallScope } from '../../browser/core/call-scope.ts';
import type { BrowserEvents } from '../../browser/core/events.ts';
import type { Tab } from '../../browser/core/tab.ts';
import { Frame } from '../../browser/core/tab-context.ts';
import { takePersonsSteps } from '../../browser/observe/persons-steps.ts';
import { BoundedMap } from '../../common/bounded-map.ts';
import { messageOf, SetupError, ToolError } from '../../common/errors.ts';
import { clip } from '../../common/text.ts';
import type { Recording } from '../../protocol/owner/recording.ts';
import type { Recordings } from '../../store/outputs/recordings.ts';
import { repeat } from '../../system/repeat.ts';
import type { Call } from '../pipeline/call.ts';
import type { Outcome } from '../pipeline/outcome.ts';
import type { AgentsRecorder } from '../tool.ts';
import { isRecorded, noteTarget, stepsOf, storableArguments, type Targets } from './calls.ts';
import { RecordingDraft } from './draft.ts';
import { Sendings } from './effects.ts';
import { type Pages, reachNewDocuments, tellPages } from './telling-pages.ts';

const ROUND_MS = 300;
const MAX_AGENTS_RECORDING = 100;

interface Options extends Pages {
  store: Recordings;
  events: BrowserEvents;
  mask(text: string): string;
  warn(message: string): void;
}

export class Recorder implements AgentsRecorder {
  private draft: RecordingDraft | undefined;
  private readonly agentsDrafts = new BoundedMap<Agent, RecordingDraft>(MAX_AGENTS_RECORDING);
  private stopRounds: (() => void)[] = [];
  /** The tabs of the last round. One that has closed since may still hold steps. */
  private tabs: readonly Tab[] = [];

  constructor(private readonly options: Options) {}

  get isRecording(): boolean {
    return this.draft !== undefined;
  }

  get live(): (Recording & { id: string }) | undefined {
    return this.draft && { id: this.draft.id, ...this.draft.recording };
  }

  async start(name: string): Promise<void> {
    const { tabs, store } = this.options;
    if (this.draft) throw new SetupError('A recording is running already; stop it first.');
    const sendings = new Sendings(this.options.events);
    this.draft = new RecordingDraft(store.newId(), name, new Set(tabs.all), sendings);
    const { draft } = this;
    this.stopRounds = [
      () => sendings.stop(),
      repeat(async () => this.keepUp(draft), ROUND_MS),
      repeat(() => reachNewDocuments(this.options), ROUND_MS),
    ];
    await tellPages(this.options, true);
  }

  /** Gives the recording's id, or undefined if it had no step and was not kept. */
  async stop(): Promise<string | undefined> {
    const { draft } = this;
    if (!draft) throw new SetupError('Nothing is being recorded; start a recording first.');
    // Telling the pages also picks up the pages' last steps.
    await tellPages(this.options, false);
    this.collect(draft);
    // If this fails, the steps stay here for another try.
    const isKept = this.save(draft);
    for (const stop of this.stopRounds) stop();
    this.draft = undefined;
    this.tabs = [];
    return isKept ? draft.id : undefined;
  }

  startFor(agent: Agent, name: string): void {
    const { tabs, store } = this.options;
    if (this.agentsDrafts.has(agent))
      throw new ToolError('invalid_argument', 'You are recording already. Stop that recording first.');
    this.agentsDrafts.set(agent, new RecordingDraft(store.newId(), name, new Set(tabs.all)));
  }

  stopFor(agent: Agent, name: string | undefined): ReturnType<AgentsRecorder['stopFor']> {
    const draft = this.agentsDrafts.get(agent);
    if (!draft) throw new ToolError('invalid_argument', 'You are not recording. Start first.');
    draft.name = name ?? draft.name;
    const isKept = this.save(draft);
    this.agentsDrafts.delete(agent);
    if (!isKept) throw new ToolError('not_found', 'The recording has stopped. It had no step, so there is no file.');
    return { path: this.options.store.pathOf(draft.id), recording: draft.recording, failedCalls: draft.failedCalls };
  }

  close(): void {
    for (const stop of this.stopRounds) stop();
    if (this.draft) this.keepUp(this.draft);
  }

  /** The pipeline's hook, before a call runs. Gives what to do with its outcome. */
  follow(call: Call, scope: CallScope): ((outcome: Outcome) => void) | undefined {
    const own = this.agentsDrafts.get(call.agent);
    const drafts = [this.draft, own].filter((draft) => draft !== undefined);
    if (drafts.length === 0 || !isRecorded(call)) return undefined;
    const { tabs, mask } = this.options;
    const targets: Targets = new Map();
    const at = Date.now();
    // Afterwards a closed tab can't be found by its id.
    const named = tabs.all.find(({ id }) => id === String(call.args?.id).trim());
    const before = tabs.all.find(({ id }) => id === call.args?.tab) ?? tabs.lastOf(call.agent);
    const hadDialog = before?.dialogs.open !== undefined;
    const hadOverrides = before !== undefined && before.overrides.current.version !== '';
    scope.hearTarget = async ({ path, doc, ref }, given) =>
      call.context && noteTarget(targets, new Frame(call.context, path, doc), ref, given);
    return ({ code, verdict }) => {
      const args = code === 'ok' ? storableArguments(call, targets, mask) : undefined;
      const tab = named ?? call.tab;
      const by = call.agent.isOwner ? 'owner' : clip(call.agent.name, 100);
      const url = mask(call.url ?? tab?.url ?? '');
      for (const draft of drafts) {
        if (hadOverrides && tab === before && !draft.hasStepIn(tab) && code === 'ok' && !args?.reset && !args?.clear)
          draft.addGap('overrides');
        if (code !== 'ok') draft.failedCalls++;
        else if (verdict === 'short') draft.addGap('short');
        else if (!args) draft.addGap('unnamed');
        else for (const step of stepsOf(call, args, hadDialog)) draft.add({ ...step, at, by, tab, url });
      }
      if (own) this.saveIfChanged(own);
    };
  }

  /** Saves as it goes, so that a crash loses next to nothing. */
  private keepUp(draft: RecordingDraft): void {
    this.collect(draft);
    this.saveIfChanged(draft);
  }

  private saveIfChanged(draft: RecordingDraft): void {
    try {
      if (draft.hasChanged) this.save(draft);
    } catch (error) {
      this.options.warn(`The recording is not being saved: ${messageOf(error)}`);
    }
  }

  private collect(draft: RecordingDraft): void {
    const { tabs, mask } = this.options;
    for (const tab of new Set([...this.tabs, ...tabs.all])) {
      for (const step of takePersonsSteps(tab)) draft.addPersons(step, tab, mask);
    }
    draft.noteLostSteps();
    this.tabs = [...tabs.all];
  }

  private save(draft: RecordingDraft): boolean {
    const { recording } = draft;
    draft.hasChanged = false;
    if (recording.steps.length > 0) this.options.store.write(draft.id, recording);
    return recording.steps.length > 0;
  }
}
