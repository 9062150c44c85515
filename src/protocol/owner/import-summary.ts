import { plural, quote } from '../../common/text.ts';
import type { ImportReport } from './library.ts';

/** What an import did, then a line for each of the first entries that it skipped. */
export function importSummary(report: ImportReport): string[] {
  const { format, added, foldersAdded, alreadyThere, skipped, examples } = report;
  const rest = [alreadyThere && `${alreadyThere} already there`, skipped && `${skipped} skipped`].filter(Boolean);
  return [
    `${[`Imported ${plural(added, 'bookmark')} and ${plural(foldersAdded, 'folder')} from ${format}`, ...rest].join('; ')}.`,
    ...(report.isCutOff
      ? ['Warning: the file is cut off, so bookmarks may be missing. Export it again, and import that too.']
      : []),
    ...examples.map(({ title, reason }) => `Skipped ${quote(title)}: ${reason}.`),
    ...(skipped > examples.length ? [`Skipped ${skipped - examples.length} more.`] : []),
  ];
}
