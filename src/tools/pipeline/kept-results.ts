import type { Agent } from '../../browser/core/agent.ts';
import type { Tabs } from '../../browser/core/tabs.ts';
import { ToolError } from '../../common/errors.ts';
import type { Answer, Tool } from '../tool.ts';
import type { Arguments } from './arguments.ts';
import type { Call } from './call.ts';

const MAX_RESULTS = 20;
const MAX_CHARS = 32_000_000;

interface Kept {
  key: string;
  tab: string | undefined;
  output: Answer;
  size: number;
}

/** Each agent's newest results of tools that act, since asking for the next page of one must never act again. */
export class KeptResults {
  private readonly results = new WeakMap<Agent, Kept[]>();

  constructor(private readonly tabs: Tabs) {}

  async outputOf(call: Call, tool: Tool, args: Arguments, run: () => Promise<Answer>): Promise<Answer> {
    if (tool.effect === 'reads' || !tool.paging) return run();
    const { agent } = call;
    const key = JSON.stringify([tool.name, { ...args, tab: undefined, offset: undefined, max_chars: undefined }]);
    if (!args.offset) {
      // Even a run that fails outdates the one before it.
      const output = await run().finally(() => this.forget(agent, key, call.tab?.id));
      this.keep(agent, { key, tab: call.tab?.id, output, size: output.text?.length ?? JSON.stringify(output).length });
      return output;
    }
    const same = this.results.get(agent)?.filter((kept) => kept.key === key) ?? [];
    const tab = typeof args.tab === 'string' ? args.tab.trim() : undefined;
    const kept = same.find((each) => each.tab === (tab ?? this.tabs.lastOf(agent)?.id)) ?? (tab ? undefined : same[0]);
    if (kept) return kept.output;
    if (tool.onlyReads?.(args)) return run();
    throw new ToolError(
      'not_found',
      `No result of this very call is kept, and with an offset nothing is run. Your last ${MAX_RESULTS} are kept. If it is safe to run again, call it without offset.`,
    );
  }

  private forget(agent: Agent, key: string, tab: string | undefined): void {
    this.results.set(agent, this.results.get(agent)?.filter((kept) => kept.key !== key || kept.tab !== tab) ?? []);
  }

  private keep(agent: Agent, newest: Kept): void {
    let room = MAX_CHARS - newest.size;
    const older = (this.results.get(agent) ?? []).slice(0, MAX_RESULTS - 1).filter(({ size }) => {
      room -= size;
      return room >= 0;
    });
    this.results.set(agent, [newest, ...older]);
  }
}
