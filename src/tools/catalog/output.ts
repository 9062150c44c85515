import { z } from 'zod';
import { captureScreenshot } from '../../browser/content/screenshots.ts';
import { renderHtml as render } from '../../browser/navigation/render-html.ts';
import { isPlainFileName } from '../../store/downloads-folder.ts';
import { toInlineImage } from '../../system/images.ts';
import { defineTool, type Output, selector, text } from '../tool.ts';

export const filename = z
  .string()
  .refine(isPlainFileName, 'must be a plain file name, with no folder, no leading dot and at most 200 bytes')
  .optional();

function withExtension(name: string, extension: string): string {
  return name.toLowerCase().endsWith(extension) ? name : name + extension;
}

/** A name without an extension gets this one. */
export function savedAs(name: string | undefined, extension: string, output: Output): Output {
  return name === undefined ? output : { ...output, saveAs: name.includes('.') ? name : name + extension };
}

const screenshot = defineTool({
  name: 'screenshot',
  description: 'An image of the viewport, an element or the full page. With filename, saves a PNG instead.',
  result: 'An image, or the saved path. A full page shows fixed bars once.',
  effect: 'reads',
  core: true,
  input: { selector: selector.optional(), full_page: z.boolean().optional(), filename },
  async run(context, args) {
    const { scope } = context;
    const { png, cssWidth } = await captureScreenshot(context, { selector: args.selector, fullPage: args.full_page });
    if (args.filename) return text(await scope.downloads.folder.write(withExtension(args.filename, '.png'), png));
    const image = await toInlineImage(png, cssWidth);
    const percent = Math.round((100 * image.width) / cssWidth);
    return { image, notes: percent < 100 ? [`Scaled to ${percent}%. With filename it is saved at full size.`] : [] };
  },
});

const pdfExport = defineTool({
  name: 'pdf_export',
  description: 'Save the page as a searchable PDF. Gives the path.',
  result:
    'The path. A4 pages, as the engine prints them. Where it cannot print: at most 100 pages of images, under a searchable text layer and live links.',
  effect: 'reads',
  input: { filename },
  async run(context, args) {
    const { scope } = context;
    const pdf = await (await import('../../browser/content/pdf.ts')).exportPdf(context);
    const name = args.filename ?? (context.tab.title.replace(/[/\\]/g, '-') || 'page');
    return text(await scope.downloads.folder.write(withExtension(name, '.pdf'), pdf));
  },
});

const renderHtml = defineTool({
  name: 'render_html',
  description: 'Show HTML in the tab, scripts running. baseURL only resolves links.',
  result:
    '`rendered`, then evidence. The document has no origin, so no cookies or storage. With `baseURL` it loads nothing from that host, and elsewhere only from origins that the HTML names.',
  effect: 'acts',
  page: 'opens',
  input: { html: z.string(), baseURL: z.url({ protocol: /^https?$/, error: 'not an http or https URL' }).optional() },
  async run(context, { html, baseURL }) {
    await render(context, html, baseURL === undefined ? undefined : new URL(baseURL));
    return text('rendered');
  },
});

export const outputTools = [screenshot, pdfExport, renderHtml];
