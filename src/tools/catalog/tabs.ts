import { z } from 'zod';
import { TabContext } from '../../browser/core/tab-channel.ts';
import { closeWindow, loadInNewTab, refreshTabs } from '../../browser/navigation/opening-tabs.ts';
import { maskUserInfo } from '../../common/redact.ts';
import { clip } from '../../common/text.ts';
import { defineBrowserTool, list, text } from '../tool.ts';
import { address, open, permittedUrl } from './navigation.ts';

const id = z.string().min(1);

const listTabs = defineBrowserTool({
  name: 'list_tabs',
  description: 'List the open tabs.',
  result:
    'JSON `[{id, url, title, active}]`, popups included. Your current tab also has `current: true` where it is not the active one. A blocked page, or a tab that the owner has taken over, shows only its id.',
  effect: 'reads',
  core: true,
  input: {},
  async run({ browser, scope }) {
    await refreshTabs(browser, scope);
    const { all, active } = browser.tabs;
    return list(
      all.map((tab) => ({
        id: tab.id,
        ...(tab.takeover
          ? { url: '', title: '', takenOver: true }
          : scope.policy.admits(tab.site)
            ? { url: clip(maskUserInfo(tab.url), 2000), title: tab.title }
            : { url: '', title: '', blocked: true }),
        active: tab === active,
        ...(tab === scope.agent.currentTab && tab !== active && { current: true }),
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
  async run({ browser, scope }, { url }) {
    const target = url === undefined ? undefined : await permittedUrl(scope, url);
    return text(await loadInNewTab(browser, scope, target && ((context) => open(context, target))));
  },
});

const switchTab = defineBrowserTool({
  name: 'switch_tab',
  description: 'Make a tab your current one.',
  result: '`switched`.',
  effect: 'acts',
  core: true,
  input: { id },
  async run({ browser, scope }, args) {
    await refreshTabs(browser, scope, () => [browser.tabs.named(args.id)]);
    browser.tabs.choose(scope.agent, browser.tabs.named(args.id));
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
  async run({ browser, scope }, args) {
    await refreshTabs(browser, scope, () => []);
    const tab = browser.tabs.named(args.id);
    await closeWindow(new TabContext(browser, tab, scope));
    if (scope.agent.currentTab === tab)
      scope.remarks.push(`Your current tab is now ${browser.tabs.moveOn(scope.agent).id}.`);
    return text('closed');
  },
});

export const tabTools = [listTabs, newTab, switchTab, closeTab];
