import type { Assumptions } from '../engine/assumptions.ts';
import { WEBKIT_ASSUMPTIONS } from '../webdriver/assumptions.ts';

export const WEBKITGTK_ASSUMPTIONS: Assumptions = {
  ...WEBKIT_ASSUMPTIONS,
  doubleClick: 'double click',
  pointerBehind: 'arrives',
  loginInAddress: 'is sent',
  // The window manager decides who has the focus, and input doesn't depend on it.
  focusAtStart: null,
  switchBehind: null,
  newWindowBehind: null,
};
