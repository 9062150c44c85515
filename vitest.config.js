import { defineConfig } from 'vitest/config';

const isMac = process.platform === 'darwin';
const UNIT = 'test/**/*.unit.test.ts';
/** These folders test the tools, and so run once on each engine. */
const TOOLS = 'browser|gate|page|tools';

const project = (name, engine, folders) => ({
  extends: true,
  test: { name, include: [`test/${folders}/**/*.test.ts`], exclude: [UNIT], env: { TEST_ENGINE: engine } },
});
const unit = { extends: true, test: { name: 'unit', include: [UNIT] } };

const onLinux = [
  project('webkitgtk', 'webkitgtk', `@(${TOOLS}|faults)`),
  project('minibrowser', 'minibrowser', `@(${TOOLS}|faults)`),
  project('rest', '', `!(${TOOLS}|faults)`),
  unit,
];
// The other folders need Linux: Xvfb, /proc, or the stand-in for safaridriver.
const onMac = [project('safari', 'safari', `@(${TOOLS})`), unit];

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
