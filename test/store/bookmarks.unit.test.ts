import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { parseBookmarkFile } from '../../src/store/library/formats/index.ts';
import { writeNetscape } from '../../src/store/library/formats/netscape.ts';
import { openLibrary } from '../../src/store/library/library.ts';

function emptyBookmarks() {
  const folder = mkdtempSync(join(tmpdir(), 'mcp-browser-test-'));
  const library = openLibrary(join(folder, 'library.db'), () => {}, { ephemeral: false });
  onTestFinished(() => {
    library.close();
    rmSync(folder, { recursive: true });
  });
  return library.bookmarks;
}
const exported = (bookmarks) => parseBookmarkFile(Buffer.from(writeNetscape(bookmarks.tree())));
const barOf = (bookmarks) =>
  bookmarks.list({ folder: 'bar', query: '', offset: 0, limit: 1 }).trail.map(({ title }) => title);

test('a file adds nothing again after another folder was made the bar, and a nested bar comes through an export', () => {
  const bookmarks = emptyBookmarks();
  bookmarks.add('bar', { title: 'A', url: 'https://a.example/' });
  const { parent } = bookmarks.addAtPath('Work/Daily', { title: 'B', url: 'https://b.example/' });
  const file = exported(bookmarks);
  bookmarks.useAsBar(parent);
  for (const each of [file, exported(bookmarks)])
    expect(bookmarks.import(each)).toMatchObject({ added: 0, foldersAdded: 0 });
  const other = emptyBookmarks();
  other.import(exported(bookmarks));
  expect(barOf(other)).toEqual(['Work', 'Daily']);
});

test('a bookmark that is put back before its folder ends up in it', () => {
  const bookmarks = emptyBookmarks();
  const { id, parent } = bookmarks.addAtPath('Work', { title: 'B', url: 'https://b.example/' });
  for (const undo of [bookmarks.remove(id), bookmarks.remove(parent)]) undo();
  expect(bookmarks.tree()).toMatchObject([{ title: 'Work', children: [{ title: 'B' }] }]);
});
