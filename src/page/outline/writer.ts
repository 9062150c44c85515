/** Turns gathered items into indented lines. */

import { PAGE_GOES_ON } from '../../common/gaps.ts';
import { collapse, quote } from '../../common/text.ts';
import type { OutlineOptions } from '../../protocol/page/api.ts';
import type { Fragment } from '../../protocol/page/places.ts';
import { asGap } from '../dom/reading.ts';
import {
  BREAK,
  contentOf,
  type Item,
  isBlank,
  isControlItem,
  KEPT_SPACE,
  type Leaf,
  normalizeForComparison,
} from './items.ts';

/** More blocks than this in one cell, and the table is there for layout. */
const MAX_BLOCKS_IN_CELL = 6;

type Inline = string | Leaf;

export class OutlineWriter {
  private readonly fragment: Fragment = [];
  private lines: string[] = [];
  /** A list marker that waits for its entry's first line. */
  private marker: { text: string; depth: number } | undefined;
  private size = 0;
  private tooDeep = 0;

  constructor(
    private readonly options: OutlineOptions,
    private readonly maxChars: number,
  ) {}

  write(items: Item[], depth: number): void {
    if (this.options.interactive) this.writeControls(items, depth);
    else this.writeAll(items, depth, depth);
  }

  line(text: string, depth: number): void {
    const { text: marker = '', depth: indent = depth } = this.marker ?? {};
    this.marker = undefined;
    if (indent >= (this.options.maxDepth ?? Number.POSITIVE_INFINITY)) {
      this.tooDeep++;
    } else if (this.size < this.maxChars) {
      this.lines.push('  '.repeat(indent) + marker + text.slice(0, this.maxChars));
      this.size += text.length + indent * 2;
    }
  }

  finish(isWhole: boolean): Fragment {
    if (!isWhole || this.size >= this.maxChars) this.lines.push(asGap(PAGE_GOES_ON));
    if (this.tooDeep > 0) this.lines.push(`(${this.tooDeep} deeper lines are left out by max_depth.)`);
    this.flush();
    return this.fragment;
  }

  private flush(): void {
    if (this.lines.length > 0) this.fragment.push(this.lines.join('\n'));
    this.lines = [];
  }

  private writeFrame(frame: Extract<Item, { kind: 'frame' }>, depth: number): void {
    this.line(frame.line, depth);
    this.flush();
    this.fragment.push({ ...frame.slot, depth: depth + 1 });
  }

  private writeControls(items: Item[], depth: number): void {
    for (const item of items) {
      if (typeof item === 'string') continue;
      if (item.kind === 'frame') this.writeFrame(item, depth);
      else if (isControlItem(item) || item.kind === 'notice')
        this.line(('lineAlone' in item && item.lineAlone) || item.line, depth);
      this.writeControls(contentOf(item), isControlItem(item) ? depth + 1 : depth);
    }
  }

  /** `entryDepth` is where list entries go: one level in, if they are inside another entry. */
  private writeAll(items: Item[], depth: number, entryDepth: number): void {
    let run: Inline[] = [];
    const endRun = (following?: Item) => {
      if (!namesLeaf(run, following)) this.writeRun(run, depth);
      run = [];
    };
    items.forEach((item, index) => {
      if (typeof item === 'string' || (item.kind === 'leaf' && item.flows)) {
        if (run.length > 0 || !isMereSpace(item)) run.push(item);
        return;
      }
      if (run.length > 0) endRun(nextContent(items, index));
      if (item.kind === 'entry') this.writeEntry(item.marker, item.items, entryDepth);
      else this.writeBlock(item, depth);
    });
    endRun();
  }

  private writeEntry(marker: string, items: Item[], depth: number): void {
    if (marker) this.marker = { text: marker, depth };
    this.writeAll(items, marker ? depth + 1 : depth, depth + 1);
    this.marker = undefined;
  }

  private writeBlock(item: Exclude<Item, string>, depth: number): void {
    if (item.kind === 'leaf' || item.kind === 'group' || item.kind === 'notice') this.line(item.line, depth);
    if (item.kind === 'group') this.writeAll(item.items, depth + 1, depth + 1);
    if (item.kind === 'frame') this.writeFrame(item, depth);
    if (item.kind === 'heading') this.writeHeading(item.level, item.items, depth);
    if (item.kind === 'row') this.writeRow(item.cells, depth);
  }

  private writeRun(run: Inline[], depth: number): void {
    const content = run.filter((piece) => !isBlank(piece));
    if (content.some((piece) => typeof piece === 'string')) this.line(join(run), depth);
    else for (const leaf of content) this.line((leaf as Leaf).line, depth);
  }

  private writeHeading(level: number, items: Item[], depth: number): void {
    const pieces = asOneLine(items);
    if (!pieces) {
      this.line(`heading ${level}`, depth);
      this.writeAll(items, depth + 1, depth + 1);
      return;
    }
    const words = mergeText(pieces).map((piece) => (typeof piece === 'string' ? quote(clean(piece)) : piece.line));
    if (words.length > 0) this.line(`heading ${level} ${words.join(' ')}`, depth);
  }

  private writeRow(cells: Item[][], depth: number): void {
    const line = rowLines.get(cells) ?? rowLine(cells);
    if (line === undefined) for (const cell of cells) this.writeAll(cell, depth, depth);
    else rowLines.set(cells, line);
    if (line) this.line(line, depth);
  }
}

/** The lines of rows that come from the outline cache, so that each is written once. */
const rowLines = new WeakMap<Item[][], string>();

function rowLine(cells: Item[][]): string | undefined {
  const lines = cells.map(asOneLine);
  if (!lines.every((cell) => cell !== undefined)) return undefined;
  const texts = lines.map(join);
  return texts.some(Boolean) ? texts.join(' | ').trim() : '';
}

/** The white space between two blocks, of which a page has as much as it has blocks. */
const isMereSpace = (piece: Inline) => typeof piece === 'string' && !/\S/.test(piece);

function nextContent(items: Item[], from: number): Item | undefined {
  let index = from;
  while (index < items.length && isBlank(items[index] ?? '')) index++;
  return items[index];
}

/** Whether the run is only the caption of the field that follows it. */
function namesLeaf(run: Inline[], following: Item | undefined): boolean {
  if (typeof following !== 'object' || following.kind !== 'leaf' || following.flows) return false;
  return (
    run.every((piece) => typeof piece === 'string') &&
    normalizeForComparison(run.join('')) === normalizeForComparison(following.name)
  );
}

function asOneLine(items: Item[]): Inline[] | undefined {
  const pieces: Inline[] = [];
  let blocks = 0;
  let previous: Item = '';
  for (const item of items) {
    if (typeof item === 'string' || item.kind === 'leaf') pieces.push(item);
    else if (item === BREAK) pieces.push(' ');
    else return undefined;
    if (item === BREAK && !isBlank(previous) && ++blocks > MAX_BLOCKS_IN_CELL) return undefined;
    previous = item;
  }
  return pieces;
}

function mergeText(pieces: Inline[]): Inline[] {
  const merged: Inline[] = [];
  for (const piece of pieces) {
    const last = merged.at(-1);
    if (typeof piece === 'string' && typeof last === 'string') merged[merged.length - 1] = last + piece;
    else merged.push(piece);
  }
  return merged.filter((piece) => !isBlank(piece));
}

function join(run: Inline[]): string {
  let line = '';
  for (const piece of mergeText(run)) {
    const text = typeof piece === 'string' ? clean(piece) : piece.line;
    const touches = typeof piece === 'string' ? /^[.,;:!?)\]]/.test(piece) : /[([]$/.test(line.slice(-1));
    line += line && !touches ? ` ${text}` : text;
  }
  return line.trimEnd();
}

/** Text of the page's must not pass for a ref. */
function clean(text: string): string {
  return collapse(text.replace(/\p{Co}/gu, ''))
    .replaceAll(KEPT_SPACE, ' ')
    .replace(/\[e(\d+)\]/g, '(e$1)');
}
