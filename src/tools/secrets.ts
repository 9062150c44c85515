import { BoundedMap } from '../common/bounded-map.ts';
import { MASK, spellingsOf } from '../common/redact.ts';

const MAX_SECRET_CHARS = 1000;

/** Secrets that the daemon has seen, so that it can mask them wherever a page repeats them. Kept in memory only. */
export class KnownSecrets {
  private readonly spellings = new BoundedMap<string, true>(400);

  /** A short, plain word stands in too much ordinary text to be masked there. Its field is masked all the same. */
  add(secret: string): void {
    const isDistinct = secret.length >= 8 || (secret.length >= 4 && !/^[a-z]+$/.test(secret));
    if (!isDistinct || secret.length > MAX_SECRET_CHARS) return;
    for (const spelling of spellingsOf(secret)) this.spellings.set(spelling, true);
  }

  mask(text: string): string {
    return [...this.spellings.keys()]
      .sort((a, b) => b.length - a.length)
      .reduce((masked, spelling) => masked.replaceAll(spelling, MASK), text);
  }
}
