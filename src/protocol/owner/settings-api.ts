/** The settings, clients and token, as the dashboard reads and changes them. */

import type { Permission, Ruling } from '../../common/permissions.ts';
import type { LoginSummary } from './command-line-api.ts';
import type { Lender, OtherBrowser } from './lending.ts';
import type { Undoable } from './undo.ts';

export const SITE_LISTS = ['sensitive_sites', 'blocked_origins', 'allowed_origins'] as const;
export type SiteList = (typeof SITE_LISTS)[number];

/** The settings that the dashboard can change. All of them apply without a restart. */
export const EDITABLE = [
  'permissions',
  'sites',
  'page_tools',
  'site_pairs',
  'elicitation',
  'search_url',
  'allow',
  ...SITE_LISTS,
] as const;
export type EditableSetting = (typeof EDITABLE)[number];

type Rulings = Partial<Record<Permission, Ruling>>;

export interface SettingsState {
  path: string;
  /** What the file says. */
  values: Record<SiteList, string[]> & {
    permissions: Rulings;
    sites: Record<string, Rulings>;
    page_tools: Record<string, Record<string, string>>;
    site_pairs: string[];
    elicitation: boolean;
    search_url: string;
    allow: Permission[];
  };
  /** The flag or variable that beats the file, and its value. */
  overrides: Partial<Record<EditableSetting, { by: string; value: unknown }>>;
}

export interface ClientState {
  client: string;
  path: string;
  installed: boolean;
  registered: boolean;
  transport: 'http' | 'stdio' | null;
  outOfDate: string[];
  problem: string | null;
}

export interface TokenReport {
  isFresh: boolean;
  message: string;
}

export interface SettingsApi {
  read(body: object): SettingsState;
  /** Without a value, it removes the key. */
  set(body: { name: EditableSetting; keys: string[]; value?: unknown }): null;
  /** One item at a time, so that a page which is out of date drops no other. */
  setListed(body: { name: SiteList | 'allow' | 'site_pairs'; item: string; isListed: boolean }): null;
  endpoint(body: object): { url: string; token: string };
  regenerateToken(body: object): TokenReport[];
  clients(body: object): ClientState[];
  /** A null transport takes the entry out. */
  setClient(body: { client: string; path: string; transport: ClientState['transport'] }): null;
}

export interface SecretSummary {
  name: string;
  kind: 'password' | 'totp' | 'command';
  sites: string[];
}

export interface SecretsApi {
  list(body: object): SecretSummary[];
  /** `sites` is a list as it was typed. A name that is in use is refused. */
  add(body: { name: string; sites: string; value: string; isTotp: boolean }): null;
  remove(body: { name: string } & Undoable): boolean;
}

type InProfile = { profile?: string | undefined };

export interface LoginsApi {
  /** Without a profile, those of all. */
  list(body: InProfile): LoginSummary[];
  forget(body: { site: string } & InProfile): boolean;
  mark(body: { site: string; isSignedIn: boolean } & InProfile): null;
  browsers(body: object): OtherBrowser[];
  /** With a tab, into its profile, and the tab then loads again. */
  lend(body: { from: Lender; tab?: string | undefined } & InProfile): { signsInThrough: string[] };
}

export interface SavedScript {
  name: string;
  description: string;
  sites: string[];
  script: string;
}

export interface ScriptsApi {
  list(body: object): SavedScript[];
  remove(body: { name: string } & Undoable): boolean;
}
