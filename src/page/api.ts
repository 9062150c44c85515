import type { PageApi } from '../common/page-api.ts';
import { beginWatch } from './activity.ts';
import { aim, aimThroughFrame, elementAt } from './aim.ts';
import { extendDaemonsTurn, inputCount } from './attendance.ts';
import { focusedElement, isFrame } from './dom.ts';
import { readBlob, requestBehind } from './downloads.ts';
import { drop, endDrag, isDraggable, startDrag } from './drag-and-drop.ts';
import { evaluation } from './evaluate.ts';
import { field, focus, focused, readValue, replaceSelection, replaceValue, setValue } from './fields.ts';
import { forms, planSubmit, requestSubmit } from './forms.ts';
import { originOfFrame } from './frame-origin.ts';
import { visibleFrames } from './frames.ts';
import { bounds, boundsThroughFrame } from './geometry.ts';
import { boxesInViewport, elementFacts, links, metadata } from './inspection.ts';
import { expectInput, landing } from './landing.ts';
import { lastingSelectors } from './lasting-selectors.ts';
import { fillStorage, readStorage } from './login-storage.ts';
import { markup } from './markup.ts';
import { nextFrame, nextTask } from './natives.ts';
import { outline } from './outline.ts';
import { ownerChoose, ownerHit, ownerPointer, ownerWheel } from './owner-input.ts';
import { storage, writeDocument } from './page-state.ts';
import { pageText } from './page-text.ts';
import { match } from './query.ts';
import { quietTimes } from './quiet.ts';
import { beginRenderingWatch } from './rendering.ts';
import { scriptKeys, scriptPointer } from './script-input.ts';
import { scroll, scrollPosition } from './scrolling.ts';
import { beginStitching, endStitching, readyWholeDocument, showTile } from './stitching.ts';
import { findText, showMatch, textLayer } from './text-search.ts';
import { awaitsOwnersFiles, fileInput, findFileInput, giveFile } from './uploads.ts';
import { formToolValues } from './webmcp/form-tools.ts';
import { beginToolWatch, cancelPageTool, pageTools, runPageTool, statusWithTools } from './webmcp/service.ts';

const BEFORE_INPUT_MS = 3000;
const AFTER_LOOK_MS = 200;

type Implementation = {
  [Method in keyof PageApi]: (
    ...args: Parameters<PageApi[Method]>
  ) => ReturnType<PageApi[Method]> | Promise<ReturnType<PageApi[Method]>>;
};

export const api: Implementation = {
  ping() {},
  status: statusWithTools,
  watchedStatus() {
    extendDaemonsTurn(AFTER_LOOK_MS);
    return statusWithTools();
  },
  quietTimes,
  async beginWatch() {
    await beginToolWatch();
    extendDaemonsTurn(BEFORE_INPUT_MS);
    beginWatch();
    beginRenderingWatch();
    return statusWithTools();
  },
  stopLoading: () => window.stop(),
  outline,
  text: pageText,
  match,
  lastingSelectors,
  frames: visibleFrames,
  originOfFrame,
  viewport: () => ({ width: innerWidth, height: innerHeight }),
  aim,
  aimThroughFrame,
  elementAt,
  expectInput(gesture, target) {
    extendDaemonsTurn(BEFORE_INPUT_MS);
    expectInput(gesture, target);
  },
  landing,
  scriptPointer,
  scriptKeys,
  inputCount,
  ownerHit,
  ownerChoose,
  ownerPointer,
  ownerWheel,
  showMatch,
  hasFocus: () => document.hasFocus(),
  holdsFocusedElement() {
    const element = focusedElement();
    return element !== undefined && !isFrame(element);
  },
  focused,
  focus,
  field,
  async replaceValue(target, text) {
    const before = focusedElement();
    await focus(target, false);
    // Pages react to the focus a moment later, as by selecting the text.
    if (focusedElement() !== before) await nextTask();
    return replaceValue(target, text);
  },
  replaceSelection,
  setValue,
  readValue,
  bounds,
  boundsThroughFrame,
  beginStitching,
  showTile,
  readyWholeDocument,
  endStitching,
  nextFrame,
  isDraggable,
  startDrag,
  drop,
  endDrag,
  scroll,
  scrollPosition,
  planSubmit,
  requestSubmit,
  findFileInput,
  fileInput,
  awaitsOwnersFiles,
  giveFile,
  requestBehind,
  readBlob,
  elementFacts,
  boxesInViewport,
  metadata,
  links,
  forms,
  findText,
  textLayer,
  markup,
  storage,
  readStorage,
  fillStorage,
  writeDocument,
  formToolValues,
  evaluation,
  pageTools,
  runPageTool,
  cancelPageTool,
};
