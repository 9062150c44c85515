import { defineConfig } from 'vitest/config';

const isMac = process.platform === 'darwin';

export default defineConfig({
  test: {
    // The other folders need Linux: Xvfb, /proc, or the stand-in for safaridriver.
    include: isMac ? ['test/{browser,unit}/**/*.test.ts'] : ['test/**/*.test.ts'],
    testTimeout: 60_000,
    hookTimeout: 60_000,
    expect: { poll: { timeout: 20_000 } },
    // Real Safari takes one session at a time.
    maxWorkers: isMac ? 1 : 2,
  },
});
