/** The dashboard's live view, and the owner's input through it. Places are fractions of the viewport. */
import type { Box, Choices, Modifier, Point } from '../page/api.ts';

export interface LiveTab {
  id: string;
  url: string;
  title: string;
  isActive: boolean;
  /** It lost its window with the browser, and loads again when it is chosen. */
  isAsleep: boolean;
  /** The agent that is at work here, or was a moment ago. */
  agent: string | null;
  dialog: { type: string; text: string } | null;
  takeover: { askedBy: string | null; message: string | null; isByScript: boolean } | null;
  zoom: number;
}

export interface LiveState {
  browser: { state: string; problem?: string };
  tabs: LiveTab[];
  /** Where it can't, the view magnifies the picture. */
  zoomsPages: boolean;
}

export interface LiveFrame {
  tab: string;
  /** Names the picture. */
  stamp: string;
  /** Left out if it is the one that the dashboard has. */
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
  handBack(body: { tab: string }): null;
  input(body: { tab: string; events: OwnerInput[] }): Choices | null;
  answerDialog(body: { tab: string; accepts: boolean; text?: string | undefined }): null;
  showWindow(body: object): null;
}
