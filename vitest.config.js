import { defineConfig } from 'vitest/config';

const isMac = process.platform === 'darwin';
const tests = (...folders) => folders.map((folder) => `test/${folder}/**/*.test.ts`);
const project = (name, engine, include, exclude = []) => ({
  extends: true,
  test: { name, include, exclude, env: { TEST_ENGINE: engine } },
});

/** With these, two cores would need more than a quarter of an hour. */
const SLOW = [...tests('fidelity'), 'test/safari/logins.test.ts'];
const SLOW_FAULTS = ['test/faults/{crashes,pages}.test.ts'];

const usual = [
  project('webkitgtk', 'webkitgtk', tests('browser', 'faults'), SLOW_FAULTS),
  project('minibrowser', 'minibrowser', tests('browser')),
  project('rest', '', tests('!(browser|faults)'), SLOW),
];
const slow = [
  project('webkitgtk', 'webkitgtk', SLOW_FAULTS),
  project('minibrowser', 'minibrowser', tests('faults')),
  project('rest', '', SLOW),
];
// The other folders need Linux: Xvfb, /proc, or the stand-in for safaridriver.
const onMac = [project('safari', 'safari', tests('browser')), project('rest', '', tests('unit'))];

export default defineConfig({
  test: {
    projects: isMac ? onMac : process.env.TEST_SLOW ? slow : usual,
    testTimeout: 60_000,
    hookTimeout: 60_000,
    expect: { poll: { timeout: 20_000 } },
    // Real Safari takes one session at a time. Elsewhere tests spend much of their time waiting.
    maxWorkers: isMac ? 1 : 3,
  },
});
