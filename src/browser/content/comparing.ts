/** Compares a screenshot with one that was saved earlier. */
import { ToolError } from '../../common/errors.ts';
import { clip } from '../../common/text.ts';
import { differenceOf, MAX_COMPARED_PIXELS } from '../../system/image-difference.ts';
import { pngSize } from '../../system/images.ts';
import type { Shot } from './screenshots.ts';

const MAX_BOXES = 10;
const EDGES_DIFFER =
  'Some pixels at edges differ, and were taken for anti-aliasing. A change of a pixel or two in a shape looks the same.\n';

export async function compareShot(
  earlier: { path: string; bytes: Buffer },
  { png, cssWidth }: Shot,
): Promise<{ text: string; marked?: Buffer; cssWidth: number }> {
  if (earlier.bytes.length < 24 || earlier.bytes.toString('latin1', 1, 4) !== 'PNG') throw notPicture(earlier.path);
  const [before, now] = [pngSize(earlier.bytes), pngSize(png)];
  if ([before, now].some(({ width, height }) => width * height > MAX_COMPARED_PIXELS))
    throw new ToolError('invalid_argument', 'Pictures of over 40 million pixels are not compared. Give a selector.');
  const { compared, pixels, isIdentical, boxes, marked } = await differenceOf(earlier.bytes, png).catch(() =>
    Promise.reject(notPicture(earlier.path)),
  );
  const source = `Compared with ${earlier.path}`;
  const isSameSize = before.width === now.width && before.height === now.height;
  if (isSameSize && pixels === 0) return { text: `same\n${isIdentical ? '' : EDGES_DIFFER}${source}`, cssWidth };

  const inCss = (length: number) => Math.ceil((length * cssWidth) / now.width);
  const share = (100 * pixels) / (compared.width * compared.height);
  const sizes = `The sizes differ: ${before.width} by ${before.height} pixels before, and ${now.width} by ${now.height} now. Only the part that both have was compared.`;
  const lines = [
    'differs',
    ...(isSameSize ? [] : [sizes]),
    `${share > 0 && share < 0.01 ? 'under 0.01' : share.toFixed(2)}% of the pixels (${pixels})`,
    ...boxes
      .slice(0, MAX_BOXES)
      .map(
        ({ x, y, width, height }) =>
          `box: x ${inCss(x)}, y ${inCss(y)}, width ${inCss(width)}, height ${inCss(height)}`,
      ),
    ...(boxes.length > MAX_BOXES ? [`and ${boxes.length - MAX_BOXES} smaller boxes`] : []),
    source,
  ];
  return { text: lines.join('\n'), marked, cssWidth: inCss(compared.width) };
}

function notPicture(path: string): ToolError {
  return new ToolError(
    'invalid_argument',
    `${clip(path, 300)} is no whole PNG. Name a file that screenshot has saved.`,
  );
}
