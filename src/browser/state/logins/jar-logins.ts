import { type Cookie, cookieKey } from '../../../common/cookie.ts';
import type { CookieJar } from '../../../engine/backend.ts';
import { registrableDomain } from '../../../store/logins/registrable-domain.ts';
import { bySite, type SavedLogins } from '../../../store/logins/saved-logins.ts';
import { Queue } from '../../../system/waiting.ts';

const SAVE_DELAY_MS = 300;

/** Keeps the store and a browser's whole cookie jar alike. */
export class JarLogins {
  /** A save that read the jar before an import must not write after it. */
  private readonly queue = new Queue();
  private timer: NodeJS.Timeout | undefined;
  /** Until the saved cookies are in the jar, saving it would sign out everywhere. */
  private isFilled = false;

  constructor(
    private readonly store: SavedLogins,
    private readonly jar: CookieJar,
    private readonly ended: AbortSignal,
  ) {}

  fill(): Promise<void> {
    return this.queue.run(async () => {
      const cookies = this.store.all().flatMap((login) => login.cookies);
      if (cookies.length > 0) await this.jar.set(cookies);
      this.isFilled = true;
      this.jar.onChange(() => {
        // Not put off by further changes, which some pages make without pause.
        this.timer ??= setTimeout(() => {
          this.timer = undefined;
          this.save().catch(() => {});
        }, SAVE_DELAY_MS).unref();
      });
    });
  }

  async save(): Promise<void> {
    await this.queue.run(async () => {
      const cookies = await this.jar.all();
      if (this.ended.aborted || !this.isFilled) return;
      const sites = bySite(cookies.toSorted((a, b) => (cookieKey(a) < cookieKey(b) ? -1 : 1)));
      for (const site of new Set([...this.store.all().map((login) => login.site), ...sites.keys()])) {
        this.store.update(site, { cookies: sites.get(site) ?? [] });
      }
      this.store.write();
    }, this.ended);
  }

  /** `record` puts the cookies in the store. If it throws, the jar stays as it is. */
  add(cookies: Cookie[], record: () => void): Promise<void> {
    return this.queue.run(async () => {
      record();
      // It fails only as the browser ends, and the next one is filled from the store.
      await this.jar.set(cookies).catch(() => {});
    });
  }

  /** Whether the site had a login. */
  forget(site: string): Promise<boolean> {
    return this.queue.run(async () => {
      const cookies = (await this.jar.all()).filter(({ domain }) => registrableDomain(domain) === site);
      await this.jar.set(cookies.map((cookie) => ({ ...cookie, expiry: 1 })));
      return this.store.forget(site) || cookies.length > 0;
    });
  }
}
