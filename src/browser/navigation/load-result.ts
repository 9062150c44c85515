import type { ActionWatch } from '../observe/action-watch.ts';

/** How a load has ended, and what there is to say of that. */
export interface Load {
  ending: 'page' | 'dialog' | 'download' | 'no page';
  text: string;
  watch: ActionWatch;
}
