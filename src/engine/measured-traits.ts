import type { Findings } from './assumptions.ts';
import type { Traits } from './engine.ts';

/** What `doctor --deep` has found overrules what is assumed. */
export function traitsFrom(found: Partial<Findings>): Traits {
  const when = <Name extends keyof Findings>(name: Name, finding: Findings[Name], trait: keyof Traits) =>
    found[name] === undefined ? {} : { [trait]: found[name] === finding };
  return {
    ...when('pointerBehind', 'is lost', 'inputNeedsFocus'),
    ...when('chordBehind', 'does nothing', 'chordsNeedFocus'),
    ...when('doubleClick', 'no double click', 'makesNoDoubleClick'),
    ...when('loginInAddress', 'is ignored', 'ignoresLoginInAddress'),
    ...when('focusAtStart', 'has the focus', 'comesForwardAtStart'),
    ...when('screenshotHidden', 'is current', 'drawsWhileHidden'),
    ...when('frameCookies', "the top page's", 'readsOnlyTopCookies'),
    ...when('dialogInLoad', 'stalls', 'stallsOnDialogsInLoads'),
  };
}
