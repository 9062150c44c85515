/** A WebKit of the test's own, asked through bare WebDriver, with none of our page script in it. */

import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { vi } from 'vitest';
import { ChildProgram } from '../../src/system/child-program.ts';
import { freePort } from '../../src/system/ports.ts';
import { startXvfb } from '../../src/webkitgtk/xvfb.ts';

export type WebElement = Record<string, string>;

export class WebKit {
  private readonly folder = mkdtempSync(join(tmpdir(), 'mcp-browser-test-'));
  private readonly children: ChildProgram[] = [];
  private base = '';

  async start(): Promise<void> {
    const { folder } = this;
    const display = await startXvfb(folder);
    const port = await freePort();
    const homes = { HOME: folder, XDG_CONFIG_HOME: folder, XDG_DATA_HOME: folder, XDG_CACHE_HOME: folder };
    const env = { ...process.env, ...display.env, ...homes, NO_AT_BRIDGE: '1' };
    this.children.push(new ChildProgram(undefined, 'WebKitWebDriver', [`--port=${port}`], env), display.server);
    this.base = `http://127.0.0.1:${port}`;
    await vi.waitFor(() => this.send('/status'), { timeout: 20_000 });
    const { sessionId } = await this.send<{ sessionId: string }>('/session', { capabilities: {} });
    this.base += `/session/${sessionId}`;
  }

  async open(url: string): Promise<void> {
    await this.send('/url', { url });
  }

  evaluate<Value>(expression: string): Promise<Value> {
    return this.send('/execute/sync', { script: `return ${expression}`, args: [] });
  }

  async setViewportWidth(width: number): Promise<void> {
    const outer = await this.send<{ width: number }>('/window/rect');
    await this.send('/window/rect', {
      width: outer.width + width - (await this.evaluate<number>('innerWidth')),
      height: 900,
    });
    await vi.waitUntil(() => this.evaluate(`innerWidth === ${width}`), { timeout: 20_000 });
  }

  async identify(element: WebElement): Promise<{ role: string; name: string }> {
    const path = `/element/${Object.values(element)[0]}`;
    return { role: await this.send(`${path}/computedrole`), name: await this.send(`${path}/computedlabel`) };
  }

  async stop(): Promise<void> {
    for (const child of this.children) await child.stop();
    rmSync(this.folder, { recursive: true, force: true });
  }

  private async send<Value>(path: string, body?: object): Promise<Value> {
    const response = await fetch(this.base + path, body && { method: 'POST', body: JSON.stringify(body) });
    const { value } = (await response.json()) as { value: Value };
    if (!response.ok) throw new Error(`${path} failed: ${JSON.stringify(value)}`);
    return value;
  }
}
