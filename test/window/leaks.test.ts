/** What a closed tab leaves behind. */

import { expect, test } from 'vitest';
import type { Agent } from '../support/agent.ts';
import type { Home } from '../support/daemon.ts';
import { sample } from '../support/matrix.ts';
import { openFiles, processesOf } from '../support/processes.ts';
import { scratchHome, scratchSite } from '../support/scratch.ts';
import type { Site } from '../support/site.ts';

const ROUNDS = 6;

const USES: Record<string, (agent: Agent, site: Site) => Promise<unknown>> = {
  'a page': (agent, site) => agent.call('navigate', { url: site.page('Hello') }),
  'a request that never ends': async (agent, site) => {
    await agent.call('navigate', { url: site.page('Hello') });
    await agent.evaluate(`void fetch('${site.held('/never').url}')`);
  },
  'a popup': async (agent, site) => {
    await agent.call('navigate', { url: site.page(`<button onclick="window.open('${site.page('Up')}')">Go</button>`) });
    await agent.call('click', { selector: 'button' });
    await expect.poll(() => agent.json('list_tabs')).toHaveLength(3);
  },
  'another site, and a page with a process of its own': async (agent, site) => {
    const isolated = site.page('Apart', '/apart', { 'cross-origin-opener-policy': 'same-origin' });
    for (const url of [site.page('Hello'), site.crossOrigin(site.page('Hello')), isolated])
      await agent.call('navigate', { url });
  },
};

function processNames(home: Home): string[] {
  return processesOf(home)
    .map(({ name }) => name)
    .sort();
}

/** Those that tie it to other processes. It opens files, and starts threads, as it first needs them. */
function descriptorsOfWindow(home: Home): number {
  const window = processesOf(home).find(({ name }) => name === 'gjs');
  return openFiles(window?.pid).filter((file) => /^(socket|pipe):|pidfd|memfd/.test(file)).length;
}

test.for(sample(Object.entries(USES).reverse()))(
  'tabs that have had %s leave no process or descriptor behind',
  async ([, use]) => {
    const [home, site] = [scratchHome(), await scratchSite()];
    const agent = await (await home.start()).connect();
    await agent.call('navigate', { url: site.page('First') });
    const [processes, descriptors] = [processNames(home), descriptorsOfWindow(home)];
    for (let round = 0; round < ROUNDS; round++) {
      await agent.call('new_tab');
      await use(agent, site);
      for (const { id } of (await agent.json('list_tabs')).slice(1)) await agent.call('close_tab', { id });
    }
    await expect.poll(() => processNames(home)).toEqual(processes);
    await expect.poll(() => descriptorsOfWindow(home)).toBeLessThanOrEqual(descriptors);
  },
);
