/** A person at the browser's own window: real mouse and key input on the daemon's private display. */
import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import type { Home } from './daemon.ts';
import { processesOf } from './processes.ts';

export class Person {
  constructor(private readonly home: Home) {}

  async xdotool(...args: (string | number)[]): Promise<string> {
    const { DISPLAY, XAUTHORITY } =
      processesOf(this.home).find(({ name }) => name === 'gjs' || name === 'MiniBrowser')?.env ?? {};
    if (!XAUTHORITY?.startsWith(this.home.root))
      throw new Error("The browser's window is not on a display of its own.");
    const { stdout } = await promisify(execFile)('xdotool', args.map(String), {
      env: { PATH: process.env.PATH, DISPLAY, XAUTHORITY },
    });
    return stdout.trim();
  }

  /** The title of the window, or undefined while it is closed. */
  title(): Promise<string | undefined> {
    return this.xdotool('search', '--onlyvisible', '--name', ' - mcp-browser$', 'getwindowname').catch(() => undefined);
  }

  /** With no window manager, keys go to the window under the pointer. */
  async press(...keys: string[]): Promise<void> {
    await this.xdotool('mousemove', 700, 500, 'key', ...keys);
  }

  async enter(text: string): Promise<void> {
    await this.xdotool('type', '--delay', 2, text);
    await this.press('Return');
  }

  async click(x: number, y: number, button = 1): Promise<void> {
    await this.xdotool('mousemove', x, y, 'click', button);
  }
}
