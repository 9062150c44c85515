import type { FastifyInstance, FastifyReply } from 'fastify';
import { z } from 'zod';
import { messageOf, UsageError } from '../common/errors.ts';
import type { ShellOutput } from '../protocol/owner/command-line-api.ts';
import { OWNER_ROUTES, type OwnerAnswer, type OwnerStatus, SHELL_NAME } from '../protocol/owner/command-line-api.ts';
import type { Paths } from '../store/disk/paths.ts';
import { DownloadsFolder } from '../store/outputs/downloads-folder.ts';
import { readCommand } from '../tools/shell/command.ts';
import { shellOutput } from '../tools/shell/output.ts';
import type { Shells } from './shells.ts';
import { statusOutput } from './status-output.ts';

const callBody = z.object({
  wantsData: z.boolean().optional(),
  tool: z.string(),
  arguments: z.unknown().optional(),
  as: z.string().regex(SHELL_NAME).optional(),
});

const commandBody = z.object({ words: z.array(z.string()), variables: z.record(z.string(), z.string()) });

interface Options {
  shells: Shells;
  paths: Paths;
  warn(message: string): void;
  status(): OwnerStatus;
  reloadToken(): Promise<void>;
  stop(): void;
}

/** What the command line asks of a running daemon. The guard lets only the owner key through to here. */
export function ownerRoutes(app: FastifyInstance, { shells, paths, warn, status, reloadToken, stop }: Options): void {
  app.get(OWNER_ROUTES.status, async () => status());
  app.post(OWNER_ROUTES.call, async (request, reply) => {
    const body = callBody.safeParse(request.body).data;
    if (!body) return reply.code(400).send({ error: 'The body must be {"tool": …, "arguments": …}.' });
    return shells.call(body, whenClosed(reply), noticesTo(reply));
  });

  // For the quick entry, which leaves all reading and wording to the daemon.
  app.post(OWNER_ROUTES.command, async (request, reply): Promise<ShellOutput> => {
    const {
      words: [name, ...words],
      variables,
    } = commandBody.parse(request.body);
    if (name === 'status') return statusOutput(paths, status(), words.includes('--json'), variables);
    try {
      const command = await readCommand(words, () =>
        Promise.reject(new UsageError('The daemon has no standard input.')),
      );
      if ('help' in command) return { lines: [command.help], notes: [], exitCode: 0 };
      const { options, ...call } = command;
      const result = await shells.call(
        { ...call, as: options.as, wantsData: options.json },
        whenClosed(reply),
        noticesTo(reply),
      );
      return await shellOutput(call.tool, result, options, new DownloadsFolder(paths.downloads, warn));
    } catch (error) {
      return { lines: [], notes: [`mcp-browser: ${messageOf(error)}`], exitCode: error instanceof UsageError ? 2 : 1 };
    }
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

function whenClosed(reply: FastifyReply): AbortSignal {
  const closed = new AbortController();
  reply.raw.once('close', () => closed.abort());
  return closed.signal;
}

/** An interim answer, which the shell prints while the call goes on. */
function noticesTo({ raw }: FastifyReply): (message: string) => void {
  return (message) =>
    raw.writeEarlyHints({ link: '</>; rel=help', notice: encodeURIComponent(message.toWellFormed()) });
}
