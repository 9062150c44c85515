/** The window's end of the socket to the daemon. */
import type { Pixels, WindowApi, WindowMessage, WindowRequest, WindowSetup } from '../protocol/window/messages.ts';
import { Gio, GLib } from './gi.ts';
import { promiseFrom } from './gjs-helpers.ts';

const ENOSPC = 28;
const EDQUOT = 122;

type Answer<Method extends keyof WindowApi> = Method extends 'snapshot'
  ? Pixels<GLib.Bytes>
  : ReturnType<WindowApi[Method]>;

export type WindowApiHandlers = {
  [Method in keyof WindowApi]: (...args: Parameters<WindowApi[Method]>) => Answer<Method> | Promise<Answer<Method>>;
};

export class DaemonLink {
  readonly setup: WindowSetup;
  private readonly connection: Gio.SocketConnection;
  private readonly input: Gio.DataInputStream;
  private readonly encoder = new TextEncoder();

  constructor(
    socketPath: string,
    private readonly onClose: () => void,
  ) {
    this.connection = new Gio.SocketClient({ enable_proxy: false }).connect(
      Gio.UnixSocketAddress.new(socketPath),
      null,
    );
    this.input = new Gio.DataInputStream({ base_stream: this.connection.get_input_stream(), buffer_size: 262_144 });
    this.setup = JSON.parse(this.input.read_line_utf8(null)[0] ?? '');
  }

  /** Written at once, so that the daemon has an event before the driver's answer to the command that caused it. */
  send(message: WindowMessage, bytes?: GLib.Bytes): void {
    try {
      const output = this.connection.get_output_stream();
      output.write_all(this.encoder.encode(`${JSON.stringify(message)}\n`), null);
      // As an array, a snapshot would be copied twice more.
      for (let sent = 0; bytes && sent < bytes.get_size(); )
        sent += output.write_bytes(bytes.new_from_bytes(sent, bytes.get_size() - sent), null);
    } catch {
      this.onClose();
    }
  }

  async serve(api: WindowApiHandlers): Promise<void> {
    for (;;) {
      const line = await promiseFrom(
        (done) => this.input.read_line_async(GLib.PRIORITY_DEFAULT, null, done),
        (result) => this.input.read_line_finish_utf8(result)[0],
      ).catch(() => null);
      if (line === null) return this.onClose();
      void this.answer(api, JSON.parse(line));
    }
  }

  private async answer(api: WindowApiHandlers, { id, method, args }: WindowRequest): Promise<void> {
    try {
      const value = await (api[method] as (...args: unknown[]) => unknown)(...args);
      const { bytes } = Object(value);
      if (bytes instanceof GLib.Bytes)
        this.send(
          { type: 'answer', id, value: { ...Object(value), bytes: undefined }, byteCount: bytes.get_size() },
          bytes,
        );
      else this.send({ type: 'answer', id, value });
    } catch (thrown) {
      const error = String(Object(thrown).message ?? thrown);
      // WebKit passes on only the system's words, which are in the owner's language.
      const isDiskFull = [ENOSPC, EDQUOT].some((code) => error.includes(GLib.strerror(code)));
      this.send({ type: 'answer', id, error, isDiskFull });
    }
  }
}
