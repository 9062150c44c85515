import type { ComponentChildren } from 'preact';
import { useState } from 'preact/hooks';
import { inOwnersWords } from '../../../common/owners-words.ts';
import { plural } from '../../../common/text.ts';
import type { ActionEntry, LogPage } from '../../../protocol/owner/activity-api.ts';
import { describeArguments } from '../../../protocol/owner/recording.ts';
import { EmptyState, SearchField, Time } from '../../parts/layout.tsx';
import { describeDecision, outcomeName, toolName } from '../../parts/plain-names.ts';
import { useKept } from '../../use-kept.ts';
import { Detail, ExpandableRow } from './row.tsx';
import { type Filter, useLog } from './use-log.ts';

export function Actions({ tools }: { tools: string[] }) {
  const [filter, setFilter] = useKept<Filter>('action filter', { text: '', tool: '', errors: false });
  /** Where each page after the first begins. */
  const [pageStarts, setTrail] = useState<string[]>([]);
  const { page, error } = useLog(filter, pageStarts.at(-1));
  const change = (part: Partial<Filter>) => {
    setFilter({ ...filter, ...part });
    setTrail([]);
  };
  const isFiltered = filter.text || filter.tool || filter.errors;
  const next = page?.next === pageStarts.at(-1) ? undefined : page?.next;
  return (
    <>
      <div class="row filters">
        <SearchField label="Search the log" value={filter.text} onInput={(text) => change({ text })} />
        <select aria-label="Tool" value={filter.tool} onChange={(event) => change({ tool: event.currentTarget.value })}>
          <option value="">All tools</option>
          {tools.map((tool) => (
            <option key={tool} value={tool}>
              {toolName(tool)}
            </option>
          ))}
        </select>
        <label class="row grow">
          <input type="checkbox" checked={filter.errors} onChange={() => change({ errors: !filter.errors })} />
          Errors only
        </label>
        <span class="muted">{pageStarts.length > 0 ? `Page ${pageStarts.length + 1}` : 'Live'}</span>
        <button type="button" disabled={pageStarts.length === 0} onClick={() => setTrail(pageStarts.slice(0, -1))}>
          Newer
        </button>
        <button type="button" disabled={!next} onClick={() => next && setTrail([...pageStarts, next])}>
          Older
        </button>
      </div>
      {error && <p class="banner error">{error}</p>}
      {page?.entries.length === 0 ? (
        <EmptyState
          icon="activity"
          title={pageStarts.length > 0 ? 'Nothing older' : isFiltered ? 'No call matches' : 'No calls yet'}
        >
          {isFiltered || pageStarts.length > 0
            ? 'The search went back through every rotated file.'
            : 'Each call that an agent makes appears here, with what was decided and what came of it.'}
        </EmptyState>
      ) : (
        page && (
          <ul class="list log actions">
            {grouped(page.entries).map(([key, entries]) => (
              <Item key={key} entries={entries} />
            ))}
          </ul>
        )
      )}
    </>
  );
}

/** A batch, a script or a replay is one item, in the place of its newest line. */
function grouped(entries: LogPage['entries']): [string, LogPage['entries']][] {
  const items = new Map<string, LogPage['entries']>();
  for (const entry of entries) {
    const key = entry.flow ?? entry.stepOf ?? entry.id;
    items.set(key, [...(items.get(key) ?? []), entry]);
  }
  return [...items];
}

function Item({ entries }: { entries: LogPage['entries'] }) {
  const [newest] = entries;
  const steps = entries.filter(({ stepOf }) => stepOf).toReversed();
  if (!newest) return null;
  if (steps.length === 0 || entries.length === 1) return <Action entry={newest} />;
  const whole = entries.find(({ flow }) => flow) ?? {
    ...newest,
    tool: plural(steps.length, 'step'),
    arguments: {},
    result: '',
    evidence: undefined,
  };
  return (
    <Action entry={whole}>
      <dt class="muted">Its steps on this page of the log</dt>
      <dd>
        <ul class="list log">
          {steps.map((step) => (
            <Action key={step.id} entry={step} />
          ))}
        </ul>
      </dd>
    </Action>
  );
}

function Action({ entry, children }: { entry: ActionEntry; children?: ComponentChildren }) {
  const summary = (
    <>
      <Time at={entry.time} />
      <strong class="name one-line">{toolName(entry.tool)}</strong>
      <span class="grow one-line mono">{describeArguments(Object(entry.arguments))}</span>
      {entry.outcome !== 'ok' && <span class="badge bad">{outcomeName(entry.outcome)}</span>}
      <span class="muted who one-line">{entry.client}</span>
    </>
  );
  const decisions = entry.decision?.map(describeDecision);
  return (
    <ExpandableRow summary={summary}>
      <Detail title="Where" text={entry.tab && `${entry.tab} ${entry.url}`} />
      <Detail title="Arguments" text={JSON.stringify(entry.arguments, null, 2)} />
      <Detail title="The page's claim" text={entry.claim} isFromPage />
      <Detail title="Decision" text={decisions?.join('\n')} />
      <Detail title="The page's answer" text={entry.pageAnswer} isFromPage />
      <Detail
        title={`Result, in ${entry.durationMs} ms`}
        text={entry.outcome === 'ok' ? entry.result : inOwnersWords(String(entry.result))}
      />
      <Detail title="Seen by the browser" text={entry.evidence?.join('\n')} />
      <Detail title="Part of the task" text={entry.task} />
      {children}
    </ExpandableRow>
  );
}
