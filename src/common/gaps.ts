export const PAGE_GOES_ON = '(The page goes on. Read the rest with a selector.)';
const NOTICE =
  /\((Only [\da]|This frame |The page goes on|The embedded PDF |A modal dialog is open|This is a PDF|A PDF)[^\n]{0,300}\)$/gm;
const MAX_GAPS = 5;

/** The lines of a reading that tell of missing content, for an answer that gives only a part of that reading. */
export function gapsIn(text: string): string[] {
  return [...new Set(text.match(NOTICE))].slice(0, MAX_GAPS);
}

export const NOTHING_VISIBLE = '(Nothing is visible.)';
