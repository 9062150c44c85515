import { homedir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { CLIENTS } from '../../src/registrar/clients.ts';

test.each([
  ['darwin', join(homedir(), '.config/zed/settings.json')],
  ['linux', '/elsewhere/zed/settings.json'],
] as const)('with XDG_CONFIG_HOME set on %s, Zed reads %s', (platform, file) => {
  vi.stubEnv('XDG_CONFIG_HOME', '/elsewhere');
  const stub = vi.spyOn(process, 'platform', 'get').mockReturnValue(platform);
  onTestFinished(() => {
    stub.mockRestore();
    vi.unstubAllEnvs();
  });
  expect(CLIENTS.find(({ name }) => name === 'zed')?.files()).toEqual([file]);
});
