/** What was seen to happen after an action, in a few lines. */

import { ToolError } from '../../common/errors.ts';
import { clip, collapse, plural, quote } from '../../common/text.ts';
import { reachAllFrames } from '../core/frame-tree.ts';
import { describeDialog, ifReadable, unlessInterrupted } from '../core/interruptions.ts';
import type { Tab } from '../core/tab.ts';
import type { TabContext } from '../core/tab-channel.ts';
import { Frame } from '../core/tab-context.ts';
import { openExternally } from '../navigation/external-links.ts';
import { releaseDownload } from '../navigation/held-downloads.ts';
import { describePageTools } from '../page-tools/evidence.ts';
import { download, initiatorsIn } from '../state/download.ts';
import { type ActionWatch, prefetchComparableOutline } from './action-watch.ts';
import { diffOutlines } from './outline-diff.ts';
import { refusedCertificate } from './silent-loads.ts';

const MAX_OF_A_KIND = 3;
const MAX_URL_CHARS = 300;

/** Waits for the page to settle, then reports within `budget` characters. */
export async function gatherEvidence(watch: ActionWatch, budget: number): Promise<string[]> {
  const { context, before } = watch;
  const canCompare = () =>
    before.outline !== undefined && !watch.isNewDocument && !watch.openDialog && !context.tab.isClosed;
  if (!watch.hasSettled) await watch.settle(() => canCompare() && prefetchComparableOutline(context));
  if (await context.browser.logins.pages?.afterAction(watch)) await watch.settle();
  const after = canCompare() ? await unlessInterrupted(ifReadable(watch.readOutline())) : undefined;
  if (watch.isNewDocument || context.top.isLeaving) await watch.settle();

  const needsScript = watch.isNewDocument && !watch.openDialog && !context.browser.abilities.earlyScript;
  if (needsScript) await unlessInterrupted(ifReadable(reachAllFrames(context.top)));

  const lines = [...(await whereabouts(watch)), ...(await happenings(watch)), ...(await describePageTools(watch))];
  if (after && canCompare()) {
    const unseen = after.skipped > 0 ? [`not compared: ${plural(after.skipped, 'frame')} of this page`] : [];
    const room = budget - [...lines, ...unseen].join('\n').length - 1;
    lines.push(...changes(watch.outlineBefore, after.text, room));
    if (lines.length === 0) lines.push(noChange(watch, after.skipped > 0));
    lines.push(...unseen);
  }
  return lines;
}

/** For when the outline is as it was. */
function noChange({ status, before, restyledInFrames }: ActionWatch, isPartial: boolean): string {
  const restyled = [status.restyled, ...restyledInFrames.values()].flat().slice(0, MAX_OF_A_KIND * 2);
  const others = restyled.map((change) => clip(String(change), 120));
  if (status.scrollY !== before.status.scrollY) others.push('the scroll position');
  const none = isPartial ? 'no change was seen' : 'nothing changed';
  return others.length > 0 ? `${none} but ${others.join(', ')}` : none;
}

/** Requests that wrote or failed. Without them, a save that shows nothing would invite a second one. */
function notableRequests({ context, before, isNewDocument }: ActionWatch): string[] {
  const { policy } = context.scope;
  return context.tab.network
    .since(before.requests)
    .filter(
      ({ kind, method, status = 0, error, ...request }) =>
        /^(fetch|xhr|beacon)$/.test(kind) &&
        (!isNewDocument || request.site === before.url) &&
        (/^(POST|PUT|PATCH|DELETE)$/.test(method) || status >= 400 || (error && !/abort|cancelled/i.test(error))),
    )
    .filter((request) => policy.admits(request.site) && policy.admits(request.url))
    .map(
      ({ kind, method, url, status, error }) =>
        `request: ${method} ${clip(url.split('?', 1)[0] ?? '', 100)} ${status ?? clip(error ?? (kind === 'beacon' ? 'sent' : 'pending'), 60)}`,
    );
}

async function whereabouts(watch: ActionWatch): Promise<string[]> {
  const { context, before, status } = watch;
  const { tab, scope, browser } = context;
  if (tab.isClosed) {
    const next =
      scope.agent.currentTab === tab ? `; your current tab is now ${browser.tabs.moveOn(scope.agent).id}` : '';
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
  return [url, ...(tab.title ? [`title: ${clip(tab.title, 150)}`] : []), ...(code >= 400 ? [`status: ${code}`] : [])];
}

async function happenings(watch: ActionWatch): Promise<string[]> {
  const { context, before } = watch;
  const { tab, scope, browser } = context;
  const isReadable = (entry: { page: string }) => scope.policy.admits(entry.page);
  const errors = tab.console
    .since(before.console)
    .filter((entry) => /error|exception|rejection/.test(entry.level) && isReadable(entry))
    .map(({ level, message }) => `console ${level}: ${clip(collapse(message), 200)}`);
  const answered = tab.dialogs
    .since(before.dialogs)
    .filter(isReadable)
    .map((dialog) => `dialog: ${describeDialog(dialog)}, ${dialog.answer} by ${dialog.by}`);
  const open = browser.tabs.all.flatMap((each) =>
    each.dialog && each === watch.openDialog?.tab
      ? `dialog${each === tab ? '' : ` in tab ${each.id}`}: ${describeDialog(each.dialog)} is open. Answer it with the dialog tool.`
      : [],
  );
  const handedOver = tab.externalLinks.since(before.externalLinks).slice(0, 1);
  const unfinished = [...new Set(watch.unfinished)].slice(0, MAX_OF_A_KIND).map((work) => clip(work, 120));
  return [
    ...open,
    ...some(watch.newTabs.map((popup) => `new tab ${popup.id}: ${describeTab(context, popup)}`)),
    ...some(answered),
    ...some(await downloads(watch)),
    ...(await Promise.all(
      handedOver.map((url) => orRefusal(`link to ${clip(url, 100)}`, openExternally(context, url))),
    )),
    ...some(notableRequests(watch)),
    ...some(errors),
    ...(unfinished.length > 0 ? [`not finished yet: ${unfinished.join(', ')}`] : []),
  ];
}

/** Each download that the action started, whether the page script caught it or the browser made it. */
export function downloadsOf(watch: ActionWatch, filename?: string): { name: string; save(): Promise<string> }[] {
  const { context, before } = watch;
  const caught = context.tab.downloads.since(before.caughtDownloads).map(({ request, frames, page: asker }) => ({
    name: request.filename || request.url,
    async save() {
      const frame = new Frame(context, frames);
      // The frame may show another document by now.
      return download(frame, request, [asker, ...(await initiatorsIn(frame))], filename);
    },
  }));
  const site = watch.destination ?? context.top.site;
  const held = watch.newDownloads.map((each) => ({
    name: each.name,
    save: () => releaseDownload(context, each, site, filename),
  }));
  return [...caught, ...held];
}

async function downloads(watch: ActionWatch): Promise<string[]> {
  const lines: string[] = [];
  for (const { name, save } of downloadsOf(watch)) {
    lines.push(
      await orRefusal(
        `download of ${quote(clip(name, 100))}`,
        save().then((path) => `download: ${path}`),
      ),
    );
  }
  return lines;
}

/** The action itself did happen, so a refusal of what followed from it is evidence, and no error. */
function orRefusal(subject: string, outcome: Promise<string>): Promise<string> {
  return outcome.catch((error) => {
    if (error instanceof ToolError) return `${subject}: ${error.code}: ${error.message}`;
    throw error;
  });
}

function describeTab({ scope }: TabContext, { url, site }: Tab): string {
  return scope.policy.admits(site) ? clip(url, MAX_URL_CHARS) : 'a blocked page, which no tool reads or acts on';
}

function some(lines: string[]): string[] {
  const more = lines.length - MAX_OF_A_KIND;
  return more > 0 ? [...lines.slice(0, MAX_OF_A_KIND), `and ${more} more`] : lines;
}

function changes(before: string, after: string, budget: number): string[] {
  const { appeared, went, moved } = diffOutlines(before, after);
  if (moved) return [`the order changed, first at: ${moved}`];
  const take = (sign: string, verb: string, lines: string[], room: number) => {
    let used = 0;
    const shown = lines.slice(0, 100).filter((line) => {
      used += line.length + 3;
      return used <= room - 40;
    });
    const rest = lines.length - shown.length;
    return [...shown.map((line) => `${sign} ${line}`), ...(rest > 0 ? [`(${plural(rest, 'more line')} ${verb})`] : [])];
  };
  // What went matters less: the agent can do nothing with it.
  const gone = take('-', 'went', went, appeared.length > 0 ? budget / 4 : budget / 2);
  return [...take('+', 'appeared', appeared, budget - gone.join('\n').length), ...gone];
}
