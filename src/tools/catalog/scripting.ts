import { z } from 'zod';
import { withoutSecrets } from '../../browser/content/agent-script.ts';
import { evaluate } from '../../browser/content/evaluate.ts';
import { defineTool, text } from '../tool.ts';
import { filename, savedAs } from './output.ts';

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
  run: async (context, { script, filename }) => savedAs(filename, '.txt', text(await evaluate(context, script))),
});

export const scriptingTools = [evalJs];
