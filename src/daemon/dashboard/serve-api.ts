import type { FastifyInstance } from 'fastify';
import type { z } from 'zod';
import type { BodyOf, ResultOf } from '../../protocol/owner/methods.ts';
import { ownerRoute } from '../owner-routes.ts';

/** Each method's schema and what it does. What it throws is shown to the owner. */
export type Methods<Api> = {
  [Name in keyof Api]: [
    schema: z.ZodType<BodyOf<Api[Name]>>,
    run: (body: BodyOf<Api[Name]>) => ResultOf<Api[Name]> | Promise<ResultOf<Api[Name]>>,
  ];
};

export function serveApi<Api>(app: FastifyInstance, area: string, methods: Methods<Api>): void {
  for (const name of Object.keys(methods) as (keyof Api & string)[]) {
    const [schema, run] = methods[name];
    ownerRoute(app, `/owner/${area}/${name}`, schema, run);
  }
}
