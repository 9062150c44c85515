import { useEffect, useState } from 'preact/hooks';
import { messageOf } from '../../../common/errors.ts';
import type { ActivityApi, LogPage, LogQuery } from '../../../protocol/owner/activity-api.ts';
import { apiClient } from '../../api.ts';

const PAGE_SIZE = 50;
const POLL_MS = 1000;
const TYPING_MS = 150;

const activity = apiClient<ActivityApi>('activity');

export type Filter = Pick<LogQuery, 'text' | 'tool' | 'errors'>;

/** One page of matches. The newest page stays live, and asks only for lines that it has not seen. */
export function useLog(filter: Filter, before: string | undefined): { page?: LogPage; error?: string } {
  const [state, setState] = useState<ReturnType<typeof useLog>>({});
  useEffect(() => {
    let isCurrent = true;
    let known: LogPage | undefined;
    const load = async (): Promise<LogPage> => {
      const query = { ...filter, after: known?.head };
      const page = await activity.search({ ...query, before, limit: PAGE_SIZE });
      // One request reads only a part of a large log.
      while (isCurrent && page.next && page.entries.length < PAGE_SIZE) {
        const more = await activity.search({ ...query, before: page.next, limit: PAGE_SIZE - page.entries.length });
        page.entries.push(...more.entries);
        page.next = more.next;
      }
      if (!known || page.next) return page;
      const all = [...page.entries, ...known.entries];
      const next = all.length > PAGE_SIZE ? all[PAGE_SIZE - 1]?.id : known.next;
      return { entries: all.slice(0, PAGE_SIZE), head: page.head ?? known.head, next };
    };
    const run = async () => {
      try {
        if (!known || !document.hidden) known = await load();
        if (isCurrent) setState({ page: known });
      } catch (error) {
        if (isCurrent) setState((shown) => ({ ...shown, error: messageOf(error) }));
      }
      if (isCurrent && (!before || !known)) timer = setTimeout(run, POLL_MS);
    };
    let timer = setTimeout(run, filter.text ? TYPING_MS : 0);
    return () => {
      isCurrent = false;
      clearTimeout(timer);
    };
  }, [filter, before]);
  return state;
}
