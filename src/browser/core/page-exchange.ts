/** Gets one request to the page script and its reply back, whatever the page does meanwhile. */

import type { PageScriptAnswer } from '../../engine/tab-backend.ts';
import type { PageEvent, PageQuestion, PageReply, PageRequest } from '../../protocol/page/messages.ts';
import type { FrameKey } from '../../protocol/page/places.ts';
import { DocumentGone } from './interruptions.ts';
import type { Lease, RefLedger } from './ref-ledger.ts';
import type { TabChannel } from './tab-channel.ts';

const MAX_ATTEMPTS = 8;
const MAX_LOST_REQUESTS = 16;
let lastRequestId = 0;

export interface Exchange extends PageQuestion {
  frames: FrameKey[];
  /** Run only in this document. */
  doc: string | undefined;

  agentScript: string | undefined;
  /** Hears every reply, also one that is then asked for again. */
  onReply(url: string, reply: PageReply): void;
}

export async function exchange(channel: TabChannel, refs: RefLedger, given: Exchange): Promise<PageReply> {
  const { method, args, frames, doc, agentScript } = given;
  const { tab } = channel;
  const state = tab.memory;
  const earlierEvents: PageEvent[] = [];
  let id = ++lastRequestId;
  let lease: Lease | undefined;
  let reserve = 0;
  let install = state.expectsDocument && frames.length === 0 && doc === undefined;
  state.expectsDocument = false;
  const markLost = () => {
    state.lostRequests = [...state.lostRequests.slice(-MAX_LOST_REQUESTS), id];
  };

  // Refs are leased and booked right around the command, so that two tabs seldom reach for the same numbers.
  const request = (): PageRequest => {
    lease ??= refs.lease(reserve);
    const refocus = frames.length === 0 && state.isFocusInFrame;
    state.isFocusInFrame = frames.length > 0;
    const userAgent = tab.backend?.setUserAgent ? undefined : tab.emulation.userAgent;
    const { current } = tab.overrides;
    const isHeld = current.version === (install ? '' : state.heldOverrides.get(frames.join()));
    const setup = {
      refocus,
      userAgent,
      overrides: isHeld ? undefined : current,
      isRecording: tab.profile.isRecording,
    };
    return { id, method, args, doc, nextRef: lease.first, lost: state.lostRequests, ...setup };
  };
  const takeIn = (answer: PageScriptAnswer) => {
    if (typeof answer === 'string') return answer;
    const { url, reply } = answer;
    state.heldOverrides.set(frames.join(), reply.overridesVersion);
    given.onReply(url, reply);
    earlierEvents.push(...reply.events);
    const home = { tab: tab.id, frames, doc: reply.doc };
    if (lease && refs.book(lease, reply.nextRef, home)) return { ...reply, events: earlierEvents };
    reserve = Math.min(reply.nextRef - (lease?.first ?? reply.nextRef), 100_000) + 100;
    return 'refs taken';
  };

  for (let attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
    const outcome = await channel
      .send((backend) => backend.callPageScript({ frames, install, agentScript, request, takeIn }))
      .catch((error) => {
        if (error instanceof DocumentGone && doc === undefined && frames.length === 0) return 'replaced' as const;
        if (lease) markLost();
        throw error;
      });
    if (typeof outcome === 'object') return outcome;
    // The page keeps an answer that a dialog has cut off, and gives it when the same request comes again.
    if (outcome === 'cut off') continue;
    if (outcome === 'absent' && doc !== undefined) break;
    if (outcome === 'refs taken') markLost();
    install = outcome !== 'refs taken';
    id = ++lastRequestId;
    lease = undefined;
  }
  throw new DocumentGone();
}
