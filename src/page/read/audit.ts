/** Runs axe-core, which the daemon sends along, and names what it finds by refs. */

import type { AxeResults, Result, RunOptions } from 'axe-core';
import { BoundedMap } from '../../common/bounded-map.ts';
import { ToolError } from '../../common/errors.ts';
import { clip, collapse } from '../../common/text.ts';
import type { AuditFinding, PageApi } from '../../protocol/page/api.ts';
import { elementOf, labelWithRef } from '../dom/refs.ts';
import { queryAll } from '../dom/tree.ts';
import { errorText } from '../json.ts';

type Axe = { run(context: Node, options: RunOptions): Promise<AxeResults> };

const MAX_PAGE_ELEMENTS = 50_000;
const MAX_ELEMENTS_PER_RULE = 500;
/** These judge a page as a whole, which a frame is not. */
const OF_WHOLE_PAGE = [
  'document-title',
  'html-has-lang',
  'landmark-one-main',
  'page-has-heading-one',
  'region',
  'bypass',
];

const audits = new BoundedMap<number, AxeResults | { thrown: string }>(5);

/** Only starts it, since a large page takes longer than one command may. */
export async function startAudit(id: number, ref: number | null, load?: () => Promise<unknown>): Promise<void> {
  const scope = ref === null ? document : elementOf(ref);
  const elements = queryAll('*').length;
  if (elements > MAX_PAGE_ELEMENTS)
    throw new ToolError(
      'unsupported',
      `The page has ${elements} elements, and an audit of more than ${MAX_PAGE_ELEMENTS} would freeze its tab, with a selector too. Audit a shorter page of the same kind.`,
    );
  const axe = (await load?.()) as Axe;
  const skipped = ['frame-tested', ...(window === top ? [] : OF_WHOLE_PAGE)];
  const rules = Object.fromEntries(skipped.map((rule) => [rule, { enabled: false }]));
  axe
    .run(scope, {
      rules,
      iframes: false,
      preload: false,
      elementRef: true,
      selectors: false,
      resultTypes: ['violations', 'incomplete'],
    })
    .catch((thrown) => ({ thrown: errorText(thrown) }))
    .then((results) => audits.set(id, results));
}

export const auditResult: PageApi['auditResult'] = (id) => {
  const results = audits.get(id);
  audits.delete(id);
  if (!results || 'thrown' in results) return results ?? null;
  return { faults: results.violations.map(findingOf), doubts: results.incomplete.map(findingOf) };
};

function findingOf({ id, impact, help, nodes }: Result): AuditFinding {
  const elements = nodes.slice(0, MAX_ELEMENTS_PER_RULE).map(({ element, any }) => {
    const { contrastRatio: ratio, fgColor, bgColor, expectedContrastRatio } = Object(any[0]?.data);
    const detail = ratio ? `: ${fgColor} on ${bgColor} is ${ratio}:1, and needs ${expectedContrastRatio}` : '';
    return element?.isConnected ? labelWithRef(element) + detail : 'an element that has gone since';
  });
  return { rule: id, impact: impact ?? 'unrated', help: clip(collapse(help), 200), count: nodes.length, elements };
}

export const loadTimings: PageApi['loadTimings'] = () => {
  const [load] = performance.getEntriesByType('navigation') as PerformanceNavigationTiming[];
  const [paint] = performance.getEntriesByName('first-contentful-paint');
  return {
    'first byte': load?.responseStart ?? 0,
    'first contentful paint': paint?.startTime ?? 0,
    DOMContentLoaded: load?.domContentLoadedEventEnd ?? 0,
    load: load?.loadEventEnd ?? 0,
  };
};
