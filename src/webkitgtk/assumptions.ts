import type { Assumptions } from '../engine/assumptions.ts';
import { WEBKIT_ASSUMPTIONS } from '../webdriver/assumptions.ts';

export const WEBKITGTK_ASSUMPTIONS: Assumptions = {
  ...WEBKIT_ASSUMPTIONS,
  doubleClick: 'double click',
  pointerBehind: 'arrives',
  loginInAddress: 'is sent',
  // These would only hold up one window, and the daemon copes either way.
  screenshotHidden: null,
  dialogInLoad: null,
  // The window manager decides who has the focus, and input doesn't depend on it.
  focusAtStart: null,
  focusBack: null,
  chordBehind: null,
  switchBehind: null,
  newWindowBehind: null,
};
