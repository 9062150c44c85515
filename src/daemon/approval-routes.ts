import type { FastifyInstance } from 'fastify';
import { z } from 'zod';
import { ANSWERS } from '../common/approval.ts';
import { OWNER_ROUTES } from '../common/owner-api.ts';
import type { Approvals } from '../gate/approvals.ts';
import { ownerRoute } from './owner-routes.ts';

const answerBody = z.object({ id: z.string(), answer: z.enum(ANSWERS) });

export function approvalRoutes(app: FastifyInstance, approvals: Approvals): void {
  ownerRoute(app, OWNER_ROUTES.listApprovals, z.unknown(), () => approvals.pending());
  ownerRoute(app, OWNER_ROUTES.answerApproval, answerBody, ({ id, answer }) =>
    approvals.decide(id, answer, 'the owner, on the command line'),
  );
}
