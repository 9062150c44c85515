import { defineConfig } from 'vitest/config';

const isMac = process.platform === 'darwin';
const UNIT = 'test/**/*.unit.test.ts';
/** These folders test the tools, and so run on the default engine and on the stand-in for Safari. */
const TOOLS = 'browser|gate|page|tools';

const folders = (pattern) => [`test/${pattern}/**/*.test.ts`];
const files = (...names) => names.map((name) => `test/**/${name}.test.ts`);
/** `repeats` are files that another project runs through the same code. They run here too only with TEST_ALL=1. */
const project = (name, engine, { include, repeats = [], env = {} }) => ({
  extends: true,
  test: {
    name,
    include,
    exclude: [UNIT, ...(process.env.TEST_ALL ? [] : repeats)],
    env: { TEST_ENGINE: engine, ...env },
  },
});
const standIn = (state, tests) => project(`safari-${state}`, 'safari', { ...tests, env: { TEST_SAFARI_STATE: state } });
const unit = { extends: true, test: { name: 'unit', include: [UNIT] } };
const INPUT = files('clicking', 'typing', 'forms', 'gestures');
const ANSWERS = ['test/browser/answers/*.test.ts'];
const WIDGETS = files('widgets', 'verdicts', 'sequences');
const WAITING = files('frameworks', 'navigation', 'dialogs');
const GUARD_AND_TABS = files('origins', 'approvals', 'policy', 'tabs');
/** What Safari cannot do: downloads by the browser, and HTTP logins. */
const BEYOND_SAFARI = files('files', 'office');

const onLinux = [
  project('webkitgtk', 'webkitgtk', { include: folders(`@(${TOOLS}|faults)`) }),
  standIn('front', {
    include: folders(`@(${TOOLS})`),
    repeats: [
      ...INPUT,
      ...WIDGETS,
      ...WAITING,
      ...folders('page'),
      ...files('editors', 'logins', 'shop', 'office', 'library'),
    ],
  }),
  standIn('behind', {
    include: [...INPUT, ...ANSWERS, ...WIDGETS, ...WAITING],
    repeats: [...WAITING, ...files('sequences')],
  }),
  standIn('hidden', { include: [...INPUT, ...WAITING], repeats: INPUT }),
  project('minibrowser', 'minibrowser', {
    include: [...folders('faults'), ...BEYOND_SAFARI, ...GUARD_AND_TABS],
    repeats: [...GUARD_AND_TABS, ...files('pages', 'stores', 'full-disk', 'clients')],
  }),
  project('rest', '', { include: folders(`!(${TOOLS}|faults)`) }),
  unit,
];
// The other folders need Linux: Xvfb, /proc, or the stand-in for safaridriver.
const onMac = [project('safari', 'safari', { include: folders(`@(${TOOLS})`) }), unit];

export default defineConfig({
  test: {
    projects: isMac ? onMac : onLinux,
    setupFiles: ['test/support/keep-failures.ts'],
    chaiConfig: { truncateThreshold: 500 },
    testTimeout: 60_000,
    hookTimeout: 60_000,
    expect: { poll: { timeout: 20_000 } },
    // Real Safari takes one session at a time. Elsewhere tests spend much of their time waiting.
    maxWorkers: isMac ? 1 : 3,
  },
});
