import type { Agent } from '../../browser/core/agent.ts';
import type { Tab } from '../../browser/core/tab.ts';
import type { TabContext } from '../../browser/core/tab-context.ts';
import type { Decision, PermissionSubject } from '../../common/permissions.ts';
import type { Tool } from '../tool.ts';
import type { Arguments } from './arguments.ts';
import { CallLocks } from './call-locks.ts';

const MAX_DECISIONS = 25;

/** One call, and what becomes known about it on its way through the pipeline. */
export class Call {
  startedAt = performance.now();
  tool: Tool | undefined;
  /** Set once the arguments have passed validation. */
  args: Arguments | undefined;
  tab: Tab | undefined;
  /** The page that an action was made on, which the tab may have left since. */
  url: string | undefined;
  context: TabContext | undefined;
  readonly locks = new CallLocks();
  readonly decisions: Decision[] = [];
  claim: Record<string, string> | undefined;
  /** The id of the job whose steps it runs, or of which it is a step. */
  flow: { id: string; isStep: boolean } | undefined;
  /** A script reads its answer. */
  isWhole = false;
  /** The id of the task that it was made in. */
  task: string | undefined;
  /** It has begun to do what a repeat would do a second time. */
  hasActed = false;
  /** The owner made it during a take-over. */
  isPrivate = false;
  /** How far a batch has come, or what the call waits for. */
  progress: string | undefined;
  /** Typed text that was seen to go to no password field. */
  readonly harmlessTexts = new Set<string>();
  readonly passwords = new Set<string>();

  constructor(
    readonly agent: Agent,
    readonly name: string,
    readonly given: unknown,
  ) {}

  note(decision: Decision, { claims }: PermissionSubject): void {
    this.claim = claims ?? this.claim;
    const isKnown = this.decisions.some((each) => JSON.stringify(each) === JSON.stringify(decision));
    if (!isKnown && this.decisions.length < MAX_DECISIONS) this.decisions.push(decision);
  }
}
