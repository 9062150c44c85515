import { ToolError } from '../../common/errors.ts';
import type { Agent } from './agent.ts';
import type { Tab } from './tab.ts';

const UNUSED_MS = 1_800_000;

/** A time in which a tab is the owner's alone. */
export class Takeover {
  readonly since = Date.now();
  private until = Number.POSITIVE_INFINITY;
  #request: { agent: string; message: string } | undefined;
  readonly #byScript: Record<'pointer' | 'keys', boolean>;
  #wasUsed = false;
  #wasHandedBack = false;
  private readonly ending = new AbortController();
  /** A dashboard that was closed must not lock a tab for good. */
  private readonly timer = setTimeout(() => this.end(), UNUSED_MS).unref();

  constructor(isPointerByScript: boolean) {
    this.#byScript = { pointer: isPointerByScript, keys: false };
  }

  /** Set where an agent asked for it. */
  get request(): { agent: string; message: string } | undefined {
    return this.#request;
  }

  /** The input that is made by script, since real input of that kind does not arrive. */
  get byScript(): Readonly<Record<'pointer' | 'keys', boolean>> {
    return this.#byScript;
  }

  get wasUsed(): boolean {
    return this.#wasUsed;
  }

  get wasHandedBack(): boolean {
    return this.#wasHandedBack;
  }

  get ended(): AbortSignal {
    return this.ending.signal;
  }

  covers(time: number): boolean {
    return !this.ended.aborted || (time >= this.since && time <= this.until);
  }

  noteRequest(request: Takeover['request']): void {
    this.#request ??= request;
  }

  fallBackToScript(kind: 'pointer' | 'keys'): void {
    this.#byScript[kind] = true;
  }

  handBack(): void {
    this.#wasHandedBack = true;
    this.end();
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
