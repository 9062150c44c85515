// Preloaded into the daemon: writes the target of each connection that it attempts to STAND_IN_CONNECTIONS.
import { appendFileSync } from 'node:fs';
import { Socket } from 'node:net';

const { connect } = Socket.prototype;
Socket.prototype.connect = function (...args) {
  const [{ host, port }] = args.flat();
  appendFileSync(process.env.STAND_IN_CONNECTIONS, `${host}:${port}\n`);
  return connect.apply(this, args);
};
