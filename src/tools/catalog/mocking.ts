import { STATUS_CODES } from 'node:http';
import { z } from 'zod';
import type { AgentsRule } from '../../browser/core/overrides.ts';
import { admitScript, otherSignedInSites } from '../../browser/core/secrets-and-scripts.ts';
import type { TabContext } from '../../browser/core/tab-context.ts';
import { spreadOverrides } from '../../browser/observe/override-reach.ts';
import { parseUrl } from '../../common/address.ts';
import { ToolError } from '../../common/errors.ts';
import { webOriginOf } from '../../common/site.ts';
import { type Args, defineTool, json } from '../tool.ts';

const LATE =
  'On this browser, rules reach a page only after its first scripts. Requests that it makes as it loads may go to the real server; network_log marks the mocked ones.';

const answer = {
  status: z.int().min(200).max(599).optional(),
  body: z.string().max(2_000_000).optional(),
  content_type: z.string().max(200).optional(),
  headers: z.record(z.string(), z.union([z.string(), z.number()])).optional(),
  fail: z.boolean().optional(),
  delay_ms: z.int().min(0).max(600_000).optional(),
  times: z.int().min(1).max(1000).optional(),
};

/** An address as the browser will write it, so that `HTTP://Host` and `/a b` match. */
function patternOf(given: string): string {
  const url = given.trim().replace(/#.*/s, '');
  if (!/^(https?:\/\/|[/*])/i.test(url))
    throw new ToolError(
      'invalid_argument',
      'url must start with http, / or *, as in */api/items*. It has to match the whole address.',
    );
  const whole = /^https?:\/\/[^/*]+(\/|$)/i.test(url) ? parseUrl(url)?.href : undefined;
  return whole ?? url.replace(/[^!-~\p{Cs}]+/gu, encodeURI);
}

function headersOf({ body = '', content_type: type, headers = {} }: Args<typeof answer>): Record<string, string> {
  try {
    const all = new Headers(Object.entries(headers).map(([name, value]) => [name, String(value)]));
    const guess = /^\s*[[{]/.test(body) ? 'application/json' : 'text/plain; charset=utf-8';
    all.set('content-type', type ?? all.get('content-type') ?? guess);
    if (!all.has('content-length')) all.set('content-length', String(Buffer.byteLength(body)));
    // No page can read it from a real answer.
    all.delete('set-cookie');
    return Object.fromEntries(all);
  } catch {
    throw new ToolError('invalid_argument', 'A header has a name or a value that HTTP does not allow. Correct it.');
  }
}

/** A rule outlasts loads, and must not be a way to act on a site where scripts need the owner's leave. */
async function originToKeepTo({ scope, top }: TabContext): Promise<string | undefined> {
  if (scope.policy.allowsEverywhere('eval')) return undefined;
  const origin = webOriginOf(await top.provenSite())?.origin;
  if (origin) return origin;
  throw new ToolError(
    'denied',
    'Scripts are restricted on some sites, so a rule holds only for the site that it is set on. Navigate there first.',
  );
}

function describe({ rule, hits }: AgentsRule) {
  const { url, method, status, fails, delayMs, times, onlyOn, notOn } = rule;
  return {
    url,
    method,
    ...(fails ? { fail: true } : { status }),
    delay_ms: delayMs || undefined,
    times,
    only_on: onlyOn,
    not_on: notOn.length > 0 && !onlyOn ? notOn : undefined,
    hits,
  };
}

const mock = defineTool({
  name: 'mock',
  description:
    "Answer the tab's fetch and XHR calls that match url (* matches anything), across loads. Lists the rules; clear removes them.",
  result:
    'JSON `[{url, method, status, fail, delay_ms, times, hits}]`, newest first. `status` is 200 by default, and `fail` is a network error. `clear` removes the rules with that `url`, or all. See [Mocks](debugging.md#mocks).',
  effect: 'acts',
  worksWithoutPage: true,
  permission: 'eval',
  returnsData: 'public',
  input: {
    url: z.string().min(1).max(2000).optional(),
    method: z
      .string()
      .trim()
      .toUpperCase()
      .regex(/^[A-Z-]{1,20}$/, 'not a method such as POST')
      .optional(),
    ...answer,
    clear: z.boolean().optional(),
  },
  sendsWords: (args) => (args.url !== undefined && !args.clear) || Object.keys(args).some((name) => name in answer),
  onlyReads: ({ url, clear }) => url === undefined && !clear,
  async run(context, { url: given, method, clear, ...args }) {
    const overrides = context.tab.overrides;
    const url = given === undefined ? undefined : patternOf(given);
    const hasAnswer = Object.keys(args).some((name) => name in answer);
    if (url === undefined && hasAnswer)
      throw new ToolError('invalid_argument', 'url is missing. Give the pattern of the requests to answer.');
    const adds = url !== undefined && (hasAnswer || !clear);
    const { status = 200, body = '', fail: fails = false, delay_ms: delayMs = 0, times } = args;
    const rule = adds && {
      url,
      method,
      status,
      statusText: STATUS_CODES[status] ?? '',
      headers: headersOf(args),
      body,
      fails,
      delayMs,
      times,
      onlyOn: await originToKeepTo(context),
      notOn: otherSignedInSites(context),
    };
    if (rule) await admitScript(context);
    const count = overrides.mocks.length;
    if (clear)
      overrides.removeMocks(
        (each) => adds || (each.url === (url ?? each.url) && each.method === (method ?? each.method)),
      );
    if (clear && !adds && url !== undefined && overrides.mocks.length === count)
      throw new ToolError('not_found', 'No rule has that url. Call mock with no arguments to list them.');
    if (rule) overrides.addMock(context.scope.agent, rule);
    await spreadOverrides(context);
    return json(overrides.mocks.map(describe), ...(rule && !context.profile.backend?.runsScriptEarly ? [LATE] : []));
  },
});

export const mockingTools = [mock];
