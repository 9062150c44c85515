/** Keeps a browser from reloading the answer to a form, where it would ask about that in a sheet that nobody can answer. */

import { ToolError } from '../../common/errors.ts';
import type { Tab } from '../core/tab.ts';
import type { ActionWatch } from '../observe/action-watch.ts';

/** The document in each tab that last came as such an answer. */
const answers = new WeakMap<Tab, string | undefined>();

/** Call at the end of an action other than a load that the agent asked for. */
export function noteIfPosted({ context, seemsToAnswerPost }: ActionWatch): void {
  if (seemsToAnswerPost) answers.set(context.tab, context.top.doc);
}

export function answersPost(tab: Tab, doc: string | undefined): boolean {
  return doc !== undefined && answers.get(tab) === doc;
}

export function refuseRepost({ context: { profile, tab }, before }: ActionWatch): void {
  if (!profile.engine.traits.mayStallOnRepost || !answersPost(tab, before.doc)) return;
  throw new ToolError(
    'unsupported',
    'This page seems to answer a form, and Safari may stall on a prompt about sending it again. Navigate to its address, or go back and submit again.',
  );
}
