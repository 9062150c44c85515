/** Gathers what an action was seen to do. */

import { clip, collapse, plural } from '../../common/text.ts';
import { type DocumentStatus, TRACE_KINDS, type Trace } from '../../protocol/page/watch.ts';
import { type Observation, observed, type Report, sawNothing } from '../core/findings.ts';
import { reachAllFrames, readOutline } from '../core/frame-tree.ts';
import { describeDialog, ifReadable, unlessInterrupted } from '../core/interruptions.ts';
import type { Tab } from '../core/tab.ts';
import type { TabContext } from '../core/tab-context.ts';
import { nameAfter } from '../core/tabs.ts';
import type { ActionWatch } from './action-watch.ts';
import { STOPPED_BY_OWNER } from './action-watch.ts';
import { comparableParts, diffOutlines, notInOutline, replacesView } from './outline-diff.ts';
import { refusedCertificate } from './silent-loads.ts';

const MAX_URL_CHARS = 300;
const MAX_TRACES = 200;

/** Call once the watch has finished. `others` are the observations of features above this one. */
export async function gatherEvidence(watch: ActionWatch, others: () => Promise<Observation[]>): Promise<Report> {
  const { context, before } = watch;
  const { top, tab } = context;
  const isThere = () => !watch.openDialog && !tab.isClosed;
  const read = <Result>(reading: Promise<Result>) => unlessInterrupted(ifReadable(reading));
  const wasThere = !watch.isNewDocument && isThere();
  const after =
    wasThere && before.outline ? await read(before.outline.readAgain(context, watch.seen.outline)) : undefined;
  // Reading its frames has taken a while, in which the page has begun to leave.
  if (wasThere && (watch.isNewDocument || (top.isLeaving && !watch.isLeaving))) await watch.settle({ isFinal: true });
  const { status, isNewDocument, seen } = watch;
  if (isNewDocument && isThere() && status.hasFrames && !context.profile.backend?.runsScriptEarly)
    await read(reachAllFrames(top));
  const { doc } = top;
  const isReadable =
    isNewDocument && isThere() && !watch.isLeaving && !status.failure && /html/.test(status.contentType);
  const page = isReadable && seen.outline ? await read(readOutline(top, {}, { first: seen.outline })) : undefined;

  const isCompared = after !== undefined && !isNewDocument;
  const [old, fresh, isCut] = isCompared ? comparableParts(before.outline?.text ?? '', after.text) : ['', '', false];
  const changes = isCompared ? withTraces(watch, old, fresh) : [];
  const gather = async () => [...(await newLocation(watch)), ...sideEffects(watch), ...changes];
  const fromOthers = await others();
  let observations = [...(await gather()), ...fromOthers];
  // A page that kept the browser's own `open` before the page script came can open a window unseen.
  if (sawNothing({ observations, isCompared }) && watch.seesAllPopups) {
    await context.syncTabs();
    if (await watch.enterPopups()) observations = await gather();
  }

  return {
    observations: [
      ...observations,
      ...(sawNothing({ observations, isCompared }) ? faintSigns(watch) : []),
      ...observed('uncompared', [
        isCompared && after.skipped > 0 && `${plural(after.skipped, 'frame')} of this page`,
        isCut && `${old ? 'the end of this page' : 'this page'}, which is too long`,
      ]),
    ],
    isCompared,
    isHidden: top.windowState === 'hidden',
    newPage:
      page && top.doc === doc
        ? { outline: page.text, last: before.outline?.text ?? '' }
        : !isCut && replacesView(old, fresh, changes)
          ? { outline: fresh, last: old, keepsRefs: true }
          : undefined,
    isEarly: isNewDocument && (status.mayHideWork || tracesOf(watch).some(({ kind }) => kind === 'repeating')),
  };
}

/** They are the page's word, and so are checked and bounded. */
function tracesOf(watch: ActionWatch): Trace[] {
  const traces = watch.looks.flatMap(({ seen }) => [seen.traces ?? []].flat().slice(0, MAX_TRACES));
  return traces
    .filter((trace) => TRACE_KINDS.includes(trace?.kind))
    .map((trace) => ({ ...trace, text: clip(collapse(String(trace.text)), 300) }));
}

/** Why the page, or its script for the agent's sake, did not let the input do what it was for. */
export function shortfallOf(watch: ActionWatch): string | undefined {
  return tracesOf(watch).find(({ kind }) => kind === 'shortfall')?.text;
}

/** How the two outlines differ, and what the page script saw between them. */
function withTraces(watch: ActionWatch, old: string, fresh: string): Observation[] {
  const traces = tracesOf(watch);
  const ofKind = (...kinds: Trace['kind'][]) => traces.filter(({ kind }) => kinds.includes(kind));
  const changes = diffOutlines(
    old,
    fresh,
    ofKind('toast').map(({ text }) => text),
  );
  const passed = notInOutline(ofKind('passed', 'passed alert'), `${old}\n${fresh}`);
  const repeated = ofKind('alert').filter(
    ({ text }) => old.includes(text) && !changes.some((each) => each.text.includes(text)),
  );
  // The outline names a new place best, and cannot tell two lists apart.
  const moves = changes.some(({ kind }) => kind === 'moved') ? [] : ofKind('moved');
  const all = [...changes.filter(({ kind }) => kind !== 'reordered' || moves.length === 0), ...passed, ...moves];
  return [
    ...all,
    ...repeated.map((each) => ({ ...each, text: `${each.text} (shown again)` })),
    ...ofKind('repeating', 'postponed', 'unfollowed').filter(({ isMinor }) => !isMinor),
  ];
}

/** What matters only where nothing else was seen. */
function faintSigns(watch: ActionWatch): Observation[] {
  const hasScrolled = watch.status.scrollY !== watch.before.status.scrollY;
  return [
    ...observed('event', [
      watch.wasAbandoned &&
        `a load brought no page (${watch.wasStoppedByOwner ? STOPPED_BY_OWNER : 'a 204 answer, or the like'})`,
    ]),
    ...tracesOf(watch).filter(({ isMinor }) => isMinor),
    ...observed('restyled', [hasScrolled && 'the scroll position']),
  ];
}

/** Requests that wrote or failed. Without them, a save that shows nothing would invite a second one. */
function notableRequests({ context, before, isNewDocument }: ActionWatch): Observation[] {
  const { policy } = context.scope;
  return context.tab.logs.network
    .since(before.counts.network)
    .filter(({ kind, site }) => /^(fetch|xhr|beacon)$/.test(kind) && (!isNewDocument || site === before.url))
    .filter((request) => policy.admits(request.site) && policy.admits(request.url))
    .flatMap(({ kind, method, url, status, error, mocked }) => {
      const hasFailed = (status ?? 0) >= 400 || (error && !/abort|cancelled/i.test(error));
      const ending = status ?? clip(error ?? (kind === 'beacon' ? 'sent' : 'pending'), 60);
      const text = `request: ${method} ${clip(url.split('?', 1)[0] ?? '', 100)} ${ending}${mocked ? ' (mocked)' : ''}`;
      return observed(hasFailed ? 'failure' : 'request', [
        (hasFailed || /^(POST|PUT|PATCH|DELETE)$/.test(method)) && text,
      ]);
    });
}

async function newLocation(watch: ActionWatch): Promise<Observation[]> {
  const { context, before, status, isNewDocument } = watch;
  const { tab, scope, tabs } = context;
  if (tab.isClosed) {
    const next =
      tabs.lastOf(scope.agent) === tab ? `; your current tab is now ${nameAfter(tabs.moveOn(scope.agent), tab)}` : '';
    return observed('location', [`tab ${tab.id} closed itself${next}`]);
  }
  const failure =
    isNewDocument &&
    status.failure &&
    `${clip(watch.destination ?? 'the page', MAX_URL_CHARS)} (${collapse(status.failure)})`;
  const problem = (await refusedCertificate(watch)) || failure;
  if (problem) return observed('failure', [`load failed: ${problem}`]);
  if (before.outline === undefined || (!isNewDocument && tab.url === before.url)) return [];
  if (!scope.policy.admits(context.top.site)) return observed('location', [`url: ${describeTab(context, tab)}`]);
  const code = (isNewDocument && tab.load.status) || 0;
  return observed('location', [
    `url: ${clip(tab.url, MAX_URL_CHARS)}${tab.url === before.url ? ' (loaded again)' : ''}`,
    tab.title && `title: ${clip(tab.title, 150)}`,
    code >= 400 && `status: ${code}`,
    isNewDocument && typeUnlessHtml(status),
  ]);
}

export function typeUnlessHtml({ contentType }: DocumentStatus): string | undefined {
  return /html/.test(contentType) ? undefined : `type: ${clip(contentType, 100)}`;
}

function sideEffects(watch: ActionWatch): Observation[] {
  const { context, before, newTabs } = watch;
  const { tab, scope } = context;
  const isReadable = (entry: { site: string }) => scope.policy.admits(entry.site);
  const errors = tab.logs.console
    .since(before.counts.console)
    .filter((entry) => /error|exception|rejection/.test(entry.level) && isReadable(entry))
    .map(({ level, message }) => `console ${level}: ${clip(collapse(message), 200)}`);
  const answered = tab.dialogs.answered
    .since(before.counts.dialogs)
    .filter(isReadable)
    .map((dialog) => `dialog: ${describeDialog(dialog)}, ${dialog.answer} by ${dialog.by}`);
  const blocker = watch.openDialog?.tab;
  const open = blocker && context.tabs.all.includes(blocker) && blocker.dialogs.open;
  const where = blocker === tab ? '' : ` in tab ${blocker?.id}`;
  const ignored = [
    ...tab.logs.ignored.since(before.counts.ignored),
    ...newTabs.flatMap(({ logs }) => logs.ignored.entries),
  ];
  const unfinished = tracesOf(watch).filter(({ kind }) => kind === 'unfinished');
  return [
    ...observed('dialog', [
      open && `dialog${where}: ${describeDialog(open)} is open. Answer it with the dialog tool.`,
      ...answered,
    ]),
    ...observed('failure', [
      watch.loginPrompt,
      ignored.includes('print') && 'not done: the page asked to print. pdf_export saves a page as a PDF.',
      // The agent's own load has been refused once already.
      ignored.includes('warning') &&
        before.outline &&
        'the page warned of unsaved work as it was left, and the browser did not stop',
    ]),
    ...observed(
      'tab',
      newTabs.map((popup) => `new tab ${popup.id}: ${describeTab(context, popup)}`),
    ),
    ...notableRequests(watch),
    ...observed('console', errors),
    ...observed('unfinished', [...watch.unfinished.map(String), ...unfinished.map(({ text }) => text)]),
  ];
}

function describeTab({ scope }: TabContext, { url, site }: Tab): string {
  return scope.policy.admits(site) ? clip(url, MAX_URL_CHARS) : 'a blocked page, which no tool reads or acts on';
}
