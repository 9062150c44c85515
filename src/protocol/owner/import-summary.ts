import { plural, quote } from '../../common/text.ts';
import type { ImportReport } from './library.ts';

/** What an import did, then a line for each of the first entries that it skipped. */
export function importSummary({
  format,
  added,
  foldersAdded,
  alreadyThere,
  skipped,
  examples,
}: ImportReport): string[] {
  const rest = [alreadyThere > 0 && `${alreadyThere} already there`, skipped > 0 && `${skipped} skipped`].filter(
    Boolean,
  );
  return [
    `${[`Imported ${plural(added, 'bookmark')} and ${plural(foldersAdded, 'folder')} from ${format}`, ...rest].join('; ')}.`,
    ...examples.map(({ title, reason }) => `Skipped ${quote(title)}: ${reason}.`),
    ...(skipped > examples.length ? [`Skipped ${skipped - examples.length} more.`] : []),
  ];
}
