/** The zoom that the owner chose for each host. */
import { setAsideDamaged } from '../disk/damaged-files.ts';
import { readStore, writePrivateFile } from '../disk/files.ts';

const FORMAT_VERSION = 1;
const MAX_HOSTS = 1000;

export function readZooms(path: string): Record<string, number> {
  const record = readStore(path, FORMAT_VERSION);
  if (!record) return {};
  if (typeof record.hosts !== 'object' || record.hosts === null) {
    setAsideDamaged(path, 'Every site is back at 100%.');
    return {};
  }
  return Object.fromEntries(Object.entries(record.hosts).filter(([, zoom]) => zoom >= 0.1 && zoom <= 10));
}

export function rememberZoom(path: string, host: string, zoom: number): void {
  const others = Object.entries(readZooms(path)).filter(([each]) => each !== host);
  const hosts = Object.fromEntries([...others, ...(zoom === 1 ? [] : [[host, zoom]])].slice(-MAX_HOSTS));
  writePrivateFile(path, `${JSON.stringify({ version: FORMAT_VERSION, hosts })}\n`);
}
