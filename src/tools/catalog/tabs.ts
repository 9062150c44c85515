import { z } from 'zod';
import type { CallScope } from '../../browser/core/call-scope.ts';
import type { Tab } from '../../browser/core/tab.ts';
import { refuseIfTakenOver } from '../../browser/core/tab.ts';
import type { TabContext } from '../../browser/core/tab-context.ts';
import { nameAfter } from '../../browser/core/tabs.ts';
import { closeTab as close } from '../../browser/navigation/closing-tabs.ts';
import { ensureOpen, openProfile } from '../../browser/navigation/opening-tabs.ts';
import { refuseToLoseWork } from '../../browser/navigation/unsaved-work.ts';
import { refreshTabs, syncAllTabs } from '../../browser/observe/refreshing-tabs.ts';
import { ToolError } from '../../common/errors.ts';
import { DEFAULT_PROFILE, isSameProfile, PROFILE_NAME, PROFILE_NAME_RULE } from '../../common/profile-names.ts';
import { maskUserInfo } from '../../common/redact.ts';
import { clip } from '../../common/text.ts';
import { type Answer, defineBrowserTool, list, type Services, text } from '../tool.ts';
import { address, open, permittedUrl } from './navigation.ts';

const id = z.string().min(1);

/** For what concerns all tabs. The browser opens first, since that makes the first tab. */
async function inActiveTab({ browser, scope }: Services): Promise<TabContext> {
  if (browser.profiles.all.length === 1) await openProfile(browser.profiles.default, scope);
  return browser.contextFor(browser.tabs.active, scope);
}

/** Opens a tab as the agent's current one. Gives its id, then what `load` has to say. */
export async function loadInNewTab(
  { browser, scope }: Services,
  load?: (context: TabContext) => Promise<Answer>,
  profileName = browser.tabs.lastOf(scope.agent)?.profile.name ?? DEFAULT_PROFILE,
): Promise<Answer> {
  const { tabs } = browser;
  tabs.refuseIfFull();
  const context = await browser.withProfile(profileName, async (profile) => {
    await openProfile(profile, scope);
    const earlier = tabs.lastOf(scope.agent);
    const context = browser.contextFor(tabs.addFor(scope.agent, profile), scope);
    await profile.calls
      .whileRunning(() => ensureOpen(context))
      .catch((error) => {
        tabs.withdraw(scope.agent, context.tab, earlier);
        throw error;
      });
    return context;
  });
  const { tab } = context;
  if (!load) return text(tab.id);
  const loaded = await tab.profile.calls
    .whileRunning(() => load(context))
    .catch((error) => {
      if (!(error instanceof ToolError)) throw error;
      throw new ToolError(error.code, `${error.message} The new tab ${tab.id} is open, and is your current tab.`);
    });
  for (const site of tab.sites) scope.policy.noteRead(site, tab.profile.loginMarks);
  return { ...loaded, text: `${tab.id}\n${loaded.text}` };
}

/** A title can tell much, and looking at the tabs must not count as reading every signed-in site among them. */
function pageOf({ url, title, site, profile }: Tab, { policy }: CallScope) {
  const [origin] = profile.loginMarks.originsIn(site);
  return origin && !policy.hasRead(origin.href)
    ? { url: `${origin.origin}/`, title: '', signedIn: true }
    : { url: clip(maskUserInfo(url), 2000), title };
}

const listTabs = defineBrowserTool({
  name: 'list_tabs',
  description: 'List the open tabs.',
  result:
    'JSON `[{id, url, title, active}]`, popups included. `profile` keeps the tabs of one profile. A tab outside the default profile has a `profile`. Your current tab also has `current: true` where it is not the active one. A blocked page, or a tab that the owner has taken over, shows only its id. A signed-in site that you have not read shows only its origin, with `signedIn: true`.',
  effect: 'reads',
  core: true,
  input: { profile: z.string().optional() },
  async run(services, { profile }) {
    const context = await inActiveTab(services);
    await refreshTabs(context);
    const { tabs, scope } = context;
    const { all, active } = tabs;
    return list(
      all
        .filter((tab) => !profile || isSameProfile(tab.profile.name, profile))
        .map((tab) => ({
          id: tab.id,
          ...(tab.takeover
            ? { url: '', title: '', takenOver: true }
            : scope.policy.admits(tab.site)
              ? pageOf(tab, scope)
              : { url: '', title: '', blocked: true }),
          ...(!tab.profile.isDefault && { profile: tab.profile.name }),
          active: tab === active,
          ...(tab === tabs.lastOf(scope.agent) && tab !== active && { current: true }),
        })),
    );
  },
});

const newTab = defineBrowserTool({
  name: 'new_tab',
  description: 'Open a tab and make it your current one. Each profile, by any name, has its own cookies and storage.',
  result:
    'The id on the first line, then as `navigate`. Without `profile`, the tab is in the [profile](profiles.md) of your current tab.',
  effect: 'acts',
  core: true,
  input: { url: address.optional(), profile: z.string().trim().regex(PROFILE_NAME, PROFILE_NAME_RULE).optional() },
  async run(services, { url, profile }) {
    const target = url === undefined ? undefined : await permittedUrl(services.scope, url);
    return loadInNewTab(services, target && ((context) => open(context, target)), profile);
  },
});

const switchTab = defineBrowserTool({
  name: 'switch_tab',
  description: 'Make a tab your current one.',
  result: '`switched`.',
  effect: 'acts',
  core: true,
  input: { id },
  async run(services, args) {
    const { tabs } = services.browser;
    await refreshTabs(await inActiveTab(services), () => [tabs.named(args.id)]);
    tabs.choose(services.scope.agent, tabs.named(args.id));
    return text('switched');
  },
});

const closeTab = defineBrowserTool({
  name: 'close_tab',
  description: 'Close a tab.',
  result:
    "`closed`. Closing the default profile's last tab leaves a blank one. Any other profile closes with its last tab.",
  effect: 'acts',
  core: true,
  input: { id },
  async run(services, args) {
    const context = await inActiveTab(services);
    const { tabs, scope } = context;
    await syncAllTabs(context);
    const tab = tabs.named(args.id);
    refuseIfTakenOver(tab, scope.agent);
    await refuseToLoseWork(context.inTab(tab), 'close_tab');
    if (services.browser.isLastOfProfile(tab)) await services.browser.closeProfile(tab.profile);
    else await close(context.inTab(tab));
    if (tabs.lastOf(scope.agent) === tab)
      scope.remarks.push(`Your current tab is now ${nameAfter(tabs.moveOn(scope.agent), tab)}.`);
    return text('closed');
  },
});

export const tabTools = [listTabs, newTab, switchTab, closeTab];
