/** The events of the API, and where they go. */
import { listen } from '../natives.ts';

const dispatch = EventTarget.prototype.dispatchEvent;
/** Old libraries have an `Event` of their own. */
const NativeEvent: typeof Event = Object.getPrototypeOf(CustomEvent);

class ToolEvent extends NativeEvent {
  readonly toolName: string;

  constructor(type: string, init?: EventInit & { toolName?: string }) {
    super(type, init);
    this.toolName = `${init?.toolName ?? ''}`;
  }
}

export class ToolActivatedEvent extends ToolEvent {}
export class ToolCancelEvent extends ToolEvent {}

let context: EventTarget | undefined;

export function sendEventsTo(target: EventTarget): void {
  context = target;
}

export function announceChange(): void {
  if (context) dispatch.call(context, new NativeEvent('toolchange'));
}

/** Starts a tool, and tells the page of its start and of its cancellation. */
export async function runWithToolEvents<Result>(
  toolName: string,
  signal: AbortSignal,
  start: () => Promise<Result>,
): Promise<Result> {
  let isRunning = true;
  const tell = (type: string, Kind: typeof ToolEvent) => {
    // Older pages listen on the window.
    for (const target of [context, window]) if (target) dispatch.call(target, new Kind(type, { toolName }));
  };
  const result = start();
  listen(signal, 'abort', () => isRunning && tell('toolcancel', ToolCancelEvent));
  tell('toolactivated', ToolActivatedEvent);
  try {
    return await result;
  } finally {
    isRunning = false;
  }
}
