/** The ways in which a page can slip away under a call. After an action they are its effects, not its failure. */
import { ToolError } from '../../common/errors.ts';
import { quote } from '../../common/text.ts';
import type { Dialog } from '../../engine/tab-backend.ts';
import type { Tab } from './tab.ts';

export class DocumentGone extends ToolError {
  constructor() {
    super('stale_ref', 'The page or frame was replaced during the call. Read the outline again.');
  }
}

export class TabClosed extends ToolError {
  constructor(tab: Tab) {
    super('not_found', `Tab ${tab.id} was closed during the call. See list_tabs.`);
  }
}

export class DialogOpen extends ToolError {
  constructor(
    readonly tab: Tab,
    description: string,
    inOtherTab: boolean,
  ) {
    const next = inOtherTab
      ? `The browser cannot leave that tab until it is answered: use the dialog tool with tab ${tab.id}.`
      : 'Answer it with the dialog tool.';
    super('dialog_open', `${inOtherTab ? `Tab ${tab.id}` : 'The page'} shows ${description}. ${next}`);
  }
}

export function describeDialog({ type, text }: Dialog): string {
  return `${type === 'alert' ? 'an' : 'a'} ${type} ${quote(text)}`;
}

export function isInterruption(error: unknown): boolean {
  return error instanceof DocumentGone || error instanceof TabClosed || error instanceof DialogOpen;
}

/** Undefined if the page went away, or opened a dialog, before it could answer. */
export async function unlessInterrupted<Result>(answer: Promise<Result>): Promise<Result | undefined> {
  try {
    return await answer;
  } catch (error) {
    if (isInterruption(error)) return undefined;
    throw error;
  }
}

/** Undefined if the frame is gone, or the policy forbids reading it. */
export async function ifReadable<Result>(answer: Promise<Result>): Promise<Result | undefined> {
  try {
    return await answer;
  } catch (error) {
    if (error instanceof DocumentGone || (error instanceof ToolError && error.code === 'denied')) return undefined;
    throw error;
  }
}
