import { request } from 'node:http';
import { messageOf, SetupError } from '../common/errors.ts';
import { OWNER_ROUTES } from '../protocol/owner/command-line-api.ts';
import type { Paths } from '../store/disk/paths.ts';
import type { DaemonRecord } from '../store/records/daemon-record.ts';
import { ensureKey, openSecrets } from '../store/secrets/secrets.ts';
import { emit } from './emit.ts';

const USUAL_WAIT_MS = 65_000;
export const SHORT_WAIT_MS = 5000;

/** One request under the owner key. Through node:http, which no proxy variable can redirect. */
export function send<Answer>(
  paths: Paths,
  { pid, port }: DaemonRecord,
  route: keyof typeof OWNER_ROUTES,
  body: object,
  waitMs = USUAL_WAIT_MS,
): Promise<Answer> {
  const method = route === 'status' ? 'GET' : 'POST';
  const headers = {
    authorization: `Bearer ${ensureKey(openSecrets(paths), 'owner-key')}`,
    'content-type': 'application/json',
  };
  return new Promise<{ status: number | undefined; text: string }>((resolve, reject) => {
    const sent = request(
      { host: '127.0.0.1', port, path: OWNER_ROUTES[route], method, headers, agent: false, timeout: waitMs },
      (response) => {
        const chunks: Buffer[] = [];
        response.on('data', (chunk) => chunks.push(chunk)).on('error', reject);
        response.on('end', () => resolve({ status: response.statusCode, text: Buffer.concat(chunks).toString() }));
      },
    );
    sent.on('timeout', () => sent.destroy(new Error(`nothing came in ${waitMs / 1000} s`))).on('error', reject);
    sent.on('information', ({ headers }) =>
      emit({ lines: [], notes: [decodeURIComponent(String(headers.notice))], exitCode: 0 }),
    );
    sent.end(method === 'GET' ? undefined : JSON.stringify(body));
  })
    .then(({ status, text }) => {
      const answer = JSON.parse(text);
      if (status !== 200) throw new Error(answer.message ?? answer.error, { cause: status });
      return answer;
    })
    .catch((error) => {
      throw new SetupError(
        `The daemon (pid ${pid}) did not answer (${messageOf(error)}); try "mcp-browser stop", then start it again.`,
        { cause: error.cause },
      );
    });
}
