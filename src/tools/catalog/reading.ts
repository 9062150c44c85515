import { z } from 'zod';
import { convertToMarkdown } from '../../browser/content/markdown-thread.ts';
import { captureWithRefs, lacksNames } from '../../browser/content/marked-screenshot.ts';
import { readAcrossFrames, readOutline } from '../../browser/core/frame-tree.ts';
import { findFirst } from '../../browser/core/locate.ts';
import type { TabContext } from '../../browser/core/tab-context.ts';
import { toInlineImage } from '../../system/images.ts';
import { defineTool, selector, text } from '../tool.ts';

const outlineLimits = { max_depth: z.int().min(1).optional(), max_nodes: z.int().min(1).optional() };

/** The frame and element that an optional selector narrows a reading to. */
async function readingRoot(context: TabContext, within: string | undefined) {
  return within === undefined ? { frame: context.top, ref: undefined } : findFirst(context, within);
}

function limitLines(outline: string, maxNodes: number | undefined): string {
  if (outline === '') return '(Nothing is visible.)';
  const lines = maxNodes === undefined ? [] : outline.split('\n');
  if (maxNodes === undefined || lines.length <= maxNodes) return outline;
  return [...lines.slice(0, maxNodes), `(${lines.length - maxNodes} more lines are left out by max_nodes.)`].join('\n');
}

const accessibilityTree = defineTool({
  name: 'accessibility_tree',
  description:
    'The page as an outline: all visible text, and each control with a ref (e12) to use as a selector. interactive: controls only.',
  result: 'The [outline](using.md#the-outline). `max_depth` counts levels of indentation and `max_nodes` counts lines.',
  effect: 'reads',
  core: true,
  paging: 'text',
  input: { selector: selector.optional(), interactive: z.boolean().optional(), ...outlineLimits },
  async run(context, args) {
    const { frame, ref } = await readingRoot(context, args.selector);
    const outline = await readOutline(frame, { ref, interactive: args.interactive, maxDepth: args.max_depth });
    return text(limitLines(outline.text, args.max_nodes));
  },
});

const readText = defineTool({
  name: 'read_text',
  description: "The page's plain text. all includes hidden text.",
  result: 'Plain text, frames and shadow roots included. `mode` is `visible` by default.',
  effect: 'reads',
  paging: 'text',
  input: { mode: z.enum(['visible', 'all']).optional(), selector: selector.optional() },
  async run(context, args) {
    const { frame: root, ref } = await readingRoot(context, args.selector);
    const includeHidden = args.mode === 'all';
    const read = await readAcrossFrames(root, (frame) =>
      frame.current.text({ ref: frame === root ? ref : undefined, includeHidden }),
    );
    return text(read.text);
  },
});

const inspectPage = defineTool({
  name: 'inspect_page',
  description: 'The outline, plus a screenshot with refs drawn on it when many controls lack names.',
  result: 'The outline, and the screenshot where at least three controls, and a quarter of all, have no name.',
  effect: 'reads',
  paging: 'text',
  input: { ...outlineLimits, force_screenshot: z.boolean().optional() },
  async run(context, args) {
    const outline = await readOutline(context.top, { maxDepth: args.max_depth });
    const lines = text(limitLines(outline.text, args.max_nodes));
    if (!args.force_screenshot && !lacksNames(outline.text)) return lines;
    const { png, cssWidth } = await captureWithRefs(context, outline);
    return { ...lines, image: await toInlineImage(png, cssWidth) };
  },
});

const readPage = defineTool({
  name: 'read_page',
  description: 'The page as Markdown, with link URLs. article (default) keeps only the main content.',
  result:
    'Markdown with headings, links, tables and code. With `selector`, all of that element. A second block says when `article` left much out.',
  effect: 'reads',
  core: true,
  paging: 'text',
  input: { mode: z.enum(['article', 'full']).optional(), selector: selector.optional() },
  async run(context, args) {
    const { frame: root, ref } = await readingRoot(context, args.selector);
    const { text: html } = await readAcrossFrames(root, (frame) =>
      frame.current.markup(frame === root ? ref : undefined),
    );
    const article = await convertToMarkdown(
      { html, articleOnly: args.mode !== 'full' && ref === undefined },
      context.scope.signal,
    );
    const share = Math.round(article.share * 100);
    return text(
      article.markdown,
      ...(share < 90 ? [`This is the article, ${share}% of the page's text. Mode full has all of it.`] : []),
    );
  },
});

export const readingTools = [accessibilityTree, inspectPage, readText, readPage];
