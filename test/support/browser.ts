import { afterAll, beforeAll, expect } from 'vitest';
import type { Agent } from './agent.ts';
import { type Daemon, Home } from './daemon.ts';
import { Site } from './site.ts';

export interface Fixture {
  home: Home;
  daemon: Daemon;
  agent: Agent;
  site: Site;
  /** Serves the HTML, loads it and returns its URL. */
  open(html: string): Promise<string>;
}

/** One daemon with a real browser, an MCP client and a site, for all the tests of a file or a `describe`. */
export function useBrowser(
  options: { args?: string[]; settings?: object; env?: Record<string, string> } = {},
): Fixture {
  const fixture = {
    async open(html: string) {
      const url = fixture.site.page(html);
      await fixture.agent.call('navigate', { url });
      return url;
    },
  } as Fixture;

  beforeAll(async () => {
    fixture.site = await new Site().listen();
    fixture.home = new Home();
    if (options.settings) fixture.home.writeSettings(options.settings);
    fixture.daemon = await fixture.home.start(options.args, options.env);
    fixture.agent = await fixture.daemon.connect();
    // Without a browser every test fails here, with the daemon's own advice.
    await fixture.agent.call('current_url');
    // Nor may they pass on an engine that the daemon fell back to.
    expect(fixture.daemon.program.stderr).not.toContain('Using minibrowser');
  });
  afterAll(async () => {
    await fixture.home.remove();
    fixture.site.close();
  });
  return fixture;
}
