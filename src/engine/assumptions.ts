/** What each probe of `doctor --deep` can find. Fixed words keep the owner's data out of its report. */
export interface Findings {
  focusAtStart: 'has the focus' | 'lacks the focus';
  pendingLoad: 'returns at once' | 'waits';
  animationFrames: 'run' | 'stop';
  pointer: 'arrives' | 'is lost';
  doubleClick: 'double click' | 'no double click';
  keys: 'arrive' | 'are lost';
  screenshot: 'the viewport' | 'the whole page' | 'another size';
  httpOnlyCookie: 'is read' | 'is not read';
  otherPathsCookie: 'is read' | 'is not read';
  addedCookie: 'is sent' | 'is dropped';
  upload: 'arrives' | 'is lost';
  dialog: 'waits for its answer' | 'is not seen' | 'closes by itself' | 'loses its answer';
  crossOriginFrame: 'takes script and input' | 'takes only script' | 'is out of reach';
  focusInLoginForm: 'stays' | 'moves';
  popup: 'is listed' | 'is not listed' | 'is blocked';
  pointerBehind: 'arrives' | 'is lost';
  keysBehind: 'arrive' | 'are lost';
  switchBehind: 'stays behind' | 'comes forward';
  newWindowBehind: 'stays behind' | 'comes forward';
  animationFramesHidden: 'run' | 'stop';
  timersHidden: 'at full speed' | 'about once a second' | 'stop';
  loginInAddress: 'is sent' | 'is ignored';
  focusBack: 'is given back' | 'is refused';
  chordBehind: 'works' | 'does nothing';
  screenshotHidden: 'is current' | 'is not current';
  frameCookies: "the frame's" | "the top page's";
  dialogInLoad: 'is told' | 'stalls';
}

/** Null where nothing is assumed. That probe is left out. */
export type Assumptions = { [Name in keyof Findings]: Findings[Name] | null };
