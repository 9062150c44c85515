/** The middle of the pipeline: gate, wait for the browser, tool, settle. */

import { prefetchMatch } from '../../browser/core/locate.ts';
import { TabContext } from '../../browser/core/tab-channel.ts';
import { ensureOpen } from '../../browser/navigation/opening-tabs.ts';
import { gatherEvidence } from '../../browser/observe/evidence.ts';
import { hasCode } from '../../common/errors.ts';
import { clip } from '../../common/text.ts';
import type { AgentAtWork } from '../../protocol/window/messages.ts';
import type { Output, Services, Tool } from '../tool.ts';
import type { Arguments } from './arguments.ts';
import type { Call } from './call.ts';

const MAX_ACTION_CHARS = 1500;
const MIN_EVIDENCE_CHARS = 400;

type PageTool = Extract<Tool, { kind: 'page' }>;

export function runTool(...given: Parameters<typeof runInBrowser>): Promise<Output> {
  const [, , call, { browser }] = given;
  return call.locks.during(
    (task) => browser.logins.calls.during(task),
    () => browser.health.around(() => readAgainIfLost(...given)),
  );
}

/** A browser may die too shortly before a call for that to be known. Reading again repeats nothing. */
async function readAgainIfLost(...given: Parameters<typeof runInBrowser>): Promise<Output> {
  const [tool, , , { browser }] = given;
  const { launch } = browser;
  return runInBrowser(...given).catch((error) => {
    const wasLost = launch && browser.launch !== launch && hasCode(error, 'browser_unavailable');
    return wasLost && tool.effect === 'reads' ? runInBrowser(...given) : Promise.reject(error);
  });
}

async function runInBrowser(
  tool: Exclude<Tool, { kind: 'pipeline' }>,
  args: Arguments,
  call: Call,
  services: Services,
): Promise<Output> {
  const { browser, scope } = services;
  if (tool.kind === 'browser') {
    if (tool.permission) await scope.policy.demand(tool.permission);
    const output = await tool.run(services, args);
    call.tab = scope.agent.currentTab;
    return withLines(output, scope.remarks);
  }
  await browser.open();
  const { tabs } = browser;
  const named = typeof args.tab === 'string' ? tabs.named(args.tab) : undefined;
  const tab = named ?? (tool.page === 'opens' ? tabs.forNavigation(scope.agent) : tabs.currentOf(scope.agent));
  call.tab = tab;
  const context = new TabContext(browser, tab, scope);
  call.context = context;
  if (tool.page !== 'waits') context.refuseIfTakenOver();
  await ensureOpen(context, { reload: tool.page !== 'opens' });
  if (tool.page !== 'opens' && !tab.takeover) await browser.logins.pages?.beforeCall(context);
  const run = () =>
    call.locks.during(
      (task) => withSign(context, tool.effect === 'acts', task),
      () => runInPage(tool, args, call, services, context),
    );
  // A script may wait for what another call does, and a dialog may be what an action is stuck on.
  const takesTurns = tool.effect === 'acts' && !tool.returnsData;
  return takesTurns ? call.locks.during((task) => tab.actions.run(task, scope.signal), run) : run();
}

/** Shows the owner who is at work in the tab. */
async function withSign(
  { browser, tab, scope }: TabContext,
  isActing: boolean,
  run: () => Promise<void>,
): Promise<void> {
  const { tabStrip } = browser.abilities;
  const { handle } = tab;
  if (scope.agent.isOwner) return run();
  const call = { agent: scope.agent.name, until: Number.POSITIVE_INFINITY };
  tab.lastCall = call;
  // If the tab or the browser has gone, the call itself says so.
  const attend = (attendance: AgentAtWork | null) => handle && tabStrip?.attend(handle, attendance).catch(() => {});
  // It also gives the page the focus. The window takes it in before the driver's next command, which has further to go.
  void attend({ agent: scope.agent.name, isActing });
  return run().finally(() => {
    call.until = Date.now();
    void attend(null);
  });
}

async function runInPage(
  tool: PageTool,
  args: Arguments,
  call: Call,
  services: Services,
  context: TabContext,
): Promise<Output> {
  const { scope } = context;
  if (!tool.page && (tool.effect === 'acts' || tool.permission)) {
    if (typeof args.selector === 'string') prefetchMatch(context, args.selector);
    await context.top.current.ping();
    call.url = context.top.url;
    // An approval names the site to the owner.
    const mayAsk = tool.permission && !scope.policy.allows(tool.permission, context.top.site);
    const site = mayAsk ? await context.top.provenSite() : context.top.site;
    scope.policy.admit(site);
    const subject = await tool.touches?.({ ...services, context }, args);
    for (const url of new Set([site, subject?.url ?? site]))
      await scope.policy.demandToAct(url, { ...(subject?.claims && { claims: subject.claims }) });
    if (tool.permission) await scope.policy.demand(tool.permission, subject?.url ?? site, subject);
  }
  if (tool.effect === 'acts' && !context.tab.holder?.isConnected()) context.tab.holder = scope.agent;
  const output = await tool.run({ ...services, context }, args);
  if (!context.watch || tool.returnsData)
    return withLines(output, scope.remarks, Boolean(tool.returnsData) || tool.effect === 'reads');
  const word = output.pageAnswer === undefined ? output.text : '';
  const room = () => MAX_ACTION_CHARS - [word, ...scope.remarks, ''].join('\n').length;
  const lines = await gatherEvidence(context.watch, room());
  if (output.pageAnswer !== undefined) call.pageTool = { answer: output.pageAnswer, evidence: lines };
  const evidence = lines.join('\n');
  return withLines(output, [
    ...scope.remarks,
    ...(evidence ? [clip(evidence, Math.max(room(), MIN_EVIDENCE_CHARS))] : []),
  ]);
}

/** Lines follow an action's word, and stand apart from data. */
function withLines(output: Output, lines: string[], isData = false): Output {
  if (output.text === undefined || isData) return { ...output, notes: [...(output.notes ?? []), ...lines] };
  return { ...output, text: [output.text, ...lines].join('\n') };
}
