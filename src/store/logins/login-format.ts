/** The shapes of what is saved for a site, and of what an import brings. */

import { z } from 'zod';
import type { Cookie } from '../../common/cookie.ts';
import type { Lender } from '../../protocol/owner/lending.ts';
import { BROWSER_NAMES } from '../../protocol/owner/lending.ts';

const cookie: z.ZodType<Cookie> = z.object({
  name: z.string(),
  value: z.string(),
  domain: z.string().min(1),
  path: z.string(),
  secure: z.boolean(),
  httpOnly: z.boolean(),
  sameSite: z.enum(['Strict', 'Lax', 'None']),
  expiry: z.number().optional(),
});

/** Pairs, since a key may be `__proto__`. */
export const storageItems = z.array(z.tuple([z.string(), z.string()]));

const loginData = z.object({
  cookies: z.array(cookie),
  storage: z.array(z.object({ origin: z.url({ protocol: /^https?$/ }), items: storageItems })),
});

export const lender: z.ZodType<Lender> = z.object({
  browser: z.enum(BROWSER_NAMES),
  browserProfile: z.string().optional(),
  domains: z.array(z.string().min(1)).min(1),
});

export const importedLogins = loginData.extend({ lentFrom: lender.optional() });

export const savedLogin = importedLogins.extend({
  /** The owner has lent this login, in whichever way. */
  isSignedIn: z.boolean().optional(),
  site: z.string(),
  /** Addresses at which the site's cookies were read, and can be set again. */
  places: z.array(z.url()),
  /** Other sites that signing in here went through. */
  group: z.array(z.string()),
  /** The name of a stored secret that was typed here. */
  secret: z.string().optional(),
  savedAt: z.number(),
});

export type LoginData = z.infer<typeof loginData>;
export type SavedLogin = z.infer<typeof savedLogin>;

export type ImportedLogins = z.infer<typeof importedLogins>;
