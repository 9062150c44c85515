import { z } from 'zod';
import type { TabContext } from '../../browser/core/tab-context.ts';
import { takeoverOf } from '../../browser/core/takeover.ts';
import { finishAction } from '../../browser/finish-action.ts';
import { closeTab as close } from '../../browser/navigation/closing-tabs.ts';
import { ensureOpen } from '../../browser/navigation/opening-tabs.ts';
import { watchOf } from '../../browser/observe/action-watch.ts';
import { refreshTabs } from '../../browser/observe/refreshing-tabs.ts';
import { ToolError } from '../../common/errors.ts';
import { maskUserInfo } from '../../common/redact.ts';
import { clip } from '../../common/text.ts';
import { defineBrowserTool, list, type Services, text } from '../tool.ts';
import { address, open, permittedUrl } from './navigation.ts';

const id = z.string().min(1);

/** For what concerns all tabs. The browser opens first, since that makes the first tab. */
async function inActiveTab({ browser, scope }: Services): Promise<TabContext> {
  await browser.profile.open();
  return browser.contextFor(browser.tabs.active, scope);
}

/** Opens a tab as the agent's current one. Gives its id, then what `load` has to say. */
export async function loadInNewTab(
  { browser, scope }: Services,
  load?: (context: TabContext) => Promise<string>,
): Promise<string> {
  const { profile, tabs } = browser;
  await profile.open();
  const earlier = tabs.lastOf(scope.agent);
  const tab = tabs.addFor(scope.agent);
  const context = browser.contextFor(tab, scope);
  await ensureOpen(context, { reload: false }).catch((error) => {
    tabs.withdraw(scope.agent, tab, earlier);
    throw error;
  });
  if (!load) return tab.id;
  const loaded = await load(context).catch((error) => {
    if (!(error instanceof ToolError)) throw error;
    throw new ToolError(error.code, `${error.message} The new tab ${tab.id} is open, and is your current tab.`);
  });
  const watch = watchOf(context);
  return [tab.id, loaded, ...(watch ? await finishAction(watch, 0) : [])].join('\n');
}

const listTabs = defineBrowserTool({
  name: 'list_tabs',
  description: 'List the open tabs.',
  result:
    'JSON `[{id, url, title, active}]`, popups included. Your current tab also has `current: true` where it is not the active one. A blocked page, or a tab that the owner has taken over, shows only its id.',
  effect: 'reads',
  core: true,
  input: {},
  async run(services) {
    const context = await inActiveTab(services);
    await refreshTabs(context);
    const { tabs, scope } = context;
    const { all, active } = tabs;
    return list(
      all.map((tab) => ({
        id: tab.id,
        ...(takeoverOf(tab)
          ? { url: '', title: '', takenOver: true }
          : scope.policy.admits(tab.site)
            ? { url: clip(maskUserInfo(tab.url), 2000), title: tab.title }
            : { url: '', title: '', blocked: true }),
        active: tab === active,
        ...(tab === tabs.lastOf(scope.agent) && tab !== active && { current: true }),
      })),
    );
  },
});

const newTab = defineBrowserTool({
  name: 'new_tab',
  description: 'Open a tab and make it your current one.',
  result: 'The id on the first line, then as `navigate`.',
  effect: 'acts',
  core: true,
  input: { url: address.optional() },
  async run(services, { url }) {
    const target = url === undefined ? undefined : await permittedUrl(services.scope, url);
    return text(await loadInNewTab(services, target && ((context) => open(context, target))));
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
  result: '`closed`. Closing the last tab leaves a blank one.',
  effect: 'acts',
  core: true,
  input: { id },
  async run(services, args) {
    const context = await inActiveTab(services);
    const { tabs, scope } = context;
    await context.syncTabs();
    const tab = tabs.named(args.id);
    await close(context.inTab(tab));
    if (tabs.lastOf(scope.agent) === tab) scope.remarks.push(`Your current tab is now ${tabs.moveOn(scope.agent).id}.`);
    return text('closed');
  },
});

export const tabTools = [listTabs, newTab, switchTab, closeTab];
