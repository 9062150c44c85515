/** One recording in the making. */

import type { Tab } from '../../browser/core/tab.ts';
import type { TabStep } from '../../browser/observe/persons-steps.ts';
import { parseUrl } from '../../common/address.ts';
import { maskUrls } from '../../common/redact.ts';
import {
  MAX_FILLED_CHARS,
  MAX_RECORDING_BYTES,
  MAX_STEPS,
  RECORDING_VERSION,
  type Recording,
} from '../../protocol/owner/recording.ts';
import { type Entry, passwordFor, secret, storableUrl, supersedes, toSteps } from './steps.ts';

const MAX_GAPS = 20;
/** Room for the step that opens each tab's first page, and for the gaps. */
const SPARE = { steps: 100, bytes: 100_000 };
const GAPS = {
  unnamed: 'An action on an element that no selector tells from the others',
  file: 'The choice of a file; add an upload_file step for it',
  long: `A text of over ${MAX_FILLED_CHARS} characters`,
};

export class RecordingDraft {
  readonly startedAt = Date.now();
  hasChanged = false;
  private readonly entries: Entry[] = [];
  private readonly gaps = new Set<string>();
  private bytes = 0;
  private isFull = false;

  constructor(
    readonly id: string,
    public name: string,
    private readonly tabsAtStart: Set<Tab>,
  ) {}

  get recording(): Recording {
    return {
      version: RECORDING_VERSION,
      name: this.name,
      createdAt: new Date(this.startedAt).toISOString(),
      steps: toSteps(this.entries, this.tabsAtStart),
      gaps: [...this.gaps],
    };
  }

  add(entry: Entry): void {
    if (this.isFull) return;
    const { entries } = this;
    const before = entries.findLastIndex(({ at }) => at <= entry.at);
    const replaced = supersedes(entry, entries[before]) ? entries[before] : undefined;
    this.bytes += sizeOf(entry) - (replaced ? sizeOf(replaced) : 0);
    this.isFull = entries.length >= MAX_STEPS - SPARE.steps || this.bytes > MAX_RECORDING_BYTES - SPARE.bytes;
    if (this.isFull) this.gaps.add('Everything after the last step, since the recording was full');
    else if (replaced) entries[before] = entry;
    else entries.splice(before + 1, 0, entry);
    this.hasChanged = true;
  }

  addGap(what: keyof typeof GAPS): void {
    if (this.gaps.size < MAX_GAPS) this.gaps.add(`${GAPS[what]} (after step ${this.recording.steps.length})`);
    this.hasChanged = true;
  }

  addPersons(step: TabStep, tab: Tab, mask: (text: string) => string): void {
    // A page can keep a step from an earlier recording until it is next visited.
    if (step.at < this.startedAt) return;
    const isOwnAddress = step.url && parseUrl(step.url)?.origin === parseUrl(step.page)?.origin;
    const url = mask((isOwnAddress ? step.url : undefined) ?? tab.view?.url ?? tab.url);
    const add = (args: Record<string, unknown>) =>
      this.add({
        at: Math.min(step.at, Date.now()),
        by: 'owner',
        tool: step.tool,
        arguments: args,
        tab,
        url,
        isRaw: true,
      });
    if (step.tool === 'gap') this.addGap(step.what);
    else if (step.tool === 'navigate') add({ url: storableUrl(mask(step.url)) });
    else if (step.tool === 'press_key') add({ key: step.key, ...(step.selector && { selector: step.selector }) });
    else if (step.tool === 'click') {
      const { selector, count, modifiers } = step;
      add({ selector, ...(count > 1 && { count }), ...(modifiers.length > 0 && { modifiers }) });
    } else {
      const { selector, value } = step;
      const shown = value === undefined ? undefined : maskUrls(mask(value));
      if (shown === undefined) add({ selector, value: passwordFor(selector, step.page) });
      else add({ selector, value: shown === value ? value : secret('VALUE', shown) });
    }
  }
}

function sizeOf({ arguments: args, by, tool }: Entry): number {
  return Buffer.byteLength(JSON.stringify({ tool, arguments: args, tab: 100, by }));
}
