import { ToolError } from '../../common/errors.ts';
import type { Evaluation } from '../../protocol/page/api.ts';
import { poll } from '../../system/waiting.ts';
import { DocumentGone } from '../core/interruptions.ts';
import { admitScript } from '../core/secrets-and-scripts.ts';
import type { TabContext } from '../core/tab-context.ts';
import { toFunctionBody } from './agent-script.ts';

const LONGEST_SCRIPT_MS = 300_000;

let lastId = 0;

export async function evaluate(context: TabContext, script: string): Promise<{ text: string; isJson: boolean }> {
  const { top, scope } = context;
  const id = ++lastId;
  let agentScript: string | undefined = toFunctionBody(script);
  await admitScript(context);
  if (top.doc) context.tab.memory.touchedDocs.set(top.doc, []);
  const ask = async () => {
    const call = top.call({ method: 'evaluation', args: [id], pinned: true, agentScript });
    agentScript = undefined;
    const state = (await call) as Evaluation;
    return 'running' in state ? undefined : state;
  };
  const result = await poll(ask, LONGEST_SCRIPT_MS, scope.signal).catch((error) => {
    if (!(error instanceof DocumentGone)) throw error;
    throw new ToolError(
      'page_error',
      'The page was replaced before the script ended, so it may have run in part. Read the page.',
    );
  });
  if (!result)
    throw new ToolError(
      'timeout',
      'The script did not end in 5 minutes, and may still run. Reload the page to stop it.',
    );
  if ('thrown' in result) throw new ToolError('page_error', `The script threw ${result.thrown}`);
  const text = String(result.text);
  return { text, isJson: !result.isString && isJson(text) };
}

/** A value such as `undefined` or an element is written out in another way. */
function isJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}
