import type { PageApi } from '../protocol/page/api.ts';
import { nextFrame, passTurns } from './clock.ts';
import { originOfFrame } from './dom/frame-origin.ts';
import { visibleFrames } from './dom/frames.ts';
import * as geometry from './dom/geometry.ts';
import { countVisible, match } from './dom/query.ts';
import * as aiming from './input/aim.ts';
import * as arrivals from './input/arrival.ts';
import { chordOutcome, takeOverChord } from './input/command-chords.ts';
import { readBlob } from './input/downloads.ts';
import * as dragging from './input/drag-and-drop.ts';
import { optionFor } from './input/dropdowns.ts';
import * as editors from './input/editors.ts';
import * as fields from './input/fields.ts';
import * as focusing from './input/focus.ts';
import * as forms from './input/forms.ts';
import { withholdRelease } from './input/landing.ts';
import * as ownersInput from './input/owner-input.ts';
import { paste } from './input/paste.ts';
import * as preparing from './input/prepare.ts';
import * as requestsBehind from './input/requests-behind.ts';
import { scriptKeys } from './input/script-keys/index.ts';
import { expectGestureKey, preparePointer } from './input/script-pointer/in-gesture.ts';
import { scriptPointer } from './input/script-pointer/index.ts';
import * as scrolling from './input/scrolling.ts';
import * as secrets from './input/secrets.ts';
import * as selecting from './input/text-selection.ts';
import { checkTyping } from './input/typed-text.ts';
import * as uploads from './input/uploads.ts';
import { inputCount } from './observe/driver-presence.ts';
import { noteLoadAbandoned, status, stopLoading, untilLeaving } from './observe/lifecycle.ts';
import { frameLoads, pageStart } from './observe/page-start.ts';
import { quietTimes } from './observe/quiet-times.ts';
import { loadingImages } from './observe/rendering.ts';
import { stableSelectors } from './observe/stable-selectors.ts';
import { warnsOfLeaving } from './observe/unsaved-work.ts';
import { beginWatch, observe } from './observe/watch.ts';
import * as outlines from './outline/outline.ts';
import { sheetsOutOfReach } from './overrides/media-features.ts';
import * as audits from './read/audit.ts';
import * as streams from './read/byte-streams.ts';
import { destinationsOf, linkAddresses } from './read/destinations.ts';
import { drawnTexts } from './read/drawn-texts.ts';
import { evaluation } from './read/evaluate.ts';
import * as inspection from './read/inspection.ts';
import * as loginStorage from './read/login-storage.ts';
import { markup } from './read/markup.ts';
import * as pageState from './read/page-state.ts';
import { pageText, surveyGaps } from './read/page-text.ts';
import { pdfs } from './read/pdf-slots.ts';
import { looksSignedOut } from './read/signed-out.ts';
import * as stitching from './read/stitching.ts';
import * as styles from './read/styles.ts';
import { table, tables } from './read/table-data.ts';
import * as textSearch from './read/text-search.ts';
import * as webmcp from './webmcp/daemon-api.ts';
import { formToolValues } from './webmcp/form-tools.ts';

type Implementation = {
  [Method in keyof PageApi]: (
    ...args: Parameters<PageApi[Method]>
  ) => ReturnType<PageApi[Method]> | Promise<ReturnType<PageApi[Method]>>;
};

const viewport = () => ({ x: scrollX, y: scrollY, width: innerWidth, height: innerHeight });

const watching = { ...preparing, status, beginWatch, observe, quietTimes, nextFrame, pageStart, frameLoads };
const loading = { warnsOfLeaving, stopLoading, noteLoadAbandoned, goTo: (url: string) => location.assign(url) };
const finding = {
  match,
  countVisible,
  stableSelectors,
  frames: visibleFrames,
  originOfFrame,
  destinationsOf,
  linkAddresses,
};
const pointer = { ...aiming, ...arrivals, ...dragging, ...scrolling, withholdRelease, scriptPointer, preparePointer };
const keyboard = {
  ...focusing,
  ...editors,
  ...selecting,
  ...secrets,
  expectGestureKey,
  takeOverChord,
  chordOutcome,
  scriptKeys,
  checkTyping,
  paste,
};
const formsAndFiles = { ...fields, ...forms, ...uploads, ...requestsBehind, optionFor, readBlob };
const reading = { ...outlines, ...inspection, ...textSearch, text: pageText, surveyGaps, markup, tables, table, pdfs };
const pictures = { ...geometry, ...stitching, ...styles, drawnTexts, viewport };
const state = { ...pageState, ...loginStorage, ...streams, ...audits, looksSignedOut, evaluation, sheetsOutOfReach };
const ownerAndTools = { ...ownersInput, inputCount, ...webmcp, formToolValues };

export const api: Implementation = {
  ...{ ...watching, ...loading, ...finding, ...pointer, ...keyboard, ...formsAndFiles },
  ...{ ...reading, ...pictures, ...state, ...ownerAndTools },
  ping() {},
  passTurns: (count) => untilLeaving(passTurns(count)),
  viewportToCapture: () => ({ ...viewport(), loadingImages: loadingImages() }),
  isUnderServiceWorker: () => Boolean(navigator.serviceWorker?.controller),
};
