import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { copyFileSync, cpSync, existsSync, mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';
import { type Home, Program } from '../support/daemon.ts';
import { thorough } from '../support/matrix.ts';
import { scratchHome } from '../support/scratch.ts';

const inProject = (path: string) => fileURLToPath(new URL(`../../${path}`, import.meta.url));
const AWKWARD = `a & <b> "c" 100% $HOME \\ é`;

function readPlist(text: string) {
  const script = 'import json, plistlib, sys; print(json.dumps(plistlib.loads(sys.stdin.buffer.read())))';
  return JSON.parse(execFileSync('python3', ['-c', script], { input: text, encoding: 'utf8' }));
}

/** Runs a service's command as its manager would, and checks that a lazy daemon comes up. */
async function expectToStart(home: Home, [program = '', ...args]: string[], env: Record<string, string>) {
  const daemon = new Program(
    spawn(program, args, { cwd: '/', env: { PATH: '/nonexistent', HOME: home.root, MCP_BROWSER_PORT: '0', ...env } }),
  );
  onTestFinished(async () => void (await daemon.stop()));
  await expect.poll(() => daemon.stdout + daemon.stderr).toContain('opens at the first call');
  const status = await home.run(['status', '--json'], { env });
  expect(JSON.parse(status.stdout)).toMatchObject({ pid: daemon.child.pid, browser: { state: 'closed' } });
}

test('the plist parses with an independent reader, and its command starts the daemon under a bare PATH', async () => {
  const home = scratchHome();
  const env = { MCP_BROWSER_HOME: join(home.root, AWKWARD) };
  const plist = readPlist((await home.run(['service', 'install', '--print', '--manager', 'launchd'], { env })).stdout);
  expect(plist).toMatchObject({
    RunAtLoad: true,
    KeepAlive: { SuccessfulExit: false },
    LimitLoadToSessionType: 'Aqua',
    ProcessType: 'Interactive',
    EnvironmentVariables: env,
  });
  expect(existsSync(dirname(plist.StandardErrorPath))).toBe(true);
  expect(existsSync(join(home.root, 'Library'))).toBe(false);
  await expectToStart(home, plist.ProgramArguments, plist.EnvironmentVariables);
});

test('the unit passes systemd-analyze, and its command starts the daemon under a bare PATH', async () => {
  const home = scratchHome();
  const env = { MCP_BROWSER_HOME: join(home.root, AWKWARD) };
  const { stdout: unit } = await home.run(['service', 'install', '--print'], { env });
  const file = join(home.root, 'mcp-browser.service');
  writeFileSync(file, unit);
  const verified = spawnSync('systemd-analyze', ['verify', file], {
    encoding: 'utf8',
    env: { ...process.env, SYSTEMD_LOG_LEVEL: 'debug' },
  });
  expect(verified.status).toBe(0);
  expect(verified.stdout).toContain(`Environment: MCP_BROWSER_HOME=${env.MCP_BROWSER_HOME}\n`);
  const words = /^ExecStart=(.*)/m.exec(unit)?.[1]?.match(/"(\\.|[^"])*"/g) ?? [];
  await expectToStart(
    home,
    words.map((word) => JSON.parse(word).replace(/^:/, '')),
    env,
  );
});

thorough('the paths survive a cleared npx cache and a Homebrew upgrade', async () => {
  const home = scratchHome();
  const keg = (version: string) => {
    const bin = join(home.root, 'brew/Cellar/node', version, 'bin');
    mkdirSync(bin, { recursive: true });
    copyFileSync(process.execPath, join(bin, 'node'));
    mkdirSync(join(home.root, 'brew/opt'), { recursive: true });
    rmSync(join(home.root, 'brew/opt/node'), { force: true });
    symlinkSync(dirname(bin), join(home.root, 'brew/opt/node'));
    return join(bin, 'node');
  };
  const cached = join(home.root, '.npm/_npx/abc/node_modules/mcp-browser');
  for (const part of ['bin', 'dist', 'package.json']) cpSync(inProject(part), join(cached, part), { recursive: true });
  symlinkSync(inProject('node_modules'), join(cached, 'node_modules'));
  const env = { MCP_BROWSER_HOME: home.state, LD_LIBRARY_PATH: join(process.execPath, '../../lib') };
  const args = [join(cached, 'bin/mcp-browser.js'), 'service', 'install', '--print', '--manager', 'launchd'];
  const plist = readPlist(execFileSync(keg('1.0'), args, { env, encoding: 'utf8' }));

  keg('2.0');
  for (const gone of ['.npm', 'brew/Cellar/node/1.0']) rmSync(join(home.root, gone), { recursive: true });
  await expectToStart(home, plist.ProgramArguments, env);
});

test('launchd: install, install again, status and uninstall', async () => {
  const home = scratchHome();
  symlinkSync(inProject('test/stand-ins/launchctl.js'), join(home.root, 'launchctl'));
  const env = { PATH: `${home.root}:${dirname(process.execPath)}`, STAND_IN_STATE: join(home.root, 'launchd.json') };
  const service = (action: string, ...more: string[]) =>
    home.run(['service', action, '--manager', 'launchd', ...more], { env });
  const launchd = () => JSON.parse(readFileSync(env.STAND_IN_STATE, 'utf8'));

  expect(await service('status')).toMatchObject({ code: 1, stdout: expect.stringContaining('not installed') });
  for (const _ of [1, 2]) expect(await service('install')).toMatchObject({ code: 0, stderr: '' });
  expect(launchd().calls.filter((call: string) => call !== 'print')).toEqual([
    'enable',
    'bootstrap',
    'bootout',
    'enable',
    'bootstrap',
  ]);
  const status = JSON.parse((await service('status', '--json')).stdout);
  expect(status).toMatchObject({
    installed: true,
    loaded: true,
    upToDate: true,
    file: expect.stringContaining('/Library/LaunchAgents/'),
  });
  expect(await service('uninstall')).toMatchObject({ code: 0 });
  expect([existsSync(status.file), launchd().job]).toEqual([false, 'absent']);
  expect(
    await home.run(['service', 'install', '--manager', 'launchd'], { env: { ...env, STAND_IN_NO_GUI: '1' } }),
  ).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('no GUI login'),
  });
});

test('systemd: with no user manager to reach, the unit is written and the error names the fix', async () => {
  const home = scratchHome();
  const env = { XDG_RUNTIME_DIR: home.root, DBUS_SESSION_BUS_ADDRESS: `unix:path=${home.root}/no-bus` };
  const unit = join(home.root, '.config/systemd/user/mcp-browser.service');
  expect(await home.run(['service', 'install'], { env })).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/^mcp-browser: systemctl .*login session.*\n$/),
  });
  expect(existsSync(unit)).toBe(true);
  await home.run(['service', 'uninstall'], { env });
  expect(existsSync(unit)).toBe(false);
});
