/** Loads a page with its window in a given state. Only the page's own word shows that the state was reached. */
import { hasFault } from '../common/backend-error.ts';
import type { ProbePage } from './probe-page.ts';
import { NotTried, type Trial } from './trial.ts';

export async function openVisible(trial: Trial): Promise<ProbePage> {
  const page = await trial.open();
  if (!(await trial.soonIn(page, '!document.hidden'))) throw new NotTried('the window is hidden');
  return page;
}

export async function openInFront(trial: Trial): Promise<ProbePage> {
  const page = await openVisible(trial);
  const needsFocus = trial.setting.engine.assumptions.pointerBehind === 'is lost';
  if (needsFocus && !(await trial.soonIn(page, 'document.hasFocus()')))
    throw new NotTried('the window is not in front');
  return page;
}

export async function openBehind(trial: Trial): Promise<ProbePage> {
  const page = await trial.open();
  if (!(await page.run('document.hasFocus()'))) return page;
  const { activateAnotherApp } = trial.setting.engine;
  if (!activateAnotherApp) await trial.open('', await trial.openTab());
  else if (!(await activateAnotherApp())) throw new NotTried('no other app could be put in front');
  if (!(await trial.soonIn(page, '!document.hasFocus()'))) throw new NotTried('the window kept the focus');
  return page;
}

export async function openHidden(trial: Trial): Promise<ProbePage> {
  const page = await trial.open();
  if (await page.run('document.hidden')) return page;
  await trial.tab.minimize().catch((error) => (hasFault(error, 'other', 'tab-stuck') ? null : Promise.reject(error)));
  if (!(await trial.soonIn(page, 'document.hidden'))) throw new NotTried('the window could not be hidden');
  return page;
}
