import { existsSync, lstatSync, mkdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { parse as parseToml } from 'smol-toml';
import { expect, test } from 'vitest';
import { updateConfig } from '../../src/registrar/config-file.ts';
import { scratchHome } from '../support/scratch.ts';

const URL = 'http://127.0.0.1:8833/mcp';

function setUp() {
  const home = scratchHome();
  const path = (name: string) => join(home.root, name);
  return {
    home,
    path,
    // No client of this machine's may count as installed.
    run: (...args: string[]) => home.run(args, { env: { PATH: '' } }),
    read: (name: string) => readFileSync(path(name), 'utf8'),
    write(name: string, text: string | Buffer) {
      mkdirSync(dirname(path(name)), { recursive: true });
      writeFileSync(path(name), text, { mode: 0o644 });
    },
  };
}

test('each client gets the entry that it reads, in a private file, and a second run changes nothing', async () => {
  const { home, run, read, path } = setUp();
  const names = ['claude', 'codex', 'cursor', 'vscode', 'windsurf', 'gemini', 'zed', 'cline', 'opencode'];
  expect(await run('register', ...names)).toMatchObject({ code: 0, stderr: '' });
  const headers = { Authorization: `Bearer ${home.secret('token')}` };
  const expected: [string, string, object][] = [
    ['.claude.json', 'mcpServers', { type: 'http', url: URL, headers }],
    ['.codex/config.toml', 'mcp_servers', { url: URL, http_headers: headers }],
    ['.cursor/mcp.json', 'mcpServers', { url: URL, headers }],
    ['.copilot/mcp-config.json', 'mcpServers', { type: 'http', url: URL, headers, tools: ['*'] }],
    ['.config/devin/mcp_config.json', 'mcpServers', { url: URL, headers }],
    ['.gemini/settings.json', 'mcpServers', { type: 'http', url: URL, headers }],
    ['.config/zed/settings.json', 'context_servers', { url: URL, headers }],
    ['.cline/data/settings/cline_mcp_settings.json', 'mcpServers', { type: 'streamableHttp', url: URL, headers }],
    ['.config/opencode/opencode.json', 'mcp', { type: 'remote', url: URL, headers, oauth: false }],
    [
      '.config/Claude/claude_desktop_config.json',
      'mcpServers',
      {
        command: process.execPath,
        args: [expect.stringMatching(/^\/.*mcp-browser\.js$/), 'stdio'],
        env: { MCP_BROWSER_HOME: home.state },
      },
    ],
  ];
  for (const [file, table, entry] of expected) {
    expect((file.endsWith('toml') ? parseToml : JSON.parse)(read(file)), file).toEqual({
      [table]: { 'mcp-browser': entry },
    });
    expect(statSync(path(file)).mode & 0o777).toBe(0o600);
  }
  const inodes = () => expected.map(([file]) => statSync(path(file)).ino);
  const before = inodes();
  expect((await run('register', '--all')).stdout.match(/already registered/g)).toHaveLength(10);
  expect(inodes()).toEqual(before);
  expect((await run('unregister', '--all')).stdout.match(/: unregistered/g)).toHaveLength(10);
  for (const [file] of expected) expect(read(file)).not.toContain('mcp-browser');
});

test('claude and --all mean what is installed, and an older or other-named file is the one that is patched', async () => {
  const { run, read, write, path } = setUp();
  write('.claude.json', '');
  write('.codeium/windsurf/mcp_config.json', '{}');
  write('.config/opencode/opencode.jsonc', '// mine\n');
  expect((await run('register', 'claude')).stdout).toMatch(/^claude-code \(.*registered.*\n$/);
  expect((await run('register', '--all')).stdout.match(/^\S+/gm)).toEqual(['claude-code', 'windsurf', 'opencode']);
  expect(read('.codeium/windsurf/mcp_config.json')).toContain('"serverUrl"');
  await run('register', 'opencode', '--stdio');
  expect(read('.config/opencode/opencode.jsonc')).toMatch(/^\/\/ mine\n.*"local".*"command": \[/s);
  expect(read('.config/opencode/opencode.jsonc')).not.toMatch(/Bearer|oauth|url/);
  expect(existsSync(path('.config/opencode/opencode.json'))).toBe(false);
  expect(await run('register', 'cusor')).toMatchObject({ code: 2, stderr: expect.stringContaining('cursor') });
  expect(await run('register', 'zed', 'cursor', '--config', 'x')).toMatchObject({ code: 2 });
});

test('a symlink is followed, a backup is kept, and unregister gives back every byte', async () => {
  const { run, read, write, path } = setUp();
  const original = '\ufeff{\r\n\t// mine\r\n\t"id": 12345678901234567890,\r\n}';
  write('dotfiles/zed.json', original);
  symlinkSync('dotfiles/zed.json', path('link.json'));
  await run('register', 'zed', '--config', path('link.json'));
  expect(lstatSync(path('link.json')).isSymbolicLink()).toBe(true);
  expect(read('dotfiles/zed.json')).toContain('Bearer');
  expect(statSync(path('dotfiles/zed.json')).mode & 0o777).toBe(0o600);
  expect(read('link.json.mcp-browser.bak')).toBe(original);
  await run('unregister', 'zed');
  expect(read('link.json.mcp-browser.first.bak')).toBe(original);
  expect(read('dotfiles/zed.json')).toBe(original);

  symlinkSync('dotfiles/later.json', path('dangling.json'));
  await run('register', 'zed', '--config', path('dangling.json'));
  expect(read('dotfiles/later.json')).toContain('Bearer');
});

test.each([
  ['cursor', '.cursor/mcp.json', '{\n  "a": 1\n  "b": 2\n}', /line 3, column 3/],
  ['codex', '.codex/config.toml', 'a = 1\nb = = 2\n', /line 2, column 5/],
  ['cursor', '.cursor/mcp.json', '{"mcpServers": []}', /mcpServers is not an object/],
  ['cursor', '.cursor/mcp.json', Buffer.from('{"a": "\xe9"}', 'latin1'), /not UTF-8/],
])(
  '%s: a file that cannot be understood is left alone, and the other clients are still registered',
  async (client, file, text, message) => {
    const { run, write, path } = setUp();
    write(file, text);
    expect(await run('register', client, 'zed')).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(message),
      stdout: expect.stringMatching(/^zed/),
    });
    expect(readFileSync(path(file))).toEqual(Buffer.from(text));
  },
);

test('a change made meanwhile is kept, and a file that never rests is left to its writer', () => {
  const { read, write, path } = setUp();
  write('busy', 'a');
  const racing = (times: number) => (text: string) => {
    if (text.length <= times) write('busy', `${text}b`);
    return `${text}!`;
  };
  updateConfig(path('busy'), racing(1), false);
  expect(read('busy')).toBe('ab!');
  expect(() => updateConfig(path('busy'), racing(99), false)).toThrow(/keeps changing/);
  expect(read('busy')).toMatch(/^ab!b+$/);
});

test('--dry-run shows a masked diff and --print a snippet, and neither writes', async () => {
  const { home, run, read, write } = setUp();
  const original = '{\n  "mcpServers": {\n    "other": { "args": ["--key", "theirs"] }\n  }\n}\n';
  write('.cursor/mcp.json', original);
  const { stdout } = await run('register', 'cursor', '--dry-run');
  expect(stdout).toMatch(/^\+ +"Authorization": "(Bearer )?\*\*\*"/m);
  for (const secret of [home.secret('token'), 'theirs']) expect(stdout).not.toContain(secret);
  expect(
    JSON.parse((await run('register', '--print')).stdout).mcpServers['mcp-browser'].headers.Authorization,
  ).toContain(home.secret('token'));
  expect(parseToml((await run('register', 'codex', '--print', '--stdio')).stdout)).toMatchObject({
    mcp_servers: { 'mcp-browser': { command: process.execPath } },
  });
  expect(read('.cursor/mcp.json')).toBe(original);
});

test('a new token reaches every registered client, and stale entries are shown', async () => {
  const { home, run, read, write, path } = setUp();
  await run('register', 'claude');
  await run('register', 'cursor', '--config', path('project.json'));
  write('.config/zed/settings.json', (await run('register', 'zed', '--print')).stdout.replace(':8833', ':9000'));
  const rotated = await run('token', '--rotate');
  expect(rotated.stdout).toBe(`${home.secret('token')}\n`);
  expect(rotated.stderr.match(/\S+(?= has the new token)/g)).toEqual(['claude-code', 'cursor', 'zed']);
  expect(read('.config/zed/settings.json')).toMatch(new RegExp(`:9000/mcp.*${home.secret('token')}`, 's'));
  expect(read('project.json')).toContain(home.secret('token'));

  const daemon = await home.start(['--lazy', '--rotate-token']);
  expect(JSON.parse(read('.claude.json')).mcpServers['mcp-browser']).toMatchObject({
    url: daemon.url,
    headers: { Authorization: `Bearer ${daemon.token}` },
  });
  expect(await run('doctor')).toMatchObject({ stdout: expect.stringMatching(/ok +clients/) });
  const desktop = '.config/Claude/claude_desktop_config.json';
  write(desktop, read(desktop).replace(process.execPath, '/gone/node'));
  write('project.json', read('project.json').replace(daemon.token, 'old').replace(`:${daemon.port}`, ':1'));
  const rows = JSON.parse((await run('clients', '--json')).stdout).filter(
    ({ registered }: { registered: boolean }) => registered,
  );
  expect(rows.map(({ outOfDate }: { outOfDate: string[] }) => outOfDate)).toEqual([
    ['path'],
    [],
    ['port', 'token'],
    [],
  ]);
  expect(await run('doctor')).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/cursor is out of date \(port, token\); run: .*--config/),
  });
});
