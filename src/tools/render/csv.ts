import { stringify } from 'csv-stringify/sync';

const NUMBER = /^[+-]?(\d[\d,]*\.?\d*|\.\d+)(e[+-]?\d+)?%?$/i;

/** A spreadsheet would run such a cell as a formula. The library's own escape takes in negative numbers too. */
const asText = (cell: string) => (/^\s*[=+\-@]/.test(cell) && !NUMBER.test(cell) ? `'${cell}` : cell);

export function toCsvLine(cells: string[]): string {
  return stringify([cells.map(asText)], { eof: false });
}

/** Objects get a header line, with every key that any of them has. */
export function toCsv(rows: unknown[]): string {
  const isRecord = (row: unknown): row is Record<string, unknown> =>
    typeof row === 'object' && row !== null && !Array.isArray(row);
  const headers = [...new Set(rows.filter(isRecord).flatMap(Object.keys))];
  const cellOf = (value: unknown) =>
    typeof value === 'object' && value !== null ? JSON.stringify(value) : String(value ?? '');
  const lines = rows.map((row) =>
    (isRecord(row) ? headers.map((key) => row[key]) : Array.isArray(row) ? row : [row]).map(cellOf),
  );
  return [...(headers.length > 0 ? [headers] : []), ...lines].map((cells) => `${toCsvLine(cells)}\n`).join('');
}
