import { ToolError } from '../../common/errors.ts';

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
  /** By tab: how many more files the owner's last input may save. */
  readonly downloadRoom = new Map<string, { room: number }>();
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
