import type { Agent } from '../../browser/core/agent.ts';
import { BoundedMap } from '../../common/bounded-map.ts';
import { webOriginOf } from '../../common/site.ts';
import { stateFor } from '../../common/state-for.ts';
import { isListed } from '../../gate/policy.ts';
import type { SavedScripts } from '../../store/outputs/saved-scripts.ts';

const MAX_ORIGINS = 500;
const MAX_NAMED = 10;

/** Tells each agent once of the scripts that are saved for a site, as it first comes there. */
export class ScriptNotices {
  private readonly toldOf = stateFor((_: Agent) => ({
    origins: new BoundedMap<string, true>(MAX_ORIGINS),
    names: new Set<string>(),
  }));

  constructor(private readonly store: SavedScripts) {}

  lineFor(agent: Agent, url: string): string[] {
    const origin = webOriginOf(url);
    const told = this.toldOf(agent);
    if (!origin || told.origins.has(origin.origin)) return [];
    told.origins.set(origin.origin, true);
    const names = this.store
      .all()
      .filter(({ name, sites }) => isListed(sites, origin) && !told.names.has(name))
      .map(({ name }) => name);
    for (const name of names) told.names.add(name);
    const more = names.length > MAX_NAMED ? ' and more' : '';
    return names.length > 0
      ? [`Saved scripts for this site, for run_script by name: ${names.slice(0, MAX_NAMED).join(', ')}${more}.`]
      : [];
  }
}
