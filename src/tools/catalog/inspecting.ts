import { z } from 'zod';
import { audit as auditPage } from '../../browser/content/audit.ts';
import { searchOutline } from '../../browser/content/outline-search.ts';
import { findInPdf } from '../../browser/content/pdf-reading/index.ts';
import {
  boxOnScreen,
  describeUnsearched,
  eachFrame,
  readOutline,
  restoreFocus,
} from '../../browser/core/frame-tree.ts';
import { findAll } from '../../browser/core/locate.ts';
import { withRowNames } from '../../browser/core/row-names.ts';
import type { Frame, TabContext } from '../../browser/core/tab-context.ts';
import { clip, patternFor, quote } from '../../common/text.ts';
import { MAX_FIELDS, MAX_LINKS } from '../../protocol/page/api.ts';
import { defineTool, json, list, selector, text } from '../tool.ts';
import { filename, savedAs } from './output.ts';

const MAX_TEXT_MATCHES = 1000;

const query = z.string().trim().min(1).max(1000);

async function fromAllFrames<Entry>(context: TabContext, read: (frame: Frame) => Promise<Entry[]>): Promise<Entry[]> {
  const lists: Entry[][] = [];
  const skipped = await eachFrame(context.top, async (frame) => {
    lists.push(await read(frame));
    return frame.seen.frames();
  });
  await restoreFocus(context.top);
  context.scope.remarks.push(...describeUnsearched(skipped));
  return lists.flat();
}

function remarkOnGaps({ scope }: TabContext): void {
  scope.remarks.push(...[...scope.gaps].map((gap) => `Not all was searched: ${gap}`));
}

const find = defineTool({
  name: 'find',
  description: 'Search the outline by words. Gives the best lines with refs; cheaper than the whole outline.',
  result: 'The best-matching outline lines, each with its refs and its section.',
  effect: 'reads',
  core: true,
  paging: { limit: 10, asLines: true },
  input: { query, role: z.string().optional() },
  async run(context, args) {
    const { text: outline } = await readOutline(context.top, {});
    const lines = searchOutline(withRowNames(outline, context.scope.mentions), args.query, args.role);
    remarkOnGaps(context);
    return lines.length > 0 ? list(lines) : text(`Nothing in the outline matches ${quote(clip(args.query, 100))}.`);
  },
});

const findInPage = defineTool({
  name: 'find_in_page',
  description: 'Find exact visible text, with its context and bounds.',
  result:
    'JSON `[{match, context, bounds}]`, at most 1,000 per frame. It matches across inline tags. Bounds are in the viewport. A match in a PDF also has `page`, and the bounds of the whole viewer.',
  effect: 'reads',
  paging: { limit: 20 },
  input: { query, case_sensitive: z.boolean().optional() },
  async run(context, args) {
    const caseSensitive = args.case_sensitive ?? false;
    /** The frames of these show only some of their pages. */
    const pdfDocuments: string[] = [];
    const read = async (frame: Frame) => {
      if (pdfDocuments.includes(frame.parent?.path.join() ?? '.')) return [];
      const found = await frame.current.findText(args.query, caseSensitive, MAX_TEXT_MATCHES);
      const slots = await frame.seen.pdfs();
      if (slots.some(({ isEmbedded }) => !isEmbedded)) pdfDocuments.push(frame.path.join());
      for (const slot of slots) found.push(...(await findInPdf(frame, slot, patternFor(args.query, caseSensitive))));
      await frame.seen.surveyGaps();
      if (found.length >= MAX_TEXT_MATCHES)
        context.scope.remarks.push(`The search stopped at ${MAX_TEXT_MATCHES} matches in one document.`);
      const { x, y } = await boxOnScreen(frame, { x: 0, y: 0, width: 1, height: 1 });
      return found
        .slice(0, MAX_TEXT_MATCHES)
        .map(({ bounds, ...rest }) => ({ ...rest, bounds: { ...bounds, x: bounds.x + x, y: bounds.y + y } }));
    };
    const found = await fromAllFrames(context, read);
    remarkOnGaps(context);
    return list(found);
  },
});

const getElement = defineTool({
  name: 'get_element',
  description: "An element's tag, text, value, attributes, bounds and visibility, and the computed styles named.",
  result:
    'JSON `{tag, text, value, attributes, bounds, visible}`, or `null`. `styles` adds an object of that name. Of several matches it takes the first visible one.',
  effect: 'reads',
  input: { selector, styles: z.array(z.string().min(1).max(100)).max(100).optional() },
  async run(context, args) {
    const { matches, count } = await findAll(context, args.selector);
    const [first] = matches;
    if (!first) return json(null);
    const facts = await first.frame.seen.elementFacts(first.ref);
    const bounds = await boxOnScreen(first.frame, facts.bounds);
    const styles = args.styles && (await first.frame.seen.computedStyles(first.ref, args.styles));
    return json({ ...facts, bounds, styles }, ...(count > 1 ? [`This is the first of ${count} matches.`] : []));
  },
});

const audit = defineTool({
  name: 'audit',
  description: 'Accessibility faults by rule (axe-core), with refs, and load timings.',
  result:
    'Text: each broken rule with its impact and up to 10 elements, or 500 in a file. Then the rules that could not be decided, and the timings that the engine has.',
  effect: 'reads',
  paging: 'text',
  input: { selector: selector.optional(), filename },
  run: async (context, args) =>
    savedAs(args.filename, '.txt', { text: await auditPage(context, args.selector, args.filename ? 500 : 10) }),
});

const pageMetadata = defineTool({
  name: 'page_metadata',
  description: 'Title, language, meta tags, Open Graph, icons, feeds and JSON-LD.',
  result:
    'JSON `{url, title, lang, charset, description, canonical, viewport, theme_color, og, twitter, meta, favicons, manifest, rss, json_ld}`.',
  effect: 'reads',
  input: {},
  run: async (context) => json(await context.top.current.metadata()),
});

const listLinks = defineTool({
  name: 'list_links',
  description: "The page's links with their URLs and refs.",
  result: 'JSON `[{text, href, ref}]`, hidden links included.',
  effect: 'reads',
  paging: { limit: 200 },
  input: {},
  async run(context) {
    const read = async (frame: Frame) => {
      const links = await frame.current.links();
      if (links.length >= MAX_LINKS)
        context.scope.remarks.push(`The list stops at ${MAX_LINKS} links of one document.`);
      return links;
    };
    return list(await fromAllFrames(context, read));
  },
});

const listForms = defineTool({
  name: 'list_forms',
  description: "The page's forms and their fields.",
  result:
    'JSON `[{action, method, id, name, fields: [{tag, type, name, value, placeholder, label, ref}]}]`. Checkboxes and radio buttons also have `checked`.',
  effect: 'reads',
  paging: { limit: 50 },
  input: {},
  async run(context) {
    const forms = await fromAllFrames(context, (frame) => frame.current.forms());
    const isCut = forms.some((form) => form?.fields?.length >= MAX_FIELDS);
    return list(forms, ...(isCut ? [`A form's list stops at ${MAX_FIELDS} fields. The outline has them all.`] : []));
  },
});

export const inspectingTools = [find, findInPage, getElement, audit, pageMetadata, listLinks, listForms];
