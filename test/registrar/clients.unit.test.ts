import { homedir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { CLIENTS } from '../../src/registrar/clients.ts';
import { ConfigText } from '../../src/registrar/patch.ts';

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

test.for([
  ['CLINE_MCP_SETTINGS_PATH', '/a'],
  ['CLINE_DATA_DIR', '/a/settings/cline_mcp_settings.json'],
  ['CLINE_DIR', '/a/data/settings/cline_mcp_settings.json'],
])('%s moves the file of Cline', ([variable, file]) => {
  vi.stubEnv(variable, '/a');
  expect(CLIENTS.find(({ name }) => name === 'cline').files()).toEqual([file]);
  vi.unstubAllEnvs();
});

test.for([
  ['{"mcp":{"servers":{"other":{}}}}', { servers: { other: {}, 'mcp-browser': { url: 'u' } } }],
  ['{"mcp":{"servers":{"type":"local"}}}', { servers: { type: 'local' }, 'mcp-browser': { url: 'u' } }],
  ['{"mcp":{"other":{}}}', { other: {}, 'mcp-browser': { url: 'u' } }],
])("OpenCode's %s gets the entry where that version keeps them", ([text, mcp]) => {
  const client = CLIENTS.find(({ name }) => name === 'opencode');
  const patched = new ConfigText(client, text).with({ url: 'u' });
  expect(JSON.parse(patched)).toEqual({ mcp });
  expect(new ConfigText(client, patched).without()).toBe(text);
});
