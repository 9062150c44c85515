/** Runs an exported WebdriverIO test as its user would: by Node alone, against a driver that is already running. */
import { execFile } from 'node:child_process';
import { existsSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { startNode } from '../stand-ins/grid.ts';

export async function exportedTest(home, recording: string) {
  const { stdout: code, stderr } = await home.run(['recordings', 'export', recording, '--format', 'webdriverio']);
  const [file, modules] = [join(home.root, 'exported.test.mjs'), join(home.root, 'node_modules')];
  writeFileSync(file, code);
  if (!existsSync(modules)) symlinkSync(fileURLToPath(new URL('../../node_modules', import.meta.url)), modules);
  const { port } = await startNode();
  const run = (variables = {}) => {
    const env = {
      PATH: process.env.PATH,
      WEBDRIVER_URL: `http://127.0.0.1:${port}`,
      BROWSER_NAME: 'safari',
      ...variables,
    };
    return new Promise((resolve) =>
      execFile(process.execPath, ['--test', file], { env }, (error, output) => resolve(error ? output : 'passed')),
    );
  };
  return { code, stderr, run };
}
