import { clip, collapse, plural } from '../../common/text.ts';
import { dialogsOf } from '../core/dialogs.ts';
import { reachAllFrames } from '../core/frame-tree.ts';
import { describeDialog, ifReadable, unlessInterrupted } from '../core/interruptions.ts';
import type { Tab } from '../core/tab.ts';
import type { TabContext } from '../core/tab-context.ts';
import { nameAfter } from '../core/tabs.ts';
import type { ActionWatch } from './action-watch.ts';
import { prefetchComparableOutline } from './baseline.ts';
import { HIDDEN_WINDOW } from './hidden-window.ts';
import { canShowNewPage, describeNewPage, prefetchNewPage, readNewPage, typeUnlessHtml } from './new-page.ts';
import { comparableParts, diffOutlines, tally } from './outline-diff.ts';
import { refusedCertificate } from './silent-loads.ts';
import { logsOf } from './tab-logs.ts';

const MAX_OF_A_KIND = 3;
const MAX_URL_CHARS = 300;
const MAX_CHANGED_LINES = 100;

/** The parts that other features play in an action's evidence. All but the first give lines. */
interface Contributions {
  /** Says whether it has loaded the page again. */
  afterSettling(): Promise<boolean>;
  gestureNeeds(): Promise<string[]>;
  downloads(): Promise<string[]>;
  externalLinks(): Promise<string[]>;
  pageTools(): Promise<string[]>;
}

export interface Evidence {
  lines: string[];
  /** The page that the action has loaded, as a block of its own. */
  notes: string[];
}

/** Waits for the page to settle, then reports within `budget` characters. */
export async function gatherEvidence(watch: ActionWatch, budget: number, others: Contributions): Promise<Evidence> {
  const { context, before } = watch;
  const { outline } = before;
  const canCompare = () => outline !== undefined && !watch.isNewDocument && !watch.openDialog && !context.tab.isClosed;
  if (!watch.hasSettled) await watch.settle(() => canCompare() && prefetchComparableOutline(context));
  const unmet = await others.gestureNeeds();
  if (await others.afterSettling()) await watch.settle();
  const after = outline && canCompare() ? await unlessInterrupted(ifReadable(outline.readAgain(context))) : undefined;
  if (watch.isNewDocument || context.top.isLeaving) await watch.settle();

  const needsScript = watch.isNewDocument && !watch.openDialog && !context.profile.backend?.runsScriptEarly;
  const showsNewPage = outline !== undefined && canShowNewPage(watch);
  if (needsScript && showsNewPage) prefetchNewPage(context);
  if (needsScript) await unlessInterrupted(ifReadable(reachAllFrames(context.top)));
  const newPage = showsNewPage ? await readNewPage(context) : undefined;

  const lines = [
    ...unmet,
    ...(await newLocation(watch)),
    ...(await sideEffects(watch, others)),
    ...(await others.pageTools()),
  ];
  if (outline && after && canCompare()) {
    const [old, fresh, isCut] = comparableParts(outline.text, after.text);
    const caveats = [
      ...(after.skipped > 0 ? [`not compared: ${plural(after.skipped, 'frame')} of this page`] : []),
      ...(isCut ? [`not compared: ${old ? 'the end of this page' : 'this page'}, which is too long`] : []),
      ...openEnds(watch, 'repeating', 'still repeating'),
      // Most clicks on a real site set some timer, which matters where nothing else shows.
      ...(old === fresh ? openEnds(watch, 'postponed', 'set for later') : []),
    ];
    const room = budget - [...lines, ...caveats].join('\n').length - 1;
    lines.push(...changes(old, fresh, room));
    if (lines.length === 0 && watch.wasAbandoned) lines.push('a load brought no page (a 204 answer, or the like)');
    if (lines.length === 0) watch.markSawNothing();
    if (lines.length === 0) lines.push(noChange(watch, caveats.length > 0));
    lines.push(...caveats);
  }
  const room = budget - lines.join('\n').length - 1;
  return { lines, notes: outline && newPage !== undefined ? describeNewPage(watch, outline.text, newPage, room) : [] };
}

/** Work that is not waited for may be the retries of a save, or the wait for a job. */
function openEnds({ status, frameStatuses }: ActionWatch, kind: 'repeating' | 'postponed', lead: string): string[] {
  const all = new Set([status, ...frameStatuses.values()].flatMap((each) => each[kind]));
  const named = [...all].slice(0, MAX_OF_A_KIND).map((work) => clip(String(work), 120));
  return named.length > 0 ? [`${lead}, so more may follow: ${named.join(', ')}`] : [];
}

/** For when the outline is as it was. */
function noChange({ context, status, before, frameStatuses }: ActionWatch, isPartial: boolean): string {
  const restyled = [status, ...frameStatuses.values()].flatMap((each) => each.restyled).slice(0, MAX_OF_A_KIND * 2);
  const others = restyled.map((change) => clip(String(change), 120));
  if (status.scrollY !== before.status.scrollY) others.push('the scroll position');
  const isHidden = context.top.windowState === 'hidden';
  const none = isPartial || isHidden ? 'no change was seen' : 'nothing changed';
  const seen = others.length > 0 ? `${none} but ${others.join(', ')}` : none;
  return isHidden ? `${seen}. ${HIDDEN_WINDOW}` : seen;
}

/** Requests that wrote or failed. Without them, a save that shows nothing would invite a second one. */
function notableRequests({ context, before, isNewDocument }: ActionWatch): string[] {
  const { policy } = context.scope;
  return logsOf(context.tab)
    .network.since(before.counts.network)
    .filter(
      ({ kind, method, status = 0, error, ...request }) =>
        /^(fetch|xhr|beacon)$/.test(kind) &&
        (!isNewDocument || request.site === before.url) &&
        (/^(POST|PUT|PATCH|DELETE)$/.test(method) || status >= 400 || (error && !/abort|cancelled/i.test(error))),
    )
    .filter((request) => policy.admits(request.site) && policy.admits(request.url))
    .map(
      ({ kind, method, url, status, error, mocked }) =>
        `request: ${method} ${clip(url.split('?', 1)[0] ?? '', 100)} ${status ?? clip(error ?? (kind === 'beacon' ? 'sent' : 'pending'), 60)}${mocked ? ' (mocked)' : ''}`,
    );
}

async function newLocation(watch: ActionWatch): Promise<string[]> {
  const { context, before, status } = watch;
  const { tab, scope, tabs } = context;
  if (tab.isClosed) {
    const next =
      tabs.lastOf(scope.agent) === tab ? `; your current tab is now ${nameAfter(tabs.moveOn(scope.agent), tab)}` : '';
    return [`tab ${tab.id} closed itself${next}`];
  }
  const refusal = await refusedCertificate(watch);
  if (refusal) return [`load failed: ${refusal}`];
  const failure = watch.isNewDocument ? status.failure : undefined;
  if (failure) return [`load failed: ${clip(watch.destination ?? 'the page', MAX_URL_CHARS)} (${collapse(failure)})`];
  if (before.outline === undefined || (!watch.isNewDocument && tab.url === before.url)) return [];
  if (!scope.policy.admits(context.top.site)) return [`url: ${describeTab(context, tab)}`];
  const url = `url: ${clip(tab.url, MAX_URL_CHARS)}${tab.url === before.url ? ' (loaded again)' : ''}`;
  const { status: code = 0 } = watch.isNewDocument ? tab.load : {};
  return [
    url,
    ...(tab.title ? [`title: ${clip(tab.title, 150)}`] : []),
    ...(code >= 400 ? [`status: ${code}`] : []),
    ...(watch.isNewDocument ? typeUnlessHtml(status) : []),
  ];
}

async function sideEffects(watch: ActionWatch, others: Contributions): Promise<string[]> {
  const { context, before } = watch;
  const { tab, scope } = context;
  const isReadable = (entry: { site: string }) => scope.policy.admits(entry.site);
  const errors = logsOf(tab)
    .console.since(before.counts.console)
    .filter((entry) => /error|exception|rejection/.test(entry.level) && isReadable(entry))
    .map(({ level, message }) => `console ${level}: ${clip(collapse(message), 200)}`);
  const answered = dialogsOf(tab)
    .answered.since(before.counts.dialogs)
    .filter(isReadable)
    .map((dialog) => `dialog: ${describeDialog(dialog)}, ${dialog.answer} by ${dialog.by}`);
  const blocker = watch.openDialog?.tab;
  const open = blocker && context.tabs.all.includes(blocker) && dialogsOf(blocker).open;
  const where = blocker === tab ? '' : ` in tab ${blocker?.id}`;
  const askedToPrint =
    logsOf(tab).prints.count > before.counts.prints || watch.newTabs.some((popup) => logsOf(popup).prints.count > 0);
  const unfinished = [...new Set(watch.unfinished)].slice(0, MAX_OF_A_KIND).map((work) => clip(work, 120));
  return [
    ...(open ? [`dialog${where}: ${describeDialog(open)} is open. Answer it with the dialog tool.`] : []),
    ...firstFew(watch.newTabs.map((popup) => `new tab ${popup.id}: ${describeTab(context, popup)}`)),
    ...firstFew(answered),
    ...firstFew(await others.downloads()),
    ...(await others.externalLinks()),
    ...(askedToPrint ? ['not done: the page asked to print. pdf_export saves a page as a PDF.'] : []),
    ...firstFew(foldRepeats(notableRequests(watch))),
    ...firstFew(errors),
    ...(unfinished.length > 0 ? [`not finished yet: ${unfinished.join(', ')}`] : []),
  ];
}

function describeTab({ scope }: TabContext, { url, site }: Tab): string {
  return scope.policy.admits(site) ? clip(url, MAX_URL_CHARS) : 'a blocked page, which no tool reads or acts on';
}

function foldRepeats(lines: string[]): string[] {
  return [...tally(lines)].map(([line, count]) => (count > 1 ? `${line} (${count} times)` : line));
}

function firstFew(lines: string[]): string[] {
  const more = lines.length - MAX_OF_A_KIND;
  return more > 0 ? [...lines.slice(0, MAX_OF_A_KIND), `and ${more} more`] : lines;
}

function changes(before: string, after: string, budget: number): string[] {
  const { appeared, went, moved } = diffOutlines(before, after);
  if (moved) return [`the order changed, first at: ${moved}`];
  const take = (sign: string, verb: string, lines: string[], room: number, mostOfAPart = MAX_CHANGED_LINES) => {
    let used = 0;
    const fitting = lines.slice(0, MAX_CHANGED_LINES).filter((line) => {
      used += line.length + 3;
      return used <= room - 40;
    });
    const shown = fitting.length < lines.length ? fitting.slice(0, mostOfAPart) : fitting;
    const rest = lines.length - shown.length;
    return [...shown.map((line) => `${sign} ${line}`), ...(rest > 0 ? [`(${plural(rest, 'more line')} ${verb})`] : [])];
  };
  // What went matters less: the agent can do nothing with it.
  const gone = take('-', 'went', went, appeared.length > 0 ? budget / 4 : budget / 2, MAX_OF_A_KIND);
  return [...take('+', 'appeared', appeared, budget - gone.join('\n').length), ...gone];
}
