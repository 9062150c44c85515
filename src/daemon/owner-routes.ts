import type { FastifyInstance } from 'fastify';
import { z } from 'zod';
import { messageOf } from '../common/errors.ts';
import { OWNER_ROUTES, type OwnerAnswer, type OwnerStatus, SHELL_NAME } from '../protocol/owner/command-line-api.ts';
import type { Shells } from './shells.ts';

const callBody = z.object({
  wantsData: z.boolean().optional(),
  tool: z.string(),
  arguments: z.unknown().optional(),
  as: z.string().regex(SHELL_NAME).optional(),
});

interface Options {
  shells: Shells;
  status(): OwnerStatus;
  reloadToken(): Promise<void>;
  stop(): void;
}

/** What the command line asks of a running daemon. The guard lets only the owner key through to here. */
export function ownerRoutes(app: FastifyInstance, { shells, status, reloadToken, stop }: Options): void {
  app.get(OWNER_ROUTES.status, async () => status());
  app.post(OWNER_ROUTES.call, async (request, reply) => {
    const body = callBody.safeParse(request.body).data;
    if (!body) return reply.code(400).send({ error: 'The body must be {"tool": …, "arguments": …}.' });
    const cancellation = new AbortController();
    reply.raw.once('close', () => cancellation.abort());
    return shells.call(body, cancellation.signal);
  });
  app.post(OWNER_ROUTES.reloadToken, async () => {
    await reloadToken();
    return {};
  });
  app.post(OWNER_ROUTES.stop, async (_, reply) => {
    reply.raw.once('close', stop);
    return {};
  });
}

/** A route that answers a result, or a refusal for the owner to read. */
export function ownerRoute<Body>(
  app: FastifyInstance,
  path: string,
  schema: z.ZodType<Body>,
  run: (body: Body) => unknown,
): void {
  app.post(path, async (request, reply): Promise<OwnerAnswer<unknown>> => {
    const body = schema.safeParse(request.body);
    if (!body.success)
      return reply.code(400).send({ error: `The body is wrong: ${z.prettifyError(body.error).slice(0, 300)}` });
    try {
      return { result: (await run(body.data)) ?? null };
    } catch (error) {
      return { refusal: messageOf(error) };
    }
  });
}
