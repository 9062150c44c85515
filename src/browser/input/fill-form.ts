/** Filling several fields, and checking that all still hold their values at the end. */

import { ToolError } from '../../common/errors.ts';
import { DocumentGone } from '../core/interruptions.ts';
import { findAll, prefetchMatch } from '../core/locate.ts';
import type { Frame, TabContext } from '../core/tab-context.ts';
import { prefetchFirstLook, watchOf } from '../observe/action-watch.ts';
import { type Filling, fill, prefetchField } from './fill.ts';
import { type Filled, ifThere, type ReadBack, readAgain, readBack, readIfThere } from './read-back.ts';
import { fellShort, qualified } from './verdict.ts';

const NOT_SENT = qualified('It is disabled or outside the submitted form, so the browser does not send it.');
const MOVED_ON = fellShort('Another page came as the focus left it, so the page may have sent the form itself.');
const LEFT_BEHIND = 'Another page came after it was filled, and was not seen to hold its value.';

type Result = { selector: string } & (ReadBack | { error: ToolError });

/** A field that held its value, and its place among the results. */
interface Passed extends Filled {
  index: number;
}

/** A field that fails doesn't stop the others, unless the page itself is out of reach. */
export async function fillAll(context: TabContext, fields: Filling[], isToBeSent: boolean): Promise<Result[]> {
  const results: Result[] = [];
  /** By the field's ref, so that one which is filled twice counts with its last value. */
  const passed = new Map<number, Passed>();
  const prefetchValues = () => {
    for (const { frame, field } of passed.values()) frame.topIfSame.prefetch.readValue(field.target);
  };
  const prefetchAfter = (index: number) => {
    const next = fields[index + 1];
    if (next) prefetchMatch(context, next.selector, () => 'value' in next && prefetchField(context, next));
    else if (!isToBeSent) prefetchValues();
  };
  for (const [index, filling] of fields.entries()) {
    const { selector } = filling;
    try {
      const filled = await fill(context, filling);
      const frame = filled.frame.pinned();
      const result = await readBack(filled, () => prefetchAfter(index));
      results.push({ selector, ...result });
      passed.delete(filled.field.target.ref);
      if (result.verdict.is !== 'short' && (isToBeSent || index < fields.length - 1))
        passed.set(filled.field.target.ref, { ...filled, frame, index });
    } catch (error) {
      if (!(error instanceof ToolError)) throw error;
      results.push({ selector, error });
      if (/^(dialog_open|timeout|browser_unavailable)$/.test(error.code)) break;
    }
  }
  for (const [ref, filled] of [...passed]) {
    if (!(await hasGone(filled.frame))) continue;
    passed.delete(ref);
    const selector = fields[filled.index]?.selector ?? '';
    const successor = await successorOf(filled, selector);
    const holds = successor && (await readIfThere(successor.frame, successor.field)) === filled.expected;
    // The last field names the form to send, which must not be some other form of the new page.
    const stopsSending = isToBeSent && (successor || filled.index === fields.length - 1);
    if (holds) passed.set(successor.field.target.ref, successor);
    else results[filled.index] = { selector, verdict: stopsSending ? fellShort(LEFT_BEHIND) : qualified(LEFT_BEHIND) };
  }
  const last = [...passed.values()].find(({ index }) => index === fields.length - 1);
  let unsent: number[] | undefined;
  if (isToBeSent && last && results.every((each) => 'verdict' in each && each.verdict.is !== 'short')) {
    const selector = fields.at(-1)?.selector ?? '';
    const { doc } = context.top;
    // The click on the form's button would take the focus from the last field, too late for what the page does about that.
    const frame = last.frame.topIfSame;
    prefetchFirstLook(frame);
    unsent = await ifThere(frame.seen.leaveFields(last.field.target, [...passed.keys()]));
    await watchOf(context)?.settle(() => {
      prefetchValues();
      prefetchMatch(context, selector);
    });
    // Submitting now could send the next page's form too.
    if (context.top.doc !== doc) return results.with(-1, { selector, verdict: MOVED_ON });
  }
  // A later field may reset an earlier one, as a country does a city, and so may the loss of the focus.
  for (const [ref, filled] of passed) {
    const change = await readAgain({ ...filled, frame: filled.frame.topIfSame }, filled.index === fields.length - 1);
    const verdict = change ?? (unsent?.includes(ref) ? NOT_SENT : undefined);
    if (verdict) results[filled.index] = { selector: fields[filled.index]?.selector ?? '', verdict };
  }
  return results;
}

async function hasGone(frame: Frame): Promise<boolean> {
  if (!frame.parent) return frame.doc !== frame.context.top.doc;
  return (await frame.seen.ping().catch((error) => error)) instanceof DocumentGone;
}

/** The same field on a page that has been loaded anew, as some are at each choice in a list. */
async function successorOf(filled: Passed, selector: string): Promise<Passed | undefined> {
  const found = await ifThere(findAll(filled.frame.context, selector));
  const [only] = found?.count === 1 ? found.matches : [];
  return only && { ...filled, frame: only.frame.pinned(), field: { ...filled.field, target: only.target } };
}
