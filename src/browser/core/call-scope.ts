import type { Permission, PermissionSubject } from '../../common/permissions.ts';
import type { SecretSummary } from '../../protocol/owner/settings-api.ts';
import type { FrameKey, Identity } from '../../protocol/page/places.ts';
import type { DownloadList } from '../../store/library/download-list.ts';
import type { DownloadsFolder } from '../../store/outputs/downloads-folder.ts';
import type { Settings } from '../../store/settings/settings-schema.ts';
import { type Agent, OWNER } from './agent.ts';
import type { Deadline } from './deadline.ts';
import type { LoginMarks } from './login-marks.ts';
import type { Profile } from './profile.ts';

/** The owner's policy, as far as the browser must ask it. Refusals are thrown. */
interface PolicyCheck {
  /** Whether the owner has listed blocked or allowed origins. */
  blocksSites: boolean;
  /** Whether any rule tells one site from another. */
  hasSiteRules: boolean;
  hasTask: boolean;
  /** The call's words may need the owner's leave to go where they would. */
  guardsWords: boolean;
  isSignedIn(url: string): boolean;
  noteRead(url: string, marks?: LoginMarks): void;
  hasRead(url: string): boolean;
  admit(url: string): void;
  admits(url: string): boolean;
  allowsCookies(url: string): boolean;
  isStateFile(path: string): boolean;
  /** Goes by the settings as they are now, and no longer as they were when the call began. */
  refresh(): void;
  allows(permission: Permission, url?: string): boolean;
  allowsEverywhere(permission: Permission): boolean;
  denies(permission: Permission, url: string): boolean;
  /** May wait minutes for the owner. */
  demand(permission: Permission, url?: string, subject?: PermissionSubject): Promise<void>;
  demandToAct(url: string, subject?: PermissionSubject): Promise<void>;
  demandToLoad(url: URL, from?: string): Promise<void>;
  demandToOpen(site: string): Promise<void>;
  demandToSend(site: string): Promise<void>;
  demandToName(url: URL): Promise<void>;
}

export interface UsableSecret {
  name: string;
  sites: string[];
  /** May run the owner's command, or wait for the next one-time code. */
  reveal(signal: AbortSignal): Promise<string>;
}

/** The passwords that the owner has stored for sites. */
export interface OwnersSecrets {
  /** Whether there is anything to mask. */
  readonly hasValues: boolean;
  list(): SecretSummary[];
  /** Throws if there is none. */
  named(name: string): UsableSecret;
  mask(text: string): string;
}

/** What one call brings to the browser, and gathers there. */
export interface CallScope {
  agent: Agent;
  signal: AbortSignal;
  policy: PolicyCheck;
  settings: Settings;
  /** Where files go, the record of them, and the folder for those that are still arriving. */
  downloads: { folder: DownloadsFolder; list: DownloadList; partialFolder: string };
  /** The owner's HTTP Basic credentials for an origin, as `user:password`. They are the default profile's alone. */
  storedHttpLogin(profile: Profile, origin: string): string | undefined;
  secrets: OwnersSecrets;
  deadline: Deadline;
  /** How a ref had last been shown to the caller when it sent the call. */
  seenAs(ref: number): Identity | undefined;
  /** A script reads the answer, so it needs no cutting. */
  isWhole: boolean;
  /** How each ref stood that the call came across. */
  mentions: Map<number, Identity>;
  /** The notices of missing content in what the call has read. */
  gaps: Set<string>;
  /** What was still on its way in the documents that it read. */
  arriving: Set<string>;
  /** The recorder hears which element each selector names. */
  hearTarget?(element: { path: FrameKey[]; doc: string | undefined; ref: number }, selector: string): Promise<void>;
  /** Lines to follow the result: what the agent should know about how it came about. */
  remarks: string[];
  /** Call before doing what a repeat of the call would do a second time. */
  noteAction(): void;
  /** For a long wait on the owner or a Grid. Lets go of all that the call holds meanwhile. `progress` is for an `in_progress` answer. */
  standAside(progress: string, wait: () => Promise<unknown>): Promise<void>;
  tellOwner(message: string): void;
  /** Says where typed text goes, which decides whether it may be logged or shown. A `key` replaces its last password. */
  noteTyping(text: string, isPassword: boolean, key?: string): void;
}

/** Blocked sites are shut to agents, not to the owner. */
export function asOwner(scope: CallScope): CallScope {
  const open = { admit() {}, admits: () => true, async demandToAct() {} };
  return { ...scope, agent: OWNER, policy: Object.assign(Object.create(scope.policy), open) };
}
