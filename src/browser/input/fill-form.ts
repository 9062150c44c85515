/** Filling several fields, checking that all still hold their values at the end, and sending their form. */

import { hasCode, ToolError } from '../../common/errors.ts';
import { clip, quote } from '../../common/text.ts';
import { DONE, fellShort, holdsUp, noted, unverified, type Verdict } from '../core/findings.ts';
import { Frame } from '../core/tab-context.ts';
import type { Action } from './action.ts';
import { type Asking, type Filled, fieldsInTop, hasMovedOn, judgeValue, stateOf } from './field-check.ts';
import { type Filling, fill } from './fill.ts';
import { submit } from './submit.ts';

const NOT_SENT = noted('It is disabled or outside the submitted form, so the browser does not send it.');
const MOVED_ON = unverified('Another page came as the focus left it, so the page may have sent the form itself.');
const LEFT_BEHIND = 'Another page came after it was filled, and was not seen to hold its value.';

export interface FieldResult {
  selector: string;
  verdict: Verdict;
  filled?: Filled;
}

/** Fills `results` as it goes. A field that fails doesn't stop the others, unless the page itself is out of reach. */
export async function fillForm(
  action: Action,
  fields: Filling[],
  isToBeSent: boolean,
  results: FieldResult[],
): Promise<Verdict> {
  /** One that is filled twice counts with its last value. */
  const standing = () =>
    results.filter(({ filled, verdict }, index) => {
      const isRefilled = results
        .slice(index + 1)
        .some((later) => later.filled?.field.target.ref === filled?.field.target.ref);
      return filled && holdsUp(verdict) && !isRefilled;
    });
  const aboutAll = (...more: Filled[]) => fieldsInTop([...standing().flatMap(({ filled }) => filled ?? []), ...more]);
  const allHold = () => results.every(({ verdict }) => holdsUp(verdict));

  for (const [index, filling] of fields.entries()) {
    const isLast = index === fields.length - 1;
    let filled: Filled | undefined;
    const asking: Asking = (own) => {
      filled = own;
      return { isFinal: isLast && !isToBeSent, isPatient: isLast, fields: aboutAll(own) };
    };
    const verdict = await fill(action, filling, asking).catch((error) => {
      if (!(error instanceof ToolError)) throw error;
      return filled && !hasCode(error, 'browser_unavailable', 'timeout')
        ? unverified(error.message)
        : fellShort(error.message, error.code);
    });
    results.push({ selector: filling.selector, verdict, ...(filled && { filled }) });
    if (verdict.is === 'short' && /^(dialog_open|timeout|browser_unavailable)$/.test(verdict.code ?? ''))
      return unfinished(action, results, isToBeSent);
  }

  const last = results.at(-1);
  const { watch } = action.hasBegun ? action : { watch: undefined };
  if (!last || !watch || watch.openDialog)
    return allHold() && !isToBeSent ? DONE : unfinished(action, results, isToBeSent);
  const { filled: lastField } = last;
  let unsent: number[] = [];
  if (isToBeSent && lastField && allHold()) {
    const frame = new Frame(action.context, lastField.frame.path);
    // The click on the form's button would take the focus from the last field, too late for what the page does about that.
    const verdict = await action.run({
      prepare: async () => (await frame.current.ping().then(() => action.confirm(frame, 'named'))) ?? { frame },
      question: () => ({ isPatient: true, fields: aboutAll() }),
      commit: () =>
        frame.seen.leaveFields(
          lastField.field.target,
          standing().flatMap(({ filled }) => filled?.field.target.ref ?? []),
        ),
      verify(_, outside) {
        unsent = outside ?? [];
        // Submitting now could send the next page's form too.
        return hasMovedOn(watch, { ...lastField, frame }) || watch.isLeaving ? MOVED_ON : last.verdict;
      },
    });
    last.verdict = verdict;
    if (!holdsUp(verdict)) return unfinished(action, results, isToBeSent);
  }
  // A later field may reset an earlier one, as a country does a city, and so may the loss of the focus.
  for (const result of standing()) {
    const { filled } = result;
    if (!filled || /^(code|boxes)$/.test(filled.field.kind)) continue;
    const state = await stateOf(watch, action.question, filled);
    const now = judgeValue(filled, state);
    if (holdsUp(now)) result.verdict = unsent.includes(filled.field.target.ref) ? NOT_SENT : result.verdict;
    else if (hasMovedOn(watch, filled))
      result.verdict = isToBeSent && state ? fellShort(LEFT_BEHIND) : noted(LEFT_BEHIND);
    else if (!state) result.verdict = noted('It held its value, and has left the page since.');
    else {
      const holds = filled.isSecret || filled.field.isPassword ? 'another value' : quote(clip(state.value, 300));
      result.verdict = fellShort(
        `The page changed it to ${holds} as ${result === last ? 'the focus left it' : 'the later fields were filled'}. Fill it again.`,
      );
    }
  }
  if (!allHold()) return unfinished(action, results, isToBeSent);
  return isToBeSent && lastField ? submit(action, lastField) : DONE;
}

function unfinished(action: Action, results: FieldResult[], wasToBeSent: boolean): Verdict {
  const [code = 'not_actionable'] = results.flatMap(({ verdict }) => (verdict.is === 'short' && verdict.code) || []);
  const hasFailed = results.some(({ verdict }) => verdict.is === 'short');
  if (!wasToBeSent)
    return hasFailed
      ? fellShort('Not every field was filled.', code)
      : unverified('Not every field could be read back.');
  if (action.hasBegun && action.watch.isNewDocument)
    return fellShort(
      'Another page came before the form could be submitted. Its page may have sent it, so read on before you repeat this.',
      code,
    );
  return fellShort(`Not every field was ${hasFailed ? 'filled' : 'verified'}, so nothing was submitted.`, code);
}
