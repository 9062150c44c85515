/** Finds the tools in a page and its frames, and finds one again by its id. Nothing that a page sends is taken on trust. */
import { createHash } from 'node:crypto';
import { z } from 'zod';
import { parseUrl } from '../../common/address.ts';
import { BoundedMap } from '../../common/bounded-map.ts';
import { ToolError } from '../../common/errors.ts';
import { clip, quote } from '../../common/text.ts';
import {
  HINTS,
  MAX_DEFINITION_CHARS,
  MAX_LISTED_TOOLS,
  TOOL_NAME,
  type ToolDefinition,
  type ToolFrame,
  type ToolRegistration,
} from '../../protocol/page/tools.ts';
import { poll } from '../../system/waiting.ts';
import { eachFrame, restoreFocus } from '../core/frame-tree.ts';
import { DocumentGone } from '../core/interruptions.ts';
import { Frame, type TabContext } from '../core/tab-context.ts';

const LATE_TOOLS_MS = 3000;

const definitionSchema = z.object({
  name: z.string().regex(TOOL_NAME),
  title: z.string(),
  description: z.string(),
  inputSchema: z.unknown().optional(),
  outputSchema: z.unknown().optional(),
  annotations: z.partialRecord(z.enum(HINTS), z.boolean()).optional(),
  form: z.object({ action: z.string(), method: z.string(), submits: z.boolean() }).optional(),
});

export interface PageTool {
  id: string;
  frame: Frame;
  doc: string | undefined;
  origin: string;
  registration: ToolRegistration;
  definition: ToolDefinition;
  /** SHA-256 of the canonical definition. */
  hash: string;
}

export interface Survey {
  tools: PageTool[];
  omitted: number;
  isIncomplete: boolean;
}

/** Where the tool behind each id that was handed out lives. */
const places = new BoundedMap<string, { tab: string; path: string[]; doc: string | undefined; name: string }>(5000);

const sha256 = (text: string) => createHash('sha256').update(text).digest('hex');

/** Not safe-stable-stringify, which orders keys such as "9" and "10" differently: settings store these hashes. */
function canonical(value: unknown): string {
  return JSON.stringify(value, (_, member) =>
    typeof member === 'object' && member !== null && !Array.isArray(member)
      ? Object.fromEntries(Object.entries(member).sort(([a], [b]) => (a < b ? -1 : 1)))
      : member,
  );
}

function originOf({ site }: Frame): string {
  return parseUrl(site)?.origin ?? 'null';
}

/** The id is a digest of all that it is bound to, so it stays while they do and is never another tool's. */
function toolOf(frame: Frame, { key, definition: text }: ToolRegistration): PageTool | undefined {
  try {
    if (typeof text !== 'string' || text.length > MAX_DEFINITION_CHARS) return undefined;
    const definition = definitionSchema.parse(JSON.parse(text)) as ToolDefinition;
    const hash = sha256(canonical(definition));
    const origin = originOf(frame);
    const digest = sha256(JSON.stringify([frame.context.tab.id, frame.path, frame.doc, origin, key, hash]));
    return {
      id: `p${digest.slice(0, 14)}`,
      frame,
      doc: frame.doc,
      origin,
      registration: { key, definition: text },
      definition,
      hash,
    };
  } catch {
    // Not a definition, or one nested too deep to write.
    return undefined;
  }
}

function isAllowed(frame: Frame, { allowed, isOpaque }: ToolFrame, parentOrigin: string): boolean {
  if (isOpaque) return allowed?.includes('*') ?? false;
  const origin = originOf(frame);
  return origin !== 'null' && (allowed ?? [parentOrigin]).some((each) => each === '*' || each === origin);
}

export async function surveyPageTools(context: TabContext, name?: string): Promise<Survey> {
  const survey: Survey = { tools: [], omitted: 0, isIncomplete: false };
  const grants = new Map<string, [ToolFrame, string]>();
  const deadline = Date.now() + LATE_TOOLS_MS;
  await eachFrame(context.top, async (frame) => {
    let found = await frame.current.pageTools(name ?? null);
    await frame.provenSite();
    const grant = grants.get(frame.path.join());
    if (frame.path.length > 0 && !(grant && isAllowed(frame, ...grant))) return [];
    const origin = originOf(frame);
    const hasAll = async () => {
      found = await frame.seen.pageTools(name ?? null);
      return !found.isWaiting;
    };
    if (found.isWaiting) await poll(hasAll, deadline - Date.now(), context.scope.signal);
    const room = MAX_LISTED_TOOLS - survey.tools.length;
    const tools = found.tools.slice(0, room).flatMap((registration) => toolOf(frame, registration) ?? []);
    survey.tools.push(...tools);
    survey.omitted += (Number(found.omitted) || 0) + found.tools.length - tools.length;
    survey.isIncomplete ||= found.isIncomplete;
    for (const child of found.frames) grants.set([...frame.path, child.key].join(), [child, origin]);
    return found.frames.map(({ key }) => key);
  });
  await restoreFocus(context.top);
  for (const { id, frame, doc, definition } of survey.tools) {
    places.set(id, { tab: context.tab.id, path: frame.path, doc, name: definition.name });
  }
  return survey;
}

export function staleTool(name: string): ToolError {
  return new ToolError(
    'stale_ref',
    `The page tool ${name} was removed, changed or registered again, or its page was left. Nothing ran. Call list_page_tools again.`,
  );
}

export async function findPageTool(context: TabContext, id: string): Promise<PageTool> {
  const place = places.get(id);
  if (!place) {
    throw new ToolError(
      /^p[\da-f]{14}$/.test(id) ? 'stale_ref' : 'not_found',
      `No page tool has the id ${quote(clip(id, 40))}. Take an id, not a name, from list_page_tools.`,
    );
  }
  if (place.tab !== context.tab.id) {
    throw new ToolError('stale_ref', `That page tool was listed in tab ${place.tab}. Pass that tab, or list again.`);
  }
  const frame = new Frame(context, place.path, place.doc);
  const found = await frame.seen.pageTools(place.name).catch((error) => {
    throw error instanceof DocumentGone ? staleTool(place.name) : error;
  });
  await frame.provenSite();
  const tool = found.tools[0] && toolOf(frame, found.tools[0]);
  if (tool?.id !== id) throw staleTool(place.name);
  return tool;
}

export function hintsOf({ annotations = {}, form }: ToolDefinition): string[] {
  const hints: string[] = HINTS.filter((hint) => annotations[hint]);
  return form ? [...hints, form.submits ? 'submitsForm' : 'fillsForm'] : hints;
}
