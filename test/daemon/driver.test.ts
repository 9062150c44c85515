/** Drivers that are missing, broken or elsewhere. */

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { createServer, request } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { freePort } from '../../src/system/ports.ts';
import { Program, SAFARIDRIVER } from '../support/daemon.ts';
import { send } from '../support/http.ts';
import { thorough } from '../support/matrix.ts';
import { processesOf } from '../support/processes.ts';
import { SafariStandIn } from '../support/safari.ts';
import { scratchHome, scratchSite } from '../support/scratch.ts';

thorough('without a driver the daemon stays up, each call says why, and it goes on once there is one', async () => {
  const home = scratchHome();
  const daemon = await home.start(['--driver-path', '~/driver']);
  const agent = await daemon.connect();
  for (const tool of ['current_url', 'list_tabs', 'new_tab'])
    expect(await agent.error(tool)).toMatch(/^browser_unavailable.*driver is not a program; correct --driver-path/);
  await expect.poll(() => daemon.program.stderr).toMatch(/^mcp-browser: .*--driver-path\. The daemon stays up.*\n$/);

  const answer = async () => (await agent.result('current_url')).text;
  const install = (script: string) => writeFileSync(join(home.root, 'driver'), `#!/bin/sh\n${script}`, { mode: 0o755 });
  install('echo "libwebkit is missing" >&2; exit 1');
  await expect.poll(answer).toContain('did not start (libwebkit is missing)');
  expect(processesOf(home)).toHaveLength(1);
  install('exec WebKitWebDriver "$@"');
  await expect.poll(answer).toBe('about:blank');
});

thorough('a program that takes the port before the driver does is sent nothing', async () => {
  const home = scratchHome();
  const script = 'echo "$1" > ~/flag; until [ -e ~/taken ]; do sleep 0.02; done; exec WebKitWebDriver "$@"';
  writeFileSync(join(home.root, 'driver'), `#!/bin/sh\n${script}`, { mode: 0o755 });
  const agent = await (await home.start(['--lazy', '--driver-path', '~/driver'])).connect();
  const answer = agent.result('current_url');
  const port = () => /=(\d+)\n/.exec(readFileSync(join(home.root, 'flag'), 'utf8'))?.[1];
  await expect.poll(port).toBeDefined();

  const heard: unknown[] = [];
  const stranger = createServer(({ url }, response) => response.writeHead(404).end(String(heard.push(url))));
  onTestFinished(() => void stranger.close());
  await once(stranger.listen(Number(port()), '127.0.0.1'), 'connection');
  writeFileSync(join(home.root, 'taken'), '');
  expect((await answer).text).toBe('about:blank');
  expect(heard).toEqual([]);
});

thorough('a display that cannot be opened is named, without waiting for the driver to time out', async () => {
  const home = scratchHome();
  const agent = await (await home.start(['--lazy'], { DISPLAY: 'none' })).connect();
  const message = await agent.error('current_url');
  expect(message).toMatch(/DISPLAY.*--headless/);
  expect(message).not.toContain('timed out');
  expect(processesOf(home)).toHaveLength(1);
});

thorough('--webdriver-url reaches a hub under a path, with a login, and leaves it running', async () => {
  const [home, site, port] = [scratchHome(), await scratchSite(), await freePort()];
  const safari = new SafariStandIn(home);
  const driver = new Program(spawn(SAFARIDRIVER, ['--port', String(port)], { env: { ...process.env, ...safari.env } }));
  onTestFinished(async () => void (await driver.stop()));
  await expect.poll(async () => (await send(port, 'GET /status')).status).toBe(200);
  const hub = createServer((incoming, response) => {
    const { method, headers, url = '' } = incoming;
    if (!url.startsWith('/wd/hub/') || headers.authorization !== `Basic ${btoa('ada:p@ss')}`)
      return response.writeHead(401).end();
    const onward = request({ host: '127.0.0.1', port, method, headers, path: url.slice('/wd/hub'.length) }, (answer) =>
      answer.pipe(response.writeHead(Number(answer.statusCode), answer.headers)),
    );
    return incoming.pipe(onward);
  }).listen(0, '127.0.0.1');
  onTestFinished(() => void hub.close());
  await once(hub, 'listening');

  const url = `http://ada:p%40ss@127.0.0.1:${(hub.address() as AddressInfo).port}/wd/hub/`;
  const daemon = await home.start(['--engine', 'safari', '--webdriver-url', url]);
  const agent = await daemon.connect();
  expect(await agent.call('navigate', { url: site.page('<title>Far away</title>') })).toContain('Far away');
  expect(processesOf(home)).toHaveLength(1);
  await daemon.program.stop();
  expect(safari.isPaired).toBe(false);
  expect((await send(port, 'GET /status')).status).toBe(200);
});

test('a --webdriver-url that is no driver is named, without its password', async () => {
  const { origin } = await scratchSite();
  const url = `${origin.replace('//', '//ada:hunter2@')}/wd/hub`;
  const agent = await (await scratchHome().start(['--lazy', '--webdriver-url', url])).connect();
  const message = await agent.error('current_url');
  expect(message).toContain(`${origin}/wd/hub (--webdriver-url)`);
  expect(message).not.toContain('hunter2');
});
