/** Operations on all clients at once, for the command line and the dashboard. */
import { messageOf } from '../common/errors.ts';
import type { ClientState, TokenReport } from '../protocol/owner/settings-api.ts';
import type { Paths } from '../store/disk/paths.ts';
import { CLIENTS, isInstalled } from './clients.ts';
import { Registrar } from './registrar.ts';

/** Each known client's state. `problem` says what is wrong with it, and the fix. */
export function inspectClients(paths: Paths): ClientState[] {
  const registrar = new Registrar(paths);
  return CLIENTS.flatMap((client) => registrar.targetsOf(client)).map((target) => {
    const { client, path } = target;
    const known = { client: client.name, path, installed: isInstalled(client) };
    try {
      const { transport = null, outOfDate } = registrar.inspect(target);
      const flags = [
        transport === 'stdio' && client.http && '--stdio',
        !client.files().includes(path) && `--config ${JSON.stringify(path)}`,
      ];
      const fix = ['mcp-browser register', client.name, ...flags.filter(Boolean)].join(' ');
      const problem = outOfDate.length > 0 ? `out of date (${outOfDate.join(', ')}); run: ${fix}` : null;
      return { ...known, registered: transport !== null, transport, outOfDate, problem };
    } catch (error) {
      return { ...known, registered: false, transport: null, outOfDate: [], problem: messageOf(error) };
    }
  });
}

/** Gives the new token to every client that holds the old one. */
export function distributeToken(paths: Paths, oldToken: string | undefined): TokenReport[] {
  const registrar = new Registrar(paths);
  return registrar.targetsHolding(oldToken).flatMap((target) => {
    const { name } = target.client;
    try {
      const { transport, port } = registrar.inspect(target);
      if (transport !== 'http') return [];
      registrar.register(target, 'http', port);
      return { isFresh: true, message: `${name} has the new token (${target.path}); restart it.` };
    } catch (error) {
      return { isFresh: false, message: `${name} still has the old token: ${messageOf(error)}` };
    }
  });
}
