import { z } from 'zod';
import type { CallScope } from '../../browser/core/call-scope.ts';
import { DONE, fellShort } from '../../browser/core/findings.ts';
import { readOutline } from '../../browser/core/frame-tree.ts';
import type { TabContext } from '../../browser/core/tab-context.ts';
import { openExternally } from '../../browser/navigation/external-links.ts';
import type { Load } from '../../browser/navigation/load-result.ts';
import * as loads from '../../browser/navigation/loads.ts';
import { loginHooksOf } from '../../browser/navigation/login-hooks.ts';
import { refuseToLoseWork } from '../../browser/navigation/unsaved-work.ts';
import { reportOn } from '../../browser/perform.ts';
import { opensInBrowser, parseAddress, withoutFragment } from '../../common/address.ts';
import { orRefusal } from '../../common/errors.ts';
import { NOTHING_VISIBLE } from '../../common/gaps.ts';
import { maskUserInfo } from '../../common/redact.ts';
import { type Answer, defineTool, text } from '../tool.ts';

const LOAD_RESULT = 'As `navigate`.';

export const address = z.string().min(1).max(2_000_000);

/** Reads an address, and fails unless the owner lets agents load it. */
export async function permittedUrl({ policy, settings }: CallScope, input: string, from?: string): Promise<URL> {
  const url = parseAddress(input, settings.search_url);
  await policy.demandToLoad(url, from);
  await policy.demandToName(url);
  return url;
}

export async function open(context: TabContext, url: URL, timeoutMs?: number): Promise<Answer> {
  return opensInBrowser(url)
    ? answerFor(await loads.navigate(context, url, timeoutMs))
    : text(await openExternally(context, url.href));
}

/** With no new page, the steps that follow would act on the old one. */
async function answerFor({ ending, text, watch }: Load): Promise<Answer> {
  return { text, verdict: ending === 'no page' ? fellShort(text) : DONE, report: await reportOn(watch) };
}

async function traverse(context: TabContext, way: 'back' | 'forward'): Promise<Answer> {
  await refuseToLoseWork(context, way, way);
  return answerFor(await loads.traverse(context, way));
}

function outlineAfterLoad({ top }: TabContext): Promise<string> {
  const reading = readOutline(top, {}).then(({ text }) => text || NOTHING_VISIBLE);
  return orRefusal('The outline was not read.', reading);
}

const navigate = defineTool({
  name: 'navigate',
  description:
    'Load a URL or domain, or search for words. Waits for the page. outline: also read it, as accessibility_tree.',
  result:
    'The final URL, the title and, where the engine tells it, the HTTP status. A failed load is `navigation_failed`. `timeout_ms` is 30,000 by default. With `outline`, a further block is what `accessibility_tree` would give.',
  effect: 'acts',
  core: true,
  page: 'opens',
  input: { url: address, outline: z.boolean().optional(), timeout_ms: z.int().min(1).max(600_000).optional() },
  async run(context, { url, outline, timeout_ms }) {
    const target = await permittedUrl(context.scope, url, context.tab.site);
    const staysInPage =
      !opensInBrowser(target) ||
      (target.href.includes('#') && withoutFragment(target.href) === withoutFragment(context.tab.url));
    if (!staysInPage) await refuseToLoseWork(context, `navigate ${target}`);
    const answer = await open(context, target, timeout_ms);
    return { ...answer, outline: outline ? await outlineAfterLoad(context) : undefined };
  },
});

const back = defineTool({
  name: 'back',
  description: 'Go back one page.',
  result: LOAD_RESULT,
  effect: 'acts',
  core: true,
  page: 'leaves',
  input: {},
  run: (context) => traverse(context, 'back'),
});

const forward = defineTool({
  name: 'forward',
  description: 'Go forward one page.',
  result: LOAD_RESULT,
  effect: 'acts',
  page: 'leaves',
  input: {},
  run: (context) => traverse(context, 'forward'),
});

const reload = defineTool({
  name: 'reload',
  description: 'Load the page again, also one that is gone.',
  result: LOAD_RESULT,
  effect: 'acts',
  worksWithoutPage: true,
  core: true,
  input: {},
  async run(context) {
    const { tab, scope } = context;
    if (tab.isPageGone && tab.url !== loads.WRITTEN_DOCUMENT) {
      await scope.policy.demandToAct(tab.url);
      const url = parseAddress(tab.url, scope.settings.search_url);
      await scope.policy.demandToLoad(url);
      return open(context, url);
    }
    await refuseToLoseWork(context, 'reload');
    await loginHooksOf(context)?.prepare(context, tab.url);
    return answerFor(await loads.reload(context));
  },
});

async function admittedTab(context: TabContext) {
  await context.top.current.ping();
  const { tab, top, scope } = context;
  scope.policy.admit(tab.isPageGone ? tab.site : top.site);
  if (tab.isPageGone) scope.remarks.push('That page is gone. Call reload to request its address again.');
  return tab;
}

const currentUrl = defineTool({
  name: 'current_url',
  description: "The page's URL.",
  result: 'The bare text.',
  effect: 'reads',
  worksWithoutPage: true,
  isWholeWhileLoading: true,
  input: {},
  run: async (context) => text(maskUserInfo((await admittedTab(context)).url)),
});

const currentTitle = defineTool({
  name: 'current_title',
  description: "The page's title.",
  result: 'The bare text.',
  effect: 'reads',
  worksWithoutPage: true,
  isWholeWhileLoading: true,
  input: {},
  run: async (context) => text((await admittedTab(context)).title),
});

export const navigationTools = [navigate, back, forward, reload, currentUrl, currentTitle];
