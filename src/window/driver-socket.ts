/** WebKit's inspector server, through which the driver reaches this window. */
import { Gio, GLib } from './gi.ts';

const IPPROTO_TCP = 6;
const TCP_NODELAY = 1;
const SOL_SOCKET = 1;
const SO_ACCEPTCONN = 30;
const SO_BINDTOIFINDEX = 62;
const NO_INTERFACE = 0x7fffffff;
const INODE_COLUMN = 9;

/** A wrapper closes its descriptor when it is collected, and these are WebKit's. */
const wrappers: Gio.Socket[] = [];

/** Call once the driver has connected. WebKit does not give out the socket, but the pages' own are in another process. */
export function serveOnlyThisDriver(): void {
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
    // Else a small message waits until the last one is acknowledged, which the driver's side puts off for 40 ms.
    socket.set_option(IPPROTO_TCP, TCP_NODELAY, 1);
    if (socket.get_option(SOL_SOCKET, SO_ACCEPTCONN)[1]) turnAwayNewcomers(socket);
  }
  descriptors.close(null);
}

/** The server takes commands from any local user. Closing its socket would make WebKit's loop spin. */
function turnAwayNewcomers(listener: Gio.Socket): void {
  try {
    listener.set_option(SOL_SOCKET, SO_BINDTOIFINDEX, NO_INTERFACE);
  } catch (error) {
    // Linux before 5.7 lets only root do this.
    logError(error as object, "The inspector's port stays open");
  }
}
