/** Which elements some kind of style rule applies to. Asking the style of each element would cost far more. */

import { allRoots, queryAll } from './tree.ts';

const MAX_SELECTORS = 100;

/** Gives the selectors of the rules that pass `test`, or undefined where a sheet can't be read or they are too many. */
export function selectorsOfRules(test: (rule: CSSStyleRule) => boolean): () => string[] | undefined {
  const known = new WeakMap<CSSStyleSheet, { count: number; selectors: string[] }>();
  const inRules = (rules: CSSRuleList, outer?: string): string[] =>
    [...rules].flatMap((rule) => {
      if (rule instanceof CSSImportRule) return rule.styleSheet ? inSheet(rule.styleSheet) : [];
      const own = rule instanceof CSSStyleRule ? rule.selectorText.replaceAll('&', `:is(${outer ?? ':root'})`) : outer;
      const inner = 'cssRules' in rule ? inRules(rule.cssRules as CSSRuleList, own) : [];
      return own && rule instanceof CSSStyleRule && test(rule) ? [own, ...inner] : inner;
    });
  const inSheet = (sheet: CSSStyleSheet): string[] => {
    const { cssRules } = sheet;
    const last = known.get(sheet);
    const selectors = last?.count === cssRules.length ? last.selectors : inRules(cssRules);
    known.set(sheet, { count: cssRules.length, selectors });
    return selectors;
  };
  return () => {
    try {
      const selectors = [...new Set(allSheets().flatMap(inSheet))];
      return selectors.length <= MAX_SELECTORS ? selectors : undefined;
    } catch {
      return undefined;
    }
  };
}

export function allSheets(): CSSStyleSheet[] {
  return [...new Set(allRoots().flatMap((root) => [...root.styleSheets, ...root.adoptedStyleSheets]))];
}

/** For a rule about a pseudo-element, the elements that have it. Undefined if a selector can't be asked for. */
export function elementsOfRule(selector: string): Element[] | undefined {
  if (/:host|::(slotted|part)/.test(selector)) return undefined;
  try {
    return queryAll(selector.replace(/::[\w-]+/g, ':is(*)'));
  } catch {
    return undefined;
  }
}
