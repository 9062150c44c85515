import type { WindowMessage } from '../../protocol/window/messages.ts';

const NEWLINE = 10;

/** Cuts what the window sends into messages: a line of JSON each, and after it the bytes that it announces. */
export class MessageReader {
  private line: Buffer[] = [];
  private arriving: { message: WindowMessage; bytes: Buffer; filled: number } | undefined;

  constructor(private readonly onMessage: (message: WindowMessage) => void) {}

  takeIn(chunk: Buffer): void {
    for (let rest = chunk; rest.length > 0; ) {
      const { arriving } = this;
      if (!arriving) {
        rest = this.readLine(rest);
        continue;
      }
      const copied = rest.copy(arriving.bytes, arriving.filled);
      arriving.filled += copied;
      rest = rest.subarray(copied);
      if (arriving.filled < arriving.bytes.length) return;
      this.arriving = undefined;
      this.onMessage(arriving.message);
    }
  }

  /** Gives what follows the line. */
  private readLine(chunk: Buffer): Buffer {
    const end = chunk.indexOf(NEWLINE);
    this.line.push(end < 0 ? chunk : chunk.subarray(0, end));
    if (end < 0) return Buffer.alloc(0);
    const message: WindowMessage = JSON.parse(Buffer.concat(this.line.splice(0)).toString());
    if (message.type === 'answer' && message.byteCount) {
      const bytes = Buffer.allocUnsafe(message.byteCount);
      this.arriving = { message: { ...message, value: { ...Object(message.value), bytes } }, bytes, filled: 0 };
    } else this.onMessage(message);
    return chunk.subarray(end + 1);
  }
}
