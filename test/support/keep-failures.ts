/** Runs in every test file. A failed test leaves what its daemons printed, their action logs, and a picture of the page. */
import { cpSync, existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { afterEach, vi } from 'vitest';
import { liveHomes } from './live-homes.ts';

const FOLDER = fileURLToPath(new URL('../../test-failures', import.meta.url));
const PICTURE_WAIT_MS = 5000;

afterEach(async ({ task }) => {
  vi.useRealTimers();
  const [error] = task.result?.errors ?? [];
  if (!error || liveHomes.size === 0) return;
  const folder = join(FOLDER, `${task.file.projectName} ${task.name}`.replace(/\W+/g, '-').slice(0, 90) + task.id);
  rmSync(folder, { recursive: true, force: true });
  for (const [index, home] of [...liveHomes].entries()) {
    const own = join(folder, `home-${index + 1}`);
    const logs = join(home.state, 'logs');
    mkdirSync(own, { recursive: true });
    if (existsSync(logs)) cpSync(logs, own, { recursive: true });
    const printed = home.programs.map(
      ({ child, stdout, stderr }) => `$ ${child.spawnargs.join(' ')}\n${stdout}${stderr}`,
    );
    writeFileSync(join(own, 'output.txt'), printed.join('\n'));
    const picture = await home.agents
      .at(-1)
      ?.client.callTool({ name: 'screenshot', arguments: {} }, undefined, { timeout: PICTURE_WAIT_MS })
      .catch(() => undefined);
    const image = picture?.content.find(({ type }) => type === 'image');
    if (image) writeFileSync(join(own, 'screenshot.png'), image.data, 'base64');
  }
  error.message += `\nThe daemon's logs and a screenshot are in ${folder}`;
});
