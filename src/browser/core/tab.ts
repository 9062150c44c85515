import { BoundedLog } from '../../common/bounded-log.ts';
import { BoundedMap } from '../../common/bounded-map.ts';
import { clip } from '../../common/text.ts';
import type { Box, DownloadRequest, FrameKey, Point } from '../../protocol/page/api.ts';
import type { ConsoleEntry, DialogType, PageEvent } from '../../protocol/page/messages.ts';
import type { LoadState, ViewState } from '../../protocol/window/messages.ts';
import { Queue } from '../../system/waiting.ts';
import { NetworkLog } from '../observe/network-log.ts';
import { checkedSteps, type TabStep } from '../observe/persons-steps.ts';
import type { Takeover } from './takeover.ts';

const DOUBLE_CLICK_MS = 510;
const LATE_EVENT_MS = 3000;

/** The id of the windows that the daemon opens for itself. */
export const HELPER_TAB = 'helper';

/** One MCP session, or the shell. */
export interface Agent {
  name: string;
  /** The owner, at the dashboard. */
  isOwner?: boolean;
  /** What a replay puts in for its placeholders. They are secret in whichever field. */
  secrets?: string[];
  /** The daemon's own visits, which no agent sees. */
  isDaemon?: boolean;
  isConnected(): boolean;
  currentTab?: Tab | undefined;
  /** It has navigated in its current tab, or chosen it. */
  hasOwnTab?: boolean;
}

export interface Dialog {
  /** `dialog` if it opened before the page script arrived, which is when its kind can't be told. */
  type: DialogType | 'dialog';
  text: string;
}

export interface DialogEvent extends Dialog {
  answer: 'accepted' | 'dismissed';
  by: string;
}

export interface DialogPolicy {
  action: 'accept' | 'dismiss';
  applyTo: 'next' | 'all';
  promptText?: string | undefined;
  /** The origin for which the owner approved it, where no rule allows it. */
  allowedOn?: string | undefined;
}

export type PasswordListener = (entry: string, field: string, value: string) => void;

/** What came from a page keeps that page's address, since the policy decides by it who may read it. */
export type FromPage<Entry> = Entry & { page: string };

/** What the daemon knows about a tab. It outlasts the tab's window, which a browser restart takes away. */
export class Tab {
  url = 'about:blank';
  title = '';
  isClosed = false;
  /** Counts what has been sent to it. */
  commands = 0;
  /** When real input last reached a page here, an agent's or the owner's. */
  lastInputAt = 0;
  /** When the engine last told of the owner's own input. */
  ownerInputAt = 0;
  /** The agent that last navigated or acted here. A page with no holder is the owner's. */
  holder: Agent | undefined;
  opener: Tab | undefined;
  /** The daemon found its window, and had not asked for one. */
  wasFound = false;
  /** The owner opened it. */
  isOwners = false;
  /** What the engine tells by itself, where it does. During a load, `shown.url` is already the new address. */
  view: ViewState | undefined;
  load: LoadState = {};
  /** The sites of the frames that have been seen in this document. */
  readonly frameSites = new BoundedMap<string, true>(50);
  /** It may have ended. */
  lastTakeover: Takeover | undefined;
  /** For the live view: the last agent's call here, and what was aimed at or found, in the viewport. */
  lastCall: { agent: string; until: number } | undefined;
  highlight: { kind: 'action' | 'match'; box: Box; at: number; url: string } | undefined;
  /** Two actions at once in one tab would report each other's effects. */
  readonly actions = new Queue();
  /** Told with the next answer about this tab. */
  readonly notices = new Set<string>();

  dialog: (Dialog & { since: number }) | undefined;
  dialogPolicy: DialogPolicy | undefined;
  readonly dialogs = new BoundedLog<FromPage<DialogEvent>>(50);
  readonly console = new BoundedLog<FromPage<ConsoleEntry>>(1000);
  readonly externalLinks = new BoundedLog<string>(10);
  readonly network = new NetworkLog((at) => this.isPrivateAt(at));
  /** Until the recorder takes them. */
  readonly personsSteps = new BoundedLog<TabStep>(500);
  /** Downloads that the page script caught. A `data:` URL can be large, so few are kept. */
  readonly downloads = new BoundedLog<FromPage<{ request: DownloadRequest; frames: FrameKey[] }>>(5);
  droppedEvents = 0;
  /** What an agent has asked for. */
  userAgent: string | undefined;
  zoom: number | undefined;

  lostRequests: number[] = [];
  /** The driver entered a frame, and took the page's focus along. */
  focusIsInFrame = false;
  private proven: { url: string; site: string } | undefined;
  private lastPress: (Point & { until: number }) | undefined;

  constructor(
    readonly id: string,
    public handle: string | undefined,
    private readonly onOwnersPassword: PasswordListener = () => {},
  ) {}

  /** The address that the policy goes by, for when the page can't be asked. */
  get site(): string {
    return this.proven?.url === this.url ? this.proven.site : this.url;
  }

  noteSite(url: string, site: string): void {
    this.proven = { url, site };
  }

  get isUnusedPopup(): boolean {
    return this.wasFound && !this.holder && !this.lastTakeover && this.lastInputAt === 0;
  }

  /** A popup is taken over with its opener, since sign-ins go on there. */
  get takeover(): Takeover | undefined {
    return this.lastTakeover?.ended.aborted === false ? this.lastTakeover : this.opener?.takeover;
  }

  /** By when it happened, since events of a take-over may arrive after its end. */
  private isPrivateAt(time: number): boolean {
    return Boolean(this.lastTakeover?.covers(time) || this.opener?.isPrivateAt(time));
  }

  /** Only then may a page have a text masked, or any page could blank out what the log says of it. */
  private get isOwnerTyping(): boolean {
    const earlier = Date.now() - LATE_EVENT_MS;
    return this.isPrivateAt(earlier) || this.isPrivateAt(Date.now()) || this.ownerInputAt > earlier;
  }

  /** The last press, for as long as another on the same spot would make a double click of it. */
  get recentPress(): (Point & { until: number }) | undefined {
    return this.lastPress && this.lastPress.until > Date.now() ? this.lastPress : undefined;
  }

  notePress(point: Point): void {
    this.lastPress = { ...point, until: Date.now() + DOUBLE_CLICK_MS };
  }

  loseWindow(): void {
    this.url = this.view?.url ?? this.url;
    this.handle = undefined;
    this.dialog = undefined;
    this.view = undefined;
  }

  /** Events that the page script sent by itself, as JSON text. */
  takeInHandover(text: string, page: string): void {
    try {
      this.takeIn(JSON.parse(text), page, []);
    } catch {
      // A page can send anything in their place.
    }
  }

  /** The page script runs among the page's own scripts, so nothing here is taken on trust. */
  takeIn(events: PageEvent[], page: string, frames: FrameKey[]): void {
    for (const event of events) {
      if (event.type === 'console') {
        const { level, message, at } = event.entry;
        if (this.isPrivateAt(Number(at))) continue;
        this.console.add({ level, message: clip(String(message), 2000), at: Number(at) || 0, page });
      } else if (event.type === 'dialog-dismissed' && !this.takeover) {
        const by = 'the browser, which was busy in another tab';
        this.dialogs.add({ type: event.dialog, text: clip(String(event.text), 500), answer: 'dismissed', by, page });
      } else if (event.type === 'request') {
        this.network.update(clip(String(event.key), 100), event.details, page);
      } else if (event.type === 'download') {
        const { url, filename = '' } = event.request;
        this.downloads.add({ request: { url: String(url), filename: String(filename) }, frames, page });
      } else if (event.type === 'external-link') {
        this.externalLinks.add(clip(String(event.url), 2000));
      } else if (event.type === 'step') {
        for (const step of checkedSteps(event.step, page)) this.personsSteps.add(step);
      } else if (event.type === 'password' && this.isOwnerTyping) {
        this.onOwnersPassword(`${this.id} ${clip(String(event.entry), 100)}`, String(event.field), String(event.value));
      } else if (event.type === 'dropped') {
        this.droppedEvents += Number(event.count) || 0;
      }
    }
  }
}
