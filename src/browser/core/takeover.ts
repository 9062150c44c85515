import { ToolError } from '../../common/errors.ts';
import type { Agent } from './agent.ts';
import type { Tab } from './tab.ts';

const UNUSED_MS = 1_800_000;

/** What an agent asks of the owner through `ask_user`. */
export interface UserRequest {
  id: number;
  agent: string;
  message: string;
  answer?: 'done' | 'declined';
}

const MAX_REQUESTS = 20;
let lastRequestId = 0;

/** A time in which a tab is the owner's alone. */
export class Takeover {
  readonly since = Date.now();
  private until = Number.POSITIVE_INFINITY;
  #requests: UserRequest[] = [];
  readonly #byScript: Record<'pointer' | 'keys', boolean>;
  #wasUsed = false;
  private readonly ending = new AbortController();
  /** A dashboard that was closed must not lock a tab for good. */
  private readonly timer = setTimeout(() => this.end(), UNUSED_MS).unref();

  constructor(isPointerByScript: boolean) {
    this.#byScript = { pointer: isPointerByScript, keys: false };
  }

  /** Those that wait for an answer, the oldest first. */
  get requests(): readonly UserRequest[] {
    return this.#requests;
  }

  /** The input that is made by script, since real input of that kind does not arrive. */
  get byScript(): Readonly<Record<'pointer' | 'keys', boolean>> {
    return this.#byScript;
  }

  get wasUsed(): boolean {
    return this.#wasUsed;
  }

  get ended(): AbortSignal {
    return this.ending.signal;
  }

  covers(time: number): boolean {
    return !this.ended.aborted || (time >= this.since && time <= this.until);
  }

  addRequest(agent: string, message: string): UserRequest {
    if (this.#requests.length >= MAX_REQUESTS)
      throw new ToolError(
        'denied',
        `${MAX_REQUESTS} requests already wait for your user in this tab. Use resume on yours.`,
      );
    const request = { id: ++lastRequestId, agent, message };
    this.#requests.push(request);
    return request;
  }

  withdraw(request: UserRequest): void {
    this.#requests = this.#requests.filter((other) => other !== request);
  }

  fallBackToScript(kind: 'pointer' | 'keys'): void {
    this.#byScript[kind] = true;
  }

  /** Answers one request, by default the oldest. The tab goes back to the agents once none is left. */
  handBack(answer: UserRequest['answer'] = 'done', id?: number): void {
    const request = this.#requests.find((each) => each.id === (id ?? each.id));
    if (!request && id !== undefined) return;
    if (request) this.withdraw(Object.assign(request, { answer }));
    if (this.#requests.length === 0) this.end();
  }

  noteUse(): void {
    this.#wasUsed = true;
    if (!this.ended.aborted) this.timer.refresh();
  }

  end(): void {
    if (this.ended.aborted) return;
    clearTimeout(this.timer);
    this.until = Date.now();
    this.ending.abort();
  }
}

/** Each tab's last take-over, which may have ended. */
const takeovers = new WeakMap<Tab, Takeover>();

export function beginTakeover(tab: Tab): Takeover {
  const takeover = new Takeover(tab.profile.engine.traits.inputNeedsFocus ?? false);
  takeovers.set(tab, takeover);
  takeover.ended.addEventListener('abort', tab.profile.pace.hold(0));
  return takeover;
}

/** A popup is taken over with its opener, since sign-ins go on there. */
export function takeoverOf(tab: Tab): Takeover | undefined {
  const own = takeovers.get(tab);
  return own?.ended.aborted === false ? own : tab.opener && takeoverOf(tab.opener);
}

/** Leaves the opener's aside. */
export function lastTakeoverOf(tab: Tab): Takeover | undefined {
  return takeovers.get(tab);
}

/** By when something happened, since events of a take-over may arrive after its end. */
export function isPrivateAt(tab: Tab, time: number): boolean {
  return Boolean(takeovers.get(tab)?.covers(time) || (tab.opener && isPrivateAt(tab.opener, time)));
}

export function refuseIfTakenOver(tab: Tab, { isOwner, isDaemon }: Agent): void {
  if (!takeoverOf(tab) || isOwner || isDaemon) return;
  throw new ToolError(
    'denied',
    `Your user has taken over tab ${tab.id}, so no agent can read it or act there. Wait for it with ask_user, or work in another tab.`,
  );
}
