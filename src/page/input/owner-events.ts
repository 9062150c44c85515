/** Tells the owner's input from an agent's. */
import { isAgentActing } from '../observe/driver-presence.ts';

const madeForOwner = new WeakSet<Event>();

/** For input that this script makes on the owner's behalf, where the driver's would not do. */
export function markAsOwnerEvent<Made extends Event>(event: Made): Made {
  madeForOwner.add(event);
  return event;
}

export function isOwnerEvent(event: Event): boolean {
  return madeForOwner.has(event) || (event.isTrusted && !isAgentActing());
}
