/** The browsers from which the owner can lend a login. */

export const BROWSER_LABELS = {
  chrome: 'Chrome',
  chromium: 'Chromium',
  edge: 'Edge',
  brave: 'Brave',
  arc: 'Arc',
  vivaldi: 'Vivaldi',
  firefox: 'Firefox',
  safari: 'Safari',
} as const;
export type BrowserName = keyof typeof BROWSER_LABELS;
export const BROWSER_NAMES = Object.keys(BROWSER_LABELS) as BrowserName[];

export interface OtherBrowser {
  browser: BrowserName;
  name: string;
  profiles: { name: string; folder: string }[];
}

/** Where a login comes from. */
export interface Lender {
  browser: BrowserName;
  /** By default the one that was used last. */
  browserProfile?: string | undefined;
  domains: string[];
}
