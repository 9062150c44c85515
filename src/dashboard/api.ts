/** Calls to the daemon, under the owner key. */
import { messageOf } from '../common/errors.ts';
import type { OwnerAnswer } from '../protocol/owner/command-line-api.ts';
import { type BodyOf, REDEEM_ROUTE, type ResultOf } from '../protocol/owner/methods.ts';

/** Session storage belongs to this port and this tab. A cookie would go to every port. */
const KEY_NAME = 'owner-key';
const ANSWER_WAIT_MS = 70_000;

export type Client<Api> = { [Name in keyof Api]: (body: BodyOf<Api[Name]>) => Promise<ResultOf<Api[Name]>> };

function post(path: string, body: unknown): Promise<Response> {
  return fetch(path, {
    method: 'POST',
    headers: { 'content-type': 'application/json', authorization: `Bearer ${sessionStorage.getItem(KEY_NAME)}` },
    body: JSON.stringify(body),
    signal: AbortSignal.timeout(ANSWER_WAIT_MS),
  });
}

/** Trades the one-time link that this page was opened by for the key. Gives the problem if there is no key. */
export async function signIn(): Promise<string | undefined> {
  const code = /^#link=(.+)/.exec(location.hash)?.[1];
  if (code) {
    history.replaceState(null, '', '/');
    const { key, error } = await post(REDEEM_ROUTE, { code }).then(
      (response) => response.json(),
      (thrown) => ({ error: messageOf(thrown) }),
    );
    if (key) sessionStorage.setItem(KEY_NAME, key);
    else if (!sessionStorage.getItem(KEY_NAME)) return error;
  }
  return sessionStorage.getItem(KEY_NAME) ? undefined : 'This page opens only by a one-time link.';
}

export function apiClient<Api>(area: string): Client<Api> {
  const call = async (method: string, body: unknown) => {
    const response = await post(`/owner/${area}/${method}`, body).catch(() => {
      throw new Error('The daemon does not answer. Start it with "mcp-browser start".');
    });
    if (response.status === 401) throw new Error('The daemon has another key now. Run "mcp-browser open" again.');
    const answer: OwnerAnswer<unknown> | { error: string } = await response.json();
    if ('result' in answer) return answer.result;
    throw new Error('refusal' in answer ? answer.refusal : answer.error);
  };
  return new Proxy({} as Client<Api>, { get: (_, method) => (body: unknown) => call(String(method), body) });
}
