import type { FastifyInstance } from 'fastify';
import { z } from 'zod';
import type { Logins } from '../browser/state/logins/logins.ts';
import { OWNER_ROUTES } from '../protocol/owner/command-line-api.ts';
import { loginData } from '../store/logins/login-format.ts';
import { ownerRoute } from './owner-routes.ts';

/** The owner's routes for saved logins. None of them gives out a value. */
export function loginRoutes(app: FastifyInstance, logins: Logins): void {
  ownerRoute(app, OWNER_ROUTES.listLogins, z.unknown(), () => logins.list());
  ownerRoute(app, OWNER_ROUTES.importLogins, loginData, (data) => logins.import(data));
  ownerRoute(app, OWNER_ROUTES.forgetLogin, z.object({ site: z.string() }), ({ site }) => logins.forget(site));
}
