import { ToolError } from '../../common/errors.ts';
import { clip, quote } from '../../common/text.ts';
import { describeUnsearched, eachFrame } from '../core/frame-tree.ts';
import { unlessInterrupted } from '../core/interruptions.ts';
import { type Located, waitForVisible } from '../core/locate.ts';
import type { Frame, TabContext } from '../core/tab-context.ts';
import { startWatchIn } from '../observe/action-watch.ts';
import { gainFocusRights } from './keyboard.ts';
import { DONE, fellShort, qualified, type Verdict } from './verdict.ts';

const MAX_LISTED = 5;

export async function selectText(context: TabContext, words: string, selector: string | undefined): Promise<Verdict> {
  const within = selector === undefined ? undefined : await waitForVisible(context, selector, 'acts');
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
  const { frame } = first;
  await context.scope.policy.demandToAct(frame.site);
  const watch = await startWatchIn(frame);
  if (frame.parent) await gainFocusRights(frame);
  await frame.seen.selectText(words, within?.target ?? null, exact.places.length > 0);
  await watch.settle();
  const selected = await unlessInterrupted(frame.seen.keepSelection());
  // CSS may change the case, and each block ends in a line break.
  const bare = (text: string) => text.replace(/\s/g, '').toLowerCase();
  if (selected !== undefined && bare(selected) !== bare(words))
    return fellShort(
      selected.trim() ? `The selection is ${quote(clip(selected, 300))}.` : 'The page lets nobody select those words.',
    );
  return second ? qualified('Those words stand there more than once, and the first are selected.') : DONE;
}

async function placesOf(context: TabContext, words: string, within: Located | undefined, caseSensitive: boolean) {
  const places: { frame: Frame; around: string }[] = [];
  const searchIn = async (frame: Frame) => {
    const found = await frame[within ? 'seen' : 'current'].placesOfText(words, within?.target ?? null, caseSensitive);
    places.push(...found.slice(0, MAX_LISTED).map((around) => ({ frame, around: String(around) })));
    return within ? [] : frame.seen.frames();
  };
  return { places, unsearched: await eachFrame(within?.frame ?? context.top, searchIn) };
}
