/** What the action log may say about a call. */
import { looksLikeCredential, MASK, maskBody, maskUrls } from '../../common/redact.ts';
import { clip, plural } from '../../common/text.ts';
import type { ActionEntry } from '../../protocol/owner/activity-api.ts';
import type { Call } from './call.ts';
import type { Outcome } from './outcome.ts';

const MAX_VALUE_CHARS = 1000;
const MAX_LIST_ITEMS = 25;
const MAX_DEPTH = 5;
const MAX_SUMMARY_CHARS = 300;

export function logEntryFor(call: Call, outcome: Outcome, mask: (text: string) => string): Omit<ActionEntry, 'time'> {
  const safe = (text: string, maxLength: number) => clip(maskUrls(mask(text.slice(0, maxLength * 20))), maxLength);
  const { tool, tab } = call;
  const who = {
    client: clip(call.agent.name, 100),
    tab: tab?.id,
    task: call.task,
    ...(call.flow && { [call.flow.isStep ? 'stepOf' : 'flow']: call.flow.id }),
  };
  const ending = { durationMs: Math.round(performance.now() - call.startedAt), outcome: outcome.code };
  if (call.isPrivate)
    return { ...who, tool: call.name, arguments: {}, result: 'not logged, in a take-over', ...ending };
  const [first = '', ...rest] = outcome.texts[0]?.split('\n') ?? [];
  const pageAnswer = tool?.kind === 'pipeline' ? undefined : outcome.pageAnswer;
  const evidence = pageAnswer === undefined ? rest : (outcome.evidence ?? []);
  const holdsData = tool?.effect === 'reads' || tool?.returnsData === 'private' || tool?.kind === 'pipeline';
  const isError = outcome.code !== 'ok';
  // What a script throws is the page's data as much as what it returns.
  const isPrivate = holdsData && (!isError || outcome.code === 'page_error');
  const size = outcome.image
    ? `image, ${outcome.image.width} by ${outcome.image.height}`
    : plural(outcome.texts.join('').length, 'character');
  return {
    ...who,
    url: tab && (call.url || !tab.takeover) ? safe(call.url ?? tab.url, MAX_VALUE_CHARS) : undefined,
    tool: clip(call.name, 100),
    arguments: loggableArguments(call, (text) => safe(text, MAX_VALUE_CHARS)),
    result: isPrivate ? size : safe(first, MAX_SUMMARY_CHARS),
    claim:
      call.claim &&
      Object.fromEntries(Object.entries(call.claim).map(([name, text]) => [name, safe(text, MAX_SUMMARY_CHARS)])),
    decision: call.decisions.length > 0 ? call.decisions : undefined,
    pageAnswer: pageAnswer && safe(maskBody(pageAnswer.slice(0, MAX_VALUE_CHARS)), MAX_SUMMARY_CHARS),
    evidence:
      isPrivate || isError || evidence.length === 0
        ? undefined
        : evidence.slice(0, MAX_LIST_ITEMS).map((line) => safe(line, MAX_SUMMARY_CHARS)),
    ...ending,
  };
}

function loggableArguments(
  { tool, args, given, harmlessTexts }: Call,
  safe: (text: string) => string,
): Record<string, unknown> {
  // Arguments that were refused can't be told from secrets.
  if (!tool || !args) {
    const names = typeof given === 'object' && given !== null ? Object.keys(given).slice(0, MAX_LIST_ITEMS) : [];
    return Object.fromEntries(names.map((name) => [safe(clip(name, 40)), MASK]));
  }
  // Each step of a batch has a line of its own.
  if (tool.name === 'batch') return { steps: (args.steps as { tool: string }[]).map((step) => safe(step.tool)) };
  const show = (value: unknown, name: string, isTyped: boolean, depth = 0): unknown => {
    if (Array.isArray(value))
      return value
        .slice(0, MAX_LIST_ITEMS)
        .map((item) => (depth >= MAX_DEPTH ? MASK : show(item, name, isTyped, depth + 1)));
    if (typeof value === 'object' && value !== null) {
      return Object.fromEntries(
        Object.entries(value)
          .slice(0, MAX_LIST_ITEMS)
          .map(([key, member]) => [
            safe(key),
            (looksLikeCredential(key) && !(name === 'fields' && key === 'secret')) || depth >= MAX_DEPTH
              ? MASK
              : show(member, key, isTyped && key !== 'selector', depth + 1),
          ]),
      );
    }
    if (typeof value !== 'string') return value;
    return isTyped && !harmlessTexts.has(value) ? MASK : safe(tool.logAs?.[name]?.(value) ?? value);
  };
  return Object.fromEntries(
    Object.entries(args).map(([name, value]) => [name, show(value, name, tool.typed?.includes(name) ?? false)]),
  );
}
