/** The `capabilities` setting: what the owner adds to the request for a WebDriver session. */
import { z } from 'zod';
import { MASK, spellingsOf } from '../../common/redact.ts';

export type Capabilities = Record<string, unknown>;

/** The keys that can't be set, each with its reason. */
const RESERVED: [RegExp, string][] = [
  [/^pageLoadStrategy$/, 'the daemon does its own waiting for loads'],
  [/^unhandledPromptBehavior$/, 'dialogs must stay open until the daemon answers them'],
  [/^(webSocketUrl$|wdio:)/, 'the daemon speaks only classic WebDriver, to a driver of its own choice'],
  [/^(alwaysMatch|firstMatch)$/, 'the setting holds the capabilities themselves, with nothing around them'],
];
/** Each cloud has its own names for credentials, so only what is known to be harmless is shown. */
const SHOWN = /^(browserName|browserVersion|platformName|safari:\w+)$/;
/** A shorter value would match ordinary words. */
const MIN_SECRET_CHARS = 4;

export const capabilitiesSchema = z
  .record(z.string(), z.unknown(), 'must be a JSON object')
  .superRefine((capabilities, context) => {
    for (const key of Object.keys(capabilities)) {
      const [, reason] = RESERVED.find(([pattern]) => pattern.test(key)) ?? [];
      if (reason) context.addIssue({ code: 'custom', message: `cannot hold ${key}, since ${reason}` });
    }
  })
  .default({});

export function maskCapabilities(capabilities: Capabilities): Capabilities {
  return withSecretsReplaced(capabilities, () => MASK);
}

/** For a driver's message, which may repeat the request that it refuses. */
export function maskCapabilitiesIn(text: string, capabilities: Capabilities): string {
  const secrets: string[] = [];
  withSecretsReplaced(capabilities, (secret) => secrets.push(secret));
  return secrets
    .filter(({ length }) => length >= MIN_SECRET_CHARS)
    .flatMap(spellingsOf)
    .sort((a, b) => b.length - a.length)
    .reduce((rest, secret) => rest.replaceAll(secret, MASK), text);
}

function withSecretsReplaced(capabilities: Capabilities, replace: (secret: string) => unknown): Capabilities {
  const replaceIn = (value: unknown) =>
    JSON.parse(JSON.stringify(value), (_, inner) =>
      typeof inner === 'string' || typeof inner === 'number' ? replace(String(inner)) : inner,
    );
  return Object.fromEntries(
    Object.entries(capabilities).map(([key, value]) => [key, SHOWN.test(key) ? value : replaceIn(value)]),
  );
}
