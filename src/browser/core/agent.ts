/** Whoever makes calls: one MCP session, the shell, a replay, the owner or the daemon itself. */
export interface Agent {
  name: string;
  /** The owner, at the dashboard. */
  isOwner?: boolean;
  /** The daemon's own work in the browser, which no agent sees. */
  isDaemon?: boolean;
  /** It repeats recorded calls, and nobody reads their answers. */
  isReplay?: boolean;
  /** What a replay puts in for its placeholders. These texts are secret in whichever field. */
  secrets?: string[];
  isConnected(): boolean;
}

export const OWNER: Agent = { name: 'owner', isOwner: true, isConnected: () => true };
