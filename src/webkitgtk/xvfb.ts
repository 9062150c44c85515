import { randomBytes } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { SetupError } from '../common/errors.ts';
import type { BrowserRecord } from '../store/records/browser-record.ts';
import { ChildProgram, findProgram } from '../system/child-program.ts';
import { poll } from '../system/waiting.ts';

const START_WAIT_MS = 15_000;
const ANY_ADDRESS = 0xffff;

/** A display that nobody can see, and that only holders of its authority file can connect to. */
export async function startXvfb(
  folder: string,
  record?: BrowserRecord,
  moreArgs: string[] = [],
): Promise<{ server: ChildProgram; env: NodeJS.ProcessEnv }> {
  const authority = join(folder, 'Xauthority');
  writeFileSync(authority, authorityEntry(), { mode: 0o600 });
  const args = ['-displayfd', '3', '-auth', authority, '-nolisten', 'tcp', '-noreset', '-screen', '0', '1920x1200x24'];
  const server = new ChildProgram(record, findProgram('Xvfb') ?? 'Xvfb', [...args, ...moreArgs], process.env, [
    'ignore',
    'ignore',
    'pipe',
    'pipe',
  ]);
  let announced = '';
  server.process.stdio[3]?.on('data', (chunk) => {
    announced += chunk;
  });
  await poll(() => announced.endsWith('\n') || server.hasExited, START_WAIT_MS);
  if (!announced.endsWith('\n')) {
    await server.stop();
    throw new SetupError(`Xvfb did not start (${server.lastWords}). Check that /tmp is writable.`);
  }
  const env = {
    DISPLAY: `:${announced.trim()}`,
    XAUTHORITY: authority,
    GDK_BACKEND: 'x11',
    // Xvfb has no GPU, and painting through an emulated one is the slower way.
    WEBKIT_SKIA_ENABLE_CPU_RENDERING: '1',
    WAYLAND_DISPLAY: undefined,
    // Otherwise GTK starts a message bus for the new display, which outlives us.
    DBUS_SESSION_BUS_ADDRESS: 'disabled:',
  };
  return { server, env };
}

/** An Xauthority record that holds for any address and display number, since Xvfb picks its number later. */
function authorityEntry(): Buffer {
  const number = (value: number) => Buffer.from([value >> 8, value & 0xff]);
  const fields = [Buffer.alloc(0), Buffer.alloc(0), Buffer.from('MIT-MAGIC-COOKIE-1'), randomBytes(16)];
  return Buffer.concat([number(ANY_ADDRESS), ...fields.flatMap((field) => [number(field.length), field])]);
}
