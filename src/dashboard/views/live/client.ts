import type { LiveApi, OwnerInput } from '../../../protocol/owner/live-api.ts';
import type { Choices } from '../../../protocol/page/input.ts';
import { apiClient } from '../../api.ts';
import { toastOnError } from '../../parts/toasts.tsx';

const MAX_WAITING = 200;

export const liveApi = apiClient<LiveApi>('live');

/** Sends the owner's input in order, one request at a time. Moves and scrolls that wait are merged. */
export class InputSender {
  private waiting: OwnerInput[] = [];
  private isSending = false;

  constructor(
    private readonly tab: string,
    private readonly onChoices: (choices: Choices) => void,
  ) {}

  send(event: OwnerInput): void {
    const last = this.waiting.at(-1);
    if (last?.type === 'move' && event.type === 'move') Object.assign(last, event);
    else if (last?.type === 'wheel' && event.type === 'wheel')
      Object.assign(last, { dx: last.dx + event.dx, dy: last.dy + event.dy });
    else if (this.waiting.length < MAX_WAITING) this.waiting.push(event);
    if (!this.isSending) this.sent = this.drain();
  }

  /** Settles once all that was given so far has gone. */
  sent: Promise<void> = Promise.resolve();

  private async drain(): Promise<void> {
    this.isSending = true;
    while (this.waiting.length > 0) {
      const choices = await toastOnError(liveApi.input({ tab: this.tab, events: this.waiting.splice(0) }));
      if (choices) this.onChoices(choices);
    }
    this.isSending = false;
  }
}
