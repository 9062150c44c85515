import type { StreamHead } from '../../protocol/page/api.ts';
import type { Frame } from './tab-context.ts';

const SILENCE_MS = 60_000;

/** The bytes of an answer that the page has opened. The page stops fetching if the reader stops early. */
export async function* bytesOf(frame: Frame, { id }: StreamHead): AsyncGenerator<Buffer> {
  let isLast = false;
  try {
    for (let heardAt = Date.now(); !isLast; ) {
      const chunk = await frame.seen.readStream(id, false);
      isLast = chunk.isLast;
      if (chunk.base64) heardAt = Date.now();
      if (Date.now() - heardAt > SILENCE_MS) throw new Error('no data came for 60 s');
      yield Buffer.from(chunk.base64, 'base64');
    }
  } finally {
    if (!isLast) await cancelStream(frame, id);
  }
}

/** A page that has gone has dropped the stream anyway. */
export async function cancelStream(frame: Frame, id: number): Promise<void> {
  await frame
    .pinned(frame.context.despiteCancellation())
    .seen.readStream(id, true)
    .catch(() => {});
}
