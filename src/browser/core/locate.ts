/** From a selector to an element. */

import { ToolError } from '../../common/errors.ts';
import { parseSelector, type Selector } from '../../common/selector.ts';
import { clip, quote } from '../../common/text.ts';
import { ELEMENT_MS } from '../../common/times.ts';
import type { Identity, Match, Matches } from '../../protocol/page/places.ts';
import { eachFrame } from './frame-tree.ts';
import { DocumentGone, ifReadable } from './interruptions.ts';
import { nearMatches } from './near-matches.ts';
import { rowNames } from './row-names.ts';
import { Frame, type TabContext } from './tab-context.ts';

const MAX_LISTED = 10;

export interface Located extends Match {
  frame: Frame;
}

/** Why an action cannot go ahead yet. Nothing has reached the page, so it may be tried again. */
export class Retry {
  constructor(readonly reason: { problem: string } | { nothingMatches: string }) {}
}

export const nameOf = ({ label, ref }: Pick<Match, 'label' | 'ref'>) => `${label} [e${ref}]`;

/** The first look, at the top document, may ask more than `match` does. */
type FirstLook = (selector: Selector, seen: Identity | undefined) => Promise<Matches>;

/** The best matches in all frames, and how many there are. A ref gives its element or fails. */
export async function findAll(
  context: TabContext,
  text: string,
  firstLook?: FirstLook,
): Promise<{ matches: Located[]; count: number }> {
  const selector = parseSelector(text);
  const ask = (frame: Frame, seen?: Identity) =>
    firstLook && frame === context.top ? firstLook(selector, seen) : frame.current.match(selector, seen);
  if (selector.kind === 'ref') return { matches: [await findRef(context, selector.ref, ask)], count: 1 };
  let matches: Located[] = [];
  let count = 0;
  await eachFrame(context.top, async (frame) => {
    const found = await ask(frame);
    const lead = (found.best[0]?.rank ?? -1) - (matches[0]?.rank ?? -1);
    if (lead > 0) [matches, count] = [[], 0];
    if (lead >= 0) {
      matches.push(...found.best.map((match) => ({ ...match, frame })));
      count += found.count;
    }
    return found.frames;
  });
  return { matches, count };
}

/** For reading: the first match, visible if any is. */
export async function findFirst(context: TabContext, selector: string): Promise<Located> {
  const [first] = (await findAll(context, selector)).matches;
  if (!first) throw await nothingMatches(context, selector);
  return first;
}

/** The one element that a selector names, if it is there yet. */
export async function findOne(context: TabContext, selector: string, firstLook?: FirstLook): Promise<Located | Retry> {
  const { matches, count } = await findAll(context, selector, firstLook);
  const [first] = matches;
  if (count > 1 && first?.visible) throw ambiguous(context, selector, matches, count);
  return first ?? new Retry({ nothingMatches: selector });
}

export function ifVisible(found: Located | Retry): Located | Retry {
  return found instanceof Retry || found.visible ? found : new Retry({ problem: `${nameOf(found)} is not visible` });
}

/** Lets the recorder hear which element a selector names, before the action on it. */
export async function announceTarget({ frame, ref }: Located, selector: string): Promise<void> {
  await frame.context.scope.hearTarget?.({ path: frame.path, doc: frame.doc, ref }, selector);
}

export async function untilReady<Result extends object>(
  context: TabContext,
  attempt: () => Promise<Result | Retry>,
): Promise<Result> {
  let reason: Retry['reason'] = { problem: '' };
  const result = await context.wait(async () => {
    const outcome = await attempt();
    if (outcome instanceof Retry) reason = outcome.reason;
    return outcome instanceof Retry ? undefined : outcome;
  }, ELEMENT_MS);
  if (result) return result;
  throw await refusalFor(context, reason);
}

async function refusalFor(context: TabContext, reason: Retry['reason']): Promise<ToolError> {
  if ('nothingMatches' in reason) return nothingMatches(context, reason.nothingMatches);
  return new ToolError(
    'not_actionable',
    `After ${ELEMENT_MS / 1000} s, ${reason.problem}. Deal with that, then try again.`,
  );
}

async function findRef(
  context: TabContext,
  ref: number,
  ask: (frame: Frame, seen?: Identity) => Promise<Matches>,
): Promise<Located> {
  const { refs, tabs, scope } = context;
  if (!refs.wasIssued(ref))
    throw new ToolError('not_found', `There never was a ref e${ref}. Take one from accessibility_tree.`);
  const home = refs.homeOf(ref);
  const seen = scope.seenAs(ref);
  const stale = (what: string, where = '') =>
    new ToolError('stale_ref', `e${ref}${seen ? ` was ${seen.label}${where}, and` : ''} ${what}`);
  if (home && home.tab !== context.tab.id && tabs.all.some(({ id }) => id === home.tab)) {
    throw stale(
      `belongs to tab ${home.tab}, not ${context.tab.id}. Pass tab "${home.tab}", or read this tab's outline.`,
    );
  }
  const frame = home?.tab === context.tab.id && home.frames.length > 0 ? new Frame(context, home.frames) : context.top;
  const found = await ask(frame, seen).catch(async (error) => {
    if (!(error instanceof DocumentGone)) throw error;
    await context.top.current.ping();
  });
  if (!found || frame.doc !== home?.doc) {
    throw stale(
      `${seen ? '' : 'is stale: '}its document is gone. The tab now shows ${clip(context.tab.url, 200)}. Read the outline again.`,
    );
  }
  const [match] = found.best;
  if (!match) throw stale('has left the page. Read the outline again.');
  if (!match.changed) return { ...match, frame };
  const rowOf = ({ row }: Partial<Identity> = {}) =>
    match.changed === 'row' ? ` in the row ${quote(clip(String(row ?? ''), 100))}` : '';
  throw stale(`is now ${nameOf(match)}${rowOf(match)}. If that is what you want, send the call again.`, rowOf(seen));
}

async function nothingMatches(context: TabContext, selector: string): Promise<ToolError> {
  const parsed = parseSelector(selector);
  const near = parsed.kind === 'text' ? await ifReadable(nearMatches(context, parsed.query)) : [];
  const advice = near?.length ? `Did you mean ${near.join(' or ')}?` : 'Take a ref from accessibility_tree.';
  return new ToolError('not_found', `Nothing matches ${quote(clip(selector, 200))}. ${advice}`);
}

function ambiguous({ scope }: TabContext, selector: string, matches: Located[], count: number): ToolError {
  const rowOf = rowNames(scope.mentions);
  const lines = matches.slice(0, MAX_LISTED).map((match) => nameOf(match) + rowOf(match.ref));
  if (count > lines.length) lines.push(`and ${count - lines.length} more`);
  return new ToolError(
    'ambiguous',
    `${count} elements match ${quote(clip(selector, 200))}. Use one's ref:\n${lines.join('\n')}`,
  );
}
