import type { Agent, Tab } from '../safari/tab.ts';
import type { Arguments } from './arguments.ts';
import type { Tool } from './tool.ts';

/** One call, and what becomes known about it on its way through the pipeline. */
export class Call {
  startedAt = performance.now();
  tool: Tool | undefined;
  /** Set once the arguments have passed validation. */
  args: Arguments | undefined;
  tab: Tab | undefined;
  /** The page that an action was made on, which the tab may have left since. */
  url: string | undefined;
  /** How far a batch has come. */
  progress: string | undefined;
  /** Typed text that was seen to go to no password field. */
  readonly harmlessTexts = new Set<string>();

  constructor(
    readonly agent: Agent,
    readonly name: string,
    readonly given: unknown,
  ) {}
}
