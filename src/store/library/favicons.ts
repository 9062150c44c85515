/** One small PNG per origin. Nothing that a site sent is kept as it came. */
import { BoundedMap } from '../../common/bounded-map.ts';
import type { Database } from './database.ts';

const SIDE = 32;
const MAX_SOURCE_PIXELS = 1024 * 1024;
const MAX_ICONS = 5000;
const FRESH_MS = 7 * 86_400_000;
const RETRY_MS = 600_000;
/** PNG, JPEG, GIF and WebP. An SVG is a program, and no decoder gets to run it. */
const RASTER = /^(89504e47|ffd8ff|47494638|52494646.{8}57454250)/;

export class Favicons {
  /** Counts the icons that were saved. */
  revision = 0;
  private readonly triedAt = new BoundedMap<string, number>(1000);

  constructor(
    private readonly database: Database,
    private readonly isKept: boolean,
  ) {}

  /** Base64, by origin. */
  of(origins: string[]): Map<string, string> {
    const rows = this.database.read((sql) =>
      sql.all<{ origin: string; png: string }>(
        'SELECT origin, png_base64 AS png FROM favicons WHERE origin IN (SELECT value FROM json_each(?))',
        JSON.stringify(origins),
      ),
    );
    return new Map(rows.map(({ origin, png }) => [origin, png]));
  }

  /** Whether the origin's icon should be fetched now. True at most once in each retry period. */
  shouldFetch(origin: string): boolean {
    if (!this.isKept || Date.now() - (this.triedAt.get(origin) ?? 0) < RETRY_MS) return false;
    this.triedAt.set(origin, Date.now());
    const since = Date.now() - FRESH_MS;
    return !this.database.read((sql) =>
      sql.first('SELECT 1 FROM favicons WHERE origin = ? AND saved_at > ?', origin, since),
    );
  }

  /** Throws if the bytes are no image. */
  async save(origin: string, bytes: Buffer): Promise<void> {
    if (!this.isKept) return;
    const png = (await shrink(bytes)).toString('base64');
    this.revision++;
    this.database.writeLater((sql) => {
      sql.run('INSERT OR REPLACE INTO favicons VALUES (?, ?, ?)', origin, png, Date.now());
      sql.run(
        'DELETE FROM favicons WHERE rowid <= (SELECT rowid FROM favicons ORDER BY rowid DESC LIMIT 1 OFFSET ?)',
        MAX_ICONS,
      );
    });
  }
}

async function shrink(bytes: Buffer): Promise<Buffer> {
  const { default: sharp } = await import('sharp');
  const inIco = bytes.toString('hex', 0, 4) === '00000100' ? await bestInIco(bytes) : undefined;
  const data = inIco ? Buffer.from(inIco.data) : bytes;
  const raw = inIco?.type === 'bmp' && { raw: { width: inIco.width, height: inIco.height, channels: 4 as const } };
  if (!raw && !RASTER.test(data.toString('hex', 0, 12))) throw new Error('The icon is no raster image.');
  return sharp(data, { limitInputPixels: MAX_SOURCE_PIXELS, ...raw })
    .resize(SIDE, SIDE, { fit: 'contain', background: '#0000' })
    .png()
    .toBuffer();
}

async function bestInIco(bytes: Buffer) {
  // The decoder takes every entry, at whatever size it claims.
  const count = bytes.readUInt16LE(4);
  const isHuge = (entry: number) => {
    const start = bytes.readUInt32LE(18 + 16 * entry);
    const isPng = bytes[start] === 0x89;
    return !isPng && Math.max(bytes.readUInt32LE(start + 4), bytes.readUInt32LE(start + 8)) > 512;
  };
  if (count > 20 || [...Array(count).keys()].some(isHuge)) throw new Error('The icon holds too much.');
  const { default: decodeIco } = await import('decode-ico');
  return decodeIco(bytes).sort((a, b) => b.width - a.width || b.bpp - a.bpp)[0];
}
