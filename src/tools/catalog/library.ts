import { z } from 'zod';
import type { CallScope } from '../../browser/core/call-scope.ts';
import { ensureOpen } from '../../browser/navigation/opening-tabs.ts';
import { addressIn } from '../../common/address.ts';
import { ToolError } from '../../common/errors.ts';
import { maskVisitedUrl } from '../../common/redact.ts';
import { clip } from '../../common/text.ts';
import type { WalkedItem } from '../../store/library/bookmark-rows.ts';
import { rangeOf, toListEntry, toTree } from '../../store/library/listing.ts';
import { defineBrowserTool, json, type Services } from '../tool.ts';
import { open } from './navigation.ts';
import { loadInNewTab } from './tabs.ts';

const DEFAULT_LISTED = 300;
const MAX_URL_CHARS = 2000;
const FOLDER_LOAD_MS = 10_000;
const MAX_NOTES = 10;

const folder = z.string().max(2000);
const recursive = z.boolean().optional();
const offset = z.int().min(0).optional();
const limit = z.int().min(1).max(1_000_000).optional();

const isWeb = (url: string) => /^https?:/.test(url);

/** False for a bookmark of a blocked site. */
const isAdmittedIn =
  ({ policy }: CallScope) =>
  ({ url }: WalkedItem) =>
    url === null || policy.admits(url);

function forShow(item: WalkedItem): WalkedItem {
  // A page with no title is starred under its address.
  return { ...item, title: maskVisitedUrl(item.title), url: item.url && clip(maskVisitedUrl(item.url), MAX_URL_CHARS) };
}

const listBookmarks = defineBrowserTool({
  name: 'list_bookmarks',
  description: 'List bookmarks. A folder is a name, a/path or id.',
  result:
    'A JSON tree of `{type:"bookmark", id, title, url}` and `{type:"folder", id, name, children}`. With `recursive: false`, folders have no `children`. `limit` is 300 entries by default. Blocked sites are left out.',
  effect: 'reads',
  input: { folder: folder.optional(), recursive, limit, offset },
  async run({ library: { bookmarks }, scope }, { folder = '', recursive = true, limit = DEFAULT_LISTED, offset = 0 }) {
    const { id } = bookmarks.folderNamed(folder);
    const range = bookmarks.walk(id, recursive, (entries) => rangeOf(entries, { limit, offset }, isAdmittedIn(scope)));
    const tree = toTree(range.shown.map(forShow), recursive);
    const more = range.more + (range.isCounted ? 0 : bookmarks.countIn(id, recursive) - range.taken);
    // The database counts the rest, and cannot tell which of them are blocked.
    const atMost = !range.isCounted && scope.policy.blocksSites ? 'At most ' : '';
    return more > 0
      ? json(tree, `${atMost}${more} more entries. Go on with offset ${offset + limit}, or name a folder.`)
      : json(tree);
  },
});

const addBookmark = defineBrowserTool({
  name: 'add_bookmark',
  description: 'Bookmark a URL, or the current page.',
  result:
    'The bookmark, as JSON. It goes to the top level unless `folder` names one; missing folders are made. One that is already in that folder is given back as it is. Only http and https.',
  effect: 'acts',
  input: {
    url: z.string().min(1).max(65_536).optional(),
    title: z.string().max(10_000).optional(),
    folder: folder.optional(),
  },
  async run(services, args) {
    const page = args.url === undefined ? await currentPage(services) : undefined;
    const url = page?.url ?? addressIn(args.url ?? '')?.href ?? '';
    if (!isWeb(url)) {
      throw new ToolError('invalid_argument', 'Only http and https pages can be bookmarked. Give such a url.');
    }
    services.scope.policy.admit(url);
    // A bookmark is an address that may be opened unasked.
    if (!page) await services.scope.policy.demandToName(new URL(url));
    else services.scope.policy.noteRead(url);
    const title = args.title ?? page?.title ?? new URL(url).host;
    const { secrets } = services.scope;
    const bookmark = services.library.bookmarks.addAtPath(args.folder ?? '', {
      title: secrets.mask(title),
      url: secrets.mask(url),
    });
    return json(toListEntry({ ...bookmark, title: maskVisitedUrl(bookmark.title), url: maskVisitedUrl(url) }));
  },
});

async function currentPage({ browser, scope }: Services): Promise<{ url: string; title: string }> {
  await browser.profileFor(scope.agent, undefined).open();
  const context = browser.contextFor(browser.tabs.currentOf(scope.agent), scope);
  await ensureOpen(context);
  await context.top.current.ping();
  return context.tab;
}

const openBookmarkFolder = defineBrowserTool({
  name: 'open_bookmark_folder',
  description: "Open a folder's bookmarks in new tabs.",
  result:
    'JSON `{folder, opened, total, truncated}`. `limit` is 50 by default. Only http and https bookmarks open, each as by `new_tab`; a second block names those that did not. Blocked sites are left out.',
  effect: 'acts',
  input: { folder: folder.min(1), recursive, limit },
  async run(services, { folder, recursive = true, limit = 50 }) {
    const { scope } = services;
    const { bookmarks } = services.library;
    const { id, path } = bookmarks.folderNamed(folder);
    const entries = bookmarks.walk(id, recursive, (all) => [...all]);
    const urls = entries.filter(isAdmittedIn(scope)).flatMap(({ url }) => url ?? []);
    const pages = urls.filter(isWeb);
    const notes =
      pages.length < urls.length ? [`Left out: ${urls.length - pages.length} that are not http or https.`] : [];
    let opened = 0;
    let truncated = pages.length > limit;
    for (const address of pages.slice(0, limit)) {
      const url = new URL(address);
      let hasTab = false;
      try {
        await scope.policy.demandToLoad(url);
        await loadInNewTab(services, (context) => {
          hasTab = true;
          return open(context, url, FOLDER_LOAD_MS);
        });
        opened++;
      } catch (error) {
        if (!(error instanceof ToolError) || error.code === 'browser_unavailable') throw error;
        if (notes.length < MAX_NOTES)
          notes.push(`${clip(maskVisitedUrl(address), 200)}: ${error.code}: ${maskVisitedUrl(error.message)}`);
        // There is no room for another tab.
        if (!hasTab && error.code === 'invalid_argument') {
          truncated = true;
          break;
        }
      }
    }
    return json(
      { folder: path, opened, total: urls.length, truncated },
      ...(notes.length > 0 ? [notes.join('\n')] : []),
    );
  },
});

const searchHistory = defineBrowserTool({
  name: 'search_history',
  description: 'Search visited pages by title and URL.',
  result:
    'JSON `[{url, title, visitedAt, visits}]`, newest first: the pages that hold every word of `query`. `limit` is 50 by default. Blocked sites are left out.',
  effect: 'reads',
  input: { query: z.string().max(2000).optional(), limit, offset },
  async run({ library, scope }, { query = '', limit = 50, offset = 0 }) {
    const { history } = library;
    const { rows, hasMore } = history.search(query, { limit, offset }, (origin) => scope.policy.admits(origin));
    for (const { url } of rows) scope.policy.noteRead(url);
    return json(
      rows.map((row) => ({ ...row, visitedAt: new Date(row.visitedAt).toISOString() })),
      ...(hasMore ? [`There are more. Go on with offset ${offset + limit}.`] : []),
      ...(history.isKept ? [] : ['The daemon runs with --ephemeral, so visits are not being recorded.']),
    );
  },
});

export const libraryTools = [listBookmarks, addBookmark, openBookmarkFolder, searchHistory];
