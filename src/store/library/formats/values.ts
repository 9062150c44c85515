/** Reads values from a bookmark file, where none is sure to have the right type. */

export const UNKNOWN_FORMAT =
  "It is no bookmark file; give an HTML export from any browser, Chrome's Bookmarks, or Safari's Bookmarks.plist.";
const YEAR_3000 = 32_503_680_000_000;

export function fieldsOf(value: unknown): Record<string, unknown> {
  return Object(value);
}

export function textOf(value: unknown): string {
  return typeof value === 'string' ? value : '';
}

export function listOf(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}

export function timeOf(ms: number): number | null {
  return ms > 0 && ms < YEAR_3000 ? Math.round(ms) : null;
}
