/** Every request passes here first, before its body is read. No other code decides who may talk to the daemon. */
import { createHash, timingSafeEqual } from 'node:crypto';
import type { IncomingMessage } from 'node:http';
import { type FastifyInstance, type FastifyReply, fastify } from 'fastify';

export const LISTEN_ADDRESS = '127.0.0.1';
const MAX_BODY_BYTES = 8 * 1024 * 1024;
const OWN_NAMES = ['127.0.0.1', 'localhost', '[::1]'];

/** Options for the few routes that hold no secret, or check one themselves. Host and Origin are still checked. */
export const NO_CREDENTIAL = { config: { needsNoCredential: true } };

export interface Credentials {
  /** Opens `/mcp` and nothing else. */
  token: string;
  /** Opens everything but `/mcp`. */
  ownerKey: string;
}

export function guardedServer(credentials: Credentials): FastifyInstance {
  const refuse = (request: IncomingMessage, reply: FastifyReply, secret: string | undefined) => {
    const [status, error] = refusalOf(request, secret) ?? [];
    if (status === 401) reply.header('www-authenticate', 'Bearer');
    return status ? reply.code(status).send({ error }) : undefined;
  };
  const app = fastify({
    bodyLimit: MAX_BODY_BYTES,
    forceCloseConnections: true,
    requestTimeout: 60_000,
    // Bodies are checked with zod, so the build leaves Fastify's compilers out.
    schemaController: { compilersFactory: { buildValidator: noSchemas, buildSerializer: noSchemas } },
    // A path that can't be decoded reaches no hook.
    frameworkErrors: (error, request, reply: FastifyReply) =>
      refuse(request.raw, reply, credentials.ownerKey) ?? reply.code(400).send({ error: error.message }),
  });
  // By the route that matched, so that no spelling of a path reaches a route under the other credential.
  return app.addHook('onRequest', async ({ raw, routeOptions }, reply) => {
    const secret = routeOptions.url === '/mcp' ? credentials.token : credentials.ownerKey;
    return refuse(raw, reply, 'needsNoCredential' in routeOptions.config ? undefined : secret);
  });
}

function refusalOf({ headers, socket }: IncomingMessage, secret: string | undefined): [number, string] | undefined {
  const ownHosts = OWN_NAMES.map((name) => `${name}:${socket.localPort}`);
  if (!socket.remoteAddress?.startsWith('127.')) return [403, 'Only this machine may connect.'];
  // A site that points its own name at 127.0.0.1 still sends that name.
  if (!ownHosts.includes(headers.host?.toLowerCase() ?? '')) return [403, `Use the host ${ownHosts[0]}.`];
  if (headers.origin !== undefined && !ownHosts.some((host) => headers.origin === `http://${host}`)) {
    return [403, 'Web pages may not call this server.'];
  }
  const given = /^Bearer +(\S+)$/i.exec(headers.authorization ?? '')?.[1] ?? '';
  if (secret !== undefined && !timingSafeEqual(digest(given), digest(secret))) {
    return [401, 'The bearer token is missing or wrong. "mcp-browser token" prints the one for /mcp.'];
  }
  // Fastify holds bodies of unknown length to the same limit as it reads them.
  if (Number(headers['content-length']) > MAX_BODY_BYTES) return [413, 'The body is larger than 8 MB.'];
  return undefined;
}

/** Digests have one length, so the comparison takes the same time whatever was sent. */
function digest(text: string): Buffer {
  return createHash('sha256').update(text).digest();
}

function noSchemas(): never {
  throw new Error('Routes take no JSON schema.');
}
