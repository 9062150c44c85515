/** A document can lie about its own origin, so its parent is asked, to whom the browser tells the truth. */

import { BRIDGE_KEY } from '../../protocol/page/messages.ts';
import type { FrameKey } from '../../protocol/page/places.ts';
import { setOwnTimeout } from '../clock.ts';
import { onWindow } from '../natives.ts';
import { frameElement } from './frames.ts';
import { embeddedIndex } from './tree.ts';

const QUESTION = `${BRIDGE_KEY}:origin?`;
const ANSWER = `${BRIDGE_KEY}:origin!`;
const ANSWER_WAIT_MS = 300;

let asking: { window: Window; hear(origin: string): void } | undefined;

export function answerOriginQuestions(): void {
  onWindow<MessageEvent>(['message'], (event) => {
    if (event.data !== QUESTION && event.data !== ANSWER) return;
    event.stopImmediatePropagation();
    if (event.data === QUESTION) (event.source as Window | null)?.postMessage(ANSWER, '*');
    else if (event.isTrusted && event.source === asking?.window) asking.hear(event.origin);
  });
}

export async function originOfFrame(key: FrameKey): Promise<{ isSame: boolean; origin: string; source: string }> {
  const frame = frameElement(key) as HTMLIFrameElement | HTMLObjectElement | null;
  const source = String(frame && ('data' in frame ? frame.data : frame.src)).slice(0, 2000);
  const inner = windowOf(frame);
  if (!inner || isReadable(inner)) return { isSame: Boolean(inner), origin: 'null', source };
  const origin = await new Promise<string>((hear) => {
    asking = { window: inner, hear };
    inner.postMessage(QUESTION, '*');
    setOwnTimeout(() => hear('null'), ANSWER_WAIT_MS);
  });
  return { isSame: false, origin, source };
}

function windowOf(frame: HTMLIFrameElement | HTMLObjectElement | null): Window | undefined {
  return frame ? (frame.contentWindow ?? window[embeddedIndex(frame)]) : undefined;
}

function isReadable(inner: Window): boolean {
  try {
    return Boolean(inner.document);
  } catch {
    return false;
  }
}
