/** Gets one request to the page script and its reply back, whatever the page does meanwhile. */

import { BoundedMap } from '../../common/bounded-map.ts';
import { stateFor } from '../../common/state-for.ts';
import type { PageScriptAnswer } from '../../engine/tab-backend.ts';
import type { FrameKey } from '../../protocol/page/api.ts';
import type { PageEvent, PageQuestion, PageReply, PageRequest } from '../../protocol/page/messages.ts';
import { emulationOf } from './emulation.ts';
import { DocumentGone } from './interruptions.ts';
import { overridesOf } from './overrides.ts';
import type { Profile } from './profile.ts';
import type { Lease, RefLedger } from './ref-ledger.ts';
import type { Tab } from './tab.ts';
import type { TabChannel } from './tab-channel.ts';

const MAX_ATTEMPTS = 8;
const MAX_LOST_REQUESTS = 16;
const MAX_FRAMES_WITH_OVERRIDES = 200;

const stateOf = stateFor<Tab, { lostRequests: number[]; focusIsInFrame: boolean; expectsDocument: boolean }>(() => ({
  lostRequests: [],
  focusIsInFrame: false,
  expectsDocument: false,
}));
/** By frame: the version of the overrides that its last reply named. */
const heldOverrides = stateFor((_: Tab) => new BoundedMap<string, string>(MAX_FRAMES_WITH_OVERRIDES));
const recording = new WeakSet<Profile>();
let lastRequestId = 0;

export interface Exchange extends PageQuestion {
  frames: FrameKey[];
  /** Run only in this document. */
  doc: string | undefined;
  ahead: PageQuestion[];
  agentScript: string | undefined;
  /** Hears every reply, also one that is then asked for again. */
  onReply(url: string, reply: PageReply): void;
}

/** Whether the last command entered a frame, which takes the page's focus along. */
export function isFocusInFrame(tab: Tab): boolean {
  return stateOf(tab).focusIsInFrame;
}

/** Has the next request bring the page script along, which spares a page that comes quickly one command. */
export function expectNewDocument(tab: Tab): void {
  stateOf(tab).expectsDocument = !tab.profile.backend?.runsScriptEarly;
}

/** Whether the top document, when it last answered, had overrides that have changed since. */
export function holdsOldOverrides(tab: Tab): boolean {
  return (heldOverrides(tab).get('') ?? '') !== overridesOf(tab).current.version;
}

/** While this holds, every request tells its document to report what a person does there. */
export function isRecording(profile: Profile): boolean {
  return recording.has(profile);
}

export function setRecording(profile: Profile, isOn: boolean): void {
  recording[isOn ? 'add' : 'delete'](profile);
}

export async function exchange(channel: TabChannel, refs: RefLedger, given: Exchange): Promise<PageReply> {
  const { method, args, frames, doc, ahead, agentScript } = given;
  const { tab } = channel;
  const state = stateOf(tab);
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
    const refocus = frames.length === 0 && state.focusIsInFrame;
    state.focusIsInFrame = frames.length > 0;
    const userAgent = tab.backend?.setUserAgent ? undefined : emulationOf(tab).userAgent;
    const { current } = overridesOf(tab);
    const isHeld = current.version === (install ? '' : heldOverrides(tab).get(frames.join()));
    const setup = {
      refocus,
      userAgent,
      overrides: isHeld ? undefined : current,
      isRecording: isRecording(tab.profile),
    };
    return { id, method, args, ahead, doc, nextRef: lease.first, lost: state.lostRequests, ...setup };
  };
  const takeIn = (answer: PageScriptAnswer) => {
    if (typeof answer === 'string') return answer;
    const { url, reply } = answer;
    heldOverrides(tab).set(frames.join(), reply.overridesVersion);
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
