import type { PageApi } from '../common/page-api.ts';
import { beginWatch } from './activity.ts';
import { aim, aimThroughFrame, elementAt } from './aim.ts';
import { evaluation } from './evaluate.ts';
import { field, focus, focused, readValue, replaceSelection, replaceValue, setValue } from './fields.ts';
import { visibleFrames } from './frames.ts';
import { bounds, boundsThroughFrame } from './geometry.ts';
import { expectInput, landing } from './landing.ts';
import { status } from './lifecycle.ts';
import { outline } from './outline.ts';
import { pageText } from './page-text.ts';
import { match } from './query.ts';
import { quietTimes } from './quiet.ts';
import { beginRenderingWatch } from './rendering.ts';
import { scriptKeys, scriptPointer } from './script-input.ts';
import { beginStitching, endStitching, showTile } from './stitching.ts';

type Implementation = {
  [Method in keyof PageApi]: (
    ...args: Parameters<PageApi[Method]>
  ) => ReturnType<PageApi[Method]> | Promise<ReturnType<PageApi[Method]>>;
};

export const api: Implementation = {
  ping() {},
  status,
  quietTimes,
  beginWatch() {
    beginWatch();
    beginRenderingWatch();
    return status();
  },
  stopLoading: () => window.stop(),
  outline,
  text: pageText,
  match,
  frames: visibleFrames,
  viewport: () => ({ width: innerWidth, height: innerHeight }),
  aim,
  aimThroughFrame,
  elementAt,
  expectInput,
  landing,
  scriptPointer,
  scriptKeys,
  hasFocus: () => document.hasFocus(),
  focused,
  focus,
  field,
  replaceValue,
  replaceSelection,
  setValue,
  readValue,
  bounds,
  boundsThroughFrame,
  beginStitching,
  showTile,
  endStitching,
  evaluation,
};
