/** What holds for one reading of the page. */

import { forgetClickables } from './clickable.ts';
import { forgetGeneratedText } from './generated-text.ts';
import { forgetOrdinals } from './ordinals.ts';
import { forgetRows } from './rows.ts';
import { forgetUnseen } from './unseen.ts';

const MAX_GAPS = 5;

const gaps = new Set<string>();

/** Call whenever the page may have run since the last reading. */
export function forgetLastReading(): void {
  forgetClickables();
  forgetOrdinals();
  forgetUnseen();
  forgetGeneratedText();
  forgetRows();
}

/** Notes a line that tells of missing content, for answers that give only a part of the reading. */
export function asGap<Line extends string | undefined>(line: Line): Line {
  if (line && gaps.size < MAX_GAPS) gaps.add(line);
  return line;
}

export function takeGaps(): string[] {
  const taken = [...gaps];
  gaps.clear();
  return taken;
}
