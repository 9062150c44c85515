import { randomBytes } from 'node:crypto';
import { BoundedMap } from '../common/bounded-map.ts';
import { SetupError, ToolError } from '../common/errors.ts';
import type { Permission } from '../common/permissions.ts';
import { clip } from '../common/text.ts';
import type { Answer, PendingApproval } from '../protocol/owner/approval.ts';

const MAX_OPEN = 50;
const GRANT_MS = 600_000;

export interface ApprovalRequest extends Omit<PendingApproval, 'id' | 'answers' | 'expiresAt'> {
  /** Equal for a call that repeats this one. Undefined once the call has acted: a repeat is then a new call. */
  key: string | undefined;
  /** The requests that this call was already allowed, by key, and by whom. A repeat needn't ask those again. */
  earlier: ReadonlyMap<string, string>;
  lifeMs: number;
  /** Says why the approval no longer holds, if the page or the call's subject has changed since the request. */
  whyVoid(): Promise<string | undefined>;
  /** Says why it cannot be used for now, though it may be later. */
  whyNotYet(): string | undefined;
  /** Writes the rule behind "always". Undefined where there is no site to write it for. */
  allowAlways: (() => void) | undefined;
}

/** One request to the owner, and its answer. An approval can be used once. */
export class Approval {
  readonly id = `a${randomBytes(4).toString('hex')}`;
  readonly expiresAt: number;
  /** The call that will use the approval. A repeat of that call takes its place. */
  holder: object | undefined;
  decision: { answer: Answer; by: string } | undefined;
  /** Why the approval has ended, once it has. */
  endReason: string | undefined;
  private readonly answered = new AbortController();

  constructor(readonly request: ApprovalRequest) {
    this.expiresAt = Date.now() + request.lifeMs;
  }

  /** Aborted once the approval is answered or has ended, so that prompts close. */
  get signal(): AbortSignal {
    return this.answered.signal;
  }

  get view(): PendingApproval {
    const { permission, tool, origin, client, tab, facts, claims, source, allowAlways } = this.request;
    const answers: Answer[] = ['once', 'deny'];
    if (allowAlways) answers.splice(1, 0, ...(permission === 'sensitive' ? (['ten-minutes'] as const) : []), 'always');
    const expiresAt = new Date(this.expiresAt).toISOString();
    return {
      id: this.id,
      permission,
      tool,
      origin,
      client,
      tab,
      arguments: this.request.arguments,
      facts,
      claims,
      source,
      answers,
      expiresAt,
    };
  }

  decide(answer: Answer, by: string): void {
    this.decision = { answer, by };
    this.answered.abort();
  }

  end(reason: string): void {
    this.endReason ??= reason;
    this.answered.abort();
  }
}

/** The open approvals. Only the owner's own channels reach `decide`. */
export class Approvals {
  private readonly open = new Map<string, Approval>();
  private readonly endReasons = new BoundedMap<string, string>(200);
  private readonly grants = new BoundedMap<string, number>(200);
  private readonly listeners = new Set<(approval: Approval) => void>();

  onAsk(listener: (approval: Approval) => void): void {
    this.listeners.add(listener);
  }

  ask(question: ApprovalRequest): Approval {
    if (this.sweepOpen().length >= MAX_OPEN) {
      throw new ToolError(
        'denied',
        `${MAX_OPEN} calls are already waiting for approval. Ask your user to answer them.`,
      );
    }
    const approval = new Approval(question);
    this.open.set(approval.id, approval);
    for (const listener of this.listeners) listener(approval);
    return approval;
  }

  withKey(key: string | undefined): Approval | undefined {
    return key === undefined ? undefined : this.sweepOpen().find(({ request }) => request.key === key);
  }

  inheritedBy(key: string): Approval | undefined {
    return this.sweepOpen().find(({ request }) => request.earlier.has(key));
  }

  /** The unanswered approvals, without checking that they still hold. */
  get unanswered(): Approval[] {
    return this.sweepOpen().filter(({ decision }) => !decision);
  }

  /** The unanswered approvals, after ending those that no longer hold. */
  async pending(): Promise<PendingApproval[]> {
    await Promise.all(this.unanswered.map(endIfVoid));
    return this.unanswered.map(({ view }) => view);
  }

  /** The first answer wins. `by` names the channel. */
  async decide(id: string, answer: Answer, by: string): Promise<PendingApproval> {
    const approval = this.open.get(id);
    if (approval && answer !== 'deny') await endIfVoid(approval);
    if (!approval || !this.unanswered.includes(approval)) {
      const ending = this.endReasons.get(id) ?? (approval && 'it has been answered');
      const shown = clip(id, 40);
      throw new SetupError(
        ending ? `Approval ${shown} is no longer open: ${ending}.` : `There is no approval "${shown}".`,
      );
    }
    const { view, request } = approval;
    const obstacle = answer !== 'deny' && request.whyNotYet();
    if (obstacle) throw new SetupError(obstacle);
    if (!view.answers.includes(answer)) {
      const reason =
        answer === 'always' ? 'there is no site or tool to write a rule for' : 'that is for sensitive sites';
      throw new SetupError(`Approval ${id} can't be given "${answer}": ${reason}. Approve it once.`);
    }
    if (answer === 'always') request.allowAlways?.();
    if (answer === 'ten-minutes') this.grant(request.permission, request.origin ?? '');
    approval.decide(answer, by);
    return view;
  }

  grant(permission: Permission, place: string): void {
    this.grants.set(`${permission} ${place}`, Date.now() + GRANT_MS);
  }

  isGranted(permission: Permission, place: string): boolean {
    return (this.grants.get(`${permission} ${place}`) ?? 0) > Date.now();
  }

  private sweepOpen(): Approval[] {
    for (const approval of this.open.values()) {
      if (Date.now() >= approval.expiresAt) approval.end('it expired');
      if (approval.endReason && this.open.delete(approval.id)) this.endReasons.set(approval.id, approval.endReason);
    }
    return [...this.open.values()];
  }
}

/** Ends an approval whose subject has changed. A page that can't answer now is checked again before the call runs. */
export async function endIfVoid(approval: Approval): Promise<void> {
  const reason = await approval.request.whyVoid().catch(() => undefined);
  if (reason) approval.end(reason);
}
