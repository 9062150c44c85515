/**
 * WebKit's socket to its driver holds a small message back until the last one is acknowledged, and the driver's side puts
 * that off for 40 ms. So every answer that follows an event, as in each load, would come that much later.
 */
import { Gio, GLib } from './gi.ts';

const IPPROTO_TCP = 6;
const TCP_NODELAY = 1;
const INODE_COLUMN = 9;

/** A wrapper closes its descriptor when it is collected, and these are WebKit's. */
const wrappers: Gio.Socket[] = [];

/** Call once the driver has connected. WebKit does not give out the socket, but the pages' own are in another process. */
export function answerDriverWithoutDelay(): void {
  const table = new TextDecoder().decode(GLib.file_get_contents('/proc/self/net/tcp')[1]);
  const links = new Set(table.split('\n').map((row) => `socket:[${row.trim().split(/\s+/)[INODE_COLUMN]}]`));
  const descriptors = Gio.File.new_for_path('/proc/self/fd').enumerate_children(
    'standard::name,standard::symlink-target',
    Gio.FileQueryInfoFlags.NOFOLLOW_SYMLINKS,
    null,
  );
  for (let entry = descriptors.next_file(null); entry; entry = descriptors.next_file(null)) {
    if (!links.has(entry.get_symlink_target() ?? '')) continue;
    const socket = Gio.Socket.new_from_fd(Number(entry.get_name()));
    wrappers.push(socket);
    socket.set_option(IPPROTO_TCP, TCP_NODELAY, 1);
  }
  descriptors.close(null);
}
