import type { ComponentChildren } from 'preact';
import { clip, printable } from '../../../common/text.ts';
import type { ActivityApi, LoggedRequest } from '../../../protocol/owner/activity-api.ts';
import { apiClient } from '../../api.ts';
import { EmptyState, SearchField, Time } from '../../parts/layout.tsx';
import { useKept } from '../../use-kept.ts';
import { useLoad } from '../../use-load.ts';
import { Detail, ExpandableRow } from './row.tsx';

const POLL_MS = 1500;
const MAX_SHOWN = 300;

const activity = apiClient<ActivityApi>('activity');

interface Shown {
  tab: string;
  matches(text: string, isError: boolean): boolean;
}

export function TabLogs({
  kind,
  tabs,
  startsLate,
}: { kind: 'Console' | 'Network' } & ReturnType<ActivityApi['sources']>) {
  const [chosen, choose] = useKept('logs tab', tabs.at(-1)?.id);
  const [search, setSearch] = useKept(`${kind} search`, '');
  const [errorsOnly, setErrorsOnly] = useKept(`${kind} errors only`, false);
  const tab = (tabs.find(({ id }) => id === chosen) ?? tabs.at(-1))?.id;
  // Once its tab has closed it moves on, and then stays again.
  if (tab && tab !== chosen) choose(tab);
  if (!tab) {
    return (
      <EmptyState icon="page" title="No tab is open">
        Each tab keeps its console and its requests until it is closed.
      </EmptyState>
    );
  }
  const matches: Shown['matches'] = (text, isError) =>
    (isError || !errorsOnly) && text.toLowerCase().includes(search.trim().toLowerCase());
  const Log = kind === 'Console' ? Console : Network;
  return (
    <>
      <div class="row filters">
        <SearchField label="Filter" value={search} onInput={setSearch} />
        <select aria-label="Tab" value={tab} onChange={(event) => choose(event.currentTarget.value)}>
          {tabs.map(({ id, title, url }) => (
            <option key={id} value={id}>{`${id}: ${clip(title || url, 60)}`}</option>
          ))}
        </select>
        <label class="row">
          <input type="checkbox" checked={errorsOnly} onChange={() => setErrorsOnly(!errorsOnly)} />
          Errors only
        </label>
      </div>
      {startsLate && <p class="muted">On this engine, capture begins just after each page's first scripts.</p>}
      <Log key={tab} tab={tab} matches={matches} />
    </>
  );
}

/** Newest first. */
function Lines(props: { rows: ComponentChildren[] | undefined; error: string | undefined; what: string }) {
  const { rows, error, what } = props;
  if (error) return <p class="banner error">{error}</p>;
  if (!rows) return null;
  if (rows.length === 0) {
    return (
      <EmptyState icon="activity" title={`No ${what} to show`}>
        New ones appear here as they come. Try another tab or filter.
      </EmptyState>
    );
  }
  return (
    <>
      <ul class="list log">{rows.slice(-MAX_SHOWN).reverse()}</ul>
      {rows.length > MAX_SHOWN && (
        <p class="muted">{`The newest ${MAX_SHOWN} of ${rows.length}. Filter for others.`}</p>
      )}
    </>
  );
}

function Console({ tab, matches }: Shown) {
  const { data, error } = useLoad(() => activity.console({ tab }), [], POLL_MS);
  const rows = data?.flatMap(({ level, message, at }, index) => {
    const isError = /^(error|exception|rejection)$/.test(level);
    return matches(message, isError) ? (
      <li key={`${at} ${index}`} class="row message">
        <Time at={at} />
        <span class="level">
          <span class={isError ? 'badge bad' : 'badge'}>{clip(String(level), 10)}</span>
        </span>
        <pre class="grow">{printable(message)}</pre>
      </li>
    ) : (
      []
    );
  });
  return <Lines rows={rows} error={error} what="messages" />;
}

const hasFailed = ({ error, status = 0 }: LoggedRequest) => error !== undefined || status >= 400;

function Network({ tab, matches }: Shown) {
  const { data, error } = useLoad(() => activity.network({ tab }), [], POLL_MS);
  const summary = (request: LoggedRequest) => (
    <>
      <Time at={request.startedAt} />
      <strong class="level one-line">{request.method}</strong>
      <span class="grow one-line mono">{printable(request.url)}</span>
      <span class={hasFailed(request) ? 'badge bad' : 'muted'}>{request.error ? 'failed' : request.status}</span>
      <span class="muted who one-line">{request.kind}</span>
    </>
  );
  const rows = data
    ?.filter((request) =>
      matches(
        `${request.method} ${request.url} ${request.kind} ${request.error ? 'failed' : (request.status ?? '')}`,
        hasFailed(request),
      ),
    )
    .map((request) => (
      <ExpandableRow key={request.id} summary={summary(request)}>
        <Request tab={tab} request={request} />
      </ExpandableRow>
    ));
  return <Lines rows={rows} error={error} what="requests" />;
}

function Request({ tab, request }: { tab: string; request: LoggedRequest }) {
  const { id, status, duration } = request;
  const { data, error } = useLoad(() => activity.request({ tab, id }), [status, duration]);
  const missing = data === null ? 'Headers and bodies are kept for the last 100 fetches, XHRs and beacons.' : error;
  return (
    <>
      <Detail title="URL" text={request.url} />
      <Detail title="Took" text={typeof duration === 'number' ? `${Math.round(duration)} ms` : undefined} />
      <Detail title="Error" text={request.error} />
      <Detail title="Details" text={missing} />
      <Detail title="Request headers" text={data?.requestHeaders} />
      <Detail title="Request body" text={data?.requestBody} />
      <Detail title="Response headers" text={data?.responseHeaders} />
      <Detail title="Response body" text={data?.responseBody} />
    </>
  );
}
