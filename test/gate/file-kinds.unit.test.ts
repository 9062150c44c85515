import { expect, test } from 'vitest';
import { clipFileName } from '../../src/common/text.ts';
import { coversKind } from '../../src/gate/file-kinds.ts';

test.for([
  ['invoice.pdf', 'Invoice 2026.PDF', true],
  ['photo.jpeg', 'a.jpg', true],
  ['export.php', 'table.csv', true],
  ['', 'report.xlsx', true],
  ['invoice.pdf', 'setup.sh', false],
  ['invoice.pdf', 'invoice.pdf.exe', false],
  ['invoice.pdf', 'setup.command. ', false],
  ['invoice.pdf', 'invoice', false],
  ['export', 'setup.dmg', false],
])('an approval of %j, and the file %j: %s', ([shown, saved, isCovered]) => {
  expect(coversKind(shown, saved)).toBe(isCovered);
});

test('a long name keeps its ending', () => {
  expect(clipFileName(`invoice.pdf${'_'.repeat(200)}.sh`, 60)).toMatch(/^invoice\.pdf_+…_+\.sh$/);
});
