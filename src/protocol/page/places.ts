/** Points, elements and frames, as the daemon and the page script name them. */

import type { Selector } from '../../common/selector.ts';

export interface Point {
  x: number;
  y: number;
}

/** Presses closer together than this, in quick succession, count up to a double click. */
const DOUBLE_CLICK_PX = 12;

export function isSameSpot(a: Point, b: Point | undefined): boolean {
  return b !== undefined && Math.max(Math.abs(a.x - b.x), Math.abs(a.y - b.y)) < DOUBLE_CLICK_PX;
}

export interface Box extends Point {
  width: number;
  height: number;
}

/** Names one frame element of one document. */
export type FrameKey = string;

/** A PDF that a document is, or that it embeds without a frame. */
export interface PdfSlot {
  pdf: string;
  isEmbedded: boolean;
}

/** Lines of one document, with a slot wherever a child frame's lines or a PDF's belong. */
export type Fragment = (string | PdfSlot | { frame: FrameKey; depth: number; hasSource?: boolean })[];

/** What tells a field from the others, and so finds it again once the page has drawn it anew or loaded again. */
export interface Likeness {
  key: string;
  /** Its place among the `count` fields with that key. */
  index: number;
  count: number;
}

/** An element. Once it has left the page, the one that `like` or `selector` finds stands for it. */
export interface Target {
  ref: number;
  like?: Likeness | undefined;
  selector?: Selector | undefined;
}

/** What an agent knows an element by. */
export interface Identity {
  /** `role "name"` */
  label: string;
  /** The words beside a control that stands in each of several rows. */
  row?: string | undefined;
}

export interface Match extends Identity {
  ref: number;
  /** Higher is better: visible over hidden, in front of a modal over behind it, whole text over part of it. */
  rank: number;
  visible: boolean;
  /** What is no longer as the agent saw it. */
  changed?: 'label' | 'row' | undefined;
}

export interface Matches {
  /** The first few of the best rank. */
  best: Match[];
  count: number;
  frames: FrameKey[];
}
