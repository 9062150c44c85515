import { defineConfig } from 'vitest/config';

const isMac = process.platform === 'darwin';
const tests = (...folders) => folders.map((folder) => `test/${folder}/**/*.test.ts`);
const project = (name, engine, include) => ({
  extends: true,
  test: { name, include, env: { TEST_ENGINE: engine } },
});

const onLinux = [
  project('webkitgtk', 'webkitgtk', tests('browser', 'faults')),
  project('minibrowser', 'minibrowser', tests('browser', 'faults')),
  project('rest', '', tests('!(browser|faults)')),
];
// The other folders need Linux: Xvfb, /proc, or the stand-in for safaridriver.
const onMac = [project('safari', 'safari', tests('browser')), project('rest', '', tests('unit'))];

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
