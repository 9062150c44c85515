/** The page script of other windows, where the same-origin rule lets this one reach it. */
import { BRIDGE_KEY, type Bridge } from '../../protocol/page/messages.ts';

export function bridgeOf(other: Window | null | undefined): Bridge | undefined {
  try {
    return Reflect.get(other ?? {}, Symbol.for(BRIDGE_KEY));
  } catch {
    return undefined;
  }
}

export function tellChildFrames(tell: (bridge: Bridge) => void): void {
  for (let index = 0; index < window.length; index++) {
    const bridge = bridgeOf(window[index]);
    try {
      if (bridge) tell(bridge);
    } catch {
      // One broken frame must not keep the others from hearing it.
    }
  }
}
