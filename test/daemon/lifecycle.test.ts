import { once } from 'node:events';
import { existsSync, readFileSync, statSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import type { Daemon, Home } from '../support/daemon.ts';
import { sample, thorough } from '../support/matrix.ts';
import { listeningAddresses, processesOf } from '../support/processes.ts';
import { scratchHome, scratchSite } from '../support/scratch.ts';

const STOPS: Record<string, (daemon: Daemon, home: Home) => unknown> = {
  SIGINT: ({ program }) => program.child.kill('SIGINT'),
  'SIGINT to the process group': ({ program }) => process.kill(-Number(program.child.pid), 'SIGINT'),
  SIGTERM: ({ program }) => program.child.kill('SIGTERM'),
  stop: (_, home) => home.run(['stop']),
};

const namesOf = (home: Home) => processesOf(home).map(({ name }) => name);

test.for(sample(Object.entries(STOPS)))('%s in the middle of a call leaves no process', async ([, stop]) => {
  const [home, site] = [scratchHome(), await scratchSite()];
  const daemon = await home.start();
  void (await daemon.connect()).result('navigate', { url: site.held('/slow').url }).catch(() => {});
  await expect.poll(() => site.requestsTo('/slow')).toHaveLength(1);
  expect(namesOf(home)).toEqual(expect.arrayContaining(['Xvfb', 'WebKitWebDriver', 'gjs']));
  await stop(daemon, home);
  expect(await daemon.program.exited).toBe(0);
  expect(namesOf(home)).toEqual([]);
  expect(daemon.program.stderr).toBe('');
  expect(['daemon.json', 'runtime'].filter((name) => existsSync(join(home.state, name)))).toEqual([]);
});

test('the browser opens unasked, on loopback, in a display that needs its authority', async () => {
  const home = scratchHome();
  const { program } = await home.start();
  await expect.poll(() => program.stdout).toContain('The browser is open');
  const addresses = processesOf(home).flatMap(({ pid }) => listeningAddresses(pid));
  // 127.0.0.1 and ::1
  expect(new Set([...addresses, '00000000000000000000000001000000'])).toEqual(
    new Set(['0100007F', '00000000000000000000000001000000']),
  );

  const { DISPLAY, XAUTHORITY } = processesOf(home).find(({ name }) => name === 'gjs')?.env ?? {};
  expect(statSync(XAUTHORITY).mode & 0o777).toBe(0o600);
  expect(await isAdmitted(DISPLAY, readFileSync(XAUTHORITY).subarray(-16))).toBe(true);
  expect(await isAdmitted(DISPLAY)).toBe(false);
});

/** The X11 handshake, whose answer starts with 1 for success. */
async function isAdmitted(display: string, cookie?: Buffer): Promise<boolean> {
  const head = Buffer.from([0x6c, 0, 11, 0, 0, 0, cookie ? 18 : 0, 0, cookie?.length ?? 0, 0, 0, 0]);
  const socket = connect(`/tmp/.X11-unix/X${display.slice(1)}`);
  socket.write(Buffer.concat(cookie ? [head, Buffer.from('MIT-MAGIC-COOKIE-1\0\0'), cookie] : [head]));
  const [answer] = await once(socket, 'data');
  socket.destroy();
  return answer[0] === 1;
}

thorough('--lazy starts nothing before the first call, and a driver that dies is replaced', async () => {
  const home = scratchHome();
  const agent = await (await home.start(['--lazy'])).connect();
  await agent.client.listTools();
  expect(namesOf(home)).toHaveLength(1);
  expect(await agent.call('current_url')).toBe('about:blank');
  process.kill(Number(processesOf(home).find(({ name }) => name === 'WebKitWebDriver')?.pid), 'SIGKILL');
  await expect.poll(() => namesOf(home)).toHaveLength(1);
  expect(await agent.evaluate('1 + 1')).toBe(2);
});

test('the daemon connects to nothing but its driver and its window, even with a proxy set', async () => {
  const [home, site, proxy] = [scratchHome(), await scratchSite(), await scratchSite()];
  const connections = join(home.root, 'connections');
  const { program, connect } = await home.start([], {
    ...Object.fromEntries(['HTTP_PROXY', 'HTTPS_PROXY'].map((name) => [name, proxy.origin])),
    NO_PROXY: undefined,
    no_proxy: undefined,
    NODE_OPTIONS: `--import ${new URL('../stand-ins/record-connections.js', import.meta.url)}`,
    STAND_IN_CONNECTIONS: connections,
  });
  const agent = await connect();
  await agent.call('navigate', { url: site.page('Hello') });
  await agent.result('screenshot');
  const driver = processesOf(home).find(({ name }) => name === 'WebKitWebDriver');
  const ports = readFileSync(`/proc/${driver?.pid}/cmdline`, 'utf8').match(/(?<=--port=|--target=127.0.0.1:)\d+/g);
  await program.stop();
  expect(new Set(readFileSync(connections, 'utf8').trim().split('\n'))).toEqual(
    new Set(ports.map((port) => `127.0.0.1:${port}`)),
  );
  expect(proxy.requests).toEqual([]);
});
