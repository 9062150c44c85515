import { z } from 'zod';
import { unlessInterrupted } from '../../browser/core/interruptions.ts';
import { waitFor as waitForConditions } from '../../browser/observe/conditions.ts';
import { handToOwner as handToUser } from '../../browser/owner/handing-over.ts';
import { ToolError } from '../../common/errors.ts';
import { maskUserInfo } from '../../common/redact.ts';
import { clip } from '../../common/text.ts';
import { definePipelineTool, defineTool, selector, text } from '../tool.ts';

const flag = z.boolean().optional();

const waitFor = defineTool({
  name: 'wait_for',
  description:
    'Wait until all given conditions hold: selector or text visible (or gone), url contains, page idle, network idle. With selector: its value, or count of matches.',
  result:
    '`matched`. It survives navigation. `text` ignores case. `value` is exact: a select has its label or value, and a checkbox `true` or `false`. `count` counts visible matches. `idle` means no change to the document for `idle_ms` once the work that actions started has ended, and `network_idle` no request. With `gone` and only `url`, it waits for the URL to stop matching.',
  effect: 'reads',
  isWholeWhileLoading: true,
  core: true,
  // A bare word could as well be a text.
  bare: [],
  input: {
    selector: selector.optional(),
    text: z.string().min(1).optional(),
    url: z.string().min(1).optional(),
    value: z.string().optional(),
    count: z.int().min(0).optional(),
    gone: flag,
    idle: flag,
    network_idle: flag,
    idle_ms: z.int().min(0).max(60_000).default(500),
    timeout_ms: z.int().min(0).max(3_600_000).default(10_000),
  },
  async run(context, args) {
    if (!(args.selector || args.text || args.url || args.idle || args.network_idle)) {
      throw new ToolError(
        'invalid_argument',
        'There is nothing to wait for. Give selector, text, url, idle or network_idle.',
      );
    }
    if ((args.value ?? args.count) !== undefined && (!args.selector || args.gone))
      throw new ToolError(
        'invalid_argument',
        'value and count need a selector, and do not go with gone. Use count 0 for none.',
      );
    await waitForConditions(
      context,
      { ...args, networkIdle: args.network_idle, idleMs: args.idle_ms },
      args.timeout_ms,
    );
    return text('matched');
  },
});

const resume = definePipelineTool({
  name: 'resume',
  description: 'Wait for a call that answered in_progress or approval_pending, and get its result.',
  result: "That call's result, or `in_progress` or `approval_pending` again.",
  effect: 'acts',
  core: true,
  input: { id: z.string().min(1) },
});

const batch = definePipelineTool({
  name: 'batch',
  description: 'Run up to 25 tool calls in order. Stops at the first error.',
  result:
    "Each step's result. It stops at the first error, at a step that [fell short or is not verified](using.md#the-first-line), or at one that waits for approval, and says where; `resume` goes on from that step. A failed batch has that step's error in its first line. Each step is gated and logged like a call of its own.",
  effect: 'acts',
  input: {
    steps: z
      .array(z.strictObject({ tool: z.string(), arguments: z.record(z.string(), z.unknown()).optional() }))
      .min(1)
      .max(25),
  },
});

const askUser = defineTool({
  name: 'ask_user',
  description: 'Hand the tab to your user, as for a login or CAPTCHA, and wait until they hand it back.',
  result:
    '`handed back`, then the URL and title. `denied` if the user declines, and `not_found` if the tab is closed first. It answers `in_progress` meanwhile, and no agent can read the tab or act there. Navigation does not end it; a [long time without their input](dashboard.md#taking-over) does.',
  effect: 'acts',
  page: 'waits',
  isUnrecorded: true,
  returnsData: 'public',
  input: { message: z.string().trim().min(1).max(1000) },
  async run(context, { message }) {
    const { scope } = context;
    await handToUser(context, message);
    const { tab, top } = context;
    await tab.profile.loginMarks.settled;
    if (tab.isClosed) return text(`handed back\ntab ${tab.id} was closed`);
    if (tab.takeover) return text('handed back\nYour user has done that, and keeps the tab for another request.');
    await unlessInterrupted(top.current.ping());
    scope.policy.admit(tab.site);
    return text(`handed back\nurl: ${clip(maskUserInfo(tab.url), 2000)}\ntitle: ${tab.title}`);
  },
});

export const flowTools = [waitFor, askUser, batch, resume];
