/** A repeated control is told apart by its row, wherever its line stands without the text around it. */
import { clip, quote } from '../../common/text.ts';
import type { Identity } from '../../protocol/page/places.ts';

const MAX_CHARS = 80;
const SEPARATOR = ' | ';

/** Gives what follows a ref's line: nothing, or as much of its row as tells it from its namesakes. */
export function rowNames(identities: Map<number, Identity>): (ref: number) => string {
  const namesakes = new Map<string, number>();
  const starts = new Map<string, number>();
  const startsOf = ({ label, row = '' }: Identity) =>
    row.split(SEPARATOR, 4).map((_, index, parts) => `${label}\n${parts.slice(0, index + 1).join(SEPARATOR)}`);
  for (const identity of identities.values()) {
    namesakes.set(identity.label, (namesakes.get(identity.label) ?? 0) + 1);
    for (const start of startsOf(identity)) starts.set(start, (starts.get(start) ?? 0) + 1);
  }
  return (ref) => {
    const identity = identities.get(ref);
    if (!identity?.row || namesakes.get(identity.label) === 1) return '';
    const telling = startsOf(identity).find((start) => starts.get(start) === 1 && /\n.*\p{L}{3}/u.test(start));
    return ` row=${quote(clip(telling?.split('\n').at(-1) ?? identity.row, MAX_CHARS))}`;
  };
}

/** For each line that is one control. */
export function withRowNames(outline: string, identities: Map<number, Identity>): string {
  const rowOf = rowNames(identities);
  return outline.replace(
    /^ *(?:- )?\w+ (?:"(?:[^"\\\n]|\\.)*" )?\[e(\d+)\](?!.*(?:\[e\d| \| | guess=)).*$/gm,
    (line, ref) => line + rowOf(Number(ref)),
  );
}
