import type { Agent } from '../browser/core/agent.ts';
import type { Tabs } from '../browser/core/tabs.ts';
import { BoundedMap } from '../common/bounded-map.ts';
import { messageOf } from '../common/errors.ts';
import type { CallResult } from '../protocol/owner/command-line-api.ts';
import { ShellProfiles } from '../store/profiles/shell-profiles.ts';
import { type Outcome, toCallResult } from '../tools/pipeline/outcome.ts';
import type { Pipeline } from '../tools/pipeline/pipeline.ts';

const MAX_SHELLS = 100;

/** One agent for each name that `mcp-browser call` goes by, so that its current tab carries over. */
export class Shells {
  private readonly agents = new BoundedMap<string, Agent>(MAX_SHELLS);
  private profiles: ShellProfiles | undefined;

  constructor(
    private readonly parts: { pipeline: Pipeline; tabs: Tabs; profilesFile: string; warn(message: string): void },
  ) {}

  async call(
    {
      as,
      tool,
      arguments: args,
      wantsData,
    }: { as?: string | undefined; tool: string; arguments?: unknown; wantsData?: boolean | undefined },
    signal: AbortSignal,
    onWait?: (message: string) => void,
  ): Promise<CallResult> {
    const name = as === undefined ? 'shell' : `shell:${as}`;
    const isBack = !this.agents.has(name) && !(tool === 'new_tab' && Object(args).profile);
    const agent: Agent = this.agents.get(name) ?? { name, isConnected: () => this.agents.get(name) === agent };
    this.agents.set(name, agent);
    const lost = isBack && this.remembering((profiles) => profiles.of(name));
    const outcome = lost ? tabIsGone(lost) : await this.parts.pipeline.call(agent, tool, args, signal, { onWait });
    const profile = this.parts.tabs.lastOf(agent)?.profile;
    this.remembering((profiles) => profiles.note(name, profile?.isDefault === false ? profile.name : undefined));
    return {
      ...toCallResult(outcome),
      runningAs: outcome.code === 'in_progress' ? outcome.resumeId : undefined,
      ...(wantsData && outcome.dataJson && { data: JSON.parse(outcome.dataJson) }),
    };
  }

  /** A full disk must not cost the call its answer. */
  private remembering<Result>(use: (profiles: ShellProfiles) => Result): Result | undefined {
    try {
      this.profiles ??= new ShellProfiles(this.parts.profilesFile);
      return use(this.profiles);
    } catch (error) {
      this.parts.warn(`The shells' profiles are not being kept: ${messageOf(error)}`);
      return undefined;
    }
  }
}

/** Once, so that a shell never goes on under the owner's logins unawares. */
function tabIsGone(profile: string): Outcome {
  const text = `not_found: Your tab in the profile ${profile} ended with the last daemon. Use new_tab with that profile, or call again to go on in the default profile.`;
  return { code: 'not_found', texts: [text] };
}
