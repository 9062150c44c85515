import { BoundedMap } from '../../common/bounded-map.ts';
import { MASK, spellingsOf } from '../../common/redact.ts';
import { partialMaskFor } from './partial-mask.ts';

const MAX_SECRETS = 200;
const MAX_SECRET_CHARS = 1000;
const MIN_UNNAMED_CHARS = 4;

interface Secret {
  spellings: string[];
  maskParts(text: string): string;
  /** Matches it as a parameter in an address, where even a short one can be told from ordinary text. */
  asParameter: RegExp | undefined;
}

/** Secrets that the daemon has seen, so that it can mask them wherever a page repeats them. Kept in memory only. */
export class KnownSecrets {
  private readonly secrets = new BoundedMap<string, Secret>(MAX_SECRETS);

  /** `field` is the name under which a form sends it. It replaces an earlier secret with the same `key`. */
  add(value: string, { field = '', key = value } = {}): void {
    if (value === '' || value.length > MAX_SECRET_CHARS || field.length > MAX_SECRET_CHARS) return;
    // A short, plain word stands in too much ordinary text to be masked there. Its field is masked all the same.
    const isDistinct = value.length >= 8 || (value.length >= MIN_UNNAMED_CHARS && !/^[a-z]+$/.test(value));
    this.secrets.set(key, {
      spellings: isDistinct ? spellingsOf(value) : [],
      maskParts: partialMaskFor(value),
      asParameter: parameterPattern(value, field),
    });
  }

  mask(text: string): string {
    const secrets = [...this.secrets.values()];
    const inAddresses = (text.includes('=') ? secrets : []).reduce(
      (masked, { asParameter }) => (asParameter ? masked.replace(asParameter, `$1${MASK}`) : masked),
      text,
    );
    const whole = secrets
      .flatMap(({ spellings }) => spellings)
      .sort((a, b) => b.length - a.length)
      .reduce((masked, spelling) => masked.replaceAll(spelling, MASK), inAddresses);
    return secrets.reduce((masked, { maskParts }) => maskParts(masked), whole);
  }
}

function parameterPattern(value: string, field: string): RegExp | undefined {
  const inForm = (text: string) => new URLSearchParams({ v: text }).toString().slice(2).replace(/[*+.]/g, '\\$&');
  // Only its ASCII start: the page's charset spells the rest, and the last keys may not have been reported.
  const start = inForm(/^[ -~]*/.exec(value)?.[0] ?? '');
  if (field) return new RegExp(`([?&#]${inForm(field)}=)${start}[^&#\\s"]*`, 'g');
  return value.length < MIN_UNNAMED_CHARS
    ? undefined
    : new RegExp(`([?&#][^=&#?\\s]{1,80}=)${inForm(value)}(?![^&#\\s")])`, 'g');
}
