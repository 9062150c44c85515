/** Turns a tool's answer into text. It is pure, and masks before it cuts, so that no cut splits a secret. */

import { fellShort, holdsUp, noted, type Report, sawNothing, type Verdict } from '../../browser/core/findings.ts';
import { MASK } from '../../common/redact.ts';
import { clip, collapse, plural } from '../../common/text.ts';
import type { Arguments } from '../pipeline/arguments.ts';
import type { Outcome } from '../pipeline/outcome.ts';
import { type Answer, DEFAULT_MAX_CHARS, LARGEST_MAX_CHARS, type Tool } from '../tool.ts';
import { evidenceAndPage, firstLine, MAX_ACTION_CHARS, warningOfEarlyRead } from './evidence.ts';
import { pageOfList, pageOfText } from './paging.ts';

type Mask = (text: string) => string;

export function render(
  tool: Pick<Tool, 'paging' | 'effect' | 'returnsData'>,
  args: Arguments,
  given: Answer,
  mask: Mask,
  isWhole = false,
): Outcome {
  const most = isWhole ? Number.POSITIVE_INFINITY : DEFAULT_MAX_CHARS;
  const { max_chars = most, limit, offset } = args as Record<string, number | undefined>;
  const paging =
    typeof tool.paging === 'object' ? { ...tool.paging, ...(isWhole && { isWhole, limit: most }) } : undefined;
  const { list, image, failed, outline, pageAnswer, remarks = [], notes = [], partial = [] } = given;
  const report = given.report && maskReport(given.report, mask);
  const verdict = verdictOf(given);
  const toJson = (value: unknown) =>
    JSON.stringify(value, (_, member) => (typeof member === 'string' ? mask(member) : member));
  const json = 'data' in given ? toJson(given.data) : undefined;
  const head = json ?? (given.word && verdict ? verdictLines(given, given.word, verdict) : given.text);
  const texts = head === undefined ? [] : [json ?? mask(head)];
  if (texts[0] !== undefined && tool.paging === 'text') texts[0] = pageOfText(texts[0], max_chars, offset);
  if (list)
    texts.push(
      ...(paging
        ? pageOfList(list, paging, paging.asLines ? (line) => mask(String(line)) : toJson, limit, offset)
        : [toJson(list)]),
    );
  const isJson = json !== undefined || (list && !paging?.asLines);
  const dataJson = json ?? (isJson ? texts[0] : given.json && maskedJson(given.json, mask, toJson));
  if (failed) texts[0] = `${failed}: ${texts[0]}`;

  // Lines follow an action's word, and stand apart from data.
  const isData = head === undefined || json !== undefined || Boolean(tool.returnsData) || tool.effect === 'reads';
  const lead = remarks.map(mask);
  const room =
    (isWhole ? LARGEST_MAX_CHARS : MAX_ACTION_CHARS) -
    [isData || pageAnswer !== undefined ? '' : texts[0], ...lead, ''].join('\n').length;
  const [evidence, newPage] = report ? evidenceAndPage(report, room) : [[], []];
  const apart = isData ? [...lead, ...(report ? [[...evidence, ...newPage].join('\n')] : [])] : newPage;
  if (!isData) texts[0] = [texts[0], ...lead, ...evidence].join('\n');
  const blocks = [...texts, ...[...notes.map(mask), ...apart, ...partial.map(mask)].filter(Boolean)];
  if (outline !== undefined)
    blocks.push(...warningOfEarlyRead(report), pageOfText(mask(outline), most, 0, 'accessibility_tree and '));
  const code = failed ?? (verdict?.is === 'short' ? verdict.code : undefined) ?? 'ok';
  return {
    code,
    texts: blocks,
    image,
    hasText: texts.length > 0,
    verdict: verdict?.is,
    dataJson,
    evidence,
    pageAnswer,
  };
}

function verdictOf({ verdict, report }: Answer): Verdict | undefined {
  const shortfall = report?.observations.find(({ kind }) => kind === 'shortfall');
  if (shortfall) return fellShort(shortfall.text);
  return verdict?.is === 'done' && verdict.ifNothingChanged && report && sawNothing(report)
    ? noted(verdict.ifNothingChanged)
    : verdict;
}

/** With `fields`, each has a line, and the whole has one where it adds something. */
function verdictLines({ fields }: Answer, word: string, verdict: Verdict): string {
  const remarkOf = (own: Verdict) => (own.is === 'done' && own.remark ? [own.remark] : []);
  const whole = [firstLine(word, verdict), ...remarkOf(verdict)];
  const lines = (fields ?? []).map(({ selector, verdict: own }) => {
    const line = firstLine(
      'filled',
      own.is === 'short' && own.code ? { ...own, why: clip(collapse(own.why), 300) } : own,
    );
    return `${clip(selector, 60)}: ${[line, ...remarkOf(own)].join('. ')}`;
  });
  return (holdsUp(verdict) ? [...lines, ...(fields && word === 'filled' ? [] : whole)] : [...whole, ...lines]).join(
    '\n',
  );
}

function maskReport(report: Report, mask: Mask): Report {
  const { observations, newPage } = report;
  return {
    ...report,
    observations: observations.map(({ kind, text }) => ({ kind, text: mask(text) })),
    newPage: newPage && { ...newPage, outline: mask(newPage.outline), last: mask(newPage.last) },
  };
}

/** The answer that stands for a text which has been saved. The agent may never open the file, so its gaps are repeated. */
export function renderSaved(
  path: string,
  size: number,
  { notes = [], remarks = [], gaps = [], partial = [] }: Answer,
  mask: Mask,
): Outcome {
  return {
    code: 'ok',
    texts: [path, plural(size, 'character'), ...[...new Set([...gaps, ...notes, ...remarks, ...partial])].map(mask)],
  };
}

/** A mask may fall on a number or across quotes, and what is left must still parse. */
function maskedJson(json: string, mask: Mask, toJson: (value: unknown) => string): string {
  if (mask(json) === json) return json;
  const hideNumber = (_: string, value: unknown) =>
    typeof value === 'number' && mask(String(value)) !== String(value) ? MASK : value;
  const masked = toJson(JSON.parse(json, hideNumber));
  return mask(masked) === masked ? masked : JSON.stringify(mask(masked));
}
