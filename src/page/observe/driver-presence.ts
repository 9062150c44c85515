/** Keeps the driver's window and frame switches from disturbing the page, and the page from blocking the driver. */

import { PopupAllowance } from '../../common/popups.ts';
import { markedText } from '../../protocol/page/dialog-marks.ts';
import { tellChildFrames } from '../dom/bridges.ts';
import { runsBeforePage } from '../injection.ts';
import { now, onWindow, wrapMethod } from '../natives.ts';
import { reportEvent } from './outbox.ts';

/** The driver enters frames right after a call to their parent. */
const AFTER_COMMAND_MS = 1000;
const UNANSWERED = { alert: undefined, confirm: false, prompt: null };

let isDriverHere = true;
let lastCommandAt = runsBeforePage ? Number.NEGATIVE_INFINITY : now();
let hadInput = false;
let inputs = 0;
let agentActsUntil = 0;
let dismissesUntil = 0;
const popups = new PopupAllowance();

export function noteCommand(): void {
  isDriverHere = true;
  lastCommandAt = now();
}

/** An action is about to begin, or is still being watched. */
export function expectAgentsInput(ms: number): void {
  agentActsUntil = now() + ms;
}

export function dismissDialogsFor(ms: number): void {
  dismissesUntil = now() + ms;
}

/** Whether the daemon deals with a link to a file or another app. A person's click is left to the engine. */
export function daemonHandlesLinks(): boolean {
  return !runsBeforePage || isAgentActing();
}

export function isAgentActing(): boolean {
  return now() < agentActsUntil;
}

export function inputCount(): number {
  return inputs;
}

/** Call for real input, and for what this script makes in its place. */
export function noteInput(): void {
  hadInput = true;
  popups.renew();
}

export function takeHadInput(): boolean {
  const had = hadInput;
  hadInput = false;
  return had;
}

export function noteDriverLeft(): void {
  isDriverHere = false;
  tellChildFrames((bridge) => bridge.leave());
}

function guardNativePanels(): void {
  for (const dialog of ['alert', 'confirm', 'prompt'] as const) {
    wrapMethod(window, dialog, (proceed, [message = '', ...rest]) => {
      if (isDriverHere && now() >= dismissesUntil)
        return proceed(markedText(dialog, `${message}`, dialog === 'prompt' ? `${rest[0] ?? ''}` : ''), ...rest);
      // WebKit's driver cannot switch to a window that shows a dialog, so nobody could ever answer this one.
      reportEvent({ type: 'dialog-dismissed', dialog, text: String(message).slice(0, 500), wasTyping: isDriverHere });
      return UNANSWERED[dialog];
    });
  }
  // Too many popups get null, as from a popup blocker. Our own window refuses them itself.
  wrapMethod(window, 'open', (proceed, args) => (popups.take() ? proceed(...args) : null));
}

export function isolatePageFromDriver(): void {
  if (!runsBeforePage) guardNativePanels();
  // Under automation WebKit lets any page move the window, which there holds all the tabs.
  else
    for (const move of ['resizeTo', 'resizeBy', 'moveTo', 'moveBy'] as const) wrapMethod(window, move, () => undefined);
  // The print panel is native, and would stall the session.
  wrapMethod(window, 'print', (proceed) => (daemonHandlesLinks() ? reportEvent({ type: 'print' }) : proceed()));
  onWindow(['pointerdown', 'keydown', 'wheel'], (event) => {
    if (!event.isTrusted) return;
    inputs++;
    noteInput();
  });
  // Switch To Frame moves the focus to that frame. Menus that close when the window blurs must stay open.
  onWindow(['blur', 'focus'], (event) => {
    if (event.isTrusted && event.target === window && now() - lastCommandAt < AFTER_COMMAND_MS)
      event.stopImmediatePropagation();
  });
}
