/** The daemon's end of the socket to the browser's own window. */
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { createServer, type Socket } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { ToolError } from '../../common/errors.ts';
import { clip } from '../../common/text.ts';
import type {
  WindowAnswer,
  WindowApi,
  WindowEvent,
  WindowMessage,
  WindowSetup,
} from '../../protocol/window/messages.ts';
import { noRoomForFile } from '../../store/outputs/downloads-folder.ts';
import { settlesWithin } from '../../system/waiting.ts';
import { MessageReader } from './message-reader.ts';

const ANSWER_WAIT_MS = 10_000;
const LONGER_WAITS_MS: Partial<Record<keyof WindowApi, number>> = {
  snapshot: 40_000,
  print: 120_000,
  offer: 86_400_000,
  saveDownload: 1_800_000,
};
/** A socket's path holds about 100 bytes. */
const LONGEST_TEMP_PATH = 60;

/** Not birpc, which has no framing, no raw bytes for snapshots and no deadline per method. */
export class WindowLink {
  /** Only its owner can enter the folder, and it goes as soon as the window has connected. */
  private readonly folder = mkdtempSync(join(tmpdir().length > LONGEST_TEMP_PATH ? '/tmp' : tmpdir(), 'mcp-browser-'));
  readonly socketPath = join(this.folder, 'window');
  readonly closed: Promise<void>;
  onEvent: (event: WindowEvent) => void = () => {};
  private readonly server = createServer();
  private socket: Socket | undefined;
  private readonly waiting = new Map<number, (answer: WindowAnswer | undefined) => void>();
  private lastId = 0;

  constructor(setup: WindowSetup) {
    this.closed = new Promise((resolve) => {
      this.server.once('connection', (socket) => {
        this.stopListening();
        this.socket = socket;
        socket.write(`${JSON.stringify(setup)}\n`);
        const reader = new MessageReader((message) => this.takeIn(message));
        socket.on('data', (chunk) => reader.takeIn(chunk)).on('error', () => socket.destroy());
        socket.on('close', () => {
          for (const answer of this.waiting.values()) answer(undefined);
          resolve();
        });
      });
    });
  }

  async listen(): Promise<void> {
    await once(this.server.listen(this.socketPath), 'listening');
  }

  async call<Method extends keyof WindowApi>(
    method: Method,
    ...args: Parameters<WindowApi[Method]>
  ): Promise<ReturnType<WindowApi[Method]>> {
    const id = ++this.lastId;
    const answering = new Promise<WindowAnswer | undefined>((resolve) => {
      if (!this.socket?.writable) return resolve(undefined);
      this.waiting.set(id, resolve);
      this.socket.write(`${JSON.stringify({ id, method, args })}\n`);
    });
    const isInTime = await settlesWithin(answering, LONGER_WAITS_MS[method] ?? ANSWER_WAIT_MS);
    this.waiting.delete(id);
    if (!isInTime) throw new ToolError('timeout', 'The browser gave no answer in time. Read the page, then try again.');
    const answer = await answering;
    if (!answer)
      throw new ToolError('browser_unavailable', 'The browser ended during the call. It opens again at the next.');
    if (answer.error === undefined) return answer.value as ReturnType<WindowApi[Method]>;
    if (answer.isDiskFull) throw noRoomForFile(clip(answer.error, 200));
    throw new ToolError(
      'page_error',
      `The browser refused (${clip(answer.error, 200)}). Read the page, then try again.`,
    );
  }

  close(): void {
    this.stopListening();
    this.socket?.destroy();
  }

  private stopListening(): void {
    this.server.close();
    rmSync(this.folder, { recursive: true, force: true });
  }

  private takeIn(message: WindowMessage): void {
    if (message.type === 'answer') this.waiting.get(message.id)?.(message);
    else this.onEvent(message);
  }
}
