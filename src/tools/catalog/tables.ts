import { z } from 'zod';
import { readTable as read } from '../../browser/content/tables.ts';
import { toCsvLine } from '../render/csv.ts';
import { pageOfList } from '../render/paging.ts';
import { defineTool, LARGEST_MAX_CHARS, selector } from '../tool.ts';
import { filename, savedAs } from './output.ts';

const readTable = defineTool({
  name: 'read_table',
  description: 'A table or ARIA grid as JSON rows keyed by header, or as CSV.',
  result:
    "JSON `[{header: cell}]`, or CSV with a header line. Spans are filled in, and several header rows are joined by ` / `. `selector` may also name something around the table or in it, and is not needed for a page's only table. In CSV, a cell that starts with `=`, `+`, `-` or `@` and is no number gets a leading apostrophe. A second block says which rows are missing, if any. With `filename`, the path of the whole table.",
  effect: 'reads',
  input: {
    selector: selector.optional(),
    format: z.enum(['json', 'csv']).optional(),
    filename,
    limit: z.int().min(1).max(LARGEST_MAX_CHARS).optional(),
    offset: z.int().min(0).optional(),
  },
  async run(
    context,
    { selector, filename, limit, offset = 0, format = /\.csv$/i.test(filename ?? '') ? 'csv' : 'json' },
  ) {
    const { headers, rows } = await read(context, selector);
    // Written out, since an object would put headers such as 2030 before the others.
    const toJson = (row: string[]) =>
      `{${headers.map((header, index) => `${JSON.stringify(header)}:${JSON.stringify(row[index] ?? '')}`).join(',')}}`;
    const paging = {
      limit: rows.length,
      ...(format === 'csv' && { asLines: true as const }),
      ...((filename !== undefined || context.scope.isWhole) && { isWhole: true as const }),
    };
    const [page = '', ...notes] = pageOfList(
      rows,
      paging,
      (row) => (format === 'csv' ? toCsvLine : toJson)(row as string[]),
      limit,
      offset,
    );
    const table = format === 'csv' ? [toCsvLine(headers), page].filter(Boolean).join('\n') : page;
    return savedAs(filename, `.${format}`, { text: table, notes, json: format === 'json' ? table : undefined });
  },
});

export const tableTools = [readTable];
