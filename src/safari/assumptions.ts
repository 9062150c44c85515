import type { Assumptions } from '../engine/assumptions.ts';
import { WEBKIT_ASSUMPTIONS } from '../webdriver/assumptions.ts';

/**
 * From Apple's documents, WebKit's source and public reports. What is only suspected is assumed not to happen, so that a
 * Safari that does it shows a difference: a whole-page screenshot, AutoFill moving the focus, a new window coming forward.
 */
export const SAFARI_ASSUMPTIONS: Assumptions = {
  ...WEBKIT_ASSUMPTIONS,
  focusAtStart: 'has the focus',
  focusBack: 'is given back',
  chordBehind: 'does nothing',
  screenshotHidden: 'is not current',
  dialogInLoad: 'is told',
  doubleClick: 'no double click',
  pointerBehind: 'is lost',
  switchBehind: 'stays behind',
  newWindowBehind: 'stays behind',
  loginInAddress: 'is ignored',
};
