import type { LiveRequest, LiveTab } from '../../../protocol/owner/live-api.ts';
import { LendLogin } from '../../parts/lend-login.tsx';

interface Props {
  tabs: LiveTab[];
  isRecording: boolean;
  onShow(tab: LiveTab): void;
  onAnswer(tab: LiveTab, request?: LiveRequest, declines?: boolean): void;
}

/** Every agent's request in any tab, the oldest first, and what a take-over of the active tab means. */
export function TakeoverBars({ tabs, isRecording, onShow, onAnswer }: Props) {
  const active = tabs.find(({ isActive }) => isActive);
  const queue = tabs
    .flatMap((tab) => (tab.takeover?.requests ?? []).map((request) => ({ tab, request })))
    .sort((a, b) => a.request.id - b.request.id);
  const firstHere = queue.find(({ tab }) => tab === active)?.request;
  return (
    <div class="takeovers" role="status">
      {queue.map(({ tab, request }) => (
        <div key={request.id} class="bar row wraps takeover">
          <strong class="grow">
            {request.agent} asks: “{request.message}”
          </strong>
          <LendLogin tab={tab} />
          {tab !== active && (
            <button type="button" title={tab.title || tab.url} onClick={() => onShow(tab)}>
              Show its tab
            </button>
          )}
          <button type="button" onClick={() => onAnswer(tab, request, true)}>
            Decline
          </button>
          <button
            type="button"
            id={request === firstHere ? 'hand-back' : undefined}
            class="primary"
            onClick={() => onAnswer(tab, request)}
          >
            Done
          </button>
        </div>
      ))}
      {active?.takeover && (
        <div class="bar row takeover">
          <p class="grow">
            {!active.takeover.askedBy && <strong>You have taken over. </strong>}
            Agents can't see or use this tab, and{' '}
            {isRecording
              ? 'the running recording keeps what you type, passwords apart.'
              : 'what you type is not logged.'}
            {active.takeover.isByScript && ' Your input is made by script here, which some pages ignore.'}
          </p>
          {!active.takeover.askedBy && (
            <button type="button" id="hand-back" class="primary" onClick={() => onAnswer(active)}>
              Hand back
            </button>
          )}
        </div>
      )}
    </div>
  );
}
