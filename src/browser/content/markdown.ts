/** From a page's flattened HTML to Markdown. It runs in the daemon, where no CSP or patched built-in gets in the way. */
import Turndown from 'turndown';
import { collapse } from '../../common/text.ts';

/** The few members of Turndown's nodes that the rules use. */
interface HtmlNode {
  nodeName: string;
  textContent: string;
  parentNode: HtmlNode | null;
  nextSibling: HtmlNode | null;
  querySelector(css: string): HtmlNode | null;
  getAttribute(name: string): string | null;
}

const INDENT = 4;

const converter = new Turndown({
  headingStyle: 'atx',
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

const indented = (lines: string, width: number) => lines.replaceAll('\n', `\n${' '.repeat(width)}`);

function around(node: HtmlNode | null, name: string): HtmlNode | null {
  return !node || node.nodeName === name ? node : around(node.parentNode, name);
}

const layoutTables = new WeakMap<HtmlNode, boolean>();

/** Asked for every cell, and so worked out once per table. */
function isLayout(node: HtmlNode): boolean {
  const table = around(node, 'TABLE');
  if (!table) return true;
  const hasOwnHeader = () => around(table.querySelector('th'), 'TABLE') === table;
  const known = layoutTables.get(table) ?? (Boolean(table.querySelector('table,pre,h1,h2,h3')) && !hasOwnHeader());
  layoutTables.set(table, known);
  return known;
}

rule(['a'], (content, node) => {
  const href = node.getAttribute('href')?.replace(/[()]/g, '\\$&');
  return href && content.trim() ? `[${collapse(content)}](${href})` : content;
});
const markerOf = (entry: HtmlNode) => entry.getAttribute('value') || '-';

/** Markdown counts upwards, and in digits. Entries with other numbers stand apart, like paragraphs. */
function gapAfter(entry: HtmlNode): string {
  const [marker, next] = [markerOf(entry), entry.nextSibling];
  if (next?.nodeName !== 'LI') return next ? '\n' : '';
  return marker === '-' || markerOf(next) === `${Number.parseInt(marker, 10) + 1}.` ? '\n' : '\n\n';
}

// Turndown's own rule for entries counts them anew for each. The page has written their numbers into `value`.
rule(['li'], (content, node) => {
  const lines = content.replace(/^\n+/, '').replace(/\n+$/, '\n');
  const marker = markerOf(node);
  return `${marker} ${indented(lines, Math.max(marker.length + 2, INDENT))}${gapAfter(node)}`;
});
rule(['ul', 'ol'], (content, { parentNode, nextSibling }) => {
  const outer = parentNode?.nodeName ?? '';
  if (/^[OU]L$/.test(outer)) return `${indented(`\n${content.trim()}`, INDENT)}\n`;
  return outer === 'LI' && !nextSibling ? `\n${content}` : `${outer === 'LI' ? '\n' : '\n\n'}${content}\n\n`;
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
  return ` ${collapse(content).replaceAll('|', '\\|')} |`;
});
rule(['tr'], (content, node) => (isLayout(node) ? content : `\n|${content}\n`));
rule(['thead', 'tbody', 'tfoot'], (content) => content);
rule(['caption'], (content) => `\n${collapse(content)}\n`);
rule(['table'], (content, node) => {
  if (isLayout(node)) return content;
  const lines = content.split('\n').filter(Boolean);
  const [header, ...rows] = lines.filter((line) => line.startsWith('|'));
  const widthOf = (line: string) => (line.match(/(?<!\\)\|/g)?.length ?? 1) - 1;
  const width = rows.reduce((most, row) => Math.max(most, widthOf(row)), widthOf(header ?? ''));
  const ruler = `|${' --- |'.repeat(width)}`;
  const caption = lines.filter((line) => !line.startsWith('|'));
  return `\n\n${[...caption, ...(header ? [[header + ' |'.repeat(width - widthOf(header)), ruler, ...rows].join('\n')] : [])].join('\n\n')}\n\n`;
});

export function toMarkdown(html: string): string {
  return converter.turndown(html);
}
