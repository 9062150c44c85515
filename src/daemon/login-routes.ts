import type { FastifyInstance } from 'fastify';
import { z } from 'zod';
import { messageOf } from '../common/errors.ts';
import { type LoginsAnswer, OWNER_ROUTES } from '../common/owner-api.ts';
import type { Logins } from '../safari/logins/logins.ts';
import { loginData } from '../store/login-format.ts';

/** The owner's routes for saved logins. None of them gives out a value. */
export function loginRoutes(app: FastifyInstance, logins: Logins): void {
  const route = <Body>(path: string, schema: z.ZodType<Body>, shape: string, run: (body: Body) => unknown) =>
    app.post(path, async (request, reply): Promise<LoginsAnswer<unknown>> => {
      const body = schema.safeParse(request.body);
      if (!body.success) return reply.code(400).send({ error: `The body must be ${shape}.` });
      try {
        return { result: (await run(body.data)) ?? null };
      } catch (error) {
        return { refusal: messageOf(error) };
      }
    });
  route(OWNER_ROUTES.listLogins, z.unknown(), '{}', () => logins.list());
  route(OWNER_ROUTES.importLogins, loginData, '{"cookies": […], "storage": […]}', (data) => logins.import(data));
  route(OWNER_ROUTES.forgetLogin, z.object({ site: z.string() }), '{"site": …}', ({ site }) => logins.forget(site));
}
