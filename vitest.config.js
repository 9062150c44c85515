import { defineConfig } from 'vitest/config';

const isMac = process.platform === 'darwin';
const UNIT = 'test/**/*.unit.test.ts';
/** These folders test the tools, and so run on the default engine and on the stand-in for Safari. */
const TOOLS = 'browser|gate|page|tools';

const folders = (pattern) => [`test/${pattern}/**/*.test.ts`];
const files = (...names) => names.map((name) => `test/**/${name}.test.ts`);
const project = (name, engine, include, env = {}) => ({
  extends: true,
  test: { name, include, exclude: [UNIT], env: { TEST_ENGINE: engine, ...env } },
});
const standIn = (state, include) => project(`safari-${state}`, 'safari', include, { TEST_SAFARI_STATE: state });
const unit = { extends: true, test: { name: 'unit', include: [UNIT] } };
const INPUT_AND_WAITING = files('clicking', 'typing', 'forms', 'gestures', 'frameworks', 'navigation', 'dialogs');

const onLinux = [
  project('webkitgtk', 'webkitgtk', folders(`@(${TOOLS}|faults)`)),
  standIn('front', folders(`@(${TOOLS})`)),
  standIn('behind', [...INPUT_AND_WAITING, ...files('widgets', 'verdicts', 'sequences')]),
  standIn('hidden', INPUT_AND_WAITING),
  // Besides its faults, what Safari cannot do: downloads by the browser, and HTTP logins.
  project('minibrowser', 'minibrowser', [
    ...folders('faults'),
    ...files('files', 'office', 'origins', 'approvals', 'policy', 'tabs'),
  ]),
  project('rest', '', folders(`!(${TOOLS}|faults)`)),
  unit,
];
// The other folders need Linux: Xvfb, /proc, or the stand-in for safaridriver.
const onMac = [project('safari', 'safari', folders(`@(${TOOLS})`)), unit];

export default defineConfig({
  test: {
    projects: isMac ? onMac : onLinux,
    testTimeout: 60_000,
    hookTimeout: 60_000,
    expect: { poll: { timeout: 20_000 } },
    // Real Safari takes one session at a time. Elsewhere tests spend much of their time waiting.
    maxWorkers: isMac ? 1 : 3,
  },
});
