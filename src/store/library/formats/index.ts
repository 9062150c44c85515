/** Tells bookmark files apart by what is in them. */
import { decodeBuffer } from 'encoding-sniffer';
import { SetupError } from '../../../common/errors.ts';
import type { Item } from '../bookmark-rows.ts';
import { readChrome } from './chrome.ts';
import { readNetscape } from './netscape.ts';
import { readSafari } from './safari.ts';
import { UNKNOWN_FORMAT } from './values.ts';

export interface BookmarkFile {
  format: string;
  items: Item[];
  /** It ends inside a list. */
  isCutOff?: boolean;
}

export function parseBookmarkFile(bytes: Buffer): BookmarkFile {
  if (bytes.toString('latin1', 0, 6) === 'bplist') return { format: 'Safari plist', items: readSafari(bytes) };
  if (bytes.toString('latin1', 0, 2) === 'PK')
    throw new SetupError('It is a ZIP archive; unpack it, and import the bookmarks file inside.');
  const text = decodeExport(bytes).trimStart();
  if (!text) throw new SetupError('It is empty; export the bookmarks again.');
  if (text.startsWith('{')) return { format: 'Chrome JSON', items: readChrome(text) };
  const start = text.slice(0, 4096);
  if (/<plist[\s>]/.test(start)) return { format: 'Safari plist', items: readSafari(text) };
  if (!/NETSCAPE-Bookmark-file/i.test(start) && !/<dt[^<>]*>\s*<(a|h3)[\s>]/i.test(text))
    throw new SetupError(UNKNOWN_FORMAT);
  return { format: 'Netscape HTML', ...readNetscape(text) };
}

/** Old browsers exported in the system's code page, and named it in a meta tag. */
function decodeExport(bytes: Buffer): string {
  try {
    return decodeBuffer(bytes, { defaultEncoding: 'utf-8' });
  } catch {
    throw new SetupError('The charset in its meta tag is not supported; save the file as UTF-8, without that tag.');
  }
}
