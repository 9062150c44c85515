/**
 * Gives each new document its tab's overrides before the page's first script. All tabs share their user scripts, so
 * the script asks by a synchronous request, of which WebKit tells the tab.
 */
import { LISTENING_EVENT, OVERRIDES_EVENT } from '../protocol/page/overrides.ts';
import { Gio, GLib, Soup, WebKit } from './gi.ts';
import { WORLD } from './page-scripts.ts';
import type { Tab } from './tab.ts';
import type { Tabs } from './tabs.ts';

const SCHEME = 'mcp-browser-overrides';
/** Only our own world knows it, so no page can read a tab's mocks. */
const ADDRESS = `${SCHEME}://${GLib.uuid_string_random()}/`;
const ASK = `try {
  const request = new XMLHttpRequest();
  request.open('GET', '${ADDRESS}', false);
  request.send();
  const isUnheard = () => dispatchEvent(new CustomEvent('${OVERRIDES_EVENT}', { detail: request.responseText, cancelable: true }));
  if (request.responseText && isUnheard()) addEventListener('${LISTENING_EVENT}', isUnheard, { once: true });
} catch {}`;

export class EarlyOverrides {
  private script: WebKit.UserScript | undefined;

  constructor(
    context: WebKit.WebContext,
    private readonly tabs: Tabs,
  ) {
    context.register_uri_scheme(SCHEME, (request) => this.answer(request));
    context.get_security_manager().register_uri_scheme_as_secure(SCHEME);
    context.get_security_manager().register_uri_scheme_as_cors_enabled(SCHEME);
  }

  set(tab: Tab, json: string, isMocked: boolean): void {
    tab.overrides = { json, isMocked };
    this.tabs.onChange();
    // While no tab has any, no document pays for asking.
    const isNeeded = this.tabs.all.some(({ overrides }) => overrides.json);
    if (isNeeded === (this.script !== undefined)) return;
    if (this.script) this.tabs.scripts.remove_script(this.script);
    const everywhere = [WebKit.UserContentInjectedFrames.ALL_FRAMES, WebKit.UserScriptInjectionTime.START] as const;
    this.script = isNeeded ? WebKit.UserScript.new_for_world(ASK, ...everywhere, WORLD, null, null) : undefined;
    if (this.script) this.tabs.scripts.add_script(this.script);
  }

  private answer(request: WebKit.URISchemeRequest): void {
    const asker = request.get_uri() === ADDRESS ? request.get_web_view() : undefined;
    const bytes = new TextEncoder().encode(this.tabs.all.find(({ view }) => view === asker)?.overrides.json ?? '');
    const response = WebKit.URISchemeResponse.new(
      Gio.MemoryInputStream.new_from_bytes(new GLib.Bytes(bytes)),
      bytes.length,
    );
    const headers = Soup.MessageHeaders.new(Soup.MessageHeadersType.RESPONSE);
    headers.append('Access-Control-Allow-Origin', '*');
    response.set_http_headers(headers);
    response.set_content_type('application/json');
    request.finish_with_response(response);
  }
}
