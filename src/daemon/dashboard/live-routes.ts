import type { FastifyInstance } from 'fastify';
import { z } from 'zod';
import { OWNER } from '../../browser/core/agent.ts';
import { type LiveApi, TOOLBAR_TOOLS } from '../../protocol/owner/live-api.ts';
import type { Core } from '../core.ts';
import { serveApi } from './serve-api.ts';

const tab = z.string();
const fraction = z.number().min(0).max(1);
const place = { x: fraction, y: fraction };
const modifiers = z.array(z.enum(['ctrl', 'shift', 'alt', 'meta'])).max(4);
const ownerInput = z.discriminatedUnion('type', [
  z.object({ type: z.enum(['down', 'up', 'move']), ...place, modifiers }),
  z.object({ type: z.literal('wheel'), ...place, dx: z.number(), dy: z.number() }),
  z.object({ type: z.literal('key'), key: z.string().max(20), modifiers }),
  z.object({ type: z.literal('paste'), text: z.string().max(1_000_000) }),
  z.object({ type: z.literal('choose'), index: z.int().min(0) }),
]);

const done = async (task: Promise<unknown>) => task.then(() => null);

export function liveRoutes(
  app: FastifyInstance,
  parts: Pick<Core, 'browser' | 'liveView' | 'livePictures' | 'pipeline' | 'recorder' | 'library'>,
): void {
  const { browser, liveView: live, livePictures, pipeline } = parts;
  serveApi<LiveApi>(app, 'live', {
    state: [
      z.object({}),
      async () => ({
        ...(await live.state()),
        browser: browser.status(),
        isRecording: parts.recorder.isRecording,
        downloads: parts.library.downloads.latest,
      }),
    ],
    frame: [z.object({ stamp: z.string().optional() }), ({ stamp }) => livePictures.next(stamp)],
    choose: [z.object({ tab }), (body) => done(live.choose(body.tab))],
    toolbar: [
      z.object({ tool: z.enum(TOOLBAR_TOOLS), arguments: z.record(z.string(), z.string()) }),
      async (body) => {
        const run = (signal = new AbortController().signal) => pipeline.call(OWNER, body.tool, body.arguments, signal);
        const { tab: id } = body.arguments;
        const { code = 'ok', texts: [text = ''] = [] } = (await (id ? live.load(id, run) : run())) ?? {};
        // The rest of an error is advice for an agent.
        if (code !== 'ok' && code !== 'in_progress')
          throw new Error(
            text.slice(`${code}: `.length).replace(code === 'not_actionable' ? '' : /(?<=\.) [A-Z].*$/s, ''),
          );
        return null;
      },
    ],
    zoom: [z.object({ tab, direction: z.literal([1, 0, -1]) }), (body) => done(live.zoom(body.tab, body.direction))],
    find: [
      z.object({ tab, query: z.string().max(1000), index: z.int() }),
      (body) => live.find(body.tab, body.query, body.index),
    ],
    takeOver: [z.object({ tab }), (body) => done(live.takeOver(body.tab))],
    handBack: [
      z.object({ tab, request: z.int().optional(), declines: z.boolean().optional() }),
      (body) => done(live.handBack(body.tab, body.request, body.declines)),
    ],
    stop: [z.object({ tab }), (body) => done(live.stop(body.tab))],
    input: [
      z.object({ tab, events: z.array(ownerInput).max(200) }),
      async (body) => (await live.input(body.tab, body.events)) ?? null,
    ],
    answerDialog: [
      z.object({ tab, accepts: z.boolean(), text: z.string().max(10_000).optional() }),
      (body) => done(live.answerDialog(body.tab, body.accepts, body.text)),
    ],
    showWindow: [z.object({}), () => done(live.showWindow())],
  });
}
