/** Gets the bytes of a PDF that a tab shows. No request but a GET is ever made for them. */

import { ToolError } from '../../../common/errors.ts';
import type { StreamHead } from '../../../protocol/page/api.ts';
import type { PdfSlot } from '../../../protocol/page/places.ts';
import { poll } from '../../../system/waiting.ts';
import { ifReadable } from '../../core/interruptions.ts';
import { bytesOf, cancelStream } from '../../core/page-streams.ts';
import type { Frame } from '../../core/tab-context.ts';
import { unreadable } from './problems.ts';

const MAX_BYTES = 100_000_000;
const VIEWER_WAIT_MS = 15_000;

export async function pdfBytes(frame: Frame, { pdf: url, isEmbedded }: PdfSlot): Promise<Buffer> {
  const shown = isEmbedded ? undefined : await fromViewer(frame);
  if (shown) return shown;
  if (!isEmbedded && frame.doc !== undefined && frame.context.tab.memory.postAnswerDoc === frame.doc)
    throw unreadable('posted');
  const head = await frame.seen.openStream(url, { isShown: true });
  if (!head) throw unreadable('unreachable');
  if (head.status >= 400 || /html/.test(head.headers['content-type'] ?? '')) {
    await cancelStream(frame, head.id);
    throw unreadable('gone');
  }
  return collect(frame, head);
}

/** WebKitGTK's viewer is a frame, and has the very bytes that it shows, even of a form's answer. Safari's is a plug-in. */
async function fromViewer(frame: Frame): Promise<Buffer | undefined> {
  const [key] = await frame.seen.frames();
  if (!key) return undefined;
  const viewer = frame.child(key);
  const look = async () => {
    const state = (await ifReadable(viewer.current.openViewersPdf())) ?? 'out of reach';
    return state !== 'loading' && state;
  };
  const state = await poll(look, VIEWER_WAIT_MS, frame.context.scope.signal);
  if (state === 'encrypted' || state === 'broken') throw unreadable(state);
  return typeof state === 'object' ? collect(viewer, state) : undefined;
}

async function collect(frame: Frame, head: StreamHead): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of bytesOf(frame, head)) {
    size += chunk.length;
    chunks.push(chunk);
    if (Math.max(size, Number(head.headers['content-length']) || 0) > MAX_BYTES)
      throw new ToolError(
        'unsupported',
        'The PDF is over 100 MB, which is the most that is read. Save it with download.',
      );
  }
  return Buffer.concat(chunks);
}
