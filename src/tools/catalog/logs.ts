import { z } from 'zod';
import { reachAllFrames } from '../../browser/core/frame-tree.ts';
import { unlessInterrupted } from '../../browser/core/interruptions.ts';
import { logsOf } from '../../browser/observe/tab-logs.ts';
import { ToolError } from '../../common/errors.ts';
import { clip } from '../../common/text.ts';
import { CONSOLE_LEVELS } from '../../protocol/page/messages.ts';
import { defineTool, json, list } from '../tool.ts';

const LATE_START = "Capture begins just after each page's first scripts";

const time = (epochMs: number) => new Date(Math.min(Math.abs(epochMs), 8e15)).toISOString();

function whatWasMissed(late: string, dropped: number): string[] {
  const note = `${late} ${dropped > 0 ? `${dropped} older entries were dropped.` : ''}`.trim();
  return note ? [note] : [];
}

const consoleLogs = defineTool({
  name: 'console_logs',
  description: "The tab's console messages and uncaught errors, across loads.",
  result:
    'JSON `[{level, message, at}]`: the newest entries, oldest first. `error` includes `exception` and `rejection`. A second block says what was missed, if anything.',
  effect: 'reads',
  core: true,
  paging: { limit: 200, newest: true },
  input: { level: z.enum(CONSOLE_LEVELS).optional() },
  async run(context, args) {
    const { scope } = context;
    await unlessInterrupted(reachAllFrames(context.top));
    const { console, droppedEvents } = logsOf(context.tab);
    const levels: unknown[] = args.level === 'error' ? ['error', 'exception', 'rejection'] : [args.level];
    const entries = console.entries
      .filter((entry) => (!args.level || levels.includes(entry.level)) && scope.policy.admits(entry.site))
      .sort((a, b) => a.at - b.at)
      .map(({ level, message, at }) => ({ level, message, at: time(at) }));
    const late = context.profile.backend?.runsScriptEarly ? '' : `${LATE_START}, so earlier messages were missed.`;
    return list(entries, ...whatWasMissed(late, droppedEvents + console.count - console.entries.length));
  },
});

const networkLog = defineTool({
  name: 'network_log',
  description: "The tab's requests, across loads. filter: URL substring. id: one request with headers and bodies.",
  result:
    'JSON `[{id, kind, method, url, startedAt, status, duration, error}]`: the newest entries, oldest first, with `null` for what is not known. With `id`, one object that also has `requestHeaders`, `requestBody`, `responseHeaders` and `responseBody` as far as the page could see them, credentials masked. A second block says what was missed, if anything.',
  effect: 'reads',
  core: true,
  paging: { limit: 100, newest: true },
  input: { filter: z.string().optional(), id: z.string().optional() },
  async run(context, { filter = '', id }) {
    const { scope } = context;
    await unlessInterrupted(reachAllFrames(context.top));
    const { network } = logsOf(context.tab);
    const entries = network.entries
      .filter((entry) => scope.policy.admits(entry.site) && scope.policy.admits(entry.url.replace(/^ws/, 'http')))
      .map(({ id, kind, method, url, startedAt, status = null, duration = null, error = null }) => {
        return { id, kind, method: method || null, url, startedAt: time(startedAt), status, duration, error };
      });
    if (id === undefined) {
      const late = context.profile.backend?.reports.requests
        ? ''
        : `${LATE_START}. Documents, resources and earlier requests come from resource timing, which has no status.`;
      return list(
        entries.filter(({ url }) => url.includes(filter)),
        ...whatWasMissed(late, network.dropped),
      );
    }
    const entry = entries.find((each) => each.id === id);
    if (!entry)
      throw new ToolError('not_found', `This tab's log has no request "${clip(id, 40)}". List them without id.`);
    const details = network.detailsOf(id);
    const form = network.formOf(id);
    return json(
      { ...entry, ...details, ...(form && scope.policy.admits(form.site) && { requestBody: form.body }) },
      ...(details ? [] : ['Headers and bodies are kept for the last 100 fetches, XHRs and beacons only.']),
    );
  },
});

export const logTools = [consoleLogs, networkLog];
