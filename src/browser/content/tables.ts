/** Finding a page's table, and naming its columns. */

import { ToolError } from '../../common/errors.ts';
import { clip } from '../../common/text.ts';
import { eachFrame, restoreFocus } from '../core/frame-tree.ts';
import { findAll, findFirst } from '../core/locate.ts';
import type { Frame, TabContext } from '../core/tab-context.ts';

const MAX_LISTED = 10;

export async function readTable(
  context: TabContext,
  selector: string | undefined,
): Promise<{ headers: string[]; rows: string[][] }> {
  const { frame, ref } = await findTable(context, selector);
  const { headers, rows } = await frame.seen.table(ref);
  await restoreFocus(context.top);
  const { remarks } = context.scope;
  remarks.push(...context.scope.gaps);
  if (headers.length === 0 && rows.length > 0)
    remarks.push('The table has no header row, so its columns are numbered.');
  return { headers: distinct(headers.length > 0 ? headers : (rows[0] ?? []).map(() => '')), rows };
}

async function findTable(context: TabContext, selector: string | undefined): Promise<{ frame: Frame; ref: number }> {
  const found = new Map<number, { frame: Frame; ref: number; label: string }>();
  const search = async (frame: Frame, within?: number) => {
    for (const table of await frame.current.tables(within)) found.set(table.ref, { ...table, frame });
  };
  if (selector === undefined) await eachFrame(context.top, (frame) => search(frame).then(() => frame.seen.frames()));
  else {
    const { matches } = await findAll(context, selector);
    for (const { frame, ref } of matches.length > 0 ? matches : [await findFirst(context, selector)])
      await search(frame, ref);
  }
  const [only, ...others] = found.values();
  if (!only)
    throw new ToolError(
      'not_found',
      `${selector ? 'That element' : 'The page'} has no table or ARIA grid. Use read_page.`,
    );
  if (others.length === 0) return only;
  const listed = [only, ...others].slice(0, MAX_LISTED).map(({ label, ref }) => `${clip(label, 100)} [e${ref}]`);
  const rest = found.size > MAX_LISTED ? ['and more'] : [];
  throw new ToolError(
    'ambiguous',
    ["There are several tables. Give one's ref as selector:", ...listed, ...rest].join('\n'),
  );
}

/** As keys, two columns of one name would lose one. */
function distinct(headers: string[]): string[] {
  const taken = new Set<string>();
  return headers.map((header, index) => {
    const name = String(header) || `column ${index + 1}`;
    let free = name;
    for (let copy = 2; taken.has(free); copy++) free = `${name} ${copy}`;
    taken.add(free);
    return free;
  });
}
