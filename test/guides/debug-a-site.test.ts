/** Follows the guide as it is written, on a copy of its example. */
import { spawn } from 'node:child_process';
import { cpSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';
import { Program } from '../support/daemon.ts';
import { exportedTest } from '../support/exported.ts';
import { engines } from '../support/matrix.ts';
import { scratchHome } from '../support/scratch.ts';

const inProject = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));
const GUIDE = readFileSync(inProject('docs/guides/debug-a-site.md'), 'utf8');

function applyDiff(diff, folder) {
  for (const part of diff.split(/^--- /m).slice(1)) {
    const path = join(folder, part.split('\n', 1)[0]);
    const side = (sign) => part.match(new RegExp(`(?<=^\\${sign}).*`, 'gm')).join('\n');
    writeFileSync(
      path,
      readFileSync(path, 'utf8').replace(side('-'), () => side('+')),
    );
  }
}

test.for(engines('webkitgtk', 'minibrowser'))(
  'on %s it ends in a test that fails before the fix',
  { timeout: 180_000 },
  async (engine) => {
    const home = scratchHome();
    const app = join(home.root, 'notes');
    cpSync(inProject('examples/notes'), app, { recursive: true });
    symlinkSync(inProject('node_modules'), join(home.root, 'node_modules'));
    writeFileSync(join(app, 'package.json'), '{"type": "module"}');
    const server = new Program(spawn(process.execPath, [join(app, 'server.js')], { env: { PORT: '0' } }));
    onTestFinished(async () => void (await server.stop()));
    await expect.poll(() => server.stdout).toContain('http');
    await home.start(['--engine', engine]);

    let answer = '';
    const guide = GUIDE.replaceAll('http://127.0.0.1:8855', server.stdout.trim());
    for (const [, kind, block] of guide.matchAll(/^```(console|diff)\n(.*?)^```/gms)) {
      if (kind === 'diff') applyDiff(block, app);
      for (const example of kind === 'console' ? block.split('$ mcp-browser ').slice(1) : []) {
        const [command, ...shown] = example.trim().split('\n');
        const words = command.match(/"[^"]*"|'[^']*'|\S+/g).map((word) => word.replace(/^["']|["']$/g, ''));
        const { stdout, stderr } = await home.run(words);
        answer = stdout;
        for (const line of shown) expect(stdout, `${command}\n${stderr}`).toContain(line);
      }
    }
    const [recording] = answer.split('\n');
    const exported = await exportedTest(home, recording);
    expect(await home.run(['replay', recording])).toMatchObject({ code: 0 });
    expect(await exported.run()).toBe('passed');

    cpSync(inProject('examples/notes/app.js'), join(app, 'app.js'));
    expect((await home.run(['replay', recording])).stderr).toContain('Stopped at step 5 of 7 (wait_for)');
    expect(await exported.run()).toMatch(/Not saved: Try later.* gave false/);
  },
);
