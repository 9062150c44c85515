import type { Assumptions } from '../engine/assumptions.ts';

/** What holds for WebKit under WebDriver on any system. Each engine adds its own. */
export const WEBKIT_ASSUMPTIONS = {
  pendingLoad: 'returns at once',
  animationFrames: 'run',
  pointer: 'arrives',
  keys: 'arrive',
  screenshot: 'the viewport',
  httpOnlyCookie: 'is read',
  otherPathsCookie: 'is not read',
  addedCookie: 'is sent',
  frameCookies: "the top page's",
  upload: 'arrives',
  dialog: 'waits for its answer',
  crossOriginFrame: 'takes script and input',
  focusInLoginForm: 'stays',
  popup: 'is listed',
  keysBehind: 'arrive',
  animationFramesHidden: 'stop',
  timersHidden: 'about once a second',
} satisfies Partial<Assumptions>;
