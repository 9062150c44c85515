import { ToolError } from '../../common/errors.ts';
import { clip, quote } from '../../common/text.ts';
import { DONE, fellShort, noted, type Verdict } from '../core/findings.ts';
import { describeUnsearched, eachFrame } from '../core/frame-tree.ts';
import { unlessInterrupted } from '../core/interruptions.ts';
import { ifVisible, type Located, Retry } from '../core/locate.ts';
import type { Frame, TabContext } from '../core/tab-context.ts';
import { type Action, cutOff } from './action.ts';
import { gainFocusRights } from './keyboard.ts';

const MAX_LISTED = 5;

export function selectText(action: Action, words: string, selector: string | undefined): Promise<Verdict> {
  // CSS may change the case, and each block ends in a line break.
  const bare = (text: string) => text.replace(/\s/g, '').toLowerCase();
  return action.run({
    prepare: () => findWords(action, words, selector),
    async commit({ frame, within, isExact }) {
      if (frame.parent) await gainFocusRights(frame);
      await frame.seen.selectText(words, within, isExact);
      return frame.pinned();
    },
    async verify({ isRepeated }, page) {
      const selected = page && (await unlessInterrupted(page.seen.keepSelection()));
      if (selected === undefined) return cutOff(action, 'the selection');
      if (bare(selected) !== bare(words))
        return fellShort(
          selected.trim()
            ? `The selection is ${quote(clip(selected, 300))}.`
            : 'The page lets nobody select those words.',
        );
      return isRepeated ? noted('Those words stand there more than once, and the first are selected.') : DONE;
    },
  });
}

async function findWords(action: Action, words: string, selector: string | undefined) {
  const { context } = action;
  const within = selector === undefined ? undefined : ifVisible(await action.find(selector));
  if (within instanceof Retry) return within;
  const exact = await placesOf(context, words, within, true);
  const { places, unsearched } = exact.places.length > 0 ? exact : await placesOf(context, words, within, false);
  const [first, second] = places;
  const shown = quote(clip(words, 100));
  if (!first) {
    const problem = `The text ${shown} is not ${within ? 'in that element' : 'on the page'}. Copy it from read_text.`;
    throw new ToolError('not_found', [problem, ...describeUnsearched(unsearched)].join(' '));
  }
  if (second && !within) {
    const listed = places.slice(0, MAX_LISTED).map(({ around }) => quote(clip(around, 200)));
    throw new ToolError(
      'ambiguous',
      [`${shown} stands in several places. Give a selector, or more words:`, ...listed].join('\n'),
    );
  }
  const plan = {
    frame: first.frame,
    within: within ? { ref: within.ref } : null,
    isExact: exact.places.length > 0,
    isRepeated: Boolean(second),
  };
  return (await action.confirm(first.frame, 'named')) ?? plan;
}

async function placesOf(context: TabContext, words: string, within: Located | undefined, caseSensitive: boolean) {
  const places: { frame: Frame; around: string }[] = [];
  const searchIn = async (frame: Frame) => {
    const found = await frame[within ? 'seen' : 'current'].placesOfText(
      words,
      within ? { ref: within.ref } : null,
      caseSensitive,
    );
    places.push(...found.slice(0, MAX_LISTED).map((around) => ({ frame, around: String(around) })));
    return within ? [] : frame.seen.frames();
  };
  return { places, unsearched: await eachFrame(within?.frame ?? context.top, searchIn) };
}
