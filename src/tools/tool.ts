/** What a tool is. Its schema, annotations, docs, permission checks and log line all derive from this one object. */

import { z } from 'zod';
import type { Agent } from '../browser/core/agent.ts';
import type { Browser } from '../browser/core/browser.ts';
import type { CallScope } from '../browser/core/call-scope.ts';
import type { Report, Verdict } from '../browser/core/findings.ts';
import type { Profile } from '../browser/core/profile.ts';
import type { TabContext } from '../browser/core/tab-context.ts';
import type { Action } from '../browser/input/action.ts';
import type { FieldResult } from '../browser/input/fill-form.ts';
import { perform } from '../browser/perform.ts';
import type { Logins } from '../browser/state/logins/logins.ts';
import type { ErrorCode } from '../common/errors.ts';
import type { Permission, PermissionSubject } from '../common/permissions.ts';
import type { Tasks } from '../gate/tasks.ts';
import type { Recording } from '../protocol/owner/recording.ts';
import type { Library } from '../store/library/library.ts';
import type { SavedScripts } from '../store/outputs/saved-scripts.ts';
import type { InlineImage } from '../system/images.ts';

/** What a tool found, as data. `render` makes the text. */
export interface Answer {
  /** With a `word`, such as `typed`, the verdict gives the first line. Without, `text` tells of it. */
  verdict?: Verdict;
  word?: string;
  fields?: FieldResult[];
  report?: Report | undefined;
  text?: string;
  /** Entries for a JSON array, which is cut by whole entries. */
  list?: unknown[];
  /** Any other JSON. */
  data?: unknown;
  /** The same, where the tool has written it out itself. */
  json?: string | undefined;
  image?: InlineImage;
  /** The whole of `text` goes into a file of this name, and the answer is its path. */
  saveAs?: string;
  /** It did only a part of its job. The text says which. */
  failed?: ErrorCode | undefined;
  pageAnswer?: string;
  /** Each becomes a text block of its own, so that the first stays bare. */
  notes?: string[];
  /** Its first part is the last block. */
  outline?: string | undefined;
  /** The pipeline adds these from the call's scope. */
  remarks?: string[];
  gaps?: string[];
  partial?: string[];
  breach?: string | undefined;
}

export interface AgentsRecorder {
  startFor(agent: Agent, name: string): void;
  stopFor(agent: Agent, name: string | undefined): { path: string; recording: Recording; failedCalls: number };
}

/** For a tool that concerns no single tab. */
export interface Services {
  browser: Browser;
  scope: CallScope;
  library: Library;
  recorder: AgentsRecorder;
  tasks: Tasks;
  scripts: SavedScripts;
  loginsOf(profile: Profile): Logins;
}

export interface ListPaging {
  limit: number;
  /** Keep the end, as of a log. */
  newest?: true;
  /** The entries are lines of text, not JSON. */
  asLines?: true;
  /** For a file, which has room for any number of characters. */
  isWhole?: true;
}

interface Definition<Shape extends z.ZodRawShape> {
  name: string;
  /** Agents pay for this in every conversation. */
  description: string;
  /** For the docs alone. */
  result: string;
  /** Decides annotations, and whether the call takes its turn in the tab and counts as acting on a sensitive site. */
  effect: 'reads' | 'acts';
  /** Offered under `--tools core` too. */
  core?: true;
  permission?: Permission;
  input: Shape;
  /** Throws for arguments that fit the flat schema and yet not each other. A batch or replay then runs no step at all. */
  check?(args: Args<Shape>): void;
  /** What bare values stand for in `mcp-browser call`, where that is not just the required arguments. */
  bare?: (keyof Shape & string)[];
  /** Adds `max_chars` and `offset`, or `limit` with this default and `offset`. */
  paging?: 'text' | ListPaging;
  /** Arguments that hold typed text. They are logged only once the call has seen them go to no password field. */
  typed?: (keyof Shape & string)[];
  /** How the log shows an argument that may hold a secret. */
  logAs?: { [Name in keyof Shape]?: (value: string) => string };
  /** With these arguments it gives words of the agent's own to the page. */
  sendsWords?(args: Args<Shape>): boolean;
  /** It concerns this agent alone, so no recording keeps it. */
  isUnrecorded?: true;
  /** With these arguments it only reads after all. */
  onlyReads?(args: Args<Shape>): boolean;
  /** It acts, and yet its result is bare data with no evidence. The log leaves `private` data out. */
  returnsData?: 'private' | 'public';
}

export type Args<Shape extends z.ZodRawShape> = z.infer<z.ZodObject<Shape>>;

export interface TabDefinition<Shape extends z.ZodRawShape> extends Definition<Shape> {
  /**
   * `opens`: it replaces the page, so a first call may get a tab of its own. `leaves`: it works whatever the page is,
   * even a blocked one or one that shows a dialog. Either way the tool asks the gate about what it does touch.
   * `waits`: as `leaves`, and also while the owner has taken the tab over.
   */
  page?: 'opens' | 'leaves' | 'waits';
  /** What `permission` is needed for, where that is not simply the page. */
  touches?(context: TabContext, args: Args<Shape>): Promise<PermissionSubject & { url: string }>;
  /** The `typed` texts that an approval may show, as they would go to no password field. It masks the others. */
  plainTexts?(context: TabContext, args: Args<Shape>): Promise<string[]>;
  /** It also works in a tab whose page is gone. */
  worksWithoutPage?: true;
  /** It gives input, and asks the gate itself once its first question has told it the page. */
  isInput?: true;
  /** It reads nothing that a page which is still arriving could lack. */
  isWholeWhileLoading?: true;
  run(context: TabContext, args: Args<Shape>): Promise<Answer>;
}

interface BrowserDefinition<Shape extends z.ZodRawShape> extends Definition<Shape> {
  run(services: Services, args: Args<Shape>): Promise<Answer>;
}

export type Tool = { schema: z.ZodObject } & (
  | ({ kind: 'tab' } & TabDefinition<z.ZodRawShape>)
  | ({ kind: 'browser' } & BrowserDefinition<z.ZodRawShape>)
  | ({ kind: 'pipeline' } & Definition<z.ZodRawShape>)
);

export const DEFAULT_MAX_CHARS = 20_000;
export const LARGEST_MAX_CHARS = 1_000_000;

export const selector = z.string().min(1).max(10_000);

/** A tool that concerns one tab. It takes `tab`. */
export function defineTool<Shape extends z.ZodRawShape>(definition: TabDefinition<Shape>): Tool {
  return { ...definition, kind: 'tab', schema: schemaOf(definition, { tab: z.string().optional() }) } as Tool;
}

/** A tool that gives input. It has no way to answer but by its verdict. */
export function defineAction<Shape extends z.ZodRawShape>({
  word,
  act,
  ...definition
}: Omit<TabDefinition<Shape>, 'run' | 'effect'> & {
  word: string;
  act(action: Action, args: Args<Shape>): Promise<Verdict>;
}): Tool {
  const run = async (context: TabContext, args: Args<Shape>) => ({
    word,
    ...(await perform(context, async (action) => act(action, args))),
  });
  return defineTool({ ...definition, effect: 'acts', isInput: true, run });
}

export function defineBrowserTool<Shape extends z.ZodRawShape>(definition: BrowserDefinition<Shape>): Tool {
  return { ...definition, kind: 'browser', schema: schemaOf(definition) } as Tool;
}

/** A tool that is about other calls, and that the pipeline therefore runs itself. */
export function definePipelineTool<Shape extends z.ZodRawShape>(definition: Definition<Shape>): Tool {
  return { ...definition, kind: 'pipeline', schema: schemaOf(definition) } as Tool;
}

function schemaOf<Shape extends z.ZodRawShape>({ input, paging }: Definition<Shape>, more: z.ZodRawShape = {}) {
  const size = z.int().min(1).max(LARGEST_MAX_CHARS).optional();
  const pages = paging && { [paging === 'text' ? 'max_chars' : 'limit']: size, offset: z.int().min(0).optional() };
  return z.strictObject({ ...input, ...pages, ...more });
}

export function text(value: string, ...notes: string[]): Answer {
  return { text: value, notes };
}

export function json(value: unknown, ...notes: string[]): Answer {
  return { data: value, notes };
}

export function list(entries: unknown[], ...notes: string[]): Answer {
  return { list: entries, notes };
}
