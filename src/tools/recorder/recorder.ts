/** Gathers agents' calls and a person's steps into a recording. While it is off, nothing of it runs. */

import type { CallScope } from '../../browser/core/call-scope.ts';
import { hearTargets } from '../../browser/core/locate.ts';
import type { Tab } from '../../browser/core/tab.ts';
import { takePersonsSteps } from '../../browser/observe/persons-steps.ts';
import { messageOf, SetupError } from '../../common/errors.ts';
import { clip } from '../../common/text.ts';
import type { Recording } from '../../protocol/owner/recording.ts';
import type { Recordings } from '../../store/recordings.ts';
import { repeat } from '../../system/repeat.ts';
import { tellsOfShortfall } from '../action.ts';
import type { Call } from '../pipeline/call.ts';
import type { Outcome } from '../pipeline/outcome.ts';
import { hasActed, noteTarget, stepsOf, storableArguments, type Targets } from './calls.ts';
import { RecordingDraft } from './draft.ts';
import { type Pages, reachNewDocuments, tellPages } from './telling-pages.ts';

const ROUND_MS = 300;

interface Options extends Pages {
  store: Recordings;
  mask(text: string): string;
  warn(message: string): void;
}

export class Recorder {
  private draft: RecordingDraft | undefined;
  private stopRounds: (() => void)[] = [];
  /** The tabs of the last round. One that has closed since may still hold steps. */
  private tabs: readonly Tab[] = [];

  constructor(private readonly options: Options) {}

  get live(): (Recording & { id: string }) | undefined {
    return this.draft && { id: this.draft.id, ...this.draft.recording };
  }

  async start(name: string): Promise<void> {
    const { tabs, store } = this.options;
    if (this.draft) throw new SetupError('A recording is running already; stop it first.');
    this.draft = new RecordingDraft(store.newId(), name, new Set(tabs.all));
    const { draft } = this;
    this.stopRounds = [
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

  close(): void {
    for (const stop of this.stopRounds) stop();
    if (this.draft) this.keepUp(this.draft);
  }

  /** The pipeline's hook, before a call runs. Gives what to do with its outcome. */
  follow(call: Call, scope: CallScope): ((outcome: Outcome) => void) | undefined {
    const { draft } = this;
    if (!draft || !hasActed(call)) return undefined;
    const { tabs, mask } = this.options;
    const targets: Targets = new Map();
    const at = Date.now();
    // Afterwards a closed tab can't be found by its id.
    const named = tabs.all.find(({ id }) => id === String(call.args?.id).trim());
    hearTargets(scope, (element, given) => noteTarget(targets, element, given));
    return ({ code, texts: [answer = ''] }) => {
      if (code !== 'ok' || tellsOfShortfall(answer)) return;
      const args = storableArguments(call, targets, mask);
      const tab = named ?? call.tab;
      const by = call.agent.isOwner ? 'owner' : clip(call.agent.name, 100);
      const url = mask(call.url ?? tab?.url ?? '');
      if (!args) draft.addGap('unnamed');
      for (const step of args ? stepsOf(call, args) : []) draft.add({ ...step, at, by, tab, url });
    };
  }

  /** Saves as it goes, so that a crash loses next to nothing. */
  private keepUp(draft: RecordingDraft): void {
    this.collect(draft);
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
    this.tabs = [...tabs.all];
  }

  private save(draft: RecordingDraft): boolean {
    const { recording } = draft;
    draft.hasChanged = false;
    if (recording.steps.length > 0) this.options.store.write(draft.id, recording);
    return recording.steps.length > 0;
  }
}
