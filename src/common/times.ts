/** The times that an action goes by. A wait ends on an event or a state; these only bound it. */

/** For an element to be there, visible, enabled, still and uncovered. */
export const ELEMENT_MS = 5000;
/** For the work that one input starts. What is left then is named. */
export const SETTLE_MS = 5000;
/** For all such waits of one call together. After that it gives no further input. */
export const CALL_WAITING_MS = 120_000;
export const LOAD_MS = 30_000;
/** A frame's load that brings no page, as with a 204 answer, counts as pending for this long. */
export const FRAME_LOAD_MS = 10_000;
/** How long one look waits inside the page. Other tabs get no command meanwhile. */
export const LOOK_MS = 100;

/** Timers up to this long are waited for. Longer ones mostly hide notices, and are named. */
export const AWAITED_TIMER_MS = 500;
/** The same after a field was changed, where a debounce may correct or check the value. */
export const AWAITED_DEBOUNCE_MS = 2000;
/** Longer timers end sessions, and are named only where nothing else shows. Work of a load counts for as long. */
export const NAMED_TIMER_MS = 10_000;
/** For the answer to a message, which may never have one. If none comes, the evidence says so. */
export const ANSWER_MS = 1000;
/** Work that still repeats after this long is taken for a poll, and named. */
export const POLLING_AFTER_MS = 600;

/** The page script guards an element for this long, unless the daemon calls that off. */
export const INPUT_EXPECTED_MS = 30_000;
/** Real input counts as the agent's for this long after each look. */
export const AFTER_LOOK_MS = 200;
/** A press that takes longer may have been held back by a load, so its page is looked at before the release. */
export const SLOW_PRESS_MS = 120;
/** Two presses on one spot within this time count as a double click. */
export const DOUBLE_CLICK_MS = 510;

/** Where only silence can tell, turns are counted: a timer of the page's, then a question to the browser. */
export const TURN_MS = 16;
/** For a load, a tab or a download to show once the page has asked for it. */
export const START_TURNS = 30;
/** For input that the driver says it has delivered. */
export const ARRIVAL_TURNS = 10;
/** For a file chooser or a download that the page's script takes its time over. */
export const SCRIPT_TURNS = 150;
