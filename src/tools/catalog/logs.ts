import { z } from 'zod';
import { reachAllFrames } from '../../browser/core/frame-tree.ts';
import { unlessInterrupted } from '../../browser/core/interruptions.ts';
import type { LoggedRequest } from '../../browser/core/network-log.ts';
import { toHar } from '../../browser/observe/har.ts';
import { admittedRequests, requestsOfPage } from '../../browser/observe/page-requests.ts';
import { ToolError } from '../../common/errors.ts';
import { clip, plural } from '../../common/text.ts';
import type { ConsoleEntry } from '../../protocol/page/messages.ts';
import { CONSOLE_LEVELS } from '../../protocol/page/messages.ts';
import { defineTool, json, list } from '../tool.ts';
import { filename, savedAs } from './output.ts';

const LATE_START = "Capture begins just after each page's first scripts";

const MAX_MAP_PROBLEMS = 3;

const flag = z.boolean().optional();
const time = (epochMs: number) => new Date(Math.min(Math.abs(epochMs), 8e15)).toISOString();

function whatWasMissed(late: string, dropped: number): string[] {
  const note = `${late} ${dropped > 0 ? `${dropped} older entries were dropped.` : ''}`.trim();
  return note ? [note] : [];
}

/** Repeats in a row become the last of them, with a count. */
function folded<Entry extends ConsoleEntry>(entries: Entry[]): { entry: Entry; count: number }[] {
  const runs: { entry: Entry; count: number }[] = [];
  for (const entry of entries) {
    const last = runs.at(-1);
    const isRepeat = last && (['level', 'message', 'stack'] as const).every((key) => last.entry[key] === entry[key]);
    if (isRepeat) Object.assign(last, { entry, count: last.count + 1 });
    else runs.push({ entry, count: 1 });
  }
  return runs;
}

const consoleLogs = defineTool({
  name: 'console_logs',
  description: "The tab's console messages and uncaught errors, across loads. filter: substring. fold: join repeats.",
  result:
    'JSON `[{level, message, at}]`: the newest entries, oldest first. Errors have a `stack`, [led back to the source](debugging.md#logs) where the site serves source maps. With `fold`, repeats in a row are one entry with `count`. `error` includes `exception` and `rejection`. `filter` ignores case. A second block says what was missed, if anything.',
  effect: 'reads',
  worksWithoutPage: true,
  isWholeWhileLoading: true,
  core: true,
  paging: { limit: 200, newest: true },
  input: { level: z.enum(CONSOLE_LEVELS).optional(), filter: z.string().optional(), current_page: flag, fold: flag },
  async run(context, { level, filter = '', current_page: isPageOnly, fold }) {
    const { scope, top } = context;
    await unlessInterrupted(reachAllFrames(top));
    const start = isPageOnly && (await top.current.pageStart());
    const { console, droppedEvents } = context.tab.logs;
    const levels: unknown[] = level === 'error' ? ['error', 'exception', 'rejection'] : [level];
    const entries = console.entries
      .filter((entry) => (!level || levels.includes(entry.level)) && scope.policy.admits(entry.site))
      .filter(({ doc, at }) => !start || (doc ? doc === top.doc : at >= start.startedAt))
      .filter(({ message }) => !filter || scope.secrets.mask(message).toLowerCase().includes(filter.toLowerCase()))
      .sort((a, b) => a.at - b.at);
    for (const { site } of entries) scope.policy.noteRead(site);
    const runs = fold ? folded(entries) : entries.map((entry) => ({ entry, count: 1 }));
    const stacks = entries.some(({ stack }) => stack)
      ? new (await import('../../browser/observe/stacks.ts')).StackReader(scope)
      : undefined;
    const shown = [];
    // The newest first, since only so many source maps are fetched.
    for (const { entry, count } of runs.toReversed())
      shown.unshift({
        level: entry.level,
        message: entry.message,
        at: time(entry.at),
        stack: await stacks?.read(entry),
        ...(count > 1 && { count }),
      });
    const late = context.profile.backend?.runsScriptEarly ? '' : `${LATE_START}, so earlier messages were missed.`;
    const problems = [...(stacks?.problems ?? [])].slice(0, MAX_MAP_PROBLEMS);
    return list(shown, ...whatWasMissed(late, droppedEvents + console.count - console.entries.length), ...problems);
  },
});

function summaryOf({ id, kind, method, url, startedAt, status, duration, error, mocked }: LoggedRequest) {
  const known = { status: status ?? null, duration: duration ?? null, error: error ?? null };
  return { id, kind, method: method || null, url, startedAt: time(startedAt), ...known, mocked };
}

const networkLog = defineTool({
  name: 'network_log',
  description:
    "The tab's requests, across loads. filter: URL substring. id: one request with headers and bodies. filename: save as HAR.",
  result:
    'JSON `[{id, kind, method, url, startedAt, status, duration, error}]`: the newest entries, oldest first, with `null` for what is not known, and `mocked: true` where no server answered. `failed` keeps those with an error or a status of 400 and up. With `id`, one object that also has `requestHeaders`, `requestBody`, `responseHeaders` and `responseBody` as far as the page could see them, credentials masked. A WebSocket has its last 50 `messages`. With `filename`, the path of a HAR 1.2 file. A second block says what was missed, if anything.',
  effect: 'reads',
  worksWithoutPage: true,
  isWholeWhileLoading: true,
  core: true,
  paging: { limit: 100, newest: true },
  input: { filter: z.string().optional(), id: z.string().optional(), failed: flag, current_page: flag, filename },
  async run(context, { filter = '', id, failed, current_page: isPageOnly, filename }) {
    const { scope } = context;
    await unlessInterrupted(reachAllFrames(context.top));
    const { network } = context.tab.logs;
    const detailsOf = (request: LoggedRequest) => {
      const form = network.formOf(request);
      return {
        ...network.detailsOf(request.id),
        ...(form && scope.policy.admits(form.site) && { requestBody: form.body }),
      };
    };
    const entries = (isPageOnly && id === undefined ? await requestsOfPage(context) : admittedRequests(context)).filter(
      (each) =>
        id === undefined
          ? each.url.includes(filter) && (!failed || each.error || (each.status ?? 0) >= 400)
          : each.id === id,
    );
    for (const { url } of entries) scope.policy.noteRead(url);
    const [first] = entries;
    if (id !== undefined && !first)
      throw new ToolError('not_found', `This tab's log has no request "${clip(id, 40)}". List them without id.`);
    const late = context.profile.backend?.reports.requests
      ? ''
      : `${LATE_START}. Documents, resources and earlier requests come from resource timing, which has no status${failed ? ', so some that failed may be missing' : ''}.`;
    const missed = whatWasMissed(late, network.dropped);
    if (filename !== undefined) {
      const har = toHar(entries.map((each) => ({ ...each, ...detailsOf(each), startedAt: time(each.startedAt) })));
      const bare = entries.filter((each) => !network.detailsOf(each.id)).length;
      const count = `${plural(entries.length, 'request')}${bare > 0 ? `, ${bare} without headers and bodies` : ''}.`;
      return savedAs(filename, '.har', { text: har, notes: [count, ...missed] });
    }
    if (id === undefined || !first) return list(entries.map(summaryOf), ...missed);
    return json(
      { ...summaryOf(first), ...detailsOf(first) },
      ...(network.detailsOf(id)
        ? []
        : ['Headers and bodies are kept for the last 100 fetches, XHRs and beacons only.']),
    );
  },
});

export const logTools = [consoleLogs, networkLog];
