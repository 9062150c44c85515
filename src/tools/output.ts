import { z } from 'zod';
import { toInlineImage } from '../safari/images.ts';
import { capture } from '../safari/screenshots.ts';
import { isPlainFileName } from '../store/downloads-folder.ts';
import { defineTool, selector, text } from './tool.ts';

export const filename = z
  .string()
  .refine(isPlainFileName, 'must be a plain file name, with no folder and no leading dot')
  .optional();

export function withExtension(name: string, extension: string): string {
  return name.toLowerCase().endsWith(extension) ? name : name + extension;
}

const screenshot = defineTool({
  name: 'screenshot',
  description: 'An image of the viewport, an element or the full page. With filename, saves a PNG instead.',
  result: 'An image, or the saved path. A full page is stitched, with fixed bars shown once.',
  effect: 'reads',
  core: true,
  input: { selector: selector.optional(), full_page: z.boolean().optional(), filename },
  async run({ page, scope }, args) {
    const { png, cssWidth } = await capture(page, { selector: args.selector, fullPage: args.full_page });
    if (args.filename) return text(await scope.downloads.write(withExtension(args.filename, '.png'), png));
    const image = await toInlineImage(png, cssWidth);
    const percent = Math.round((100 * image.width) / cssWidth);
    return { image, notes: percent < 100 ? [`Scaled to ${percent}%. With filename it is saved at full size.`] : [] };
  },
});

export const outputTools = [screenshot];
