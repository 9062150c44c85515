/** A page's accessibility faults by axe-core's rules, in all its frames, and the timings of its load. */
import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { ToolError } from '../../common/errors.ts';
import { clip, plural } from '../../common/text.ts';
import type { AuditFinding } from '../../protocol/page/api.ts';
import { poll } from '../../system/waiting.ts';
import { eachFrame, restoreFocus } from '../core/frame-tree.ts';
import { findFirst } from '../core/locate.ts';
import type { Frame, TabContext } from '../core/tab-context.ts';

const LONGEST_AUDIT_MS = 120_000;
const IMPACTS = ['critical', 'serious', 'moderate', 'minor', 'unrated'];

let lastId = 0;

/** It goes in as the command's own script, which no CSP concerns. The page's `axe` and module loader are left alone. */
async function axeScript(): Promise<string> {
  const source = await readFile(createRequire(import.meta.url).resolve('axe-core/axe.min.js'), 'utf8');
  return `const define = undefined, module = undefined, own = Object.getOwnPropertyDescriptor(window, 'axe');
${source}
const loaded = window.axe;
own ? Object.defineProperty(window, 'axe', own) : delete window.axe;
return loaded;`;
}

async function auditFrame(frame: Frame, ref: number | null, agentScript: string) {
  const id = ++lastId;
  await frame.call({ method: 'startAudit', args: [id, ref], pinned: true, agentScript });
  const result = await poll(
    async () => (await frame.seen.auditResult(id)) ?? undefined,
    LONGEST_AUDIT_MS,
    frame.context.scope.signal,
  );
  if (!result)
    throw new ToolError('timeout', 'The audit did not end in 2 minutes. Give a selector for a part of the page.');
  if ('thrown' in result)
    throw new ToolError('page_error', `axe-core failed on this page (${clip(String(result.thrown), 300)}).`);
  return result;
}

export async function audit(context: TabContext, selector: string | undefined, mostPerRule: number): Promise<string> {
  const script = await axeScript();
  const part = selector === undefined ? undefined : await findFirst(context, selector);
  const results: Awaited<ReturnType<typeof auditFrame>>[] = [];
  let frames = 0;
  const skipped = await eachFrame(part?.frame ?? context.top, async (frame) => {
    frames++;
    const inner = await frame.current.frames();
    results.push(await auditFrame(frame, part?.ref ?? null, script));
    if (part && inner.length > 0) context.scope.remarks.push('Frames inside that element were not audited.');
    return part ? [] : inner;
  });
  await restoreFocus(context.top);
  const [faults, doubts] = [
    byRule(results.flatMap((each) => each.faults)),
    byRule(results.flatMap((each) => each.doubts)),
  ];
  const unaudited = skipped.length + frames - results.length;
  return [
    faults.length > 0
      ? `${plural(faults.length, 'accessibility rule')} broken:`
      : 'No accessibility fault was found. Automatic rules find only some kinds.',
    ...faults.flatMap((fault) => describe(fault, mostPerRule)),
    ...(doubts.length > 0
      ? [`Could not be decided: ${doubts.map(({ rule, count }) => `${rule} (${count})`).join(', ')}.`]
      : []),
    ...(unaudited > 0 ? [`${plural(unaudited, 'frame')} could not be audited.`] : []),
    describeTimings(await context.top.current.loadTimings()),
  ].join('\n');
}

function byRule(findings: AuditFinding[]): AuditFinding[] {
  const rules = new Map<string, AuditFinding>();
  for (const finding of findings) {
    const { count = 0, elements = [] } = rules.get(finding.rule) ?? {};
    rules.set(finding.rule, { ...finding, count: count + finding.count, elements: [...elements, ...finding.elements] });
  }
  return [...rules.values()].sort((a, b) => IMPACTS.indexOf(a.impact) - IMPACTS.indexOf(b.impact));
}

function describe({ rule, impact, help, count, elements }: AuditFinding, most: number): string[] {
  const shown = elements.slice(0, most);
  const rest = count > shown.length ? [`and ${count - shown.length} more; give a selector or a filename`] : [];
  return [`${rule} (${impact}): ${help}`, ...[...shown, ...rest].map((line) => `  ${line}`)];
}

function describeTimings(timings: Record<string, number>): string {
  const parts = Object.entries(timings).map(
    ([name, ms]) => `${name} ${ms > 0 ? `${Math.round(ms)} ms` : 'not measured'}`,
  );
  return `Load timings: ${parts.join(', ')}.`;
}
