import { z } from 'zod';
import { captureScreenshot, withoutCaret } from '../../browser/content/screenshots.ts';
import { isInert, renderHtml as render } from '../../browser/navigation/render-html.ts';
import { refuseToLoseWork } from '../../browser/navigation/unsaved-work.ts';
import { reportOn } from '../../browser/perform.ts';
import { ToolError } from '../../common/errors.ts';
import { isPlainFileName } from '../../store/outputs/downloads-folder.ts';
import { toInlineImage } from '../../system/images.ts';
import { type Answer, defineTool, selector, text } from '../tool.ts';

const MAX_COMPARED_BYTES = 200_000_000;

export const filename = z
  .string()
  .refine(isPlainFileName, 'must be a plain file name, with no folder, no leading dot and at most 200 bytes')
  .optional();

function withExtension(name: string, extension: string): string {
  return name.toLowerCase().endsWith(extension) ? name : name + extension;
}

/** A name without an extension gets this one. */
export function savedAs(name: string | undefined, extension: string, output: Answer): Answer {
  return name === undefined ? output : { ...output, saveAs: name.includes('.') ? name : name + extension };
}

const screenshot = defineTool({
  name: 'screenshot',
  description:
    'An image of the viewport, an element or the full page. With filename, saves a PNG instead. compare: an earlier filename.',
  result:
    'An image, or the saved path. A shot of the viewport counts the images in it that are still loading. A full page shows fixed bars once. With `compare`: `same`, or `differs` with the share of pixels, the boxes and an image that marks them.',
  effect: 'reads',
  core: true,
  input: {
    selector: selector.optional(),
    full_page: z.boolean().optional(),
    filename,
    compare: z.string().min(1).max(1000).optional(),
  },
  async run(context, args) {
    const { folder } = context.scope.downloads;
    const earlier = args.compare && (await folder.read(withExtension(args.compare, '.png'), MAX_COMPARED_BYTES));
    if (args.compare && !earlier)
      throw new ToolError('not_found', 'The downloads folder has no such screenshot. Save one first, with filename.');
    const capture = () => captureScreenshot(context, { selector: args.selector, fullPage: args.full_page });
    const { png, cssWidth } = await (args.filename || earlier ? withoutCaret(context, capture) : capture());
    const saved = args.filename ? [await folder.write(withExtension(args.filename, '.png'), png)] : [];
    if (earlier) {
      const result = await (await import('../../browser/content/comparing.ts')).compareShot(earlier, { png, cssWidth });
      return {
        ...text(result.text, ...saved),
        ...(result.marked && { image: await toInlineImage(result.marked, result.cssWidth) }),
      };
    }
    if (saved[0]) return text(saved[0]);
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
    const name = args.filename ?? (scope.secrets.mask(context.tab.title).replace(/[/\\]/g, '-') || 'page');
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
    if (!isInert(html)) await context.scope.policy.demandToSend('');
    await refuseToLoseWork(context, `render_html ${html}`);
    return {
      text: 'rendered',
      report: await reportOn(await render(context, html, baseURL === undefined ? undefined : new URL(baseURL))),
    };
  },
});

export const outputTools = [screenshot, pdfExport, renderHtml];
