/** `bookmarks import`, `export` and `list`. They open the library themselves, whether or not a daemon has it open. */
import { readFileSync, statSync } from 'node:fs';
import { hasCode, messageOf, SetupError, ToolError, UsageError } from '../common/errors.ts';
import { importSummary } from '../protocol/owner/import-summary.ts';
import { MAX_IMPORT_BYTES } from '../protocol/owner/library.ts';
import { resolvePaths } from '../store/disk/paths.ts';
import { replaceFile } from '../store/disk/replace-file.ts';
import type { WalkedItem } from '../store/library/bookmark-rows.ts';
import type { Bookmarks } from '../store/library/bookmarks.ts';
import { openLibrary } from '../store/library/library.ts';
import { toTree } from '../store/library/listing.ts';
import { expandHome } from '../system/home.ts';
import { bookmarkFileOf, FULL_DISK_ACCESS } from './other-browsers.ts';
import { complain, print, printJson } from './terminal.ts';

export async function importFile(file: string | undefined, options: { from?: string; json?: boolean }): Promise<void> {
  if ((file === undefined) === (options.from === undefined)) {
    throw new UsageError('Give either a file, or --from safari or --from chrome.');
  }
  const path = file === undefined ? bookmarkFileOf(String(options.from)) : expandHome(file);
  const { parseBookmarkFile } = await import('../store/library/formats/index.ts');
  try {
    const parsed = parseBookmarkFile(readWhole(path));
    const report = withBookmarks((bookmarks) => bookmarks.import(parsed));
    if (options.json) printJson({ file: path, ...report });
    else print([...(options.from ? [`Read ${path}`] : []), ...importSummary(report)].join('\n'));
  } catch (error) {
    throw error instanceof SetupError ? new SetupError(`Nothing was imported from ${path}. ${error.message}`) : error;
  }
}

export async function exportFile(file: string | undefined, options: { force?: boolean }): Promise<void> {
  const { writeNetscape } = await import('../store/library/formats/netscape.ts');
  const html = writeNetscape(withBookmarks((bookmarks) => bookmarks.tree()));
  if (file === undefined || file === '-') return void (process.stdout.isTTY ? print(html) : process.stdout.write(html));
  const path = expandHome(file);
  const existing = statSync(path, { throwIfNoEntry: false });
  if (existing && !existing.isFile())
    throw new SetupError(`${path} is no ordinary file; name one, such as bookmarks.html.`);
  if (existing && !options.force) throw new SetupError(`${path} exists; choose another name, or add --force.`);
  try {
    replaceFile(path, html, 0o600);
  } catch (error) {
    throw new SetupError(`Cannot write ${path} (${messageOf(error)}); choose a folder of yours that exists.`);
  }
  print(`Exported the bookmarks to ${path}`);
}

export function list(options: { folder?: string; json?: boolean }): void {
  const entries = withBookmarks((bookmarks) =>
    bookmarks.walk(bookmarks.folderNamed(options.folder ?? '').id, true, (all) => [...all]),
  );
  if (options.json) printJson(toTree(entries));
  else print(entries.map(lineOf).join('\n') || 'No bookmarks. "mcp-browser bookmarks import" brings some in.');
}

function lineOf({ title, url, depth }: WalkedItem): string {
  return '  '.repeat(depth) + (url === null ? `${title}/` : `${title && `${title}  `}${url}`);
}

function withBookmarks<Result>(use: (bookmarks: Bookmarks) => Result): Result {
  const library = openLibrary(resolvePaths().library, complain);
  try {
    return use(library.bookmarks);
  } catch (error) {
    throw error instanceof ToolError ? new SetupError(error.message) : error;
  } finally {
    library.close();
  }
}

function readWhole(path: string): Buffer {
  try {
    const stats = statSync(path);
    if (!stats.isFile()) throw new SetupError('It is no ordinary file; name the bookmark file itself.');
    if (stats.size > MAX_IMPORT_BYTES) throw new SetupError('It is larger than 100 MB; export fewer bookmarks.');
    return readFileSync(path);
  } catch (error) {
    if (error instanceof SetupError) throw error;
    if (hasCode(error, 'ENOENT', 'ENOTDIR')) throw new SetupError('There is no such file; check the path.');
    const fix = hasCode(error, 'EPERM') ? FULL_DISK_ACCESS : 'check that it is a file of yours';
    throw new SetupError(`It cannot be read (${messageOf(error)}); ${fix}.`);
  }
}
