/** The dashboard in a real browser of the owner's, which is a second daemon's, worked through its tools. */
import { afterAll, beforeAll, expect, vi } from 'vitest';
import type { Agent } from './agent.ts';
import { type Fixture, useBrowser } from './browser.ts';
import { Home } from './daemon.ts';

export interface Dashboard extends Fixture {
  /** Clicks, types and reads in the dashboard. */
  owner: Agent;
  ownersHome: Home;
  show(view: string): Promise<void>;
  /** Waits until the dashboard shows this text. */
  sees(text: string): Promise<void>;
}

export function useDashboard(options: Parameters<typeof useBrowser>[0] = {}): Dashboard {
  const fixture = useBrowser(options) as Dashboard;
  fixture.show = async (view) =>
    void (await fixture.owner.call('click', { selector: `.sidebar a[href="#${view}"]:not(.recording-sign)` }));
  fixture.sees = (text) =>
    vi.waitFor(async () => expect(await fixture.owner.outline()).toContain(text), { timeout: 20_000, interval: 100 });
  beforeAll(async () => {
    fixture.ownersHome = new Home();
    const args = ['--engine', 'webkitgtk', '--ephemeral', '--allow', 'upload,download,dialog_accept'];
    fixture.owner = await (await fixture.ownersHome.start(args)).connect('owner');
    await fixture.owner.call('navigate', { url: (await fixture.home.run(['open', '--print'])).stdout.trim() });
    await fixture.sees('Approvals');
  });
  afterAll(() => fixture.ownersHome.remove());
  return fixture;
}
