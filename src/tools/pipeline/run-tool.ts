/** The middle of the pipeline: gate, wait for the browser, tool, settle. */

import { prefetchMatch } from '../../browser/core/locate.ts';
import type { Profile } from '../../browser/core/profile.ts';
import type { TabContext } from '../../browser/core/tab-context.ts';
import { refuseIfTakenOver, takeoverOf } from '../../browser/core/takeover.ts';
import { finishAction } from '../../browser/finish-action.ts';
import { loginHooksOf } from '../../browser/navigation/login-hooks.ts';
import { ensureOpen, openProfile } from '../../browser/navigation/opening-tabs.ts';
import { watchOf } from '../../browser/observe/action-watch.ts';
import { HIDDEN_WINDOW, noteIfHidden } from '../../browser/observe/hidden-window.ts';
import { warningOfEarlyRead } from '../../browser/observe/new-page.ts';
import { readAheadAfter } from '../../browser/observe/reading-ahead.ts';
import { describeOverriddenLoad, spreadOverrides } from '../../browser/observe/spreading-overrides.ts';
import { withAgentSign } from '../../browser/owner/agent-sign.ts';
import { expectingOwnerOnFailure } from '../../browser/owner/expecting-owner.ts';
import { hasCode } from '../../common/errors.ts';
import { clip } from '../../common/text.ts';
import type { Output, Services, Tool } from '../tool.ts';
import type { Arguments } from './arguments.ts';
import type { Call } from './call.ts';

const MAX_ACTION_CHARS = 1500;
const MIN_EVIDENCE_CHARS = 400;

type TabTool = Extract<Tool, { kind: 'tab' }>;

export function runTool(...given: Parameters<typeof runInBrowser>): Promise<Output> {
  const [tool, args, call, { browser }] = given;
  const profile = browser.profileFor(call.agent, tool.kind === 'tab' ? args.tab : args.id);
  // The others begin with a look that does nothing, and finds a dead browser as well as a check would.
  const needsCheck = tool.kind !== 'tab' || tool.page !== undefined;
  const run = async () => {
    if (needsCheck) await browser.checkIfRested(profile);
    return browser.explainingLoss(profile, runAgainIfLost(profile, ...given));
  };
  return call.locks.during((task) => profile.calls.whileRunning(task), run);
}

/** A browser may die too shortly before a call for that to be known. A call that has only looked repeats nothing. */
async function runAgainIfLost(profile: Profile, ...given: Parameters<typeof runInBrowser>): Promise<Output> {
  const [tool, , call] = given;
  const { backend } = profile;
  return runInBrowser(...given).catch((error) => {
    const wasLost = backend && profile.backend !== backend && hasCode(error, 'browser_unavailable');
    const hasOnlyLooked = tool.effect === 'reads' || (tool.kind === 'tab' && !tool.page && call.url === undefined);
    return wasLost && hasOnlyLooked ? runInBrowser(...given) : Promise.reject(error);
  });
}

async function runInBrowser(
  tool: Exclude<Tool, { kind: 'pipeline' }>,
  args: Arguments,
  call: Call,
  services: Services,
): Promise<Output> {
  const { browser, scope } = services;
  const { tabs } = browser;
  if (tool.kind === 'browser') {
    if (tool.permission) await scope.policy.demand(tool.permission);
    const output = await tool.run(services, args);
    call.tab = tabs.lastOf(scope.agent);
    return withLines(output, scope.remarks);
  }
  await openProfile(browser.profileFor(scope.agent, args.tab), scope);
  const named = typeof args.tab === 'string' ? tabs.named(args.tab) : undefined;
  const tab = named ?? (tool.page === 'opens' ? tabs.forNavigation(scope.agent) : tabs.currentOf(scope.agent));
  const context = browser.contextFor(tab, scope);
  call.tab = tab;
  call.context = context;
  if (tool.page !== 'waits') refuseIfTakenOver(tab, scope.agent);
  await ensureOpen(context, { reload: tool.page !== 'opens' });
  if (tool.page !== 'opens' && !takeoverOf(tab)) await loginHooksOf(context)?.beforeCall(context);
  const run = () =>
    call.locks.during(
      (task) => withAgentSign(context, tool.effect === 'acts', task),
      () => runInTab(tool, args, call, context),
    );
  // A script may wait for what another call does, and a dialog may be what an action is stuck on.
  const takesTurns = tool.effect === 'acts' && !tool.returnsData;
  const act = () => expectingOwnerOnFailure(context, run);
  const output = await (takesTurns ? call.locks.during((task) => tab.actions.run(task, scope.signal), act) : run());
  // The call has done its work, so a page that has moved on does not fail it.
  await noteOverrides(context).catch(() => {});
  noteIfHidden(context, output.text?.includes(HIDDEN_WINDOW) ?? false);
  readAheadAfter(context).catch(() => {});
  return output;
}

async function noteOverrides(context: TabContext): Promise<void> {
  await spreadOverrides(context);
  for (const line of await describeOverriddenLoad(context)) context.tab.notices.add(line);
}

async function runInTab(tool: TabTool, args: Arguments, call: Call, context: TabContext): Promise<Output> {
  const { scope } = context;
  if (!tool.page && (tool.effect === 'acts' || tool.permission)) await passGate(tool, args, call, context);
  if (tool.effect === 'acts') context.tab.claimFor(scope.agent);
  // Where a page can't be told now, the tool itself says why.
  if (tool.effect === 'acts') await spreadOverrides(context).catch(() => {});
  const output = await tool.run(context, args);
  const watch = watchOf(context);
  if (!watch || tool.returnsData)
    return withLines(output, scope.remarks, Boolean(tool.returnsData) || tool.effect === 'reads');
  const word = output.pageAnswer === undefined ? output.text : '';
  const room = () => MAX_ACTION_CHARS - [word, ...scope.remarks, ''].join('\n').length;
  const { lines, notes } = await finishAction(watch, room());
  if (output.pageAnswer !== undefined) call.pageTool = { answer: output.pageAnswer, evidence: lines };
  const evidence = lines.join('\n');
  const answer = { ...output, outline: await output.readOutline?.() };
  if (watch.sawNothing && output.textIfNothingChanged) answer.text = output.textIfNothingChanged;
  answer.notes = [...(output.notes ?? []), ...notes, ...(output.readOutline ? warningOfEarlyRead(watch) : [])];
  return withLines(answer, [
    ...scope.remarks,
    ...(evidence ? [clip(evidence, Math.max(room(), MIN_EVIDENCE_CHARS))] : []),
  ]);
}

/** Looks which page the tab shows, and asks the policy about the tool's use there. */
async function passGate(tool: TabTool, args: Arguments, call: Call, context: TabContext): Promise<void> {
  const { top } = context;
  const { policy } = context.scope;
  const selector = tool.firstSelector?.(args) ?? args.selector;
  if (typeof selector === 'string') prefetchMatch(context, selector, () => tool.lookAhead?.(context, args));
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

/** Lines follow an action's word, and stand apart from data. */
function withLines(output: Output, lines: string[], isData = false): Output {
  if (output.text === undefined || isData) return { ...output, notes: [...(output.notes ?? []), ...lines] };
  return { ...output, text: [output.text, ...lines].join('\n') };
}
