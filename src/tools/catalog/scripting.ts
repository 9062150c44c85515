import { z } from 'zod';
import { withoutSecrets } from '../../browser/content/agent-script.ts';
import { evaluate } from '../../browser/content/evaluate.ts';
import { webAddressIn } from '../../common/address.ts';
import { messageOf, ToolError } from '../../common/errors.ts';
import { plural } from '../../common/text.ts';
import { SCRIPT_NAME } from '../../store/outputs/saved-scripts.ts';
import { defineBrowserTool, definePipelineTool, defineTool, json, text } from '../tool.ts';
import { filename, savedAs } from './output.ts';
import { sitesIn } from './task.ts';

const evalJs = defineTool({
  name: 'eval_js',
  description: 'Run JavaScript in the page. Gives the last expression, awaited; return and await work.',
  result:
    'A string bare, anything else as JSON. It works under a strict CSP. With an `offset` the script is never run: the answer is the rest of its kept result, or `not_found`.',
  effect: 'acts',
  core: true,
  permission: 'eval',
  sendsWords: () => true,
  paging: 'text',
  returnsData: 'private',
  logAs: { script: withoutSecrets },
  input: { script: z.string().min(1), filename },
  async run(context, { script, filename }) {
    const { text, isJson } = await evaluate(context, script);
    return savedAs(filename, '.txt', { text, json: isJson ? text : undefined });
  },
});

const scriptName = z.string().trim().min(1).max(60);

const runScript = definePipelineTool({
  name: 'run_script',
  description:
    'Run JavaScript that calls these tools, for loops and long jobs: const { text, data } = await browser.read_table({ selector: "#a" }); return data. A failed step throws. name: a saved script.',
  result:
    'What the script returns, then what it logged. With `filename`, the path of a file that holds the result; a list of rows becomes CSV if the name ends in `.csv`. `arguments` are its `args`. See [Scripts](scripts.md).',
  effect: 'acts',
  core: true,
  typed: ['arguments'],
  bare: ['script'],
  // Each step has a line of its own, with its secrets masked.
  logAs: { script: (source) => plural(source.length, 'character') },
  input: {
    script: z.string().min(1).max(1_000_000).optional(),
    name: scriptName.optional(),
    arguments: z.record(z.string(), z.unknown()).optional(),
    filename,
  },
  check({ script, name }) {
    if ((script === undefined) === (name === undefined))
      throw new ToolError('invalid_argument', 'run_script needs one source. Give either script or name.');
  },
});

const saveScript = defineBrowserTool({
  name: 'save_script',
  description: 'Keep a script for run_script, once your user has seen it. It works only on its sites.',
  result: '`saved`. It replaces a script of the same name. It needs the `save_script` permission.',
  effect: 'acts',
  isUnrecorded: true,
  logAs: { script: withoutSecrets },
  input: {
    name: scriptName.toLowerCase().regex(SCRIPT_NAME, 'not a name of letters, digits, dashes and underscores'),
    description: z.string().trim().min(1).max(300),
    script: z.string().min(1).max(20_000),
    sites: z.array(z.string().max(300)).min(1).max(20),
  },
  async run({ scope: { policy }, scripts }, { name, description, script, ...args }) {
    const sites = sitesIn(args.sites);
    await refuseBadSyntax(script);
    scripts.refuseIfFull(name);
    const facts = { name, sites: sites.join(', '), replaces: scripts.has(name) ? 'the script of this name' : '' };
    const barred = sites.map((site) => webAddressIn(site)?.href ?? '').find((url) => policy.denies('save_script', url));
    await policy.demand('save_script', barred, {
      facts,
      claims: { description },
      source: script,
      showsNoArguments: true,
    });
    scripts.save({ name, description, sites, script });
    return text('saved');
  },
});

async function refuseBadSyntax(script: string): Promise<void> {
  const { parse } = await import('acorn');
  try {
    parse(script, { ecmaVersion: 'latest', allowAwaitOutsideFunction: true, allowReturnOutsideFunction: true });
  } catch (error) {
    throw new ToolError('invalid_argument', `The script is not valid JavaScript: ${messageOf(error)}. Correct it.`);
  }
}

const listScripts = defineBrowserTool({
  name: 'list_scripts',
  description: 'The saved scripts. name: that one, with its source.',
  result: 'JSON `[{name, description, sites}]`. With `name`, that one, which also has `script`.',
  effect: 'reads',
  input: { name: scriptName.optional() },
  run: async ({ scripts }, { name }) =>
    json(name ? [scripts.named(name)] : scripts.all().map(({ script: _, ...summary }) => summary)),
});

export const scriptingTools = [evalJs, runScript, saveScript, listScripts];
