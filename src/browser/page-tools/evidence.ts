/** What an action's result says about page tools. It sends no command unless a frame may have some. */

import { clip, collapse, printable, quote } from '../../common/text.ts';
import { TOOL_NAME } from '../../protocol/page/tools.ts';
import { ifReadable, unlessInterrupted } from '../core/interruptions.ts';
import type { ActionWatch } from '../observe/action-watch.ts';
import { surveyPageTools } from './survey.ts';

const MAX_NAMES_CHARS = 200;

export async function describePageTools(watch: ActionWatch, isResumed: boolean): Promise<string[]> {
  const { context, seen, seenInFrames } = watch;
  if (watch.openDialog || context.tab.isClosed || !context.scope.policy.admits(context.top.site)) return [];
  // Only a survey tells which frames may offer tools.
  const survey = () => unlessInterrupted(ifReadable(surveyPageTools(context)));
  if (watch.isNewDocument) {
    const all = seen.tools?.mayBeInFrames ? await survey() : undefined;
    const count = all ? all.tools.length + all.omitted : Number(seen.tools?.count);
    return count > 0 ? [`page tools: ${count} (see list_page_tools)`] : [];
  }
  const mayBeNew = [...seenInFrames.values()].some((each) => each.seen.tools?.appeared.length);
  const inFrames = ((mayBeNew && (await survey())) || { tools: [] }).tools
    .filter(({ frame, definition }) =>
      seenInFrames.get(frame.path.join())?.seen.tools?.appeared.includes(definition.name),
    )
    .map(({ definition }) => definition.name);
  const names = [...(seen.tools?.appeared ?? []), ...inFrames].map(String).filter((name) => TOOL_NAME.test(name));
  const late = isResumed && seen.tools?.lateAnswer;
  return [
    ...(late ? [`page tool's answer (untrusted): ${quote(printable(clip(collapse(String(late)), 500)))}`] : []),
    ...(names.length > 0 ? [`page tools appeared: ${clip(names.join(', '), MAX_NAMES_CHARS)}`] : []),
  ];
}
