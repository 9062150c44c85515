/** Real input and the focus, with the window in front and behind. */
import type { Probes } from './probe.ts';
import { NotTried } from './trial.ts';
import { openBehind, openInFront } from './window-states.ts';

export const inputProbes = {
  focusAtStart: {
    title: "A new session's window",
    run: async (trial) =>
      (await trial.soonIn(await trial.open(), 'document.hasFocus()')) ? 'has the focus' : 'lacks the focus',
  },
  pointer: {
    title: 'In front: a click',
    run: async (trial) => ((await trial.click(await openInFront(trial))) ? 'arrives' : 'is lost'),
  },
  doubleClick: {
    title: 'In front: two quick presses',
    async run(trial) {
      const page = await openInFront(trial);
      if (!(await trial.click(page, 2))) throw new NotTried('no click arrived');
      return (await trial.soonIn(page, `heard.includes('dblclick')`)) ? 'double click' : 'no double click';
    },
  },
  keys: {
    title: 'In front: keys',
    run: async (trial) => ((await trial.type(await openInFront(trial))) ? 'arrive' : 'are lost'),
  },
  focusInLoginForm: {
    title: 'The focus, after a login form loads',
    async run(trial) {
      const page = await trial.open('login-form');
      return (await trial.soonIn(page, 'document.activeElement !== document.body')) ? 'moves' : 'stays';
    },
  },
  popup: {
    title: 'A popup that a click opens',
    spoilsBrowser: true,
    async run(trial) {
      const [page, before] = [await openInFront(trial), await trial.countTabs()];
      await page.run(`button.onclick = () => (window.popup = open('${trial.setting.site.newPage().url}')); 0`);
      if (!(await trial.click(page))) throw new NotTried('no click arrived');
      if (!(await trial.soonIn(page, 'window.popup'))) return 'is blocked';
      return (await trial.soon(async () => (await trial.countTabs()) > before)) ? 'is listed' : 'is not listed';
    },
  },
  pointerBehind: {
    title: 'Behind: a click',
    run: async (trial) => ((await trial.click(await openBehind(trial))) ? 'arrives' : 'is lost'),
  },
  keysBehind: {
    title: 'Behind: keys',
    run: async (trial) => ((await trial.type(await openBehind(trial))) ? 'arrive' : 'are lost'),
  },
  chordBehind: {
    title: 'Behind: Select All by its keys',
    async run(trial) {
      const page = await openBehind(trial);
      await page.run(`field.value = 'text'; field.focus(); field.setSelectionRange(4, 4)`);
      await trial.tab.sendKeys([], ['a'], [trial.backend.isOnMac ? 'meta' : 'ctrl'], { onSent() {} });
      return (await trial.soonIn(page, 'field.selectionStart === 0')) ? 'works' : 'does nothing';
    },
  },
  focusBack: {
    title: 'The focus, asked back for your app',
    async run({ backend }) {
      const isBack = await backend.giveFocusBack?.();
      if (isBack === undefined) throw new NotTried('the app in front is not known');
      return isBack ? 'is given back' : 'is refused';
    },
  },
  switchBehind: {
    title: 'Behind: switching to the window',
    async run(trial) {
      const other = await trial.openTab();
      const page = await openBehind(trial);
      // Each command switches to its tab's window.
      await other.address();
      await trial.tab.address();
      return (await trial.soonIn(page, 'document.hasFocus()')) ? 'comes forward' : 'stays behind';
    },
  },
  newWindowBehind: {
    title: 'Behind: a new window',
    async run(trial) {
      await openBehind(trial);
      const page = await trial.open('', await trial.openTab());
      return (await trial.soonIn(page, 'document.hasFocus()')) ? 'comes forward' : 'stays behind';
    },
  },
} satisfies Partial<Probes>;
