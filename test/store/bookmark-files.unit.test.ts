import fc from 'fast-check';
import { build, buildBinary } from 'plist';
import { expect, test } from 'vitest';
import { SetupError } from '../../src/common/errors.ts';
import type { Item } from '../../src/store/library/bookmark-rows.ts';
import { parseBookmarkFile } from '../../src/store/library/formats/index.ts';
import { writeNetscape } from '../../src/store/library/formats/netscape.ts';
import { openLibrary } from '../../src/store/library/library.ts';
import { folder, link, netscapeFile } from '../support/bookmarks.ts';
import { runs } from '../support/properties.ts';
import { scratchHome } from '../support/scratch.ts';

const SEEDED = runs(40);
const title = fc.string({ unit: fc.constantFrom(...'ab<>&"\'/é日😀'), minLength: 1, maxLength: 8 });
const addedAt = fc.integer({ min: 1, max: 2e9 }).map((seconds) => seconds * 1000);
const url = fc.constantFrom('https://a.test/', 'https://b.test/?x=1&copy=2', 'javascript:alert("</A>")');
const { items } = fc.letrec<{ items: Item[]; item: Item }>((tie) => ({
  items: fc.array(tie('item'), { minLength: 1, maxLength: 4 }),
  item: fc.oneof(
    { maxDepth: 3 },
    fc.record({ title, url, addedAt, children: fc.constant([]) }),
    fc.record({ title, url: fc.constant(null), addedAt, children: tie('items') }),
  ),
}));

const plain = (list: Item[]): unknown => list.map((item) => [item.title, item.url, item.addedAt, plain(item.children)]);
const chromeNode = ({ title, url, addedAt, children }: Item): object => ({
  name: title,
  date_added: `${Number(addedAt) + 11_644_473_600_000}000`,
  ...(url === null ? { type: 'folder', children: children.map(chromeNode) } : { type: 'url', url }),
});
const safariNode = ({ title, url, addedAt, children }: Item): object => ({
  dateAdded: new Date(Number(addedAt)),
  ...(url === null
    ? { WebBookmarkType: 'WebBookmarkTypeList', Title: title, Children: children.map(safariNode) }
    : { WebBookmarkType: 'WebBookmarkTypeLeaf', URLString: url, URIDictionary: { title } }),
});
const filesOf = (root: Item) => [
  Buffer.from(writeNetscape([root])),
  Buffer.from(`\ufeff${writeNetscape([root])}`, 'utf16le'),
  Buffer.from(JSON.stringify({ roots: { other: chromeNode(root) } })),
  Buffer.from(build({ Children: [safariNode(root)] })),
  Buffer.from(buildBinary({ Children: [safariNode(root)] })),
];
const roots = items.map((children): Item => ({ title: 'Root', url: null, addedAt: 1000, children }));

test('every format keeps folders, order and dates, and a second import adds nothing', () => {
  const { bookmarks, close } = openLibrary(`${scratchHome().root}/library.db`, expect.unreachable);
  const property = fc.property(roots, (root) => {
    for (const [place, file] of filesOf(root).entries()) {
      const parsed = parseBookmarkFile(file);
      expect(plain(parsed.items)).toEqual(plain([root]));
      expect(bookmarks.import(parsed).foldersAdded > 0).toBe(place === 0);
    }
    expect(plain(bookmarks.tree())).toEqual(plain([root]));
    for (const { id } of bookmarks.tree()) bookmarks.remove(id);
  });
  fc.assert(property, SEEDED);
  close();
});

test('a damaged file is read, or refused with a message', () => {
  const property = fc.property(roots, fc.nat(), fc.uint8Array({ maxLength: 8 }), (root, place, noise) => {
    for (const file of filesOf(root)) {
      file.set(noise, place % (file.length - noise.length));
      try {
        expect(parseBookmarkFile(file).items).toBeInstanceOf(Array);
      } catch (error) {
        expect(error).toBeInstanceOf(SetupError);
      }
    }
  });
  fc.assert(property, SEEDED);
});

test('a declared code page and a wrong quote are understood, and endless nesting is refused', () => {
  const html = `<META CHARSET="windows-1252"><DL><DT><A HREF="https://a.test/'>Café</A>\n${link('https://b.test/', 'B')}`;
  expect(parseBookmarkFile(Buffer.from(html, 'latin1')).items).toMatchObject([
    { title: 'Café', url: 'https://a.test/' },
    { title: 'B' },
  ]);
  const deep = Array.from({ length: 60 }).reduce((inside: string) => folder('F', inside), '');
  expect(() => parseBookmarkFile(Buffer.from(netscapeFile(deep)))).toThrow('nest more than 50');
});

test('a file that is cut off says so', () => {
  const whole = netscapeFile(folder('Work', link('https://a.test/', 'A') + link('https://b.test/', 'B')));
  const isCutOff = (text: string) => parseBookmarkFile(Buffer.from(text)).isCutOff;
  expect([isCutOff(whole), isCutOff(whole.slice(0, whole.indexOf('b.test')))]).toEqual([false, true]);
});
