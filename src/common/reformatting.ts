/** Tells a value that a page has only written differently from one that it has changed. */

/** What masks and formatters put between the parts of a value, or leave out. */
const SEPARATORS = /[\s\p{Cf}\p{Pd}\p{Sc}/.,():+_%'’]/gu;
export const SIGNED_OR_DECIMAL = /^(-\d+|-?\d*\.\d+|-?\d+,\d\d?)$/;
/** A unit or a currency at either end, or a country's dialling code. */
const TRIMMINGS = [/^\p{L}{1,3}\W|(?<=[\d\s])\p{L}{1,3}$/gu, /^\+\d{1,3}\D/];
const ISO_DATE = /^\d{4}-\d\d-\d\d$/;

/** The characters that carry a text's meaning. */
export function contentOf(text: string): string {
  return text.normalize('NFKC').toLowerCase().replace(SEPARATORS, '');
}

export function isReformatted(asked: string, kept: string): boolean {
  const wanted = asked.trim();
  // The point and the sign are no separators here: 1.5 is not 15.
  if (SIGNED_OR_DECIMAL.test(wanted)) return numbersIn(kept).includes(Number(wanted.replace(',', '.')));
  if (!keepsPunctuation(wanted, kept)) return false;
  if (/^\d{1,15}$/.test(wanted) && /\d[.,]\d\d?(?!\d)/.test(kept) && numbersIn(kept).length > 0)
    return numbersIn(kept).includes(Number(wanted));
  if (ISO_DATE.test(wanted) && new Date(kept).getTime() === new Date(`${wanted}T00:00`).getTime()) return true;
  const spellings = [
    kept,
    ...(/^[^\p{L}]*\d[^\p{L}]*$/u.test(wanted) ? TRIMMINGS : []).map((trimming) => kept.replace(trimming, '')),
  ];
  return (
    spellings.some((each) => contentOf(each) === contentOf(wanted)) ||
    (/\d/.test(wanted) && contentOf(withoutPadding(kept)) === contentOf(withoutPadding(wanted)))
  );
}

/** Between digits a separator is only for the eye. In a word it counts: john_doe is not johndoe. */
export function keepsPunctuation(asked: string, kept: string): boolean {
  const marks = asked.match(/(?<=\p{L})[^\p{L}\p{M}\d\s\p{Cf}](?=\S)|(?<=\S)[._+](?=\p{L})/gu) ?? [];
  return standsInOrder(
    marks.filter((mark) => mark !== '-' || !/\d/.test(asked)).join(''),
    kept.replaceAll('’', "'") + kept,
  );
}

/** What an amount may mean, with a point or with a comma for its decimals. */
function numbersIn(text: string): number[] {
  const digits = text.replace('−', '-').replace(/[^\d.,-]/g, '');
  const readings = [
    /^-?(\d*|\d{1,3}(,\d{3})+)(\.\d*)?$/.test(digits) && digits.replaceAll(',', ''),
    /^-?(\d*|\d{1,3}(\.\d{3})+)(,\d*)?$/.test(digits) && digits.replaceAll('.', '').replace(',', '.'),
  ];
  return readings.flatMap((reading) => (reading ? Number(reading) : []));
}

function withoutPadding(text: string): string {
  return text.replace(/(?<!\d)0(?=\d(?!\d))/g, '');
}

/** Whether all of `part` stands in `whole`, in order, perhaps with more between. */
export function standsInOrder(part: string, whole: string): boolean {
  let from = 0;
  return [...part].every((character) => {
    from = whole.indexOf(character, from) + 1;
    return from > 0;
  });
}
