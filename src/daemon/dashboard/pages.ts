/** The dashboard's files, which hold no secret, and the one-time links that let it in. */
import { randomBytes } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import type { Socket } from 'node:net';
import type { FastifyInstance } from 'fastify';
import { z } from 'zod';
import { BoundedMap } from '../../common/bounded-map.ts';
import { OWNER_ROUTES } from '../../protocol/owner/command-line-api.ts';
import { REDEEM_ROUTE } from '../../protocol/owner/methods.ts';
import { bundlePath } from '../../system/product.ts';
import { NO_CREDENTIAL } from '../guard.ts';
import { ownerRoute } from '../owner-routes.ts';

const LINK_LIFE_MS = 120_000;
const HEADERS = {
  'content-security-policy':
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src data: blob:; media-src blob:; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
  'x-frame-options': 'DENY',
  'x-content-type-options': 'nosniff',
  'cross-origin-opener-policy': 'same-origin',
  'cross-origin-resource-policy': 'same-origin',
  'referrer-policy': 'same-origin',
  'cache-control': 'no-store',
};
const ICON =
  "data:image/svg+xml,%3Csvg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 16 16'%3E%3Ccircle cx='8' cy='8' r='6' fill='none' stroke='%237c4dff' stroke-width='3'/%3E%3C/svg%3E";
const PAGE = `<!doctype html><html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<title>mcp-browser</title><link rel="icon" href="${ICON}"><link rel="stylesheet" href="/dashboard.css">
<body><script type="module" src="/dashboard.js"></script>`;

export function dashboardPages(app: FastifyInstance, options: { origin(): string; ownerKey: string }): void {
  const file = (path: string, type: string, read: () => string | Buffer) =>
    app.get(path, NO_CREDENTIAL, async (_, reply) =>
      reply.headers(HEADERS).type(`${type}; charset=utf-8`).send(read()),
    );
  file('/', 'text/html', () => PAGE);
  file('/dashboard.js', 'text/javascript', () => readFileSync(bundlePath('dashboard')));
  file('/dashboard.css', 'text/css', () => readFileSync(bundlePath('dashboard').replace(/js$/, 'css')));

  const links = new BoundedMap<string, number>(20);
  ownerRoute(app, OWNER_ROUTES.makeLink, z.unknown(), () => {
    const code = randomBytes(32).toString('base64url');
    links.set(code, Date.now() + LINK_LIFE_MS);
    // A fragment is sent to no server, and so stands in no log.
    return `${options.origin()}/#link=${code}`;
  });
  app.post(REDEEM_ROUTE, { ...NO_CREDENTIAL, bodyLimit: 200 }, async (request, reply) => {
    const code = String(Object(request.body).code);
    if ((links.get(code) ?? 0) < Date.now() || isAnotherUsers(request.raw.socket)) {
      return reply.code(401).send({ error: 'This link has been used, or has expired.' });
    }
    links.delete(code);
    return reply.headers(HEADERS).send({ key: options.ownerKey });
  });
}

/** The link passes through a browser's command line, which other users can read. Linux tells whose a connection is. */
function isAnotherUsers({ remotePort = 0, localPort = 0 }: Socket): boolean {
  const hex = (port: number) => `:${port.toString(16).toUpperCase().padStart(4, '0')}`;
  return ['/proc/net/tcp', '/proc/net/tcp6']
    .filter(existsSync)
    .flatMap((table) => readFileSync(table, 'utf8').split('\n'))
    .map((line) => line.trim().split(/\s+/))
    .some(
      ([, from, to, state, , , , user]) =>
        from?.endsWith(hex(remotePort)) &&
        to?.endsWith(hex(localPort)) &&
        state === '01' &&
        Number(user) !== process.getuid?.(),
    );
}
