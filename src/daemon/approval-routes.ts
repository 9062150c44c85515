import type { FastifyInstance } from 'fastify';
import { z } from 'zod';
import type { Approvals } from '../gate/approvals.ts';
import type { Tasks } from '../gate/tasks.ts';
import { ANSWERS } from '../protocol/owner/approval.ts';
import type { ApprovalsApi } from '../protocol/owner/methods.ts';
import { serveApi } from './dashboard/serve-api.ts';

const CHECK_EVERY_MS = 3000;

export function approvalRoutes(app: FastifyInstance, approvals: Approvals, tasks: Tasks): void {
  let checkedAt = 0;
  /** Checking an approval asks its tab, which is too much for every poll of the dashboard. */
  const checkNowAndThen = () => {
    if (Date.now() - checkedAt > CHECK_EVERY_MS) {
      checkedAt = Date.now();
      void approvals.pending();
    }
    return approvals.unanswered.map(({ view }) => view);
  };
  serveApi<ApprovalsApi>(app, 'approvals', {
    tasks: [z.object({}), () => tasks.running()],
    endTask: [z.object({ id: z.string() }), ({ id }) => tasks.end(id)],
    list: [
      z.object({ unchecked: z.boolean().optional() }),
      ({ unchecked }) => (unchecked ? checkNowAndThen() : approvals.pending()),
    ],
    answer: [
      z.object({ id: z.string(), answer: z.enum(ANSWERS), inDashboard: z.boolean().optional() }),
      ({ id, answer, inDashboard }) =>
        approvals.decide(id, answer, `the owner, ${inDashboard ? 'in the dashboard' : 'on the command line'}`),
    ],
  });
}
