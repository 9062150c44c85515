/** What another program on this machine can do through the ports of a running browser. */
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { send } from '../support/http.ts';
import { processesOf } from '../support/processes.ts';
import { scratchHome } from '../support/scratch.ts';

test("our window's inspector takes no connection, and its driver starts no program", async () => {
  const home = scratchHome();
  const daemon = await home.start(['--engine', 'webkitgtk']);
  await (await daemon.connect()).call('current_url');
  const inspector = processesOf(home).find(({ name }) => name === 'gjs').env.WEBKIT_INSPECTOR_SERVER;
  await expect(once(connect(inspector.split(':')[1], '127.0.0.1'), 'connect')).rejects.toThrow('ECONNREFUSED');

  // As after a crash that the daemon has not noticed yet.
  const { session } = JSON.parse(readFileSync(join(home.state, 'browser.json'), 'utf8'));
  const port = Number(new URL(session.url).port);
  daemon.program.child.kill('SIGSTOP');
  const mark = join(home.root, 'ran');
  try {
    await (await send(port, `DELETE /session/${session.id}`)).ended;
    const options = { binary: '/usr/bin/touch', args: [mark] };
    const body = JSON.stringify({ capabilities: { alwaysMatch: { 'webkitgtk:browserOptions': options } } });
    void send(port, 'POST /session', {}, body).catch(() => {});
    await (await send(port, 'GET /status')).ended;
  } finally {
    daemon.program.child.kill('SIGCONT');
  }
  await daemon.program.stop();
  expect(existsSync(mark)).toBe(false);
});
