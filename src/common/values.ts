/** Whether a field holds the value that it was given. It says so only where that can be proved. */

/** `reformatted`: the same value, written another way. `unclear`: it could be read as the same, or as another. */
export type Comparison = 'same' | 'reformatted' | 'unclear' | 'different';

const AMOUNT = /^([^\d.,]*|rs\. ?)(\d[\d.,' ]*\d|\d|[.,]\d+)\.?(\D*)$/;
/** What a page may write beside a number without changing it. `k` and `m` may be multipliers, and are not among them. */
const UNITS = /^(|%|°[cf]?|[a-z]{0,2}\p{Sc}|[kmc]m|[km]?g|m?l|lbs?|oz|ft|in|mi|p[xt]|h|min|m?s|kr\.?|zł|kč|rs\.)$/u;
/** No mask writes a longer value. */
const MAX_FORMATTED_CHARS = 400;
const CODE = /^[a-z\d]+([ -][a-z\d]+)*$/;

/** `language` is the page's, and settles whether its `1.250` is more than a thousand. */
export function compareValues(asked: string, kept: string, language = ''): Comparison {
  if (kept === asked.replace(/\r\n?/g, '\n')) return 'same';
  // A mask shows the places that are still empty.
  const [a, k] = [plain(asked), plain(/\p{L}/u.test(kept) || !/\d/.test(asked) ? kept : kept.replace(/_[\W_]*$/, ''))];
  if (a === k) return 'reformatted';
  if (a.length + k.length > MAX_FORMATTED_CHARS) return 'different';
  const [wanted, held] = [amountIn(a), amountIn(k)];
  // The zeros of 007 are a part of it, and so is the plus of a telephone number.
  if (wanted && held && !/^(0[\d ]+|\+[\d ]{7,})$/.test(a)) return compareAmounts(wanted, held, language);
  if (/^\d{4}-\d\d-\d\d$/.test(a) && !/^\d{4}\D/.test(k)) return compareDates(a, k);
  if (wanted?.isPlain === false || held?.isPlain === false) return 'different';
  const isSame = /\p{L}/u.test(a + k) ? isSameCode(a, k, kept) : isSameDigits(a, k);
  return isSame ? 'reformatted' : 'different';
}

export function isKept(comparison: Comparison): boolean {
  return comparison === 'same' || comparison === 'reformatted';
}

function plain(text: string): string {
  const signs = text
    .normalize('NFC')
    .replace(/\p{Cf}/gu, '')
    .replace(/[−‐‑–]/g, '-')
    .replace(/[‘’]/g, "'");
  return signs.replace(/\s+/g, ' ').trim().toLowerCase();
}

interface Amount {
  /** The number with a point for its decimals, and with a comma. Undefined where it cannot be read that way. */
  readings: [string | undefined, string | undefined];
  unit: string;
  /** Nothing but digits, which may as well be a telephone number or a code. */
  isPlain: boolean;
}

function amountIn(text: string): Amount | undefined {
  const [, lead = '', digits = '', trail = ''] = AMOUNT.exec(text) ?? [];
  const isNegative = /-/.test(lead + trail) || (lead.includes('(') && trail.includes(')'));
  const unit = (lead + trail).replace(/[-+() ]/g, '');
  const isUnit = UNITS.test(unit) || Intl.supportedValuesOf('currency').includes(unit.toUpperCase());
  const read = (point: string, group: string) => {
    const inLakhs = group === ',' ? String.raw`|[1-9]\d?(?:,\d\d)+,\d{3}` : '';
    const whole = String.raw`\d*|[1-9]\d{0,2}(?:[${group}' ]\d{3})+${inLakhs}`;
    const [isNumber, before = '', after = ''] = new RegExp(`^(${whole})(?:[${point}](\\d+))?$`).exec(digits) ?? [];
    const size = `${before.replace(/\D/g, '').replace(/^0+/, '')}.${after.replace(/0+$/, '')}`;
    return isNumber ? (isNegative && size !== '.' ? '-' : '') + size : undefined;
  };
  const readings: Amount['readings'] = [read('.', ','), read(',', '.')];
  return isUnit && readings.some(Boolean) ? { readings, unit, isPlain: /^\+?[\d ]+$/.test(text) } : undefined;
}

function compareAmounts(wanted: Amount, held: Amount, language: string): Comparison {
  const hasKeptUnit = !wanted.unit || wanted.unit === held.unit || (!held.unit && /^[%\p{Sc}]$/u.test(wanted.unit));
  if (!hasKeptUnit) return 'different';
  const mark = decimalMarkOf(language);
  const [first, second] = mark === ',' ? held.readings.toReversed() : held.readings;
  const [meant, otherwise] = wanted.readings;
  if ((meant ?? otherwise) === (first ?? second)) return 'reformatted';
  const mayBeSame =
    mark === undefined ? (meant ?? otherwise) === second : mark === ',' && otherwise === (first ?? second);
  return mayBeSame ? 'unclear' : 'different';
}

function decimalMarkOf(language: string): string | undefined {
  try {
    return new Intl.NumberFormat(language).formatToParts(0.5).find(({ type }) => type === 'decimal')?.value;
  } catch {
    // A page may name no language, or a wrong one.
    return undefined;
  }
}

/** In digits alone, 03/04 may be in March or in April. */
function compareDates(iso: string, kept: string): Comparison {
  const [year, month = 0, day = 0] = iso.split('-').map(Number);
  const numbers = String(groupsOf(kept).map(Number));
  const name = new Date(2000, month - 1).toLocaleString('en', { month: 'short' }).toLowerCase();
  if (/\p{L}/u.test(kept)) return kept.includes(name) && numbers === `${day},${year}` ? 'reformatted' : 'different';
  if (numbers !== `${month},${day},${year}` && numbers !== `${day},${month},${year}`) return 'different';
  return day > 12 || day === month ? 'reformatted' : 'unclear';
}

const groupsOf = (text: string): string[] => text.match(/[a-z\d]+/g)?.filter((group) => /\d/.test(group)) ?? [];

/** Whether `kept` is `asked` with more separators, and none moved or taken away. */
function isOnlySplit(asked: string, kept: string): boolean {
  const bare = (text: string) => text.replace(/[^a-z\d]/g, '');
  const cutsIn = (text: string) =>
    [...text.matchAll(/[^a-z\d]+(?=[a-z\d])/g)].map(({ index }) => bare(text.slice(0, index)).length).filter(Boolean);
  return bare(asked) === bare(kept) && cutsIn(asked).every((cut) => cutsIn(kept).includes(cut));
}

/** Telephone numbers, card numbers, dates and times. */
function isSameDigits(asked: string, given: string): boolean {
  const [a, digits] = [groupsOf(asked), asked.replace(/\D/g, '')];
  const kept = digits.length >= 7 && !asked.startsWith('+') ? given.replace(/^\+\d{1,3} ?(?=\D|\d{7})/, '') : given;
  const signOf = (text: string) => /^[-+]?/.exec(text)?.[0];
  if (!digits || /[^\d ()+./:-]/.test(asked + kept) || signOf(asked) !== signOf(kept)) return false;
  const unpadded = (groups: string[]) => String(groups.map((group) => group.replace(/^0(?=\d$)/, '')));
  if (isOnlySplit(asked, kept) || (a.length > 1 && unpadded(a) === unpadded(groupsOf(kept)))) return true;
  // 1-12-2030 is not 11-2-2030.
  const isForTheEye =
    !/[./:]/.test(asked) && (digits.length >= 10 || (digits.length >= 7 && a.every((group) => group.length > 1)));
  return isForTheEye && digits === kept.replace(/\D/g, '');
}

/** Postcodes, account numbers and keys, which masks group. In words a space or a hyphen counts. */
function isSameCode(asked: string, kept: string, asWritten: string): boolean {
  if (!CODE.test(asked) || !CODE.test(kept) || asWritten !== asWritten.toUpperCase()) return false;
  if (asked.replace(/\D/g, '').length >= 6) return asked.replace(/\W/g, '') === kept.replace(/\W/g, '');
  return !asked.includes('-') && isOnlySplit(asked, kept);
}
