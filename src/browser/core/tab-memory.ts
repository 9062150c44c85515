import { BoundedLog } from '../../common/bounded-log.ts';
import { BoundedMap } from '../../common/bounded-map.ts';
import type { PersonsStep } from '../../protocol/owner/recording.ts';
import type { Box, FrameKey, Point } from '../../protocol/page/places.ts';
import type { Agent } from './agent.ts';
import type { CallScope } from './call-scope.ts';
import type { Report } from './findings.ts';
import { TabHistory } from './tab-history.ts';

const MAX_FRAMES = 200;
/** More than the back-forward cache holds, from which a document returns with its scripts and its fields. */
const MAX_DOCUMENTS = 50;

export type TabStep = (
  | PersonsStep
  | { tool: 'navigate'; at: number; url: string }
  | { tool: 'back' | 'forward' | 'reload'; at: number }
  /** The owner has pressed the button or Enter. */
  | { tool: 'begun'; at: number }
  /** Word of a step that is still to come from a frame. */
  | { tool: 'expected'; at: number }
) & { page: string };

/** The small facts that features keep about one tab. A `doc` names the document that a fact holds for. */
export class TabMemory {
  /** The backend is giving the tab a handle. */
  opening?: Promise<void> | undefined;
  /** The handle that the backend has set up. */
  setUpFor?: string;
  lastCommandAt = 0;
  /** When a page last answered, by the browser's clock, which a slow command does not blur. */
  lastReplyAt = 0;
  /** Requests to the page script whose answers never came. */
  lostRequests: number[] = [];
  /** The last command entered a frame, which takes the page's focus along. */
  isFocusInFrame = false;
  /** The next request brings the page script along, which spares a page that comes quickly one command. */
  expectsDocument = false;
  /** By frame: the version of the overrides that its last reply named. */
  readonly heldOverrides = new BoundedMap<string, string>(MAX_FRAMES);
  /** How far the overrides have been brought. `tree` changes with the documents that were reached. */
  readonly spread: { toBackend?: string; toFrames?: { version: string; tree: string }; toldOf?: string | undefined } =
    {};
  readonly frameSites = new BoundedMap<string, true>(MAX_DOCUMENTS);
  /** By top document, since a script there reaches into frames. */
  readonly scriptedDocs = new BoundedMap<string | undefined, true>(MAX_DOCUMENTS);
  readonly secretsByDoc = new BoundedMap<string | undefined, string>(MAX_DOCUMENTS);
  /** The documents that have had input, and so may hold unsaved work, with their frames. */
  readonly touchedDocs = new BoundedMap<string, FrameKey[]>(MAX_DOCUMENTS);
  /** The call that was refused over unsaved work. The same one again may leave. */
  warned?: { agent: Agent; call: string; doc: string | undefined } | undefined;
  /** How the tab stood at each agent's last answer. */
  readonly told = new WeakMap<Agent, { doc: string | undefined; url: string; at: number; wasLoading: boolean }>();
  /** Reports on the action that a dialog has held up, once that is answered. */
  heldAction?: ((scope: CallScope) => Promise<Report>) | undefined;
  /** The top document and origin that the backend last vouched for. */
  provenDocument?: string | undefined;
  /** The live view last found its window hidden. */
  drawsNothing?: boolean;
  /** When the owner last stopped a load. */
  stoppedAt = 0;
  readonly history = new TabHistory();
  postAnswerDoc?: string | undefined;
  hiddenToldDoc?: string | undefined;
  lastPress?: Point & { until: number };
  /** The element of the last click, if that was made by script, and whether it fell flat. */
  clickByScript?: { ref: number; wasInVain?: boolean } | undefined;
  /** What was last aimed at or found, in the viewport. The live view draws a box around it. */
  highlight?: { kind: 'action' | 'match'; box: Box; at: number; url: string } | undefined;
  agentAtWork?: { agent: string; until: number };
  /** The frame whose list of choices the owner has open. */
  choosingIn?: { path: FrameKey[]; doc: string | undefined };
  /** What a person did while the daemon records, and the last dialog of these that a call had answered. */
  readonly steps = new BoundedLog<TabStep>(500);
  lastMatchedDialogAt = 0;
}
