/** Time-based one-time codes, by RFC 6238. */
import { setTimeout as sleep } from 'node:timers/promises';
import { TOTP, URI } from 'otpauth';
import { UsageError } from '../../common/errors.ts';

/** Time for the form to be sent, and to reach the site. */
const MIN_LIFE_MS = 5000;
const MIN_SEED_BYTES = 5;
const MAX_PERIOD_S = 3600;

/** Takes a seed as sites show it, in groups and in either case, or an `otpauth://` URI. */
export function parseSeed(text: string): TOTP {
  try {
    const given = text.trim();
    const generator = /^otpauth:/i.test(given) ? URI.parse(given) : new TOTP({ secret: given.replace(/[\s=-]/g, '') });
    const isUsable = generator.secret.bytes.length >= MIN_SEED_BYTES && generator.digits >= 6 && generator.digits <= 10;
    if (generator instanceof TOTP && isUsable && generator.period <= MAX_PERIOD_S) return generator;
  } catch {
    // The library's message would repeat a part of the seed.
  }
  throw new UsageError(
    'That is no seed for one-time codes. Give the setup key that the site shows (letters, and the digits 2 to 7), or its otpauth://totp/ address.',
  );
}

/** A code that is about to expire is passed over for the next. */
export async function freshCode(seed: string, signal: AbortSignal): Promise<string> {
  const generator = parseSeed(seed);
  const minLifeMs = Math.min(MIN_LIFE_MS, generator.period * 500);
  while (generator.remaining() < minLifeMs) await sleep(generator.remaining(), undefined, { signal });
  return generator.generate();
}
