import { createContext } from 'preact';
import { useContext, useEffect, useState } from 'preact/hooks';
import { type Answer, answerLabel, type PendingApproval } from '../../protocol/owner/approval.ts';
import {
  approvalHeadline,
  claimLines,
  claimsHeading,
  factLines,
  sourceLines,
} from '../../protocol/owner/approval-words.ts';
import type { ApprovalsApi } from '../../protocol/owner/methods.ts';
import { apiClient } from '../api.ts';
import { EmptyState, Time, View } from '../parts/layout.tsx';
import { useOneAtATime } from '../parts/one-gesture.ts';
import { PERMISSION_NAMES } from '../parts/plain-names.ts';
import { toastOnError } from '../parts/toasts.tsx';
import { type Loaded, useLoad } from '../use-load.ts';
import { liveApi } from './live/client.ts';

const POLL_MS = 700;
/** A card that has just slid under the pointer must not take a click that was meant for another. */
const INPUT_DELAY_MS = 500;

const approvals = apiClient<ApprovalsApi>('approvals');

export const ApprovalsContext = createContext<Loaded<PendingApproval[]>>({ data: [], error: undefined, reload() {} });

/** Also while the tab is hidden, for the count in its title. */
export function usePendingApprovals(): Loaded<PendingApproval[]> {
  return useLoad(() => approvals.list({ unchecked: true }), [], POLL_MS, { whileHidden: true });
}

export function ApprovalCard({
  approval,
  place,
  shownTab,
}: {
  approval: PendingApproval;
  place: number;
  shownTab?: string;
}) {
  const { reload } = useContext(ApprovalsContext);
  const [armedAt, setArmedAt] = useState<number>();
  useEffect(() => {
    const timer = setTimeout(() => setArmedAt(place), INPUT_DELAY_MS);
    return () => clearTimeout(timer);
  }, [place]);
  const [isAnswered, setAnswered] = useState(false);
  const answer = useOneAtATime(async (answer: Answer) => {
    setAnswered(Boolean(await toastOnError(approvals.answer({ id: approval.id, answer, inDashboard: true }))));
    reload();
  });
  const showTab = async () => {
    await toastOnError(liveApi.choose({ tab: String(approval.tab) }));
    location.hash = '#live';
  };
  const claims = claimLines(approval);
  const whole = JSON.stringify({ tool: approval.tool, arguments: approval.arguments }, null, 2);
  return (
    <section class="card column" aria-label={`Approval for ${approval.tool}`}>
      <h2>{approvalHeadline(approval)}</h2>
      {factLines(approval).map((line) => (
        <p key={line} class="fact">
          {line}
        </p>
      ))}
      {approval.source && <pre class="source">{sourceLines(approval.source).join('\n')}</pre>}
      {claims.length > 0 && (
        <div class="claims">
          <h3>{claimsHeading(approval)}</h3>
          {claims.map((line) => (
            <p key={line}>{line}</p>
          ))}
        </div>
      )}
      <details>
        <summary class="muted">The exact call</summary>
        <pre>{whole}</pre>
      </details>
      <div class="row wraps">
        {approval.answers.map((each) => (
          <button
            key={each}
            type="button"
            class={{ once: 'primary', deny: 'danger' }[each as string]}
            disabled={armedAt !== place || isAnswered}
            onClick={() => answer(each)}
          >
            {answerLabel(approval, each)}
          </button>
        ))}
        {approval.tab && approval.tab !== shownTab && (
          <button type="button" onClick={showTab}>
            Show its tab
          </button>
        )}
        <span class="grow" />
        <span class="muted">
          Expires at <Time at={approval.expiresAt} />
        </span>
      </div>
    </section>
  );
}

export function Approvals() {
  const { data, error } = useContext(ApprovalsContext);
  return (
    <View title="Approvals" error={error}>
      {data?.map((approval, place) => (
        <ApprovalCard key={approval.id} approval={approval} place={place} />
      ))}
      <Tasks />
      {data?.length === 0 && (
        <EmptyState icon="approvals" title="Nothing is waiting for you">
          When an agent wants to download, upload or run a page's tool, it asks here. <a href="#settings">Settings</a>{' '}
          decide what needs asking.
        </EmptyState>
      )}
    </View>
  );
}

function Tasks() {
  const { data, reload } = useLoad(() => approvals.tasks({}), [], POLL_MS);
  return (
    <>
      {data?.map(({ id, client, goal, sites, allow, endsAt }) => (
        <section key={id} class="card column" aria-label={`Task of ${client}`}>
          <h2>{`${client} is running a task: “${goal}”`}</h2>
          <p class="fact">sites: {sites.join(', ')}</p>
          {allow.length > 0 && (
            <p class="fact">without asking there: {allow.map((name) => PERMISSION_NAMES[name]).join(', ')}</p>
          )}
          <div class="row wraps">
            <button type="button" class="danger" onClick={() => toastOnError(approvals.endTask({ id })).then(reload)}>
              End task
            </button>
            <span class="grow" />
            <span class="muted">
              Ends at <Time at={endsAt} />
            </span>
          </div>
        </section>
      ))}
    </>
  );
}
