/** The second half of filling a list that the page has built: with the list open, its option is clicked. */

import { clip, quote } from '../../common/text.ts';
import { fellShort, type Verdict } from '../core/findings.ts';
import { ifReadable, unlessInterrupted } from '../core/interruptions.ts';
import { Retry } from '../core/locate.ts';
import type { Action } from './action.ts';
import { aimAtElement } from './aim.ts';
import { checkField, type Filled } from './field-check.ts';
import { sendKeys } from './keyboard.ts';
import { clickNeeds, press } from './pointer.ts';

/** Undefined for a field that takes free text, if its list has no such option. */
export async function chooseOption(action: Action, filled: Filled): Promise<Verdict | undefined> {
  const { frame, field, expected: value } = filled;
  const { question } = action;
  const look = () => unlessInterrupted(ifReadable(frame.seen.optionFor(field.target, value)));
  const first = await look();
  if (!first || ('others' in first && field.kind !== 'dropdown')) return undefined;
  if ('others' in first) {
    const names = [first.others].flat().map((name) => quote(clip(String(name), 60)));
    const missing = `Its list has no option ${quote(clip(value, 60))}.`;
    if (names.length === 0) return fellShort(`${missing} It was clicked, and may be open.`, 'not_found');
    return action.run({
      prepare: async () => ({ frame }),
      commit: () => sendKeys(frame, undefined, ['Escape']),
      verify: () => fellShort(`${missing} It shows ${names.join(', ')}.`, 'not_found'),
    });
  }
  Object.assign(filled, { field: { ...field, kind: 'dropdown' }, expected: String(first.name) });
  // In a list of several choices, a click would take it away.
  if (first.isChosen) return checkField(action, filled);
  return action.run({
    async prepare() {
      const option = await look();
      if (!option || 'others' in option) return new Retry({ problem: 'the option has gone from the list' });
      return aimAtElement(action, { ...option, frame, rank: 0, visible: true }, { click: clickNeeds(action) });
    },
    question: () => question,
    commit: (aimed) => press(action, aimed),
    verify: () => checkField(action, filled),
  });
}
