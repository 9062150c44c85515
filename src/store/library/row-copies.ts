/** Copies of rows that are about to be deleted, for putting them back. */
import type { Sql } from './database.ts';

export interface RowCopy {
  table: string;
  columns: string[];
  json: string;
}

/** `table`, `columns` and `condition` are SQL of our own. */
export function copyRows(
  sql: Sql,
  table: string,
  columns: string[],
  condition: string,
  value: string | number | null,
): RowCopy {
  const select = `SELECT json_group_array(json_array(${columns.join()})) AS json FROM ${table} WHERE ${condition}`;
  return { table, columns, json: sql.first<{ json: string }>(select, value)?.json ?? '[]' };
}

/** A row that has come again since stays as it is now. */
export function restoreRows(sql: Sql, { table, columns, json }: RowCopy): void {
  const values = columns.map((_, index) => `value ->> ${index}`);
  sql.run(`INSERT OR IGNORE INTO ${table} (${columns.join()}) SELECT ${values.join()} FROM json_each(?)`, json);
}
