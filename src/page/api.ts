import type { PageApi } from '../protocol/page/api.ts';
import { nextFrame, nextTask, requestRealFrame } from './clock.ts';
import { originOfFrame } from './dom/frame-origin.ts';
import { visibleFrames } from './dom/frames.ts';
import { bounds, boundsThroughFrame } from './dom/geometry.ts';
import { stopConcealing } from './dom/passwords.ts';
import { countVisible, match, resolveTarget } from './dom/query.ts';
import { focusedElement, isFrame } from './dom/tree.ts';
import { aim, aimThroughFrame, elementAt } from './input/aim.ts';
import { readBlob } from './input/downloads.ts';
import { drop, dropFiles, endDrag, placeOf, startDrag } from './input/drag-and-drop.ts';
import { copySelection, replaceSelection } from './input/editors.ts';
import { field, isListOpen, readRow, readValue, replaceValue, setValue, valueSpellings } from './input/fields.ts';
import { focus, focused } from './input/focus.ts';
import { forms, leaveFields, planSubmit, requestSubmit, submission } from './input/forms.ts';
import { expectInput, landing, withholdRelease } from './input/landing.ts';
import { ownerChoose, ownerHit, ownerPointer, ownerWheel } from './input/owner-input.ts';
import { paste } from './input/paste.ts';
import { catchRequest, caughtRequest, requestBehind } from './input/requests-behind.ts';
import { scriptKeys } from './input/script-keys/index.ts';
import { forgetGestureNeeds } from './input/script-pointer/gesture-needs.ts';
import { expectGestureKey, finishPointer, preparePointer } from './input/script-pointer/in-gesture.ts';
import { scriptPointer } from './input/script-pointer/index.ts';
import { scroll, scrollPosition } from './input/scrolling.ts';
import { focusForSecret, insertSecret, takesSecret, typeSecret } from './input/secrets.ts';
import { keepSelection, placesOfText, selectText } from './input/text-selection.ts';
import { checkTyping, forgetTyping } from './input/typed-text.ts';
import { awaitsOwnersFiles, clearFileInput, fileInput, findFileInput, giveFiles } from './input/uploads.ts';
import { beginWatch, continueWatch } from './observe/activity.ts';
import { dismissDialogsFor, expectAgentsInput, expectOwnersInput, inputCount } from './observe/driver-presence.ts';
import { noteLoadAbandoned } from './observe/lifecycle.ts';
import { frameLoads, pageStart } from './observe/page-start.ts';
import { quietTimes } from './observe/quiet-times.ts';
import { beginRenderingWatch, loadingImages } from './observe/rendering.ts';
import { stableSelectors } from './observe/stable-selectors.ts';
import { outline, readAhead } from './outline/outline.ts';
import { sheetsOutOfReach } from './overrides/media-features.ts';
import { auditResult, loadTimings, startAudit } from './read/audit.ts';
import { openStream, openViewersPdf, readStream } from './read/byte-streams.ts';
import { drawnTexts } from './read/drawn-texts.ts';
import { evaluation } from './read/evaluate.ts';
import { boxesInViewport, elementFacts, links, metadata } from './read/inspection.ts';
import { fillStorage, loginStamp, readStorage } from './read/login-storage.ts';
import { markup } from './read/markup.ts';
import { storage, writeDocument } from './read/page-state.ts';
import { gaps, pageText } from './read/page-text.ts';
import { pdfs } from './read/pdf-slots.ts';
import { beginStitching, endStitching, prepareFullCapture, showTile } from './read/stitching.ts';
import { computedStyles, hideCaret } from './read/styles.ts';
import { table, tables } from './read/table-data.ts';
import { findText, showMatch, textLayer } from './read/text-search.ts';
import { beginToolWatch, cancelPageTool, pageTools, runPageTool, statusWithTools } from './webmcp/daemon-api.ts';
import { formToolValues } from './webmcp/form-tools.ts';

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
    expectAgentsInput(AFTER_LOOK_MS);
    continueWatch();
    return statusWithTools();
  },
  quietTimes,
  async beginWatch() {
    await beginToolWatch();
    expectAgentsInput(BEFORE_INPUT_MS);
    beginWatch();
    beginRenderingWatch();
    forgetGestureNeeds();
    forgetTyping();
    return statusWithTools();
  },
  stopLoading() {
    window.stop();
    if (document.hidden) noteLoadAbandoned();
  },
  noteLoadAbandoned,
  goTo: (url) => location.assign(url),
  outline,
  readAhead,
  text: pageText,
  match,
  stableSelectors,
  frames: visibleFrames,
  originOfFrame,
  viewport: () => ({ x: scrollX, y: scrollY, width: innerWidth, height: innerHeight }),
  loadingImages,
  aim,
  aimThroughFrame,
  elementAt,
  expectInput(...given) {
    expectAgentsInput(BEFORE_INPUT_MS);
    expectInput(...given);
  },
  expectKeys(dismissesDialogs) {
    expectAgentsInput(BEFORE_INPUT_MS);
    dismissDialogsFor(dismissesDialogs ? BEFORE_INPUT_MS : 0);
    expectInput('keys');
  },
  landing() {
    dismissDialogsFor(0);
    return landing();
  },
  withholdRelease,
  scriptPointer,
  preparePointer,
  finishPointer,
  scriptKeys,
  expectOwnersInput,
  inputCount,
  ownerHit,
  ownerChoose,
  ownerPointer,
  ownerWheel,
  showMatch,
  holdsFocusedElement() {
    const element = focusedElement();
    return element !== undefined && !isFrame(element);
  },
  focused,
  expectGestureKey,
  focus,
  field,
  async replaceValue(target, text) {
    const before = focusedElement();
    await focus(target, false);
    // Pages react to the focus a moment later, as by selecting the text.
    if (focusedElement() !== before) await nextTask();
    const isTaken = replaceValue(target, text);
    if (readValue(target) === text) stopConcealing(resolveTarget(target));
    return isTaken;
  },
  takesSecret,
  focusForSecret,
  insertSecret,
  typeSecret,
  replaceSelection,
  setValue,
  readValue,
  readRow,
  isListOpen,
  copySelection,
  checkTyping,
  paste,
  placesOfText,
  selectText,
  keepSelection,
  bounds,
  boundsThroughFrame,
  beginStitching,
  showTile,
  prepareFullCapture,
  endStitching,
  nextFrame,
  startDrawing: () => requestRealFrame(() => {}),
  placeOf,
  startDrag,
  drop,
  dropFiles,
  endDrag,
  scroll,
  scrollPosition,
  leaveFields,
  planSubmit,
  requestSubmit,
  submission,
  findFileInput,
  fileInput,
  awaitsOwnersFiles,
  clearFileInput,
  giveFiles,
  requestBehind,
  catchRequest,
  caughtRequest,
  readBlob,
  elementFacts,
  boxesInViewport,
  metadata,
  links,
  forms,
  findText,
  textLayer,
  drawnTexts,
  countVisible,
  startAudit,
  auditResult,
  loadTimings,
  computedStyles,
  hideCaret,
  valueSpellings,
  pageStart,
  frameLoads,
  sheetsOutOfReach,
  markup,
  tables,
  table,
  pdfs,
  gaps,
  openStream,
  openViewersPdf,
  readStream,
  isUnderServiceWorker: () => Boolean(navigator.serviceWorker?.controller),
  storage,
  readStorage,
  loginStamp,
  fillStorage,
  writeDocument,
  formToolValues,
  evaluation,
  pageTools,
  runPageTool,
  cancelPageTool,
};
