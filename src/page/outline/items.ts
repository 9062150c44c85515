/** The outline between the walk that gathers it and the writer that turns it into lines. */

import type { FrameKey } from '../../protocol/page/places.ts';

export const BREAK = { kind: 'break' } as const;
/** Stands for a space of preformatted text, which must survive when white space is collapsed. */
export const KEPT_SPACE = '\0';

/** A control or an image: something with no lines below it. */
export interface Leaf {
  kind: 'leaf';
  line: string;
  name: string;
  isControl: boolean;
  /** The leaf can stand inside running text without being misread. */
  flows: boolean;
  /** Its line where the words that follow it are left out. */
  lineAlone?: string;
  /** Of a control: what an outer control needs to tell whether the two are one. */
  element?: Element;
}

export interface Group {
  kind: 'group';
  line: string;
  items: Item[];
  isControl: boolean;
}

export type Item =
  | string
  | typeof BREAK
  | Leaf
  | Group
  | { kind: 'heading'; level: number; items: Item[] }
  | { kind: 'entry'; marker: string; items: Item[] }
  | { kind: 'row'; cells: Item[][] }
  | { kind: 'frame'; line: string; slot: { frame: FrameKey; hasSource: boolean } }
  | { kind: 'notice'; line: string };

export function contentOf(item: Item): Item[] {
  if (typeof item === 'string') return [];
  return item.kind === 'row' ? item.cells.flatMap((cell) => [...cell, BREAK]) : 'items' in item ? item.items : [];
}

/** Without the list entries and headings around the items. */
export function flattened(items: Item[]): Item[] {
  return items.flatMap((item) =>
    typeof item === 'object' && /entry|heading/.test(item.kind) ? flattened(contentOf(item)) : [item],
  );
}

export function noticesIn(items: Item[]): Extract<Item, { kind: 'notice' }>[] {
  return items.flatMap((item) =>
    typeof item === 'object' && item.kind === 'notice' ? [item] : noticesIn(contentOf(item)),
  );
}

export function isControlItem(item: Item): item is Leaf | Group {
  return typeof item !== 'string' && 'isControl' in item && item.isControl;
}

export function holdsControl(items: Item[]): boolean {
  return items.some((item) => isControlItem(item) || isFrameItem(item) || holdsControl(contentOf(item)));
}

function isFrameItem(item: Item): boolean {
  return typeof item !== 'string' && item.kind === 'frame';
}

export function isBlank(item: Item): boolean {
  return item === BREAK || (typeof item === 'string' && !/[^\s\0]/.test(item));
}

/** The text among the items, controls left out. */
export function plainText(items: Item[]): string {
  return items.map((item) => (typeof item === 'string' ? item : ` ${plainText(contentOf(item))} `)).join('');
}

/** For comparing text with a name, which may differ from it in case and spacing. */
export function normalizeForComparison(text: string): string {
  return text.replace(/[\s\0]+/g, '').toLowerCase();
}

/** Drops the text and images that `name` already says. */
export function withoutName(items: Item[], name: string, isFaded = false): Item[] {
  if (items.length === 1 && items[0] === name) return [];
  const said = normalizeForComparison(name);
  const kept: Item[] = [];
  let run = '';
  const endRun = () => {
    // The line of a control that is faded out says so once.
    if (
      !said.includes(
        normalizeForComparison(run.replace(/^\s*\(hidden: "(.*)"\)\s*$/s, (whole, words) => (isFaded ? words : whole))),
      )
    )
      kept.push(run);
    run = '';
  };
  for (const item of items) {
    if (typeof item === 'string') {
      run += item;
      continue;
    }
    endRun();
    if (item.kind === 'heading' || item.kind === 'entry')
      kept.push(BREAK, ...withoutName(item.items, name, isFaded), BREAK);
    else if (item.kind !== 'leaf' || item.isControl || !said.includes(normalizeForComparison(item.name)))
      kept.push(item);
  }
  endRun();
  return kept;
}

/** In place of `entries()`, which Prototype.js gives another meaning. */
export function numbered<Value>(values: Value[]): [number, Value][] {
  return values.map((value, index) => [index, value]);
}
