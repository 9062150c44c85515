import type { Lender } from './lending.ts';

/** What the command line and the daemon say to each other, under the owner key. */

type ContentBlock = { type: 'text'; text: string } | { type: 'image'; data: string; mimeType: string };

export type CallResult = {
  content: ContentBlock[];
  isError?: boolean;
  /** For `call --json`: the answer of a tool that answers in JSON. */
  data?: unknown;
  /** The id of a call that is still in progress. */
  runningAs?: string | undefined;
};

/** Notes go to standard error, so that JSON can be piped on. */
export interface ShellOutput {
  lines: string[];
  notes: string[];
  exitCode: number;
}

export interface BrowserStatus {
  engine: string;
  state: 'closed' | 'starting' | 'open' | 'failed';
  /** Why the browser did not start, and the fix. */
  problem?: string;
  version?: string;
  tabs: number;
}

export interface DaemonStatus {
  version: string;
  pid: number;
  url: string;
  startedAt: string;
  clients: number;
  browser: BrowserStatus;
}

/** A setting that chooses which programs run, or who sees the traffic. */
export interface LooseSetting {
  name: string;
  /** With its secrets masked. */
  value: string;
  /** A flag, a variable or `settings.json`. */
  source: string;
  effect: string;
  /** False for one that applies from the next start. */
  inUse: boolean;
}

/** Only the owner gets this beside the status. */
export interface SettingsReport {
  looseSettings: LooseSetting[];
  /** Why the daemon refuses its settings file, or goes by the copy of it. */
  settingsProblem?: string | undefined;
}

export type OwnerStatus = DaemonStatus & SettingsReport;

export interface LoginSummary {
  /** A registrable domain, or a host that has none. */
  site: string;
  hosts: string[];
  cookies: number;
  storageItems: number;
  /** localStorage items that the browser's own window keeps in its profile. */
  unencryptedItems?: number;
  /** The owner has lent this login, so `signed_in` and `cross_site` guard it. */
  signedIn: boolean;
  lentFrom?: Lender | undefined;
  /** Left out for the default one. */
  profile?: string;
  /** When it last changed. */
  savedAt: string;
}

export interface ProfileSummary {
  name: string;
  /** False for one that goes with its last tab. */
  saved: boolean;
  tabs: number;
}

/** A refusal names its cause and the fix. */
export type OwnerAnswer<Result> = { result: Result } | { refusal: string };

/** What `call --as` takes. */
export const SHELL_NAME = /^[\w.-]{1,40}$/;

export const OWNER_ROUTES = {
  status: '/owner/status',
  call: '/owner/call',
  command: '/owner/command',
  reloadToken: '/owner/token/reload',
  stop: '/owner/stop',
  makeLink: '/owner/link',
  showWindow: '/owner/live/showWindow',
  listApprovals: '/owner/approvals/list',
  answerApproval: '/owner/approvals/answer',
  listLogins: '/owner/logins/list',
  importLogins: '/owner/logins/import',
  forgetLogin: '/owner/logins/forget',
  listProfiles: '/owner/profiles/list',
  addProfile: '/owner/profiles/add',
  removeProfile: '/owner/profiles/remove',
  checkRecording: '/owner/recorder/check',
  replay: '/owner/recorder/replay',
  replayProgress: '/owner/recorder/progress',
  cancelReplay: '/owner/recorder/cancel',
} as const;

export const NOT_RUNNING = 'The daemon is not running; start it with "mcp-browser start".';
