/** From a page's flattened HTML to Markdown. It runs in the daemon, where no CSP or patched built-in gets in the way. */
import { Readability } from '@mozilla/readability';
import { parseHTML } from 'linkedom';
import Turndown from 'turndown';
import { collapse } from '../../common/text.ts';

/** Readability takes seconds beyond this. */
const MAX_ARTICLE_CHARS = 1_000_000;

/** The few members of Turndown's nodes that the rules use. */
interface HtmlNode {
  nodeName: string;
  textContent: string;
  parentNode: HtmlNode | null;
  querySelector(css: string): HtmlNode | null;
  getAttribute(name: string): string | null;
}

const converter = new Turndown({
  headingStyle: 'atx',
  bulletListMarker: '-',
  codeBlockStyle: 'fenced',
  emDelimiter: '*',
});
// Escapes cost tokens and change identifiers, and an agent reads the text rather than renders it.
converter.escape = (text) => text;

function rule(names: string[], replacement: (content: string, node: HtmlNode) => string): void {
  converter.addRule(names.join(), {
    filter: (node: HtmlNode) => names.includes(node.nodeName.toLowerCase()),
    replacement,
  });
}

function around(node: HtmlNode | null, name: string): HtmlNode | null {
  return !node || node.nodeName === name ? node : around(node.parentNode, name);
}

const layoutTables = new WeakMap<HtmlNode, boolean>();

/** Asked for every cell, and so worked out once per table. */
function isLayout(node: HtmlNode): boolean {
  const table = around(node, 'TABLE');
  if (!table) return true;
  const known = layoutTables.get(table) ?? Boolean(table.querySelector('table,pre,h1,h2,h3'));
  layoutTables.set(table, known);
  return known;
}

rule(['a'], (content, node) => {
  const href = node.getAttribute('href')?.replace(/[()]/g, '\\$&');
  return href && content.trim() ? `[${collapse(content)}](${href})` : content;
});
rule(['pre'], (_, node) => {
  const code = node.textContent.replace(/\n$/, '');
  const classes = [node.querySelector('code'), node, node.parentNode?.parentNode].map((each) =>
    each?.getAttribute?.('class'),
  );
  const language = /(?:language|lang|highlight)-([\w+#]+)/.exec(classes.join(' '))?.[1] ?? '';
  const fence = (code.match(/`{3,}/g) ?? []).reduce(
    (longest, run) => (run.length >= longest.length ? `${run}\`` : longest),
    '```',
  );
  return `\n\n${fence}${language}\n${code}\n${fence}\n\n`;
});
rule(['th', 'td'], (content, node) => {
  if (isLayout(node)) return `\n\n${content}\n\n`;
  const span = Math.min(Number(node.getAttribute('colspan')) || 1, 50);
  return ` ${collapse(content).replaceAll('|', '\\|')} ${'|'.repeat(Math.max(span, 1))}`;
});
rule(['tr'], (content, node) => (isLayout(node) ? content : `\n|${content}\n`));
rule(['thead', 'tbody', 'tfoot'], (content) => content);
rule(['caption'], (content) => `\n${collapse(content)}\n`);
rule(['table'], (content, node) => {
  if (isLayout(node)) return content;
  const lines = content.split('\n').filter(Boolean);
  const [header, ...rows] = lines.filter((line) => line.startsWith('|'));
  const ruler = `|${' --- |'.repeat((header?.match(/(?<!\\)\|/g)?.length ?? 1) - 1)}`;
  const caption = lines.filter((line) => !line.startsWith('|'));
  return `\n\n${[...caption, ...(header ? [[header, ruler, ...rows].join('\n')] : [])].join('\n\n')}\n\n`;
});
// Turndown drops blank elements before any rule sees them, which would shift a row's cells.
converter.options.blankReplacement = (_, node: HtmlNode & { isBlock?: boolean }) =>
  /^T[HD]$/.test(node.nodeName) && !isLayout(node) ? ' |' : node.isBlock ? '\n\n' : '';

export function toMarkdown(html: string): string {
  return converter.turndown(html).replace(/^( *)(-|\d+\.) {2,}/gm, '$1$2 ');
}

/** The main content and its share of all the text, or undefined where none stands out. */
export function articleIn(html: string): { markdown: string; share: number } | undefined {
  if (html.length > MAX_ARTICLE_CHARS) return undefined;
  const { document } = parseHTML(`<html><head></head><body>${html}</body></html>`) as unknown as { document: never };
  const heading = /<h1[ >].*?<\/h1>/s.exec(html)?.[0];
  const content = new Readability(document, { keepClasses: true }).parse()?.content;
  if (!content) return undefined;
  // Readability demotes or drops the page's own heading.
  const title = heading ? toMarkdown(heading) : '';
  const body = toMarkdown(content);
  const markdown = !title
    ? body
    : body.includes(`#${title}`)
      ? body.replace(`#${title}`, () => title)
      : `${title}\n\n${body}`;
  const textLength = (markup: string) => markup.replace(/<[^>]*>|\s/g, '').length;
  return { markdown, share: textLength(content) / textLength(html) };
}
