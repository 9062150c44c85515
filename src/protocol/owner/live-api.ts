/** The dashboard's live view, and the owner's input through it. Positions are fractions of the viewport. */

import type { Choices, Modifier } from '../page/input.ts';
import type { Box, Point } from '../page/places.ts';
import type { Download } from './library.ts';

/** What an agent asks of the owner. */
export interface LiveRequest {
  id: number;
  agent: string;
  message: string;
}

export interface LiveTab {
  id: string;
  url: string;
  title: string;
  /** The registrable domain of a web page. */
  site?: string | undefined;
  /** Left out for the default one. */
  profile?: string;
  /** An agent's rules answer some of its requests. */
  isMocked?: boolean;
  isActive: boolean;
  /** The tab lost its window when the browser ended, and loads again when it is chosen. */
  isAsleep: boolean;
  /** The agent that is at work here, or was a moment ago. */
  agent: string | null;
  dialog: { type: string; text: string; defaultText?: string | undefined } | null;
  /** `askedBy` and `message` are those of the first request. */
  takeover: { askedBy: string | null; message: string | null; requests: LiveRequest[]; isByScript: boolean } | null;
  isLoading: boolean;
  /** Its window draws nothing, so the picture may be old. */
  isHidden: boolean;
  canGo: { back: boolean; forward: boolean };
  /** Differs once the tab shows another page. */
  page: string;
  zoom: number;
}

export interface LiveState {
  isRecording: boolean;
  /** The latest few. */
  downloads: Download[];
  browser: { state: string; problem?: string };
  tabs: LiveTab[];
  /** Whether the engine can zoom a page. If not, the dashboard magnifies the picture. */
  zoomsPages: boolean;
}

export interface LiveFrame {
  tab: string;
  /** Identifies the picture, so that an unchanged one is not sent again. */
  stamp: string;
  /** Left out if the dashboard already has this picture. */
  image?: { data: string; mimeType: string };
  highlight: (Box & { kind: 'action' | 'match' }) | null;
}

export type OwnerInput =
  | (Point & { type: 'down' | 'up' | 'move'; modifiers: Modifier[] })
  | (Point & { type: 'wheel'; dx: number; dy: number })
  | { type: 'key'; key: string; modifiers: Modifier[] }
  | { type: 'paste'; text: string }
  | { type: 'choose'; index: number };

export const TOOLBAR_TOOLS = ['navigate', 'back', 'forward', 'reload', 'new_tab', 'close_tab'] as const;

export interface LiveApi {
  state(body: object): LiveState;
  /** Null if there is nothing new to draw. Captures happen only for this request. */
  frame(body: { stamp?: string | undefined }): LiveFrame | null;
  choose(body: { tab: string }): null;
  toolbar(body: { tool: (typeof TOOLBAR_TOOLS)[number]; arguments: Record<string, string> }): null;
  zoom(body: { tab: string; direction: 1 | 0 | -1 }): null;
  find(body: { tab: string; query: string; index: number }): { count: number; index: number };
  takeOver(body: { tab: string }): null;
  /** Answers one request, by default the oldest. The tab goes back once none is left. */
  handBack(body: { tab: string; request?: number | undefined; declines?: boolean | undefined }): null;
  stop(body: { tab: string }): null;
  input(body: { tab: string; events: OwnerInput[] }): Choices | null;
  answerDialog(body: { tab: string; accepts: boolean; text?: string | undefined }): null;
  showWindow(body: object): null;
}
