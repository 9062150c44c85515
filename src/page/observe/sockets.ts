/** Logs WebSockets and their messages. */

import { clip } from '../../common/text.ts';
import { listen, wrapConstructor, wrapMethod } from '../natives.ts';
import { describeBytes, LoggedRequest, shownBody } from './network-log.ts';

const MAX_MESSAGE_CHARS = 1000;
/** A ticker would crowd all else out of the events that wait for the daemon. */
const MAX_PER_SECOND = 20;

type Note = (direction: 'sent' | 'received', data: unknown) => void;

const sockets = new WeakMap<WebSocket, Note>();

function follow(socket: WebSocket): Note {
  const isOpen = socket.readyState === WebSocket.OPEN;
  const request = new LoggedRequest('websocket', 'GET', socket.url, isOpen ? { status: 101 } : {});
  let [second, count, skipped] = [0, 0, 0];
  const note: Note = (direction, data) => {
    const at = Date.now();
    [second, count] = at - second < 1000 ? [second, count + 1] : [at, 1];
    if (count > MAX_PER_SECOND) {
      skipped++;
      return;
    }
    const after = skipped;
    skipped = 0;
    const report = (text = '') =>
      request.update({
        messages: [{ direction, at, data: clip(text, MAX_MESSAGE_CHARS), ...(after > 0 && { skippedBefore: after }) }],
      });
    if (typeof data === 'string') report(shownBody(data));
    else void describeBytes(new Blob([data as BlobPart])).then(report);
  };
  sockets.set(socket, note);
  listen(socket, 'open', () => request.finish({ status: 101 }));
  listen(socket, 'error', () => request.finish({ error: 'the connection failed' }));
  listen(socket, 'message', (event) => note('received', (event as MessageEvent).data), { capture: true });
  return note;
}

export function trackSockets(): void {
  wrapConstructor('WebSocket', (socket) => void follow(socket as WebSocket));
  // One that was opened before this script came is met at its first message.
  wrapMethod(WebSocket.prototype, 'send', (proceed, args, socket) => {
    proceed(...args);
    (sockets.get(socket) ?? follow(socket))('sent', args[0]);
  });
}
