import { defineConfig } from 'vitest/config';

const isMac = process.platform === 'darwin';
const UNIT = 'test/**/*.unit.test.ts';
const TOOLS = 'browser|gate|page|tools';

const folders = (pattern) => [`test/${pattern}/**/*.test.ts`];
const files = (names) => names.split(' ').map((name) => `test/@(${TOOLS}|faults)/**/${name}.test.ts`);

// Each file about the tools runs once: on plain WebDriver where that has code of its own for it, and else on our window, which
// is the quickest. TEST_ALL=1 runs each on every engine that it applies to.
const ON_PLAIN = {
  front: files(
    'redraws values evidence between-calls unsaved-work page-tools settling secret-leaks downloads state large-pages signed-in output tabs new-pages navigation',
  ),
  behind: files('wrong-element typing forms gestures'),
  hidden: files('frameworks'),
  minibrowser: files('killed-daemon files office'),
};
/** Our window has code of its own for these too. */
const ON_BOTH = {
  front: files('origins logs mocks emulation'),
  behind: [],
  hidden: [],
  minibrowser: files('dialogs crashes'),
};
const INPUT = files('clicking typing forms gestures');
const WAITING = files('frameworks navigation dialogs');
const APPLIES = {
  front: folders(`@(${TOOLS})`),
  behind: [...INPUT, ...WAITING, ...files('widgets verdicts sequences'), 'test/browser/answers/*.test.ts'],
  hidden: [...INPUT, ...WAITING],
  minibrowser: [
    ...folders('faults'),
    ...files('files office dialogs origins approvals policy tabs downloads secret-leaks logins'),
    'test/browser/answers/*.test.ts',
  ],
};

/** These take too long for every run. Some guard what no other file does. */
const FULL_ONLY = `guides/debug-a-site guides/collect-data cli/deep-doctor daemon/conformance daemon/grid daemon/idle
  dashboard/library dashboard/plain-and-undoable dashboard/activity-settings fidelity/outline safari/page-tools
  safari/suspected window/leaks window/person cli/library-file recordings/as-tests browser/input/sequences browser/shop
  page/real-widgets faults/clients cli/lending dashboard/stray-clicks dashboard/live dashboard/secrets faults/full-disk
  recordings/owners-steps cli/bookmarks`
  .split(/\s+/)
  .map((name) => `test/${name}.test.ts`);

const isFull = Boolean(process.env.TEST_ALL);
// These tests mostly wait, so optimising their own code only takes the processor from the browsers.
const project = (name, env, include, exclude = []) => ({
  extends: true,
  test: { name, env, include, exclude: [UNIT, ...exclude], execArgv: ['--no-opt'] },
});
const plain = (key, name, env) => project(name, env, isFull ? APPLIES[key] : [...ON_PLAIN[key], ...ON_BOTH[key]]);
const standIn = (state) => plain(state, `safari-${state}`, { TEST_ENGINE: 'safari', TEST_SAFARI_STATE: state });
const unit = { extends: true, test: { name: 'unit', include: [UNIT] } };

const onLinux = [
  project('rest', { TEST_ENGINE: '' }, folders(`!(${TOOLS}|faults)`), isFull ? [] : FULL_ONLY),
  project(
    'webkitgtk',
    { TEST_ENGINE: 'webkitgtk' },
    folders(`@(${TOOLS}|faults)`),
    isFull ? [] : [...Object.values(ON_PLAIN).flat(), ...FULL_ONLY],
  ),
  plain('minibrowser', 'minibrowser', { TEST_ENGINE: 'minibrowser' }),
  ...['front', 'behind', 'hidden'].map(standIn),
  unit,
];
// The other folders need Linux: Xvfb, /proc, or the stand-in for safaridriver.
const onMac = [project('safari', { TEST_ENGINE: 'safari' }, folders(`@(${TOOLS})`)), unit];

export default defineConfig({
  test: {
    projects: isMac ? onMac : onLinux,
    setupFiles: ['test/support/keep-failures.ts'],
    reporters: ['dot'],
    silent: 'passed-only',
    isolate: false,
    chaiConfig: { truncateThreshold: 500 },
    testTimeout: process.env.FUZZ ? 0 : 90_000,
    hookTimeout: 90_000,
    expect: { poll: { timeout: 20_000 } },
    // Real Safari takes one session at a time. Elsewhere tests spend much of their time waiting.
    maxWorkers: isMac ? 1 : 5,
  },
});
