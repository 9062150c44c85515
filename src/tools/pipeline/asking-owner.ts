/** A call's wait for the owner: freeze, ask, wait, check again. */

import { stringify as canonical } from 'safe-stable-stringify';
import { identifyPage, type PageIdentity } from '../../browser/state/page-identity.ts';
import { hasCode, ToolError } from '../../common/errors.ts';
import { maskUserInfo } from '../../common/redact.ts';
import { type Approval, type Approvals, endIfVoid } from '../../gate/approvals.ts';
import type { PermissionRequest } from '../../gate/gate.ts';
import { poll, settlesWithin } from '../../system/waiting.ts';
import type { Call } from './call.ts';
import type { Job, Jobs } from './jobs.ts';
import { argumentsForApproval } from './shown-arguments.ts';

const LOOK_WAIT_MS = 3000;

interface ApprovalContext {
  call: Call;
  job: Job;
  jobs: Jobs;
  approvals: Approvals;
  lifeMs: number;
  /** Leaves out the passwords that pages have reported, with which a page could hide what is being asked. */
  mask(text: string): string;
  maskAll(text: string): string;
}

/** Resolves, with who allowed it, once the call may go on. Throws otherwise. */
export async function askOwner(asking: ApprovalContext, need: PermissionRequest): Promise<string> {
  const { call, job, jobs } = asking;
  const { permission, origin, subject } = need;
  const about = [
    call.tab?.id,
    permission,
    origin,
    subject.definition,
    subject.facts,
    subject.file,
    subject.claims,
    subject.frames,
  ];
  const key = job.hasActed ? undefined : canonical([job.call.name, { ...job.call.args, tab: undefined }, about]);
  const inherited = key && (await allowedBefore(asking.approvals, key));
  if (key && inherited) {
    job.allowed.set(key, inherited);
    return inherited;
  }
  const approval = await openApproval(asking, need, key);
  approval.holder = job;
  call.claim = need.subject.claims ?? call.claim;
  job.awaiting = { approval, since: Date.now() };
  jobs.keep(approval.id, job);
  const isMine = () => approval.holder === job;
  const refusal = (by: string, message: string) => {
    need.record('deny', by);
    return new ToolError('denied', message);
  };
  try {
    // An approved call runs only while an agent waits on it, and a denial is kept for a repeat to hear.
    const isOver = () =>
      !isMine() ||
      Boolean(approval.endReason) ||
      (approval.decision?.answer === 'deny' && job.hasActed) ||
      Boolean(approval.decision && job.isAwaited);
    await call.locks.without(async () => {
      if (!(await poll(isOver, approval.expiresAt - Date.now(), job.signal))) approval.end('it expired');
    });
    if (!isMine()) {
      job.wasReplaced = true;
      throw job.pendingError(approval);
    }
    const { decision } = approval;
    if (decision?.answer === 'deny')
      throw refusal(decision.by, `Your user denied this use of ${need.permission}. Do not try another way; ask them.`);
    // From here on no repeat can take it over.
    const earlier = approval.endReason ?? (Date.now() >= approval.expiresAt ? 'it expired' : undefined);
    approval.end('it has been used');
    job.awaiting = undefined;
    const reason = earlier ?? (await approval.request.whyVoid());
    if (reason || !decision) {
      throw refusal(
        `void: ${reason}`,
        `The approval for ${need.permission} is void: ${reason}. That was not done. Read the page, and call again to ask anew.`,
      );
    }
    const by = decision.answer === 'once' ? decision.by : `${decision.by}, ${decision.answer}`;
    if (key) job.allowed.set(key, by);
    return by;
  } finally {
    job.awaiting = undefined;
    if (isMine()) approval.end(approval.decision?.answer === 'deny' ? 'it was denied' : 'the call was cancelled');
  }
}

/** For a repeat of a call that has passed this question, and still waits at a later one. */
async function allowedBefore(approvals: Approvals, key: string): Promise<string | undefined> {
  const later = approvals.inheritedBy(key);
  if (later) await endIfVoid(later);
  return later && !later.endReason && later.request.key ? later.request.earlier.get(key) : undefined;
}

async function openApproval(
  { call, job, approvals, lifeMs, mask, maskAll }: ApprovalContext,
  need: PermissionRequest,
  key: string | undefined,
): Promise<Approval> {
  const { permission, origin, url, subject, allowAlways } = need;
  const { context } = call;
  const look = (): Promise<PageIdentity> =>
    context ? identifyPage(context, url, subject.frames) : Promise.resolve({});
  const shown = subject.showsNoArguments ? {} : await argumentsForApproval(call);
  const frozen = await look();
  const tab = call.tab?.id ?? null;
  const earlier = approvals.withKey(key);
  if (earlier) await endIfVoid(earlier);
  // Looked for again, since a twin may have asked meanwhile.
  const same = approvals.withKey(key);
  if (same) return same;

  const whyVoid = async () => {
    if (need.isDenied()) return `your user has set ${permission} to deny`;
    try {
      const now = await look();
      const changed = Object.keys(frozen).find((change) => frozen[change] !== now[change]);
      if (!changed) await subject.recheck?.();
      return changed;
    } catch (error) {
      if (hasCode(error, 'stale_ref', 'not_found', 'browser_unavailable')) return 'what it was for has changed or gone';
      throw error;
    }
  };
  const masked = <Value>(value: Value): Value =>
    JSON.parse(JSON.stringify(value), (_, each) => (typeof each === 'string' ? maskUserInfo(mask(each)) : each));
  return approvals.ask({
    permission,
    origin,
    tab,
    key,
    earlier: job.allowed,
    lifeMs,
    allowAlways,
    whyNotYet: () =>
      call.tab?.takeover && `You have taken over tab ${tab}, so no agent can act there. Hand it back, then allow this.`,
    tool: call.name,
    client: call.agent.name,
    arguments: masked(shown),
    facts: masked({
      ...subject.facts,
      ...(subject.file?.name && { name: subject.file.name }),
      ...(context && { page: maskAll(context.tab.url) }),
    }),
    claims: masked(subject.claims ?? {}),
    source: subject.source && mask(subject.source),
    async whyVoid() {
      const looking = whyVoid();
      if (await settlesWithin(looking, LOOK_WAIT_MS)) return looking;
      throw new ToolError(
        'timeout',
        'The page did not answer, so the approval could not be checked and nothing was done. Call again.',
      );
    },
  });
}
