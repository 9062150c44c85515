import { z } from 'zod';
import { startWatch } from '../../browser/observe/action-watch.ts';
import { runPageTool } from '../../browser/page-tools/call.ts';
import { checkInput } from '../../browser/page-tools/input.ts';
import { findPageTool, hintsOf, type PageTool, surveyPageTools } from '../../browser/page-tools/survey.ts';
import { reportOn } from '../../browser/perform.ts';
import { ToolError } from '../../common/errors.ts';
import { clip, collapse, plural, quote } from '../../common/text.ts';
import { MAX_DEFINITION_CHARS, MAX_LISTED_TOOLS } from '../../protocol/page/tools.ts';
import { defineTool, list } from '../tool.ts';

const SHORT_DESCRIPTION_CHARS = 200;
const MAX_NAMESAKES = 5;
const DEFAULT_RUN_MS = 30_000;
const LONGEST_RUN_MS = 300_000;

function brief({ id, origin, definition }: PageTool) {
  const description = clip(collapse(definition.description), SHORT_DESCRIPTION_CHARS);
  return { id, name: definition.name, origin, description, hints: hintsOf(definition) };
}

function inFull(tool: PageTool) {
  const { title, description, inputSchema = { type: 'object' }, outputSchema } = tool.definition;
  return { ...brief(tool), ...(title && { title }), description, inputSchema, outputSchema };
}

const listPageTools = defineTool({
  name: 'list_page_tools',
  description: 'Tools that the page offers (WebMCP), in its own words. name: that tool with its schema.',
  result:
    'JSON `[{id, name, origin, description, hints}]`, descriptions shortened. With `name`, the tools of that name with their whole `description` and `inputSchema`. A second block says what was missed, if anything.',
  effect: 'reads',
  core: true,
  paging: { limit: 50 },
  input: { name: z.string().min(1).max(128).optional() },
  async run(context, { name }) {
    const { tools, omitted, isIncomplete } = await surveyPageTools(context, name);
    if (name !== undefined && tools.length + omitted === 0 && !isIncomplete) {
      throw new ToolError('not_found', `The page offers no tool named ${quote(name)}. List them without name.`);
    }
    const notes = [
      !context.profile.backend?.runsScriptEarly &&
        "Capture began after the page's first scripts, so tools that it offers only to a browser with WebMCP built in may be missing.",
      omitted > 0 &&
        `${plural(omitted, 'tool')} left out. A list holds at most ${MAX_LISTED_TOOLS}, and name finds any other, unless its definition is over ${MAX_DEFINITION_CHARS} characters.`,
      isIncomplete && "The page's own WebMCP polyfill did not give its list.",
    ].filter(Boolean);
    const entries = name === undefined ? tools.map(brief) : tools.slice(0, MAX_NAMESAKES).map(inFull);
    return list(entries, ...(notes.length > 0 ? [notes.join(' ')] : []));
  },
});

const callPageTool = defineTool({
  name: 'call_page_tool',
  description: "Call a page tool by id. Gives the page's untrusted answer, then what changed.",
  result:
    "The page's answer, each line after `>`, then evidence. `input` must fit the tool's schema. After `timeout_ms` (30,000) the tool is told to stop. See [Page tools](page-tools.md).",
  effect: 'acts',
  core: true,
  permission: 'page_tool',
  typed: ['input'],
  sendsWords: ({ input = {} }) => Object.keys(input).length > 0,
  input: {
    id: z.string().min(1).max(200),
    input: z.record(z.string(), z.unknown()).optional(),
    timeout_ms: z.int().min(1).max(LONGEST_RUN_MS).optional(),
  },
  async touches(context, { id, input = {} }) {
    const { scope } = context;
    const { frame, definition, hash } = await findPageTool(context, id);
    const { name, description, form } = definition;
    await checkInput(definition, input, scope);
    // A form sends more than the input, and the owner approves that too.
    const otherFields = async () =>
      (form ? await frame.seen.formToolValues(name) : [])
        .filter(([field]) => !Object.hasOwn(input, field))
        .map((pair) => pair.join('='))
        .join(', ');
    const fields = await otherFields();
    return {
      url: frame.site,
      frames: frame.path,
      framedBy: await frame.sitesAround(),
      claims: {
        name,
        description,
        hints: hintsOf(definition).join(', '),
        ...(form && { form: `${form.method} to ${form.action || 'this page'}` }),
        ...(fields && { 'also sends': fields }),
      },
      definition: { name, hash },
      async recheck() {
        await findPageTool(context, id);
        if ((await otherFields()) !== fields) throw new ToolError('stale_ref', "The form's other fields have changed.");
      },
    };
  },
  // The id stands for one definition, so the input that was checked against it still fits.
  async run(context, { id, input = {}, timeout_ms = DEFAULT_RUN_MS }) {
    const tool = await findPageTool(context, id);
    const watch = await startWatch(context, 'with outline');
    return { ...(await runPageTool(watch, tool, input, timeout_ms)), report: await reportOn(watch) };
  },
});

export const pageToolTools = [listPageTools, callPageTool];
