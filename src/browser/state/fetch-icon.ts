import type { CallScope } from '../core/call-scope.ts';
import { fetchPublic } from '../core/public-fetch.ts';

const MAX_BYTES = 512 * 1024;

export async function fetchIcon(address: string, scope: CallScope): Promise<Buffer> {
  return (await fetchPublic(address, MAX_BYTES, scope)).bytes;
}
