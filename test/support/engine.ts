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

/**
 * Goes before a dialog that a page opens by itself. WebKit never answers a command that arrives in the instant in which one
 * opens, and Safari takes no second command to find that out. A busy page has the daemon's look waiting for it by then.
 */
export const BEFORE_OWN_DIALOG = isSafari ? 'for (const from = Date.now(); Date.now() - from < 600; );' : '';

/** In a hidden window a change can always have been missed. */
export const NO_CHANGE = isHidden ? 'no change was seen' : 'nothing changed';
