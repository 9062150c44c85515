/** Gathers agents' calls and a person's steps into a recording. While it is off, nothing of it runs. */

import type { Browser } from '../../browser/core/browser.ts';
import type { CallScope } from '../../browser/core/call-scope.ts';
import { reachAllFrames } from '../../browser/core/frame-tree.ts';
import type { Tab } from '../../browser/core/tab.ts';
import { TabContext } from '../../browser/core/tab-channel.ts';
import { messageOf, SetupError } from '../../common/errors.ts';
import { clip } from '../../common/text.ts';
import type { Recording } from '../../protocol/owner/recording.ts';
import type { Recordings } from '../../store/recordings.ts';
import { settlesWithin } from '../../system/waiting.ts';
import type { Launch } from '../../webdriver/engine.ts';
import type { Call } from '../pipeline/call.ts';
import type { Outcome } from '../pipeline/outcome.ts';
import { hasActed, noteTarget, stepsOf, storableArguments, type Targets } from './calls.ts';
import { RecordingDraft } from './draft.ts';

const ROUND_MS = 300;
const VISIT_WAIT_MS = 3000;

interface Options {
  browser: Browser;
  store: Recordings;
  scope(): CallScope;
  mask(text: string): string;
  warn(message: string): void;
}

export class Recorder {
  private draft: RecordingDraft | undefined;
  private timer: NodeJS.Timeout | undefined;
  /** The tabs of the last round. One that has closed since may still hold steps. */
  private tabs: readonly Tab[] = [];
  private toldLaunch: Launch | undefined;
  private toldFrames = '';
  private isVisiting = false;

  constructor(private readonly options: Options) {}

  get live(): (Recording & { id: string }) | undefined {
    return this.draft && { id: this.draft.id, ...this.draft.recording };
  }

  async start(name: string): Promise<void> {
    const { browser, store } = this.options;
    if (this.draft) throw new SetupError('A recording is running already; stop it first.');
    this.draft = new RecordingDraft(store.newId(), name, new Set(browser.tabs.all));
    browser.isRecording = true;
    this.timer = setInterval(() => this.round(), ROUND_MS);
    await this.tellPages();
  }

  /** Gives the recording's id, or undefined if it had no step and was not kept. */
  async stop(): Promise<string | undefined> {
    const { draft } = this;
    if (!draft) throw new SetupError('Nothing is being recorded; start a recording first.');
    this.options.browser.isRecording = false;
    // The same visit picks up the pages' last steps.
    await this.tellPages();
    this.collect(draft);
    // If this fails, the steps stay here for another try.
    const isKept = this.save(draft);
    clearInterval(this.timer);
    this.draft = undefined;
    this.tabs = [];
    return isKept ? draft.id : undefined;
  }

  close(): void {
    clearInterval(this.timer);
    if (this.draft) this.keepUp(this.draft);
  }

  /** The pipeline's hook, before a call runs. Gives what to do with its outcome. */
  follow(call: Call, scope: CallScope): ((outcome: Outcome) => void) | undefined {
    const { draft } = this;
    if (!draft || !hasActed(call)) return undefined;
    const { browser, mask } = this.options;
    const targets: Targets = new Map();
    const at = Date.now();
    // Afterwards a closed tab can't be found by its id.
    const named = browser.tabs.all.find(({ id }) => id === String(call.args?.id).trim());
    scope.noteTarget = (element, given) => noteTarget(targets, element, given);
    return ({ code }) => {
      if (code !== 'ok') return;
      const args = storableArguments(call, targets, mask);
      const tab = named ?? call.tab;
      const by = call.agent.isOwner ? 'owner' : clip(call.agent.name, 100);
      const url = mask(call.url ?? tab?.url ?? '');
      if (!args) draft.addGap('unnamed');
      for (const step of args ? stepsOf(call, args) : []) draft.add({ ...step, at, by, tab, url });
    };
  }

  private round(): void {
    if (!this.draft) return;
    this.keepUp(this.draft);
    if (this.isVisiting) return;
    this.isVisiting = true;
    // Whatever went wrong here, the next call meets it again and reports it.
    void this.reachNewDocuments()
      .catch(() => {})
      .then(() => {
        this.isVisiting = false;
      });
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
    const { browser, mask } = this.options;
    for (const tab of new Set([...this.tabs, ...browser.tabs.all])) {
      for (const step of tab.personsSteps.entries) draft.addPersons(step, tab, mask);
      tab.personsSteps.clear();
    }
    this.tabs = [...browser.tabs.all];
  }

  private save(draft: RecordingDraft): boolean {
    const { recording } = draft;
    draft.hasChanged = false;
    if (recording.steps.length > 0) this.options.store.write(draft.id, recording);
    return recording.steps.length > 0;
  }

  /** Every request tells a document whether to record. Plain WebDriver raises the window that it visits. */
  private async tellPages(): Promise<void> {
    const { browser, scope } = this.options;
    const { launch, tabs } = browser;
    this.toldLaunch = launch;
    if (!launch) return;
    const { announceRecording } = launch.abilities;
    await announceRecording?.(browser.isRecording).catch(() => {});
    const visited = announceRecording
      ? tabs.all
      : tabs.all.filter(({ handle }) => handle === launch.session.currentHandle);
    const visits = visited
      .filter((tab) => tab.handle && !tab.dialog)
      .map((tab) => reachAllFrames(new TabContext(browser, tab, scope()).top));
    await settlesWithin(Promise.allSettled(visits), VISIT_WAIT_MS);
  }

  /** Entering a frame moves the focus, so it is done only when there is a new one. */
  private async reachNewDocuments(): Promise<void> {
    const { browser, scope } = this.options;
    const { launch } = browser;
    if (launch !== this.toldLaunch) return this.tellPages();
    if (!launch || launch.abilities.announceRecording || !launch.session.isIdle) return;
    const tab = browser.tabs.withHandle(launch.session.currentHandle);
    if (!tab?.handle || tab.dialog || launch.session.isStalled(tab.handle)) return;
    const { top } = new TabContext(browser, tab, scope());
    const frames = await top.current.frames();
    const found = JSON.stringify([top.doc, frames]);
    if (found !== this.toldFrames && frames.length > 0) await reachAllFrames(top);
    this.toldFrames = found;
  }
}
