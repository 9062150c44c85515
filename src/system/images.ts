const MAX_SIDE_PX = 1568;
/** The limit for the base64 text, which is what clients count. */
const MAX_INLINE_BYTES = 700_000;

export interface Size {
  width: number;
  height: number;
}

export interface InlineImage extends Size {
  data: string;
  mimeType: string;
}

/** Loads sharp on demand: it is slow to import, and most screenshots need no processing. */
export async function loadSharp() {
  const { default: sharp } = await import('sharp');
  sharp.cache(false);
  return sharp;
}

export async function toPng(bytes: Uint8Array, { width, height }: Size): Promise<Buffer> {
  const sharp = await loadSharp();
  return sharp(bytes, { raw: { width, height, channels: 4 }, limitInputPixels: false })
    .removeAlpha()
    .png({ compressionLevel: 2 })
    .toBuffer();
}

export function pngSize(png: Buffer): Size {
  return { width: png.readUInt32BE(16), height: png.readUInt32BE(20) };
}

/** Fits a screenshot into a tool result: in CSS pixels where there is room, so that its points can be clicked. */
export async function toInlineImage(png: Buffer, cssWidth: number): Promise<InlineImage> {
  const size = pngSize(png);
  const fits = (image: Buffer) => Math.ceil(image.length / 3) * 4 <= MAX_INLINE_BYTES;
  let scale = Math.min(1, cssWidth / size.width, MAX_SIDE_PX / Math.max(size.width, size.height));
  if (scale === 1 && fits(png)) return { ...size, data: png.toString('base64'), mimeType: 'image/png' };

  const sharp = await loadSharp();
  for (; ; scale *= 0.8) {
    const [width = 1, height = 1] = [size.width, size.height].map((side) => Math.max(1, Math.round(side * scale)));
    const scaled = sharp(png, { limitInputPixels: false }).resize(width, height, { fit: 'fill' });
    for (const format of ['png', 'jpeg'] as const) {
      const image = await scaled.toFormat(format).toBuffer();
      if (fits(image)) return { width, height, data: image.toString('base64'), mimeType: `image/${format}` };
    }
  }
}
