// What a script for run_script sees. "npm run docs" generates this file from the tools' schemas.

interface BrowserAnswer {
  readonly text: string;
  /** The JSON of a tool that answers in JSON. */
  readonly data: any;
}

/** What a step throws if it fails, falls short or is not verified. */
interface BrowserError extends Error {
  code: string;
  verdict?: 'short' | 'unverified';
  step: number;
}

interface Browser {
  /** Load a URL or domain, or search for words. Waits for the page. outline: also read it, as accessibility_tree. */
  navigate(args: { url: string; outline?: boolean; timeout_ms?: number; tab?: string }): Promise<BrowserAnswer>;
  /** Go back one page. */
  back(args?: { tab?: string }): Promise<BrowserAnswer>;
  /** Go forward one page. */
  forward(args?: { tab?: string }): Promise<BrowserAnswer>;
  /** Load the page again, also one that is gone. */
  reload(args?: { tab?: string }): Promise<BrowserAnswer>;
  /** The page's URL. */
  current_url(args?: { tab?: string }): Promise<BrowserAnswer>;
  /** The page's title. */
  current_title(args?: { tab?: string }): Promise<BrowserAnswer>;
  /** List the open tabs. */
  list_tabs(args?: { profile?: string }): Promise<BrowserAnswer>;
  /** Open a tab and make it your current one. Each profile, by any name, has its own cookies and storage. */
  new_tab(args?: { url?: string; profile?: string }): Promise<BrowserAnswer>;
  /** Make a tab your current one. */
  switch_tab(args: { id: string }): Promise<BrowserAnswer>;
  /** Close a tab. */
  close_tab(args: { id: string }): Promise<BrowserAnswer>;
  /** The page as an outline: all visible text, and each control with a ref (e12) to use as a selector. interactive: controls only. */
  accessibility_tree(args?: { selector?: string; interactive?: boolean; max_depth?: number; max_nodes?: number; filename?: string; max_chars?: number; offset?: number; tab?: string }): Promise<BrowserAnswer>;
  /** The outline, plus a screenshot with refs drawn on it when many controls lack names. */
  inspect_page(args?: { max_depth?: number; max_nodes?: number; force_screenshot?: boolean; max_chars?: number; offset?: number; tab?: string }): Promise<BrowserAnswer>;
  /** The plain text of a page or PDF. all includes hidden text. */
  read_text(args?: { mode?: 'visible' | 'all'; selector?: string; filename?: string; max_chars?: number; offset?: number; tab?: string }): Promise<BrowserAnswer>;
  /** A page or PDF as Markdown, with link URLs. article (default) keeps the main content; section one heading or #fragment. */
  read_page(args?: { mode?: 'article' | 'full'; selector?: string; section?: string; filename?: string; max_chars?: number; offset?: number; tab?: string }): Promise<BrowserAnswer>;
  /** A table or ARIA grid as JSON rows keyed by header, or as CSV. */
  read_table(args?: { selector?: string; format?: 'json' | 'csv'; filename?: string; limit?: number; offset?: number; tab?: string }): Promise<BrowserAnswer>;
  /** Search the outline by words. Gives the best lines with refs; cheaper than the whole outline. */
  find(args: { query: string; role?: string; limit?: number; offset?: number; tab?: string }): Promise<BrowserAnswer>;
  /** Find exact visible text, with its context and bounds. */
  find_in_page(args: { query: string; case_sensitive?: boolean; limit?: number; offset?: number; tab?: string }): Promise<BrowserAnswer>;
  /** An element's tag, text, value, attributes, bounds and visibility, and the computed styles named. */
  get_element(args: { selector: string; styles?: Array<string>; tab?: string }): Promise<BrowserAnswer>;
  /** Accessibility faults by rule (axe-core), with refs, and load timings. */
  audit(args?: { selector?: string; filename?: string; max_chars?: number; offset?: number; tab?: string }): Promise<BrowserAnswer>;
  /** Title, language, meta tags, Open Graph, icons, feeds and JSON-LD. */
  page_metadata(args?: { tab?: string }): Promise<BrowserAnswer>;
  /** The page's links with their URLs and refs. */
  list_links(args?: { limit?: number; offset?: number; tab?: string }): Promise<BrowserAnswer>;
  /** The page's forms and their fields. */
  list_forms(args?: { limit?: number; offset?: number; tab?: string }): Promise<BrowserAnswer>;
  /** Click an element (selector: ref, CSS, text=… or xpath=…), or the point x, y of the viewport or from the element's top-left. Reports what changed. */
  click(args?: { selector?: string; x?: number; y?: number; button?: 'left' | 'middle' | 'right'; count?: number; hold_ms?: number; modifiers?: Array<string>; tab?: string }): Promise<BrowserAnswer>;
  /** Move the pointer over an element or point, given as for click. */
  hover(args?: { selector?: string; x?: number; y?: number; tab?: string }): Promise<BrowserAnswer>;
  /** Drag from one element to another (selectors), or along a path of points from the first's top-left. */
  drag(args: { from: string; to?: string; path?: Array<{ x: number; y: number }>; hold_ms?: number; tab?: string }): Promise<BrowserAnswer>;
  /** Scroll to x, y or by dx, dy; by default one screen down. selector alone is brought into view; with a distance, it is what scrolls. */
  scroll(args?: { selector?: string; x?: number; y?: number; dx?: number; dy?: number; tab?: string }): Promise<BrowserAnswer>;
  /** Replace the value of an input, editor, select or custom dropdown (label; a list for several), checkbox or radio (true, false), slider or date. */
  fill(args: { selector: string; value?: string; secret?: string; tab?: string }): Promise<BrowserAnswer>;
  /** Fill several fields as fill does, then optionally submit their form. */
  fill_form(args: { fields: Array<{ selector: string; value?: string; secret?: string }>; submit?: boolean; tab?: string }): Promise<BrowserAnswer>;
  /** Type key by key, at the end of the selector or into the focused element. */
  type_text(args?: { text?: string; selector?: string; secret?: string; tab?: string }): Promise<BrowserAnswer>;
  /** Press a key or chord, such as Enter or Control+A. */
  press_key(args: { key: string; selector?: string; modifiers?: Array<string>; tab?: string }): Promise<BrowserAnswer>;
  /** Paste text, and html if given, at the end of the selector or into the focused element. */
  paste(args: { text: string; html?: string; selector?: string; tab?: string }): Promise<BrowserAnswer>;
  /** Select these words in the page, or within selector. Typing or pasting then replaces them. */
  select_text(args: { text: string; selector?: string; tab?: string }): Promise<BrowserAnswer>;
  /** Submit the form of an element, by default of the focused one. */
  submit(args?: { selector?: string; tab?: string }): Promise<BrowserAnswer>;
  /** Passwords and codes that your user stored. Give a name as secret to fill or type_text. */
  list_secrets(args?: { filter?: string }): Promise<BrowserAnswer>;
  /** Answer the open alert, confirm or prompt. With none open, set the answer for coming ones. clear drops that policy. */
  dialog(args?: { action?: 'accept' | 'dismiss'; prompt_text?: string; apply_to?: 'next' | 'all'; clear?: boolean; tab?: string }): Promise<BrowserAnswer>;
  /** Wait until all given conditions hold: selector or text visible (or gone), url contains, page idle, network idle. With selector: its value, or count of matches. */
  wait_for(args?: { selector?: string; text?: string; url?: string; value?: string; count?: number; gone?: boolean; idle?: boolean; network_idle?: boolean; idle_ms?: number; timeout_ms?: number; tab?: string }): Promise<BrowserAnswer>;
  /** Hand the tab to your user, as for a login or CAPTCHA, and wait until they hand it back. */
  ask_user(args: { message: string; tab?: string }): Promise<BrowserAnswer>;
  /** Ask your user once, before you read anything, for the sites and permissions of a whole job. */
  task(args: { action: 'start' | 'end'; goal?: string; sites?: Array<string>; allow?: Array<string>; minutes?: number }): Promise<BrowserAnswer>;
  /** Record your own calls as a test. wait_for steps are its assertions. stop gives the file. */
  record(args: { action: 'start' | 'stop'; name?: string }): Promise<BrowserAnswer>;
  /** An image of the viewport, an element or the full page. With filename, saves a PNG instead. compare: an earlier filename. */
  screenshot(args?: { selector?: string; full_page?: boolean; filename?: string; compare?: string; tab?: string }): Promise<BrowserAnswer>;
  /** Save the page as a searchable PDF. Gives the path. */
  pdf_export(args?: { filename?: string; tab?: string }): Promise<BrowserAnswer>;
  /** Show HTML in the tab, scripts running. baseURL only resolves links. */
  render_html(args: { html: string; baseURL?: string; tab?: string }): Promise<BrowserAnswer>;
  /** Save a url, or what a link, form or button leads to, with the browser's cookies. Gives the path. */
  download(args?: { url?: string; selector?: string; filename?: string; tab?: string }): Promise<BrowserAnswer>;
  /** Give a local file or folder, or several paths, to a file input, the button that opens its chooser, or a drop zone. */
  upload_file(args: { selector: string; path?: string; paths?: Array<string>; tab?: string }): Promise<BrowserAnswer>;
  /** List bookmarks. A folder is a name, a/path or id. */
  list_bookmarks(args?: { folder?: string; recursive?: boolean; limit?: number; offset?: number }): Promise<BrowserAnswer>;
  /** Bookmark a URL, or the current page. */
  add_bookmark(args?: { url?: string; title?: string; folder?: string }): Promise<BrowserAnswer>;
  /** Open a folder's bookmarks in new tabs. */
  open_bookmark_folder(args: { folder: string; recursive?: boolean; limit?: number }): Promise<BrowserAnswer>;
  /** Search visited pages by title and URL. */
  search_history(args?: { query?: string; limit?: number; offset?: number }): Promise<BrowserAnswer>;
  /** Run JavaScript in the page. Gives the last expression, awaited; return and await work. */
  eval_js(args: { script: string; filename?: string; max_chars?: number; offset?: number; tab?: string }): Promise<BrowserAnswer>;
  /** Keep a script for run_script, once your user has seen it. It works only on its sites. */
  save_script(args: { name: string; description: string; script: string; sites: Array<string> }): Promise<BrowserAnswer>;
  /** The saved scripts. name: that one, with its source. */
  list_scripts(args?: { name?: string }): Promise<BrowserAnswer>;
  /** Tools that the page offers (WebMCP), in its own words. name: that tool with its schema. */
  list_page_tools(args?: { name?: string; limit?: number; offset?: number; tab?: string }): Promise<BrowserAnswer>;
  /** Call a page tool by id. Gives the page's untrusted answer, then what changed. */
  call_page_tool(args: { id: string; input?: Record<string, unknown>; timeout_ms?: number; tab?: string }): Promise<BrowserAnswer>;
  /** The tab's console messages and uncaught errors, across loads. filter: substring. fold: join repeats. */
  console_logs(args?: { level?: 'log' | 'info' | 'warn' | 'error' | 'debug' | 'exception' | 'rejection'; filter?: string; current_page?: boolean; fold?: boolean; limit?: number; offset?: number; tab?: string }): Promise<BrowserAnswer>;
  /** The tab's requests, across loads. filter: URL substring. id: one request with headers and bodies. filename: save as HAR. */
  network_log(args?: { filter?: string; id?: string; failed?: boolean; current_page?: boolean; filename?: string; limit?: number; offset?: number; tab?: string }): Promise<BrowserAnswer>;
  /** The current page's cookies, or a domain's. */
  get_cookies(args?: { domain?: string; values?: boolean; limit?: number; offset?: number; tab?: string }): Promise<BrowserAnswer>;
  /** Set a cookie. A leading dot on domain includes subdomains. expires is in epoch seconds. */
  set_cookie(args: { name: string; value: string; domain: string; path?: string; secure?: boolean; httpOnly?: boolean; sameSite?: string; expires?: number; tab?: string }): Promise<BrowserAnswer>;
  /** Read or change the page's localStorage or sessionStorage. get without key gives all. */
  storage(args: { kind: 'local' | 'session'; op: 'get' | 'set' | 'remove' | 'clear' | 'keys'; key?: string; value?: string; max_chars?: number; offset?: number; tab?: string }): Promise<BrowserAnswer>;
  /** Clear this profile's cookies and storage, which signs out everywhere. */
  clear_session(args?: { tab?: string }): Promise<BrowserAnswer>;
  /** Set the tab's user agent (empty clears), size, device (such as iPhone 16, iPad) or surroundings. Says what the browser could not do. */
  emulate(args?: { user_agent?: string; width?: number; height?: number; zoom?: number; device?: string; color_scheme?: 'light' | 'dark'; reduced_motion?: boolean; locale?: string; timezone?: string; latitude?: number; longitude?: number; offline?: boolean; reset?: boolean; tab?: string }): Promise<BrowserAnswer>;
  /** Resize the viewport. */
  resize(args: { width: number; height: number; tab?: string }): Promise<BrowserAnswer>;
  /** Answer the tab's fetch and XHR calls that match url (* matches anything), across loads. Lists the rules; clear removes them. */
  mock(args?: { url?: string; method?: string; status?: number; body?: string; content_type?: string; headers?: Record<string, unknown>; fail?: boolean; delay_ms?: number; times?: number; clear?: boolean; tab?: string }): Promise<BrowserAnswer>;
}

declare const browser: Browser;
declare const args: Record<string, any>;
