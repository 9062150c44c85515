import { EventEmitter } from 'node:events';
import { hostOf } from '../../common/origin-pattern.ts';
import { possibleOriginsOf, webOriginOf } from '../../common/site.ts';
import { registrableDomain } from '../../store/logins/registrable-domain.ts';
/** The sites of one profile for which the owner has lent a login. `state/logins` stores the marks with the logins. */
export class LoginMarks extends EventEmitter<{ marked: [site: string, secret: string | undefined] }> {
  /** Settles once it is known whether the last take-over left a login. */
  settled: Promise<void> = Promise.resolve();
  /** Each with the name of the stored secret that was typed there, if one was. */
  private readonly marks = new Map<string, string | undefined>();

  get sites(): string[] {
    return [...this.marks.keys()];
  }

  secretOf(site: string): string | undefined {
    return this.marks.get(site);
  }

  /** The marked ones among the origins that an address may belong to. */
  originsIn(address: string): URL[] {
    if (this.marks.size === 0) return [];
    const origins = possibleOriginsOf(address).flatMap((each) => webOriginOf(each) ?? []);
    return origins.filter((origin) => this.marks.has(registrableDomain(hostOf(origin))));
  }

  mark(site: string, secret = this.marks.get(site)): void {
    if (this.marks.has(site) && this.marks.get(site) === secret) return;
    this.marks.set(site, secret);
    this.emit('marked', site, secret);
  }

  unmark(site: string): void {
    this.marks.delete(site);
  }
}
