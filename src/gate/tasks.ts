import { randomBytes } from 'node:crypto';
import { stateFor } from '../common/state-for.ts';
import type { RunningTask } from '../protocol/owner/approval.ts';
import type { Task } from './standing.ts';
import { Standing } from './standing.ts';

interface Agent {
  name: string;
  isConnected(): boolean;
}

/** The agents that have a task, for the owner to see and end. */
export class Tasks {
  readonly standingOf = stateFor((_: Agent) => new Standing());
  private readonly holders = new Set<Agent>();

  start(agent: Agent, given: Omit<Task, 'id' | 'opened'>): Task {
    const task = { ...given, id: `k${randomBytes(4).toString('hex')}`, opened: new Set<string>() };
    this.standingOf(agent).task = task;
    this.running();
    this.holders.add(agent);
    return task;
  }

  running(): RunningTask[] {
    return [...this.holders].flatMap((agent) => {
      const { task } = this.standingOf(agent);
      if (!task) this.holders.delete(agent);
      if (!task || !agent.isConnected()) return [];
      const { id, goal, sites, allow, endsAt } = task;
      return { id, goal, sites, allow, client: agent.name, endsAt: new Date(endsAt).toISOString() };
    });
  }

  /** False if it was over already. */
  end(id: string | undefined): boolean {
    const holder = [...this.holders].find((agent) => id !== undefined && this.standingOf(agent).task?.id === id);
    if (holder) this.standingOf(holder).task = undefined;
    return holder !== undefined;
  }
}
