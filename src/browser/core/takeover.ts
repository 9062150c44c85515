import { ToolError } from '../../common/errors.ts';

const UNUSED_MS = 1_800_000;

/** A time in which a tab is the owner's alone. */
export class Takeover {
  readonly since = Date.now();
  until = Number.POSITIVE_INFINITY;
  /** Set where an agent asked for it. */
  request: { agent: string; message: string } | undefined;
  /** Real input would take the owner's focus, or has not arrived. */
  isByScript = false;
  wasUsed = false;
  wasHandedBack = false;
  private readonly ending = new AbortController();
  /** A dashboard that was closed must not lock a tab for good. */
  private readonly timer = setTimeout(() => this.end(), UNUSED_MS).unref();

  get ended(): AbortSignal {
    return this.ending.signal;
  }

  covers(time: number): boolean {
    return !this.ended.aborted || (time >= this.since && time <= this.until);
  }

  noteUse(): void {
    this.wasUsed = true;
    if (!this.ended.aborted) this.timer.refresh();
  }

  end(): void {
    if (this.ended.aborted) return;
    clearTimeout(this.timer);
    this.until = Date.now();
    this.ending.abort();
  }
}

export function takenOver(tabId: string): ToolError {
  return new ToolError(
    'denied',
    `Your user has taken over tab ${tabId}, so no agent can read it or act there. Wait for it with ask_user, or work in another tab.`,
  );
}
