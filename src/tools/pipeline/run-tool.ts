/** The middle of the pipeline: gate, wait for the browser, tool, settle. */

import { sawNothing } from '../../browser/core/findings.ts';
import type { Profile } from '../../browser/core/profile.ts';
import { refuseIfTakenOver } from '../../browser/core/tab.ts';
import type { TabContext } from '../../browser/core/tab-context.ts';
import { pageGone } from '../../browser/navigation/gone-pages.ts';
import { loginHooksOf } from '../../browser/navigation/login-hooks.ts';
import { ensureOpen, openProfile } from '../../browser/navigation/opening-tabs.ts';
import { noteUnsavedDownloads } from '../../browser/observe/download-claims.ts';
import { noteIfHidden } from '../../browser/observe/hidden-window.ts';
import { describeOverriddenLoad, spreadOverrides } from '../../browser/observe/override-reach.ts';
import { withAgentSign } from '../../browser/owner/agent-sign.ts';
import { hasCode, ToolError } from '../../common/errors.ts';
import type { Answer, Services, Tool } from '../tool.ts';
import type { Arguments } from './arguments.ts';
import type { Call } from './call.ts';

type TabTool = Extract<Tool, { kind: 'tab' }>;

export function runTool(...given: Parameters<typeof runInBrowser>): Promise<Answer> {
  const [tool, args, call, { browser }] = given;
  const profile = browser.profileFor(call.agent, tool.kind === 'tab' ? args.tab : args.id);
  // The others begin with a look that does nothing, and finds a dead browser as well as a check would.
  const needsCheck = tool.kind !== 'tab' || tool.page !== undefined;
  const run = async () => {
    await profile.loginMarks.settled;
    if (needsCheck) await browser.checkIfRested(profile);
    return browser.explainingLoss(profile, runAgainIfLost(profile, ...given));
  };
  return call.locks.during((task) => profile.calls.whileRunning(task), run);
}

/** A browser may die too shortly before a call for that to be known. A call that has only looked repeats nothing. */
async function runAgainIfLost(profile: Profile, ...given: Parameters<typeof runInBrowser>): Promise<Answer> {
  const [tool, , call] = given;
  const { backend } = profile;
  return runInBrowser(...given).catch((error) => {
    const wasLost = backend && profile.backend !== backend && hasCode(error, 'browser_unavailable');
    const hasOnlyLooked =
      tool.effect === 'reads' ||
      (tool.kind === 'tab' && !tool.page && (tool.isInput ? !call.hasActed : call.url === undefined));
    return wasLost && hasOnlyLooked ? runInBrowser(...given) : Promise.reject(error);
  });
}

async function runInBrowser(
  tool: Exclude<Tool, { kind: 'pipeline' }>,
  args: Arguments,
  call: Call,
  services: Services,
): Promise<Answer> {
  const { browser, scope } = services;
  const { tabs } = browser;
  if (tool.kind === 'browser') {
    if (tool.permission) await scope.policy.demand(tool.permission);
    const answer = await tool.run(services, args);
    call.tab = tabs.lastOf(scope.agent);
    return answer;
  }
  await openProfile(browser.profileFor(scope.agent, args.tab), scope);
  const named = typeof args.tab === 'string' ? tabs.named(args.tab) : undefined;
  const tab = named ?? (tool.page === 'opens' ? tabs.forNavigation(scope.agent) : tabs.currentOf(scope.agent));
  const context = browser.contextFor(tab, scope);
  call.tab = tab;
  call.context = context;
  if (tool.page !== 'waits') refuseIfTakenOver(tab, scope.agent);
  if (tab.isPageGone && !tool.page && !tool.worksWithoutPage) throw pageGone(context);
  await ensureOpen(context);
  if (tool.page !== 'opens' && !tab.takeover && !tab.isPageGone) await loginHooksOf(context)?.beforeCall(context);
  const run = () =>
    call.locks.during(
      (task) => withAgentSign(context, tool.effect === 'acts', task),
      () => runInTab(tool, args, call, context),
    );
  // A script may wait for what another call does, and a dialog may be what an action is stuck on.
  const takesTurns = tool.effect === 'acts' && !tool.returnsData;
  try {
    const answer = await (takesTurns ? call.locks.during((task) => tab.actions.run(task, scope.signal), run) : run());
    // The call has done its work, so a page that has moved on does not fail it.
    const breach = await noteOverrides(context).catch(() => undefined);
    noteIfHidden(context, answer.report !== undefined && sawNothing(answer.report));
    return { ...answer, breach, partial: whatIsPartial(tool, context) };
  } catch (error) {
    const [partial] = hasCode(error, 'not_found', 'ambiguous') ? whatIsPartial(tool, context) : [];
    throw partial && error instanceof ToolError ? new ToolError(error.code, `${error.message} ${partial}`) : error;
  } finally {
    if (tool.isInput) call.url ??= context.top.firstUrl;
    // Even an error may quote the page.
    for (const site of [...tab.sites, ...(tool.page === 'opens' ? [] : [context.top.firstUrl ?? ''])])
      scope.policy.noteRead(site, tab.profile.loginMarks);
    tab.memory.told.set(scope.agent, {
      doc: tab.doc,
      url: tab.url,
      at: tab.memory.lastReplyAt,
      wasLoading: context.top.isLeaving,
    });
    if (tool.effect === 'acts' && !tool.page && tool.name !== 'reload') tab.memory.warned = undefined;
    await noteUnsavedDownloads(context);
  }
}

function whatIsPartial(tool: TabTool, { top, scope }: TabContext): string[] {
  const [what] = scope.arriving;
  if ((tool.effect !== 'reads' && tool.name !== 'eval_js') || tool.isWholeWhileLoading) return [];
  if (top.isLeaving) return ['(Another page is still loading in place of this one.)'];
  return what ? [`(The page is still loading, so this may be only a part of it. It waits for ${what}.)`] : [];
}

async function noteOverrides(context: TabContext): Promise<string | undefined> {
  await spreadOverrides(context);
  const { lines, breach } = await describeOverriddenLoad(context);
  for (const line of lines) context.tab.notices.add(line);
  return breach;
}

async function runInTab(tool: TabTool, args: Arguments, call: Call, context: TabContext): Promise<Answer> {
  const { scope } = context;
  // With no rule that tells sites apart, the gate has nothing to say before the action's own first look.
  const asksItself = tool.isInput && !scope.policy.hasSiteRules;
  if (!tool.page && !asksItself && (tool.effect === 'acts' || tool.permission))
    await passGate(tool, args, call, context);
  else if (!tool.page && scope.policy.hasTask && !context.tab.isPageGone) {
    await context.top.current.ping();
    await scope.policy.demandToOpen(context.top.site);
  }
  if (tool.effect === 'acts') context.tab.claimFor(scope.agent);
  // Where a page can't be told now, the tool itself says why.
  if (tool.effect === 'acts') await spreadOverrides(context).catch(() => {});
  return tool.run(context, args);
}

/** Looks which page the tab shows, and asks the policy about the tool's use there. */
async function passGate(tool: TabTool, args: Arguments, call: Call, context: TabContext): Promise<void> {
  const { top } = context;
  const { policy } = context.scope;
  await top.current.ping();
  call.url = top.url;
  // An approval names the site to the owner.
  const mayAsk = tool.permission && !policy.allows(tool.permission, top.site);
  const site = mayAsk ? await top.provenSite() : top.site;
  policy.admit(site);
  const subject = await tool.touches?.(context, args);
  for (const url of new Set([site, subject?.url ?? site]))
    await policy.demandToAct(url, { ...(subject?.claims && { claims: subject.claims }) });
  if (tool.permission) await policy.demand(tool.permission, subject?.url ?? site, subject);
}
