import { afterAll, beforeAll, expect, test } from 'vitest';
import { APPS, serveApp } from '../support/apps.ts';
import { useBrowser } from '../support/browser.ts';
import { sample } from '../support/matrix.ts';
import { causeOf } from './causes.ts';
import { type Comparison, compare } from './compare.ts';
import { CONTROLS_PAGE } from './controls-page.ts';
import { docPages, serveDocs } from './python-docs.ts';
import { WebKit } from './webkit.ts';

const browser = useBrowser();
const webkit = new WebKit();
const pages = docPages();

beforeAll(async () => {
  await webkit.start();
  // Pages show other things at other widths.
  await webkit.setViewportWidth(await browser.agent.evaluate('innerWidth'));
});
afterAll(() => webkit.stop());

/** Prints the figures, with no difference excused, and returns the share that agrees. */
function report(title: string, results: Comparison[]): number {
  const sum = (count: (page: Comparison) => number) => results.reduce((total, page) => total + count(page), 0);
  const controls = sum((page) => page.controls);
  const agreed = controls - sum((page) => page.differences.length);
  const causes = results.flatMap((page) => page.differences).map((each) => causeOf(each) ?? 'Unexplained');
  const lines = [
    `${title}, ${results.length} pages: ${agreed} of ${controls} controls agree (${((100 * agreed) / controls).toFixed(2)}%)`,
    `lost: ${sum((page) => page.lostControls.length)} controls, ${sum((page) => page.lostWords.length)} of ${sum((page) => page.words)} words and signs`,
    ...[...new Set(causes)].map((cause) => `${causes.filter((each) => each === cause).length} × ${cause}`),
  ];
  if (process.env.FIDELITY_PAGES) process.stdout.write(`${lines.join('\n  ')}\n`);
  return agreed / controls;
}

test('roles and names are those of WebKit, and nothing visible is lost', {
  timeout: 60_000 + pages.length * 10_000,
}, async () => {
  const { agent, site } = browser;
  serveDocs(site);
  const groups = {
    Controls: [site.page(CONTROLS_PAGE, '/controls')],
    Apps: await Promise.all(sample(APPS, 2).map((app) => serveApp(site, app))),
    Documentation: pages.map((page) => `${site.origin}/${page}`),
  };
  const all: Comparison[] = [];
  for (const [title, urls] of Object.entries(groups)) {
    for (const url of urls) {
      const page = await compare(agent, webkit, url);
      expect.soft(page.controls, url).toBeGreaterThan(0);
      expect.soft(page.lostControls, url).toEqual([]);
      expect.soft(page.lostWords, url).toEqual([]);
      // Links far outnumber the other controls, so the share alone would hide a fault in those.
      expect.soft(page.differences.filter((each) => !causeOf(each))).toEqual([]);
      all.push(page);
    }
    report(title, all.slice(-urls.length));
  }
  report('All', all);
  // The other groups consist of hard cases.
  expect(report('Documentation', all.slice(-pages.length))).toBeGreaterThanOrEqual(0.98);
});
