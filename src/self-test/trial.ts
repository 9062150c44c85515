/** One fresh browser, and what probes do with it. */

import type { Backend } from '../engine/backend.ts';
import type { Engine } from '../engine/engine.ts';
import type { TabBackend } from '../engine/tab-backend.ts';
import type { PageApi } from '../protocol/page/api.ts';
import type { PointerStep } from '../protocol/page/input.ts';
import type { PageQuestion, PageRequest } from '../protocol/page/messages.ts';
import type { FrameKey } from '../protocol/page/places.ts';
import { poll } from '../system/waiting.ts';
import { BUTTON_Y, type ProbePage } from './probe-page.ts';
import type { ProbeSite } from './probe-site.ts';

const LOAD_WAIT_MS = 15_000;
/** What has not happened by then counts as not happening. */
export const EFFECT_WAIT_MS = 3000;

/** The browser could not be brought into the state that a probe is about. The message says why. */
export class NotTried extends Error {}

export interface Setting {
  engine: Engine;
  site: ProbeSite;
  /** On another origin. */
  otherSite: ProbeSite;
  signal: AbortSignal;
}

export class Trial {
  readonly tab: TabBackend;
  private lastId = 0;
  private clicks = 0;

  private constructor(
    readonly setting: Setting,
    readonly backend: Backend,
    handle: string,
  ) {
    this.tab = backend.tab(handle, { signal: setting.signal });
  }

  static async begin(setting: Setting, backend: Backend): Promise<Trial> {
    const [handle] = await listTabs(backend);
    if (!handle) throw new Error('the browser opened with no tab');
    const trial = new Trial(setting, backend, handle);
    await trial.tab.setUp(true);
    return trial;
  }

  /** Loads a new page. `name` picks one of the site's variants. */
  async open(name = '', tab = this.tab): Promise<ProbePage> {
    const page = this.setting.site.newPage();
    await tab.load(page.url + name);
    await this.untilLoaded(page);
    // The driver enters the document, as it does in use. No page script is put in, so the page stays as it is.
    await this.send(tab, [], false, { method: 'frames', args: [] });
    return page;
  }

  async untilLoaded(page: ProbePage): Promise<void> {
    if (!(await poll(() => page.line, LOAD_WAIT_MS, this.setting.signal))) throw new Error('the page did not load');
  }

  async openTab(): Promise<TabBackend> {
    let handle = '';
    const takeIn = (opened: string) => {
      handle = opened;
    };
    await this.backend.openTab(takeIn, (open) => open(this.tab));
    const tab = this.backend.tab(handle, { signal: this.setting.signal });
    await tab.setUp(true);
    return tab;
  }

  async countTabs(): Promise<number> {
    return (await listTabs(this.backend)).length;
  }

  /** Whether it comes true in a short while. */
  async soon(isTrue: () => boolean | Promise<boolean>): Promise<boolean> {
    return (await poll(isTrue, EFFECT_WAIT_MS, this.setting.signal)) ?? false;
  }

  soonIn(page: ProbePage, condition: string): Promise<boolean> {
    return this.soon(() => page.run<boolean>(`Boolean(${condition})`));
  }

  /** Whether real presses on the page's button make a click. */
  async click(page: ProbePage, presses = 1): Promise<boolean> {
    const press: PointerStep[] = [
      { type: 'down', button: 0 },
      { type: 'up', button: 0 },
    ];
    // Presses near an earlier probe's would count up with them.
    const x = 30 * ++this.clicks;
    await this.tab.sendPointer([{ type: 'move', x, y: BUTTON_Y }, ...Array(presses).fill(press).flat()], [], {
      onSent() {},
    });
    return this.soonIn(page, `heard.includes('click')`);
  }

  /** Whether real keys reach the page's field. */
  async type(page: ProbePage, frames: FrameKey[] = []): Promise<boolean> {
    await page.run('field.focus()');
    await this.tab.sendKeys(frames, [...'aB1'], [], { onSent() {} });
    return this.soonIn(page, `field.value === 'aB1'`);
  }

  /** The engine takes frames and elements only by the page script's names for them. */
  async askPageScript<Method extends keyof PageApi>(
    frames: FrameKey[],
    method: Method,
    ...args: Parameters<PageApi[Method]>
  ): Promise<ReturnType<PageApi[Method]>> {
    const answer = await this.send(this.tab, frames, true, { method, args });
    if (typeof answer === 'string') throw new Error(`the page script was ${answer}`);
    if (answer.reply.error) throw new Error(answer.reply.error.message);
    return answer.reply.value as ReturnType<PageApi[Method]>;
  }

  async runByDriver(frames: FrameKey[], script: string): Promise<void> {
    await this.send(this.tab, frames, true, { method: 'evaluation', args: [this.lastId] }, script);
  }

  private send(tab: TabBackend, frames: FrameKey[], install: boolean, question: PageQuestion, agentScript?: string) {
    const request: PageRequest = {
      id: ++this.lastId,
      ...question,
      doc: undefined,
      nextRef: 1,
      lost: [],
      refocus: false,
      isRecording: false,
      userAgent: undefined,
      overrides: undefined,
    };
    return tab.callPageScript({ frames, install, agentScript, request: () => request, takeIn: (it) => it });
  }
}

async function listTabs(backend: Backend): Promise<string[]> {
  const handles: string[] = [];
  await backend.listTabs((listed) => handles.push(...listed));
  return handles;
}
