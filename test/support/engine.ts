/** The engine that the tools are tested on this time. Undefined in folders that run once, on the default. */
export const ENGINE = process.env.TEST_ENGINE || undefined;

/** Whether it has the abilities beyond plain WebDriver. */
export const hasOwnWindow = ENGINE === 'webkitgtk';

/** The line that ends a successful load's result, where the engine tells the status. */
export const STATUS_200 = hasOwnWindow ? '\nstatus: 200' : '';

/** Where the stand-in for safaridriver has Safari stand. Undefined unless the tools are tested through it. */
export const SAFARI_STATE = process.env.TEST_SAFARI_STATE;

export const isPointerByScript = SAFARI_STATE === 'behind' || SAFARI_STATE === 'hidden';

export const isHidden = SAFARI_STATE === 'hidden';

/** Safari, or its stand-in: a download or an HTTP login prompt stalls it, and a stuck page stalls every tab. */
export const isSafari = ENGINE === 'safari';

/** The line that ends the answer to pointer input, where that is made by script. */
export const BY_SCRIPT = isPointerByScript
  ? '\nThe input was made by script, which a few pages ignore; real input needs Safari in front, or the setting safari_focus.'
  : '';

/** In a hidden window a change can always have been missed. */
export const NO_CHANGE = isHidden ? 'no change was seen' : 'nothing changed';

/** What follows that. */
export const IF_HIDDEN = isHidden
  ? '. The window is hidden, so what the page draws or loads only when seen may be missing. Ask your user to uncover a part of the browser window.'
  : '';
