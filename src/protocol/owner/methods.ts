/**
 * The dashboard's side of the owner API. Each area is an interface of methods that take one JSON object, and each
 * method is `POST /owner/<area>/<method>`, answering an `OwnerAnswer`.
 */
import type { Answer, PendingApproval, RunningTask } from './approval.ts';

export type BodyOf<Method> = Method extends (body: infer Body) => unknown ? Body : never;
export type ResultOf<Method> = Method extends (body: never) => infer Result ? Result : never;

export interface ApprovalsApi {
  tasks(body: object): RunningTask[];
  endTask(body: { id: string }): boolean;
  list(body: { unchecked?: boolean | undefined }): PendingApproval[];
  answer(body: { id: string; answer: Answer; inDashboard?: boolean | undefined }): PendingApproval;
}

export const REDEEM_ROUTE = '/redeem';
