import { defineConfig } from 'vitest/config';

const isMac = process.platform === 'darwin';
const project = (name, include, engine) => ({ extends: true, test: { name, include, env: { TEST_ENGINE: engine } } });
const onEngine = (engine) => project(engine, [`test/${isMac ? 'browser' : '{browser,faults}'}/**/*.test.ts`], engine);

export default defineConfig({
  test: {
    // The other folders need Linux: Xvfb, /proc, or the stand-in for safaridriver.
    projects: isMac
      ? [onEngine('safari'), project('rest', ['test/unit/**/*.test.ts'], '')]
      : [onEngine('webkitgtk'), onEngine('minibrowser'), project('rest', ['test/!(browser|faults)/**/*.test.ts'], '')],
    testTimeout: 60_000,
    hookTimeout: 60_000,
    expect: { poll: { timeout: 20_000 } },
    // Real Safari takes one session at a time. Elsewhere tests spend much of their time waiting.
    maxWorkers: isMac ? 1 : 3,
  },
});
