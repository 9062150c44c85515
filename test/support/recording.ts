/** An owner who records in a take-over, through the routes that the dashboard uses. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { vi } from 'vitest';
import type { Fixture } from './browser.ts';

/** Gives the recording's path and content. */
export async function recordOwner({ agent, home }: Fixture, url: string, act) {
  await agent.call('navigate', { url });
  const { width, height } = await agent.json('emulate');
  const tabs = await agent.json('list_tabs');
  const { id: tab } = tabs.find(({ current }) => current) ?? tabs.find(({ active }) => active);
  const owner = (route, body) => home.askAsOwner(route, { tab, ...body });
  const input = (...events) => owner('live/input', { events: events.map((event) => ({ modifiers: [], ...event })) });
  // No agent can look while the tab is taken over.
  const pointOf = async (selector) => {
    await owner('live/handBack');
    const { bounds } = await vi.waitFor(() => agent.json('get_element', { selector }), { timeout: 20_000 });
    await owner('live/takeOver');
    return { x: (bounds.x + bounds.width / 2) / width, y: (bounds.y + bounds.height / 2) / height };
  };
  await owner('recorder/start', { name: 'Steps' });
  await act({
    async click(selector, dx = 0) {
      const point = await pointOf(selector);
      const end = { ...point, x: point.x + dx };
      await input(
        { type: 'move', ...point },
        { type: 'down', ...point },
        { type: 'move', ...end },
        { type: 'up', ...end },
      );
    },
    keys: (...keys) => input(...keys.map((key) => ({ type: 'key', key }))),
  });
  await owner('live/handBack');
  const path = join(home.state, 'recordings', `${(await owner('recorder/stop')).id}.json`);
  return { path, ...JSON.parse(readFileSync(path, 'utf8')) };
}
