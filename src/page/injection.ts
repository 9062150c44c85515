declare const IS_EARLY: boolean;

/**
 * The engine runs this script before the page's own. It then also sees to dialogs, downloads and the network log,
 * and a person may be using the page, whom this script must not hinder.
 */
export const runsBeforePage = IS_EARLY;

const dispatch = window.dispatchEvent.bind(window);
const Message = CustomEvent;

export function tellEngine(name: string, detail: string): void {
  dispatch(new Message(name, { detail }));
}
