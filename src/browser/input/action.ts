/** The one runner of all input: prepare, commit, settle, verify. `perform.ts` then reports. */

import { parseUrl } from '../../common/address.ts';
import { ToolError } from '../../common/errors.ts';
import { clip } from '../../common/text.ts';
import { CALL_WAITING_MS } from '../../common/times.ts';
import type { Question, WatchStart } from '../../protocol/page/watch.ts';
import { settlesWithin } from '../../system/waiting.ts';
import { type Observation, unverified, type Verdict } from '../core/findings.ts';
import { DocumentGone, ifReadable, unlessInterrupted } from '../core/interruptions.ts';
import { releaseLeftovers } from '../core/leftover-input.ts';
import { announceTarget, findOne, type Located, Retry, untilReady } from '../core/locate.ts';
import type { Tab } from '../core/tab.ts';
import type { Frame, TabContext } from '../core/tab-context.ts';
import { type ActionWatch, startWatch } from '../observe/action-watch.ts';
import { isLoadPending } from '../observe/pending-load.ts';

const AFTER_COMMIT = 'Input had been sent by then, so read the page before you repeat this.';
const DISARMING_MS = 500;

/** The parts of an action that differ. The runner owns their order. */
export interface Step<Plan extends { frame: Frame }, Sent> {
  /** Finds the element and readies it. It gives no input, and is repeated while it gives a `Retry`. */
  prepare(): Promise<Plan | Retry>;
  /** What the wait should bring back for `verify`. */
  question?(plan: Plan): Question;
  /** Gives the input, once. A `Retry` is the page's word that all of it was withheld. */
  commit(plan: Plan): Promise<Sent | Retry>;
  /** `sent` is undefined if the page left, closed or opened a dialog during the commit. */
  verify(plan: Plan, sent: Sent | undefined): Verdict | Promise<Verdict>;
}

/** All the input of one call, in one step or several. */
export class Action {
  /** From now on no error may imply that nothing happened. */
  hasCommitted = false;
  /** The running step's. */
  question: Question = {};
  /** The check that a dialog got in the way of. */
  checkAfterDialog: ((watch: ActionWatch) => Promise<Observation[]>) | undefined;
  private started: ActionWatch | undefined;
  /** The documents in which the running step first found its element. */
  private meant: { top: string | undefined; own: string | undefined } | undefined;
  private lastFrame: Frame | undefined;

  constructor(readonly context: TabContext) {}

  get hasBegun(): boolean {
    return this.started !== undefined;
  }

  get watch(): ActionWatch {
    if (!this.started) throw new Error('no step has been prepared');
    return this.started;
  }

  async run<Plan extends { frame: Frame }, Sent>(step: Step<Plan, Sent>): Promise<Verdict> {
    if (this.context.scope.deadline.hasPassed)
      throw new ToolError(
        'timeout',
        `The call has waited ${CALL_WAITING_MS / 1000} s for the page, and goes no further.`,
      );
    const { plan, sent } = await this.untilReady(async () => {
      const plan = await step.prepare().catch((error) => {
        if (!(error instanceof DocumentGone)) throw error;
        if (this.meant) throw replaced(this.context.tab, 'while this input waited');
        return new Retry({ problem: 'the page keeps being replaced' });
      });
      if (plan instanceof Retry) return plan;
      await this.begin(plan.frame);
      this.question = step.question?.(plan) ?? { isFinal: true };
      const { hasCommitted } = this;
      this.hasCommitted = true;
      if (plan.frame.doc) this.context.tab.memory.touchedDocs.set(plan.frame.doc, plan.frame.path);
      const sent = await unlessInterrupted(step.commit(plan));
      if (sent instanceof Retry) this.hasCommitted = hasCommitted;
      return sent instanceof Retry ? sent : { plan, sent };
    });
    await this.watch.settle(this.question);
    return step.verify(plan, sent);
  }

  /** For preparing alone, as for an element that the owner must approve first. */
  async untilReady<Result extends object>(attempt: () => Promise<Result | Retry>): Promise<Result> {
    this.meant = undefined;
    await releaseLeftovers(this.context);
    return untilReady(this.context, attempt);
  }

  /** What changes from now on is the action's evidence. */
  async begin(frame: Frame, start?: WatchStart): Promise<void> {
    this.started ??= await startWatch(this.context, start ?? 'with outline');
    await this.started.include(frame);
  }

  /** The one element that a selector names, in a document that the agent means and the policy lets it act on. */
  async find(selector: string, firstLook?: Parameters<typeof findOne>[2]): Promise<Located | Retry> {
    const found = await findOne(this.context, selector, firstLook);
    if (found instanceof Retry) return this.refuseIfReplaced() ?? found;
    const retry = await this.confirm(found.frame, 'named');
    if (!retry) await demandDestinations(found.frame, found.ref);
    if (!retry) await announceTarget(found, selector);
    return retry ?? found;
  }

  /** Call once it is known where input would go. `blind` input goes to a point or to the focus, whatever is there. */
  async confirm(frame: Frame, aim: 'named' | 'blind'): Promise<Retry | undefined> {
    const { context } = this;
    const { top, tab, scope } = context;
    this.lastFrame = frame;
    // A ref leads straight into its frame.
    if (top.doc === undefined) await top.current.ping();
    await scope.policy.demandToAct(frame.site);
    if (!this.meant && (await this.isUnseen(frame, aim))) throw replaced(tab, 'since your last call');
    this.meant ??= { top: top.doc, own: frame.doc };
    this.refuseIfReplaced(frame);
    // Real input would wait for the next page, and land there.
    if (
      (top.isLeaving || tab.loading.isUnsure(top.doc)) &&
      (await isLoadPending(context, await top.seen.status()).catch(() => true))
    )
      return new Retry({ problem: `the tab is still loading ${clip(tab.loading.destination ?? 'another page', 200)}` });
    return frame.isLeaving && frame.windowState !== 'hidden'
      ? new Retry({ problem: 'its frame is loading another page' })
      : undefined;
  }

  /** Whether something that the page has just said to be so many ms old has come since the agent's last answer. */
  isNews(ageMs: number | undefined): boolean {
    const { told, lastReplyAt } = this.context.tab.memory;
    const seenAt = told.get(this.context.scope.agent)?.at;
    return Boolean(seenAt) && ageMs !== undefined && !this.hasCommitted && lastReplyAt - ageMs > Number(seenAt) + 2;
  }

  private async isUnseen(frame: Frame, aim: 'named' | 'blind'): Promise<boolean> {
    const { top, tab, scope } = this.context;
    const told = tab.memory.told.get(scope.agent);
    if (!told || this.hasCommitted) return false;
    if (aim === 'named') return told.wasLoading && told.doc !== top.doc;
    if (told.doc !== top.doc || parseUrl(told.url)?.pathname !== parseUrl(tab.url)?.pathname) return true;
    return frame.path.length > 0 && this.isNews((await frame.seen.status()).ageMs);
  }

  private refuseIfReplaced(frame?: Frame): undefined {
    const { meant, context } = this;
    if (meant && (meant.top !== context.top.doc || (frame && meant.own !== frame.doc)))
      throw replaced(context.tab, 'while this input waited');
  }

  /** The page script would go on guarding the element, and take the owner's input for the agent's. */
  async callOff(): Promise<void> {
    const { lastFrame, context } = this;
    const calm = context.despiteCancellation();
    for (const frame of new Set([lastFrame, lastFrame && context.top]))
      if (frame && context.tab.isResponsive)
        await settlesWithin(frame.pinned(calm).seen.expectOwnersInput(), DISARMING_MS);
  }
}

function replaced({ url }: Tab, when: string): ToolError {
  const problem = `The page or frame was replaced ${when}, so nothing was sent to it. The tab now shows ${clip(url, 200)}.`;
  return new ToolError('stale_ref', `${problem} Read it, or send the call again.`);
}

/** Runs the steps of one call. Where they fail after a commit, the error says that input was sent. */
export async function withAction<Result>(
  context: TabContext,
  act: (action: Action) => Promise<Result>,
): Promise<Result> {
  const action = new Action(context);
  try {
    return await act(action);
  } catch (error) {
    await action.callOff();
    throw action.hasCommitted && error instanceof ToolError
      ? new ToolError(error.code, `${error.message} ${AFTER_COMMIT}`)
      : error;
  }
}

/** For a check that the page has left, closed or opened a dialog in the way of. */
export function cutOff({ watch }: Action, what: string): Verdict {
  return unverified(`${watch.openDialog ? 'A dialog opened' : 'The page moved on'} before ${what} could be checked.`);
}

/** Whoever wrote a part of a page can put a form in it that sends elsewhere, or a link out of a task's sites. */
export async function demandDestinations(frame: Frame, ref: number | null): Promise<void> {
  const { policy } = frame.context.scope;
  if (!policy.guardsWords && !policy.hasTask) return;
  // An element that has gone meanwhile gets no input either.
  const { links = [], forms = [] } = (await ifReadable(frame.seen.destinationsOf(ref))) ?? {};
  for (const url of [...links, ...forms]) await policy.demandToOpen(String(url));
  if (policy.guardsWords) for (const url of forms) await policy.demandToSend(String(url));
}
