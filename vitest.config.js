import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    testTimeout: 60_000,
    hookTimeout: 60_000,
    expect: { poll: { timeout: 20_000 } },
    // Real Safari takes one session at a time.
    maxWorkers: process.platform === 'darwin' ? 1 : 2,
  },
});
