/** From a selector to an element. */
import { ToolError } from '../../common/errors.ts';
import { parseSelector, type Selector } from '../../common/selector.ts';
import { clip, quote } from '../../common/text.ts';
import { type Match, type Target, targetOf } from '../../protocol/page/api.ts';
import { poll } from '../../system/waiting.ts';
import type { CallScope } from './call-scope.ts';
import { eachFrame } from './frame-tree.ts';
import { DocumentGone, ifReadable } from './interruptions.ts';
import { nearMatches } from './near-matches.ts';
import { Frame, type TabContext } from './tab-context.ts';

const ACTIONABLE_WAIT_MS = 5000;
const MAX_LISTED = 10;

export interface Located extends Match {
  frame: Frame;
  target: Target;
}

type TargetListener = (element: Located, selector: string) => Promise<void>;

const targetListeners = new WeakMap<CallScope, TargetListener>();

/** Lets the recorder hear which element each of a call's selectors names, before the action on it. */
export function hearTargets(scope: CallScope, listener: TargetListener): void {
  targetListeners.set(scope, listener);
}

export async function announceTarget(element: Located, selector: string): Promise<void> {
  await targetListeners.get(element.frame.context.scope)?.(element, selector);
}

/** The best matches in all frames, and how many there are. A ref gives its element or fails. */
export async function findAll(context: TabContext, text: string): Promise<{ matches: Located[]; count: number }> {
  const selector = parseSelector(text);
  if (selector.kind === 'ref') return { matches: [await findRef(context, selector)], count: 1 };
  let matches: Located[] = [];
  let count = 0;
  await eachFrame(context.top, async (frame) => {
    const found = await frame.current.match(selector);
    const lead = (found.best[0]?.rank ?? -1) - (matches[0]?.rank ?? -1);
    if (lead > 0) [matches, count] = [[], 0];
    if (lead >= 0) {
      matches.push(...found.best.map((match) => ({ ...match, frame, target: targetOf(match, selector) })));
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

/** For acting: the one match, if there is one yet. */
async function findOne(context: TabContext, selector: string): Promise<Located | undefined> {
  const { matches, count } = await findAll(context, selector);
  const [first] = matches;
  if (count > 1 && first?.visible) throw ambiguous(selector, matches, count);
  return first;
}

/** Waits for the one element that a selector names, and for `ready` to give something other than a problem. */
export async function waitForElement<Result extends object>(
  context: TabContext,
  selector: string,
  ready: (element: Located) => Promise<Result | string>,
  effect: 'reads' | 'acts' = 'acts',
): Promise<Result> {
  let problem: string | undefined;
  const attempt = async () => {
    const element = await findOne(context, selector);
    if (element && effect === 'acts') await context.scope.policy.demandToAct(element.frame.site);
    if (element) await announceTarget(element, selector);
    const outcome = element && (await ready(element).catch(ifReplaced));
    problem = typeof outcome === 'string' ? outcome : undefined;
    return typeof outcome === 'object' && outcome;
  };
  const result = await poll(attempt, ACTIONABLE_WAIT_MS, context.scope.signal);
  if (result) return result;
  if (!problem) throw await nothingMatches(context, selector);
  throw new ToolError(
    'not_actionable',
    `After ${ACTIONABLE_WAIT_MS / 1000} s, ${problem}. Deal with that, then try again.`,
  );
}

export function waitForVisible(context: TabContext, selector: string, effect: 'reads' | 'acts'): Promise<Located> {
  const ifVisible = async (found: Located) => (found.visible ? found : `${found.label} [e${found.ref}] is not visible`);
  return waitForElement(context, selector, ifVisible, effect);
}

/** The next round looks the selector up again, and a ref then fails with its own message. */
function ifReplaced(error: unknown): string {
  if (error instanceof ToolError && error.code === 'stale_ref') return 'the element keeps being replaced';
  throw error;
}

/** Has the next look at the page, such as the gate's, bring the selector's matches too, and then whatever `more` asks about `MATCHED`. */
export function prefetchMatch({ top, scope }: TabContext, selector: string, more?: () => void): void {
  try {
    top.prefetch.match(parseSelector(selector));
    // Where a rule may forbid this site, the page learns nothing of the action before the gate has ruled.
    if (!scope.policy.hasSiteRules) more?.();
  } catch {
    // The gate has the first word, and the tool then reports the mistake.
  }
}

async function findRef(context: TabContext, selector: Extract<Selector, { kind: 'ref' }>): Promise<Located> {
  const { ref } = selector;
  const { refs, tabs } = context;
  if (!refs.wasIssued(ref))
    throw new ToolError('not_found', `There never was a ref e${ref}. Take one from accessibility_tree.`);
  const home = refs.homeOf(ref);
  const shown = refs.lastShown(ref);
  const stale = (what: string) => new ToolError('stale_ref', `e${ref}${shown ? ` was ${shown}, and` : ''} ${what}`);
  if (home && home.tab !== context.tab.id && tabs.all.some(({ id }) => id === home.tab)) {
    throw stale(
      `belongs to tab ${home.tab}, not ${context.tab.id}. Pass tab "${home.tab}", or read this tab's outline.`,
    );
  }
  const frame = home?.tab === context.tab.id && home.frames.length > 0 ? new Frame(context, home.frames) : context.top;
  const found = await frame.current.match(selector).catch(async (error) => {
    if (!(error instanceof DocumentGone)) throw error;
    await context.top.current.ping();
  });
  if (!found || frame.doc !== home?.doc) {
    throw stale(
      `${shown ? '' : 'is stale: '}its document is gone. The tab now shows ${clip(context.tab.url, 200)}. Read the outline again.`,
    );
  }
  const [match] = found.best;
  if (!match) throw stale('has left the page. Read the outline again.');
  if (shown !== undefined && identityOf(shown) !== identityOf(match.label)) {
    throw stale(`is now ${match.label} [e${ref}]. If that is what you want, send the call again.`);
  }
  return { ...match, frame, target: targetOf(match, selector) };
}

/** Whether a plain element looks clickable can change with the pointer, and makes it no other element. */
function identityOf(label: string): string {
  return label.replace(/^clickable\b/, 'generic');
}

async function nothingMatches(context: TabContext, selector: string): Promise<ToolError> {
  const parsed = parseSelector(selector);
  const near = parsed.kind === 'text' ? await ifReadable(nearMatches(context, parsed.query)) : [];
  const advice = near?.length ? `Did you mean ${near.join(' or ')}?` : 'Take a ref from accessibility_tree.';
  return new ToolError('not_found', `Nothing matches ${quote(clip(selector, 200))}. ${advice}`);
}

function ambiguous(selector: string, matches: Located[], count: number): ToolError {
  const lines = matches.slice(0, MAX_LISTED).map(({ label, ref }) => `${label} [e${ref}]`);
  if (count > lines.length) lines.push(`and ${count - lines.length} more`);
  return new ToolError(
    'ambiguous',
    `${count} elements match ${quote(clip(selector, 200))}. Use one's ref:\n${lines.join('\n')}`,
  );
}
