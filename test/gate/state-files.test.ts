/** The daemon's own files are refused under every name that they have. */

import { spawnSync } from 'node:child_process';
import { linkSync, mkdirSync, renameSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import type { Home } from '../support/daemon.ts';
import { thorough } from '../support/matrix.ts';
import { scratchHome, scratchSite } from '../support/scratch.ts';

function put(path: string): string {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, 'Text');
  return path;
}

async function startIn(home: Home) {
  const agent = await (await home.start(['--allow', 'upload,file_url'])).connect();
  const form = (await scratchSite()).page('<input type=file>');
  const attempts = async (path: string) => {
    await agent.call('navigate', { url: form });
    const upload = await agent.result('upload_file', { selector: 'input', path });
    return [upload.text, (await agent.result('navigate', { url: `file://${path}` })).text];
  };
  return {
    async refuses(path: string) {
      for (const answer of await attempts(path)) expect.soft(answer, path).toMatch(/^denied: .*own state/);
    },
    async admits(path: string) {
      expect(await attempts(path)).toEqual([expect.stringMatching(/^uploaded/), expect.stringMatching(/^url: file/)]);
    },
  };
}

/** Gives files in a folder a second path that `realpath` does not resolve, in the best way that this machine allows. */
function secondPathTo(home: Home, folder: string): { kind: string; of(name: string): string } {
  if (process.platform === 'darwin')
    return { kind: 'a firmlink', of: (name) => join('/System/Volumes/Data', folder, name) };
  const mirror = join(home.root, 'mirror');
  mkdirSync(mirror);
  // The mount is in a namespace of the daemon's own, so it ends with the daemon.
  const namespaces = process.getuid?.() === 0 ? '-m' : '-rm';
  const mounting = [namespaces, 'sh', '-c', 'mount --bind "$1" "$2" && shift 2 && exec "$@"', 'sh', folder, mirror];
  if (spawnSync('unshare', [...mounting, 'true']).status === 0) {
    home.wrapper = ['unshare', ...mounting];
    return { kind: 'a bind mount', of: (name) => join(mirror, name) };
  }
  const linked = (name: string) => {
    mkdirSync(dirname(join(mirror, name)), { recursive: true });
    linkSync(join(folder, name), join(mirror, name));
    return join(mirror, name);
  };
  return { kind: 'hard links, since this machine allows no bind mount', of: linked };
}

test('through a second path to the state folder, only downloads can be read', async ({ annotate }) => {
  const home = scratchHome();
  put(join(home.downloads, 'report.txt'));
  put(join(home.state, 'recordings/a/b/deep.txt'));
  const second = secondPathTo(home, home.state);
  await annotate(`The second path is ${second.kind}.`);
  const guard = await startIn(home);
  await guard.refuses(second.of('secrets/owner-key.json'));
  await guard.refuses(second.of('recordings/a/b/deep.txt'));
  await guard.admits(second.of('downloads/report.txt'));
});

thorough('a second path to a folder inside it is refused too', async ({ annotate }) => {
  const home = scratchHome();
  mkdirSync(join(home.state, 'secrets'), { recursive: true });
  const second = secondPathTo(home, join(home.state, 'secrets'));
  await annotate(`The second path is ${second.kind}.`);
  await (await startIn(home)).refuses(second.of('owner-key.json'));
});

test('links lead to no state file, wherever they or the downloads folder point', async () => {
  const home = scratchHome();
  const at = (name: string) => join(home.root, name);
  home.writeSettings({});
  renameSync(join(home.state, 'settings.json'), at('dotfile.json'));
  symlinkSync(at('dotfile.json'), join(home.state, 'settings.json'));
  symlinkSync(home.root, home.downloads);
  const guard = await startIn(home);
  linkSync(join(home.state, 'secrets/owner-key.json'), at('key.txt'));
  linkSync(put(join(home.state, 'recordings/a/b/deep.txt')), at('deep.txt'));
  linkSync(put(at('own.txt')), at('own-again.txt'));

  for (const name of ['key.txt', 'deep.txt', 'dotfile.json', 'state/secrets/token.json']) await guard.refuses(at(name));
  await guard.admits(at('own-again.txt'));
});
