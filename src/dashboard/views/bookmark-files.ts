/** Bookmark files on their way between the owner's disk and the daemon. */
import { type ImportReport, MAX_IMPORT_BYTES } from '../../protocol/owner/library.ts';
import { bookmarksApi } from '../library-api.ts';

/** As base64 it stays under the limit of a request. */
const PIECE_BYTES = 4_000_000;
const LINK_LIFE_MS = 60_000;

export async function importFile(file: File): Promise<ImportReport> {
  if (file.size > MAX_IMPORT_BYTES) throw new Error('That file is larger than 100 MB; export fewer bookmarks.');
  const upload = crypto.randomUUID();
  for (let offset = 0; ; offset += PIECE_BYTES) {
    const base64 = await base64Of(file.slice(offset, offset + PIECE_BYTES));
    const report = await bookmarksApi.import({ upload, offset, base64, isLast: offset + PIECE_BYTES >= file.size });
    if (report) return report;
  }
}

function base64Of(blob: Blob): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).split(',')[1] ?? '');
    reader.onerror = () => reject(new Error('The file cannot be read; copy it to a folder of yours and choose that.'));
    reader.readAsDataURL(blob);
  });
}

export async function exportFile(): Promise<void> {
  // Not text/html: a bookmarklet in it must never be shown under the dashboard's origin.
  const href = URL.createObjectURL(new Blob([await bookmarksApi.export({})], { type: 'application/octet-stream' }));
  Object.assign(document.createElement('a'), { href, download: 'bookmarks.html' }).click();
  setTimeout(() => URL.revokeObjectURL(href), LINK_LIFE_MS);
}
