import type { FastifyInstance } from 'fastify';
import { z } from 'zod';
import type { Tabs } from '../../browser/core/tabs.ts';
import { SetupError } from '../../common/errors.ts';
import { maskUrls } from '../../common/redact.ts';
import { clip } from '../../common/text.ts';
import type { ActivityApi } from '../../protocol/owner/activity-api.ts';
import { searchLog } from '../../store/log/action-log-search.ts';
import type { Tool } from '../../tools/tool.ts';
import { serveApi } from './serve-api.ts';

interface Options {
  actionLog: string;
  tabs: Tabs;
  tools: Tool[];
  mask(text: string): string;
}

const place = z
  .string()
  .regex(/^[\da-f]{12}:\d{1,15}$/)
  .optional();
const tab = z.string().max(40);

/** These read only what the daemon has already, so looking disturbs no page. */
export function activityRoutes(app: FastifyInstance, { actionLog, tabs, tools, mask }: Options): void {
  const logsOfTab = (id: string) => {
    const found = tabs.all.find((each) => each.id === id);
    if (!found) throw new SetupError('That tab has been closed, and its logs with it. Choose another.');
    return found.logs;
  };
  /** A page may send anything in place of a text. */
  const masked = (value: unknown) => (value === undefined ? undefined : mask(String(value)));
  const maskedHeaders = (headers: unknown) =>
    Object.fromEntries(Object.entries(Object(headers)).map(([name, value]) => [name, mask(String(value))]));

  serveApi<ActivityApi>(app, 'activity', {
    search: [
      z.object({
        text: z.string().max(500),
        tool: z.string().max(100),
        errors: z.boolean(),
        limit: z.int().min(1).max(200),
        before: place,
        after: place,
      }),
      (query) => searchLog(actionLog, query),
    ],
    sources: [
      z.object({}),
      () => ({
        tools: tools.map(({ name }) => name).sort(),
        tabs: tabs.all.map((each) => {
          const { title, url } = each.view ?? each;
          return { id: each.id, title: clip(mask(title), 200), url: clip(maskUrls(mask(url)), 200) };
        }),
        startsLate: tabs.all.some(({ profile }) => profile.backend?.runsScriptEarly === false),
      }),
    ],
    console: [
      z.object({ tab }),
      ({ tab }) =>
        logsOfTab(tab)
          .console.entries.sort((a, b) => a.at - b.at)
          .map(({ level, message, at }) => ({ level, message: mask(message), at })),
    ],
    network: [
      z.object({ tab }),
      ({ tab }) =>
        logsOfTab(tab).network.entries.map(({ site: _, ...request }) => ({ ...request, url: mask(request.url) })),
    ],
    request: [
      z.object({ tab, id: z.string().max(40) }),
      ({ tab, id }) => {
        const details = logsOfTab(tab).network.detailsOf(id);
        if (!details) return null;
        return {
          requestHeaders: maskedHeaders(details.requestHeaders),
          requestBody: masked(details.requestBody),
          responseHeaders: maskedHeaders(details.responseHeaders),
          responseBody: masked(details.responseBody),
        };
      },
    ],
  });
}
