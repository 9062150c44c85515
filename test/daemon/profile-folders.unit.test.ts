import { expect, onTestFinished, test, vi } from 'vitest';
import { resolvePaths } from '../../src/store/disk/paths.ts';
import { addProfile } from '../../src/store/profiles/profile-folders.ts';
import { scratchHome } from '../support/scratch.ts';

test('one machine takes 16 profiles, and a Grid as many as the setting says', () => {
  vi.stubEnv('MCP_BROWSER_HOME', scratchHome().state);
  onTestFinished(() => void vi.unstubAllEnvs());
  const paths = resolvePaths();
  for (let number = 2; number <= 16; number++) addProfile(paths, `p${number}`, { max_profiles: 17 });
  expect(() => addProfile(paths, 'p17', { max_profiles: 17 })).toThrow(/16 is the most on one machine/);
  expect(addProfile(paths, 'p17', { max_profiles: 17, webdriver_url: 'http://grid.test' })).toBe(true);
});
