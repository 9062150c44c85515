/** Only a real pointer matches `:hover`. So each such rule is widened to match a mark too, which follows our pointer. */
import { allSheets } from '../../dom/style-rules.ts';
import { withAncestors } from './events.ts';

const MARK = 'data-mcp-hover';
/** Not the `:hover` in an escaped class name, such as `.md\:hover\:flex`. */
const HOVER = /(?<!\\):hover\b/g;

/** How many rules each sheet had when it was widened. */
const widened = new WeakMap<CSSStyleSheet, number>();
let hasHoverRules = false;
let marked: Element[] = [];

/** Gives the number of style sheets that another origin keeps from scripts, whose `:hover` rules stay unused. */
export function showHoverOn(element: Element | undefined): number {
  const sheets = element ? allSheets() : [];
  const unreadable = sheets.filter((sheet) => !widenSheet(sheet)).length;
  const chain = hasHoverRules ? withAncestors(element) : [];
  for (const each of marked) if (!chain.includes(each)) each.removeAttribute(MARK);
  for (const each of chain) if (!each.hasAttribute(MARK)) each.setAttribute(MARK, '');
  marked = chain;
  return unreadable;
}

function widenSheet(sheet: CSSStyleSheet): boolean {
  try {
    const { cssRules } = sheet;
    if (widened.get(sheet) !== cssRules.length) widenRules(cssRules);
    widened.set(sheet, cssRules.length);
    return true;
  } catch {
    return false;
  }
}

function widenRules(rules: CSSRuleList): void {
  for (const rule of rules) {
    if (rule instanceof CSSImportRule && rule.styleSheet) widenSheet(rule.styleSheet);
    if (rule instanceof CSSStyleRule && rule.selectorText.search(HOVER) >= 0 && !rule.selectorText.includes(MARK)) {
      // An attribute weighs as much as a pseudo-class, so the cascade stays as it was.
      rule.selectorText = rule.selectorText.replace(HOVER, `:is(:hover,[${MARK}])`);
      hasHoverRules = true;
    }
    if ('cssRules' in rule) widenRules(rule.cssRules as CSSRuleList);
  }
}
