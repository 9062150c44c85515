import { afterEach, expect, test, vi } from 'vitest';
import { freshCode, parseSeed } from '../../src/store/secrets/one-time-codes.ts';

const SEED = 'GEZDGNBVGY3TQOJQGEZDGNBVGY3TQOJQ';
const { signal } = new AbortController();
afterEach(() => vi.useRealTimers());

test("a URI's digits and algorithm count, and give RFC 6238's own values", () => {
  const at59 = (uri) => parseSeed(uri).generate({ timestamp: 59_000 });
  expect(at59(`otpauth://totp/Shop:ann?secret=${SEED}&digits=8`)).toBe('94287082');
  expect(at59(`otpauth://totp/a?secret=${SEED}GEZDGNBVGY3TQOJQGEZA&digits=8&algorithm=SHA256`)).toBe('46119246');
  expect(() => parseSeed(`otpauth://hotp/a?secret=${SEED}&counter=1`)).toThrow(/no seed/);
});

test('a code that is about to expire waits for the next', async () => {
  vi.useFakeTimers({ toFake: ['Date'], now: 29_900, shouldAdvanceTime: true });
  expect(await freshCode(SEED, signal)).toBe('287082');
});
