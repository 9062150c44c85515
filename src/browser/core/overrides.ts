/** One tab's mocks and emulated surroundings. The page script carries them out. */
import { randomUUID } from 'node:crypto';
import { ToolError } from '../../common/errors.ts';
import { type MockRule, NO_OVERRIDES, type Overrides, type Pretence } from '../../protocol/page/overrides.ts';
import type { Agent } from './agent.ts';

const MAX_RULES = 50;
const MAX_BODY_CHARS_IN_ALL = 4_000_000;

export interface AgentsRule {
  rule: MockRule;
  agent: Agent;
  hits: number;
}

let lastRuleId = 0;

export class TabOverrides {
  private rules: AgentsRule[] = [];
  private offlineFor: Agent | undefined;
  private pretence: Pretence = {};
  private built = { key: '', overrides: NO_OVERRIDES };

  /** The newest first. A rule holds only while the agent that set it is there. */
  get mocks(): AgentsRule[] {
    return this.rules.filter(({ agent }) => agent.isConnected());
  }

  get isOffline(): boolean {
    return this.offlineFor?.isConnected() ?? false;
  }

  get isMocked(): boolean {
    return this.current.mocks.length > 0 || this.isOffline;
  }

  /** The same object for as long as nothing changes. */
  get current(): Overrides {
    const mocks = this.mocks
      .map(({ rule }) => rule)
      .filter(({ times = Infinity, answered }) => answered.length < times);
    const { isOffline, pretence } = this;
    if (mocks.length === 0 && !isOffline && Object.keys(pretence).length === 0) return NO_OVERRIDES;
    const key = JSON.stringify([mocks.map(({ id, answered }) => [id, answered.length]), isOffline, pretence]);
    if (key !== this.built.key)
      this.built = { key, overrides: { ...pretence, version: randomUUID(), mocks, isOffline } };
    return this.built.overrides;
  }

  /** A rule with no `times` would hide the agent's earlier ones for the same requests for good, and so replaces them. */
  addMock(agent: Agent, given: Omit<MockRule, 'id' | 'answered'>): void {
    const isReplaced = (other: AgentsRule) =>
      other.agent === agent &&
      given.times === undefined &&
      other.rule.url === given.url &&
      other.rule.method === given.method;
    const kept = this.mocks.filter((other) => !isReplaced(other));
    const size = kept.reduce((sum, { rule }) => sum + rule.body.length, given.body.length);
    if (kept.length >= MAX_RULES || size > MAX_BODY_CHARS_IN_ALL) {
      const limit = `${MAX_RULES} rules, with ${MAX_BODY_CHARS_IN_ALL} characters in their bodies`;
      throw new ToolError('invalid_argument', `A tab takes at most ${limit}. Remove some with clear.`);
    }
    this.rules = [{ rule: { ...given, id: ++lastRuleId, answered: [] }, agent, hits: 0 }, ...kept];
  }

  /** For a site that has been signed in to since the rules were set. */
  keepMocksOff(site: string): void {
    for (const each of this.rules) each.rule = { ...each.rule, notOn: [...each.rule.notOn, site] };
    this.built.key = '';
  }

  removeMocks(isUnwanted: (rule: MockRule) => boolean): void {
    this.rules = this.mocks.filter(({ rule }) => !isUnwanted(rule));
  }

  noteUse(id: number, request: string): void {
    const used = this.rules.find(({ rule }) => rule.id === id);
    if (!used) return;
    used.hits++;
    if (used.rule.answered.length < (used.rule.times ?? 0)) used.rule.answered.push(request);
  }

  /** Undefined goes back online. */
  setOffline(agent: Agent | undefined): void {
    this.offlineFor = agent;
  }

  /** What is undefined stays as it is. */
  pretend(changes: Pretence): void {
    const given = Object.entries(changes).filter(([, value]) => value !== undefined);
    this.pretence = { ...this.pretence, ...Object.fromEntries(given) };
  }

  stopPretending(): void {
    this.pretence = {};
    this.offlineFor = undefined;
  }
}
