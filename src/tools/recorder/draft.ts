/** One recording in the making. */

import type { Tab } from '../../browser/core/tab.ts';
import type { TabStep } from '../../browser/core/tab-memory.ts';
import { parseUrl } from '../../common/address.ts';
import { BoundedMap } from '../../common/bounded-map.ts';
import { maskUrls } from '../../common/redact.ts';
import {
  MAX_FILLED_CHARS,
  MAX_RECORDING_BYTES,
  MAX_STEPS,
  RECORDING_VERSION,
  type Recording,
} from '../../protocol/owner/recording.ts';
import type { Sendings } from './effects.ts';
import { type Entry, keySteps, passwordFor, secret, storableUrl, supersedes, toSteps } from './steps.ts';

const MAX_GAPS = 20;
/** Room for the step that opens each tab's first page, and for the gaps. */
const SPARE = { steps: 100, bytes: 200_000 };
const UNTOLD_MS = 10_000;
const GAPS = {
  unnamed: 'An action on an element that no selector tells from the others',
  file: 'The choice of a file; add an upload_file step for it',
  long: `A text of over ${MAX_FILLED_CHARS} characters`,
  option: 'The choice of an option that neither its label nor its value tells from the others',
  gesture: 'A drag, or a click with the right or middle button',
  keys: 'Characters that were typed outside a field',
  scroll: 'Scrolling that made the page show more',
  left: 'A click or a key after which the page left for another site, before it could be asked',
  short: 'An action that fell short of what was asked, and may have changed the page',
  overrides: 'The mocks or emulation that a tab had before the recording began',
};

export class RecordingDraft {
  readonly startedAt = Date.now();
  hasChanged = false;
  /** Calls that ended in an error, and so are no steps. */
  failedCalls = 0;
  private readonly entries: Entry[] = [];
  private readonly gaps = new Set<string>();
  /** By their time: the steps that frames have told of, and whether each has arrived. */
  private readonly stepsInFrames = new BoundedMap<number, boolean>(MAX_STEPS);
  /** The owner's last click or Enter in each tab, until the page has told of it. */
  private readonly untold = new Map<Tab, { at: number; page: string }>();
  private count = 0;
  private bytes = 0;
  private isFull = false;

  constructor(
    readonly id: string,
    public name: string,
    private readonly tabsAtStart: Set<Tab>,
    private readonly sendings?: Sendings,
  ) {}

  get recording(): Recording {
    const isMissingSome = [...this.stepsInFrames.values()].includes(false);
    return {
      version: RECORDING_VERSION,
      name: this.name,
      createdAt: new Date(this.startedAt).toISOString(),
      steps: toSteps(this.entries, this.tabsAtStart, this.sendings),
      gaps: [
        ...this.gaps,
        ...(isMissingSome ? ['A step in a frame of another site, which left before it could be asked'] : []),
      ],
    };
  }

  add(entry: Entry): void {
    if (this.isFull) return;
    const { entries } = this;
    const before = entries.findLastIndex(({ at }) => at <= entry.at);
    const replaced = supersedes(entry, entries[before]) ? entries[before] : undefined;
    this.bytes += sizeOf(entry) - (replaced ? sizeOf(replaced) : 0);
    this.count += countOf(entry) - (replaced ? countOf(replaced) : 0);
    this.isFull = this.count > MAX_STEPS - SPARE.steps || this.bytes > MAX_RECORDING_BYTES - SPARE.bytes;
    if (this.isFull) this.gaps.add('Everything after the last step, since the recording was full');
    else if (!replaced) entries.splice(before + 1, 0, entry);
    // Each press of a double click has been told as a click already.
    else if (entry.tool === 'click' && before > 0 && supersedes(entry, entries[before - 1]))
      entries.splice(before - 1, 2, entry);
    else entries[before] = entry;
    this.hasChanged = true;
  }

  hasStepIn(tab: Tab | undefined): boolean {
    return this.entries.some((entry) => entry.tab === tab);
  }

  addGap(what: keyof typeof GAPS): void {
    if (this.gaps.size < MAX_GAPS) this.gaps.add(`${GAPS[what]} (after step ${this.recording.steps.length})`);
    this.hasChanged = true;
  }

  /** Call once the tabs' steps have been taken. */
  noteLostSteps(): void {
    for (const [tab, { at, page }] of this.untold) {
      const hasLeft = parseUrl(tab.url)?.origin !== parseUrl(page)?.origin;
      if (hasLeft) this.addGap('left');
      if (hasLeft || Date.now() - at > UNTOLD_MS) this.untold.delete(tab);
    }
  }

  addPersons(step: TabStep, tab: Tab, mask: (text: string) => string): void {
    // A page can keep a step from an earlier recording until it is next visited.
    if (step.at < this.startedAt) return;
    if (step.tool === 'begun') return void this.untold.set(tab, step);
    if (step.tool !== 'fill' || step.isNew) this.untold.delete(tab);
    this.stepsInFrames.set(step.at, step.tool !== 'expected' || this.stepsInFrames.get(step.at) === true);
    if (step.tool === 'expected') return;
    const told = 'url' in step ? step.url : /^(back|forward|reload)$/.test(step.tool) ? step.page : undefined;
    const isOwnAddress = told && parseUrl(told)?.origin === parseUrl(step.page)?.origin;
    const url = mask((isOwnAddress ? told : undefined) ?? tab.view?.url ?? tab.url);
    const add = (args: Record<string, unknown>, more: Partial<Entry> = {}) =>
      this.add({
        at: Math.min(step.at, Date.now()),
        by: 'owner',
        tool: step.tool,
        arguments: args,
        tab,
        url,
        isRaw: true,
        ...more,
      });
    if (step.tool === 'gap') this.addGap(step.what);
    else if (step.tool === 'navigate') add({ url: storableUrl(mask(step.url)) });
    else if (step.tool === 'press_key') add({ key: step.key, ...(step.selector && { selector: step.selector }) });
    else if (step.tool === 'dialog') {
      const { accepts, isPrompt, text } = step;
      const answer =
        text !== undefined && maskUrls(mask(text)) === text ? text : secret('PROMPT_TEXT', 'the answer to a prompt');
      add({ action: accepts ? 'accept' : 'dismiss', ...(accepts && isPrompt && { prompt_text: answer }) });
    } else if (step.tool === 'click') {
      const { selector, count, modifiers } = step;
      add(
        { selector, ...(count > 1 && { count }), ...(modifiers.length > 0 && { modifiers }) },
        { isNew: !step.isRepeat },
      );
    } else if (step.tool !== 'fill') add({});
    else {
      const { selector, value, typed, isNew } = step;
      const shown = value === undefined ? undefined : maskUrls(mask(value));
      const isPlain = shown === value && typed && maskUrls(mask(typed.keys)) === typed.keys;
      if (shown === undefined) add({ selector, value: passwordFor(selector, step.page, step.password) }, { isNew });
      else
        add(
          { selector, value: shown === value ? value : secret('VALUE', shown) },
          { isNew, keySteps: isPlain ? keySteps(selector, typed) : undefined },
        );
    }
  }
}

const countOf = ({ keySteps }: Entry) => keySteps?.length ?? 1;

function sizeOf({ arguments: args, by, tool, keySteps = [{ tool, arguments: args }] }: Entry): number {
  return Buffer.byteLength(JSON.stringify(keySteps.map((step) => ({ ...step, tab: 100, by }))));
}
