/** The scripts that run in every frame before the page's own, and the way back from them. */

import { BRIDGE_KEY, CHOOSER_EVENT, HANDOVER_EVENT } from '../protocol/page/messages.ts';
import { chooseFiles } from './file-chooser.ts';
import { WebKit } from './gi.ts';
import { hostIn } from './gjs-helpers.ts';
import type { Tab } from './tab.ts';

/** Pages can't see into this world, so they can neither reach the message handler nor forge their address. */
export const WORLD = 'mcp-browser';
const MAX_MESSAGE_CHARS = 4_000_000;
const RELAY = `for (const name of ${JSON.stringify([HANDOVER_EVENT, CHOOSER_EVENT])}) addEventListener(name, ({ detail }) => {
  if (typeof detail !== 'string' || detail.length > ${MAX_MESSAGE_CHARS}) return;
  let view;
  try { view = top.viewId; } catch {}
  const page = /^(about|data):/.test(location.href) && origin.startsWith('http') ? origin : location.href;
  const site = [...location.ancestorOrigins].at(-1) ?? location.href;
  webkit.messageHandlers.relay.postMessage(JSON.stringify({ name, view, site, page: page.slice(0, 2000), detail }));
}, true)`;

/** One for all tabs: WebKit gives a popup its opener's anyway, so a message has to say where it is from. */
export function createUserScripts(pageScript: string, tabs: () => Tab[]): WebKit.UserContentManager {
  const manager = new WebKit.UserContentManager();
  const everywhere = [WebKit.UserContentInjectedFrames.ALL_FRAMES, WebKit.UserScriptInjectionTime.START] as const;
  manager.add_script(WebKit.UserScript.new_for_world(RELAY, ...everywhere, WORLD, null, null));
  manager.add_script(WebKit.UserScript.new(pageScript, ...everywhere, null, null));
  manager.register_script_message_handler_in_world('relay', WORLD);
  manager.connect('script-message-received::relay', (_, message: WebKit.JavascriptResult) => {
    const { name, view, site, page, detail } = JSON.parse(message.get_js_value().to_string());
    const tab = senderOf(tabs(), view, site);
    if (tab && name === CHOOSER_EVENT) chooseFiles(tab, page, detail === 'many');
    else tab?.report({ type: 'page-events', page, events: detail });
  });
  return manager;
}

let announcement: WebKit.UserScript | undefined;

export function announceRecording(manager: WebKit.UserContentManager, isRecording: boolean): void {
  if (announcement) manager.remove_script(announcement);
  const source = `window[Symbol.for('${BRIDGE_KEY}')]?.setRecording(true)`;
  const { ALL_FRAMES } = WebKit.UserContentInjectedFrames;
  announcement = isRecording
    ? WebKit.UserScript.new(source, ALL_FRAMES, WebKit.UserScriptInjectionTime.START, null, null)
    : undefined;
  if (announcement) manager.add_script(announcement);
}

/** Tells a new top document its tab's id, which the relay puts in each message. */
export function injectViewId({ view, id }: Tab): void {
  view.evaluate_javascript(`void (globalThis.viewId = ${id})`, -1, WORLD, null, null, null);
}

/** A cross-origin frame can't read its tab's id, nor can a document that leaves before it is told. */
function senderOf(tabs: Tab[], view: unknown, site: string): Tab | undefined {
  if (typeof view === 'number') return tabs.find(({ id }) => id === view);
  const hasShown = (tab: Tab, test: (url: string) => boolean) => [tab.url, ...tab.recentDocuments].some(test);
  const exact = tabs.filter((tab) => hasShown(tab, (url) => url === site));
  const candidates =
    exact.length > 0 ? exact : tabs.filter((tab) => hasShown(tab, (url) => hostIn(url) === hostIn(site)));
  return candidates.find((tab) => tab.agentAtWork) ?? candidates.at(-1);
}
