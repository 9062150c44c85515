/** Cutting long results, and saying how to get the rest. */
import { ToolError } from '../../common/errors.ts';
import { safeCut } from '../../common/text.ts';
import { DEFAULT_MAX_CHARS, LARGEST_MAX_CHARS, type ListPaging } from '../tool.ts';

/** `otherTool` words the way on, where that is not the same tool again. */
export function pageOfText(text: string, maxChars = DEFAULT_MAX_CHARS, offset = 0, otherTool = ''): string {
  if (offset > text.length) {
    throw new ToolError('invalid_argument', `offset is past the end, which is at ${text.length}. Start again from 0.`);
  }
  const limit = offset + maxChars;
  if (limit >= text.length) return text.slice(offset);
  // A cut at a line's end keeps a control and its ref together.
  const lineEnd = text.lastIndexOf('\n', limit - 1) + 1;
  const end = lineEnd > offset + maxChars * 0.8 ? lineEnd : Math.max(safeCut(text, limit), offset + 1);
  return `${text.slice(offset, end)}\n[${text.length - end} more characters. Continue with ${otherTool}offset=${end}]`;
}

/** The JSON of one page of entries, and a note if others remain. A log's `offset` counts back from its newest entry. */
export function pageOfList(
  entries: unknown[],
  paging: ListPaging,
  toText: (entry: unknown) => string,
  limit: number | undefined,
  offset = 0,
): string[] {
  const ordered = paging.newest ? [...entries].reverse() : entries;
  const taken: string[] = [];
  // An agent that names a limit wants that many.
  let room = paging.isWhole
    ? Number.POSITIVE_INFINITY
    : limit === undefined
      ? DEFAULT_MAX_CHARS
      : LARGEST_MAX_CHARS / 2;
  for (const entry of ordered.slice(offset, offset + (limit ?? paging.limit))) {
    const json = toText(entry);
    room -= json.length + 1;
    if (room < 0 && taken.length > 0) break;
    taken.push(json);
  }
  const next = offset + taken.length;
  if (paging.newest) taken.reverse();
  const json = paging.asLines ? taken.join('\n') : `[${taken.join(',')}]`;
  const rest = `${entries.length - next} ${paging.newest ? 'older' : 'more'} entries remain. Continue with offset=${next}`;
  return next < entries.length ? [json, rest] : [json];
}
