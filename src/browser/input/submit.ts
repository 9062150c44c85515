import { ToolError } from '../../common/errors.ts';
import type { Target } from '../../protocol/page/places.ts';
import { DONE, fellShort, noted, type Verdict } from '../core/findings.ts';
import { unlessInterrupted } from '../core/interruptions.ts';
import { Retry } from '../core/locate.ts';
import { Frame } from '../core/tab-context.ts';
import type { Action } from './action.ts';
import { type Aimed, aimAtElement } from './aim.ts';
import type { Filled } from './field-check.ts';
import { placeForKeys } from './keyboard.ts';
import { clickNeeds, press } from './pointer.ts';

/** `invalid` are the fields that fail validation. Without a `button` to click, the form is asked to send itself. */
export interface Submission {
  frame: Frame;
  form: number;
  invalid: string[];
  button?: Aimed;
}

/** `which`: a selector, a field that has just been filled, or else the focused element. */
export async function submit(action: Action, which: string | Filled | undefined): Promise<Verdict> {
  const first = await action.untilReady(async () => planSubmission(action, await findField(action, which)));
  if (first.invalid.length > 0)
    return fellShort(['The form was not sent. These fields fail validation:', ...first.invalid].join('\n'));
  const plans = [first];
  return action.run({
    prepare: async () => plans.pop() ?? planSubmission(action, await findField(action, which)),
    commit: (plan) => sendForm(action, plan),
    async verify({ frame }) {
      const { watch, context } = action;
      if (watch.openDialog) return noted('A dialog has opened, and the form may be waiting for its answer.');
      // A page that has left can't be asked.
      const submission = (await unlessInterrupted(frame.seen.submission())) ?? 'made';
      if (submission === 'made' || frame.isLeaving) return DONE;
      if (submission === 'refused')
        return fellShort("The browser did not send it. A sandbox or the page's own policy forbids that.");
      const requests = context.tab.logs.network.since(watch.before.counts.network);
      return requests.some(({ kind, method }) => /^(fetch|xhr)$/.test(kind) && method !== 'GET')
        ? noted("No submit event fired. The page's own script made a request, which may or may not hold the form.")
        : fellShort(
            'Its button was clicked, but the page stopped that and no submit event fired. See what it still needs.',
          );
    },
  });
}

async function findField(
  action: Action,
  which: string | Filled | undefined,
): Promise<(Target & { frame: Frame }) | Retry> {
  if (typeof which === 'string') return action.find(which);
  if (which)
    return {
      ...which.field.target,
      frame: which.frame.parent ? new Frame(action.context, which.frame.path) : action.context.top,
    };
  const place = await placeForKeys(action, undefined, false);
  if (place instanceof Retry) return place;
  if (!place.field)
    throw new ToolError('not_found', 'No field has the focus. Give the selector of the form, or of a field in it.');
  return { ref: place.field.ref, frame: place.frame };
}

/** By a real click on the form's button where it shows one, since pages hang their own handling on that. */
export async function planSubmission(
  action: Action,
  found: (Target & { frame: Frame }) | Retry,
): Promise<Submission | Retry> {
  if (found instanceof Retry) return found;
  const { frame, ref, like } = found;
  const { invalid, button, form } = await frame.seen.planSubmit({ ref, like });
  const plan = { frame: frame.pinned(), form, invalid };
  if (invalid.length > 0 || !button) return plan;
  const aimed = await aimAtElement(action, { ...button, frame, rank: 0, visible: true }, { click: clickNeeds(action) });
  return aimed instanceof Retry ? aimed : { ...plan, button: aimed };
}

export function sendForm(action: Action, { frame, form, button }: Submission): Promise<unknown> {
  return button ? press(action, button) : frame.seen.requestSubmit(form);
}
