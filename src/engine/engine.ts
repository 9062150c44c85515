import type { EngineName } from '../common/engines.ts';
import type { Paths } from '../store/disk/paths.ts';
import type { Settings } from '../store/settings/settings-schema.ts';
import type { Assumptions } from './assumptions.ts';
import type { Backend } from './backend.ts';

/** One kind of browser. Each launch gives a `Backend` of its own, so several can run at once. */
export interface Engine {
  name: EngineName;
  /** As assumed. A profile's own `traits` also have what was measured. */
  traits: Traits;
  /** How it is taken to behave. `doctor --deep` tries each. */
  assumptions: Assumptions;
  /** For `doctor --deep`, where being behind means behind another app, not another window. False if it can't be done. */
  activateAnotherApp?(): Promise<boolean>;
  /** Throws if the settings ask for something that this engine can never do. */
  validate(settings: Settings): void;
  prerequisites(settings: Settings): Prerequisite[];
  /** Fails with a message that names the cause and the fix. */
  launch(settings: Settings, paths: Paths, signal: AbortSignal): Promise<Backend>;
}

export interface Traits {
  /** The editing command of a Command chord does not run while the window is not in front. */
  chordsNeedFocus?: boolean;
  /** Each new session puts the browser in front of the owner's work. */
  comesForwardAtStart?: boolean;
  /** A screenshot of a hidden window shows the page as it is now. */
  drawsWhileHidden?: boolean;
  /** In a frame, the driver gives the top page's cookies. */
  readsOnlyTopCookies?: boolean;
  /** It has been seen to leave a command unanswered behind a dialog that opened during a load. */
  stallsOnDialogsInLoads?: boolean;
  /** Pointer input is dropped while the window is not in front. Keys arrive all the same. */
  inputNeedsFocus?: boolean;
  /** One machine runs one session at a time. */
  takesOneSession?: boolean;
  /** Two real presses stay two single clicks. */
  makesNoDoubleClick?: boolean;
  /** A `user:password@` in an address is left out. */
  ignoresLoginInAddress?: boolean;
  /** A download raises a native prompt that stalls the browser. */
  stallsOnDownloads?: boolean;
  /** Reloading the answer to a POST may raise a native sheet that stalls the browser. */
  mayStallOnRepost?: boolean;
  /** A dialog that opens between the keys of one command stalls the browser. */
  stallsOnDialogsAmongKeys?: boolean;
  /** A new window may bring the browser in front of the owner's work. */
  mayComeForward?: boolean;
}

export interface Prerequisite {
  name: string;
  /** The cause and the fix, if it isn't met. */
  problem?: string | undefined;
  detail?: string | undefined;
}
