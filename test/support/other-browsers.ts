/** The owner's everyday browsers, running in a scratch home. */

import { spawn } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Home, Program } from './daemon.ts';

/** Neither browser may ask anything of the internet. */
const DEAD_PROXY_PORT = 9;

function run(home: Home, command: string, args: string[]): Program {
  const program = new Program(spawn(command, args, { env: home.env(), detached: true }));
  home.programs.push(program);
  return program;
}

export function openChromium(home: Home, url: string): Program {
  const flags = [
    '--headless',
    '--no-sandbox',
    '--disable-gpu',
    '--no-first-run',
    '--password-store=basic',
    '--remote-debugging-port=0',
  ];
  const profile = `--user-data-dir=${join(home.root, '.config/chromium')}`;
  return run(home, 'chromium', [...flags, `--proxy-server=127.0.0.1:${DEAD_PROXY_PORT}`, profile, url]);
}

export function openFirefox(home: Home, url: string): Program {
  const root = join(home.root, '.mozilla/firefox');
  mkdirSync(join(root, 'a.own'), { recursive: true });
  writeFileSync(join(root, 'profiles.ini'), '[Profile0]\nName=own\nIsRelative=1\nPath=a.own\nDefault=1\n');
  const preferences = {
    'network.proxy.type': 1,
    'network.proxy.http': '127.0.0.1',
    'network.proxy.http_port': DEAD_PROXY_PORT,
    'network.proxy.ssl': '127.0.0.1',
    'network.proxy.ssl_port': DEAD_PROXY_PORT,
    'network.proxy.failover_direct': false,
    'browser.sessionstore.interval': 500,
  };
  const lines = Object.entries(preferences).map(([name, value]) => `user_pref("${name}", ${JSON.stringify(value)});\n`);
  writeFileSync(join(root, 'a.own/user.js'), lines.join(''));
  return run(home, 'firefox-esr', ['--headless', '--no-remote', '--profile', join(root, 'a.own'), url]);
}
