/** From loosest to strictest. */
export const RULINGS = ['allow', 'ask', 'deny'] as const;
export type Ruling = (typeof RULINGS)[number];

export const DEFAULT_RULINGS = {
  download: 'ask',
  upload: 'ask',
  dialog_accept: 'ask',
  dialog_dismiss: 'allow',
  page_tool: 'ask',
  clear_session: 'ask',
  eval: 'allow',
  cookies: 'allow',
  secret: 'allow',
  sensitive: 'ask',
  external_url: 'ask',
  file_url: 'deny',
  signed_in: 'ask',
  cross_site: 'ask',
  task: 'ask',
  save_script: 'ask',
} as const satisfies Record<string, Ruling>;

export type Permission = keyof typeof DEFAULT_RULINGS;
export const PERMISSIONS = Object.keys(DEFAULT_RULINGS) as Permission[];

/** What exactly a call is about to do, beyond its arguments. The owner sees it before they decide. */
export interface PermissionSubject {
  /** What the daemon has established, such as a file's real path. */
  facts?: Record<string, string>;
  /** The page's own description, which is never trusted. */
  claims?: Record<string, string>;
  /** For a page tool. "Always" covers this one definition. */
  definition?: { name: string; hash: string } | undefined;
  /** Identifies one download among several in a call, since an approval covers only one. */
  item?: unknown;
  /** A download's name. Once it `isFinal`, another kind of file than the approved one asks again. */
  file?: { name: string; isFinal?: boolean };
  /** The sites of the documents around the frame. They vouch for its origin, so it gets no more than they would. */
  framedBy?: string[];
  /** A general `allow` is not enough: only the owner's answer is, or their rule for this very site. */
  needsSiteRule?: boolean;
  /** True if the engine hid the redirects. The owner is then asked if any site is blocked or restricted. */
  mayBeFromAnySite?: boolean;
  /** The owner is asked even where the rule is `allow`, and their answer holds for this call alone. */
  alwaysAsks?: boolean;
  /** A script, which the owner sees whole. */
  source?: string;
  /** The facts say it all, and the arguments would only repeat them. */
  showsNoArguments?: boolean;
  /** The path to the frame that the call acts in. */
  frames?: string[];
  /** Throws if what was approved is no longer there as it was. */
  recheck?(): Promise<void>;
}

export interface Decision {
  permission: Permission;
  origin: string | null;
  ruling: 'allow' | 'deny';
  /** A rule, the channel through which the owner answered, or why an approval was void. */
  by: string;
}
