/** Keeps agents' scripts and the owner's logins and secrets out of each other's documents, whichever comes first. */

import { ToolError } from '../../common/errors.ts';
import { hostOf } from '../../common/origin-pattern.ts';
import { webOriginOf } from '../../common/site.ts';
import { registrableDomain } from '../../store/logins/registrable-domain.ts';
import type { BrowserEvents } from './events.ts';
import type { Tab } from './tab.ts';
import type { TabContext } from './tab-context.ts';

/** Call just before an agent's script is sent. */
export async function admitScript(context: TabContext): Promise<void> {
  const { tab, top, scope } = context;
  const secret = tabsInReach(context)
    .map((each) => each.memory.secretsByDoc.get(each.doc))
    .find(Boolean);
  const marks = context.profile.loginMarks;
  const [origin] = marks.originsIn(top.site);
  // A site may write a secret into any later page, or keep it in its storage.
  const kept = origin && marks.secretOf(registrableDomain(hostOf(origin)));
  const where = secret ? `${secret} was typed here` : kept && `${kept} was typed on this site, which may still hold it`;
  const facts = where ? { secret: `${where}, and the script could read it` } : {};
  const subject = { facts, alwaysAsks: Boolean(secret), needsSiteRule: Boolean(kept) };
  if (secret || origin) await scope.policy.demand('signed_in', await top.provenSite(), subject);
  tab.memory.scriptedDocs.set(top.doc, true);
}

/** A mock outlasts loads, so one that is set elsewhere must stay away from these. */
export function otherSignedInSites({ profile, top }: TabContext): string[] {
  const here = registrableDomain(webOriginOf(top.site)?.hostname ?? '');
  return profile.loginMarks.sites.filter((site) => site !== here);
}

/** A mock can answer with a script, so it counts as one. */
export function markMockedPages(events: BrowserEvents): void {
  events.on('answer', (tab, { doc }) => {
    if (tab.overrides.current.mocks.length > 0) tab.memory.scriptedDocs.set(doc, true);
  });
  events.on('page-event', (tab, { type }) => {
    if (type === 'mock-used') tab.memory.scriptedDocs.set(tab.doc, true);
  });
}

export function refuseSecretIfScripted(context: TabContext, name: string): void {
  const scripted = tabsInReach(context).find((each) => each.memory.scriptedDocs.has(each.doc));
  if (!scripted) return;
  const where = scripted === context.tab ? 'this page' : `${scripted.id}, which can reach this page`;
  const clear = scripted.overrides.current.mocks.length > 0 ? 'Clear the mocks. ' : '';
  const what = scripted === context.tab ? 'the page' : 'both tabs';
  throw new ToolError(
    'denied',
    `${name} was not typed: an agent's script or mock has run in ${where}. ${clear}Reload ${what}, then try again.`,
  );
}

/** Call just before the value is sent, with no wait between, so that no script slips in. */
export function admitSecret(context: TabContext, name: string, origin: URL): void {
  refuseSecretIfScripted(context, name);
  context.tab.memory.secretsByDoc.set(context.tab.doc, name);
  context.profile.loginMarks.mark(registrableDomain(origin.hostname), name);
}

/** A page holds the windows that it opened, and they hold it. */
function tabsInReach({ tab, tabs }: TabContext): Tab[] {
  const firstOpener = (start: Tab) => {
    const line = new Set([start]);
    for (const each of line) if (each.opener) line.add(each.opener);
    return [...line].at(-1);
  };
  return [tab, ...tabs.of(tab.profile).filter((other) => other !== tab && firstOpener(other) === firstOpener(tab))];
}
