/** Saved logins, as the rest of the daemon meets them. Under `--ephemeral` there is no store, and nothing happens. */

import { SetupError } from '../../../common/errors.ts';
import type { LoginSummary } from '../../../protocol/owner/command-line-api.ts';
import type { LoginData } from '../../../store/login-format.ts';
import { eraseProfile, forgetAtNextStart, forgetNotedSites } from '../../../store/profile.ts';
import { registrableDomain } from '../../../store/registrable-domain.ts';
import { EPHEMERAL, type SavedLogins } from '../../../store/saved-logins.ts';
import { settlesWithin } from '../../../system/waiting.ts';
import type { Launch } from '../../../webdriver/engine.ts';
import type { Browser } from '../../core/browser.ts';
import type { CallScope } from '../../core/call-scope.ts';
import { Calls } from '../../core/calls-in-flight.ts';
import { JarLogins } from './jar-logins.ts';
import { PageLogins } from './page-logins.ts';
import { webUrl } from './places.ts';

const FLUSH_MS = 5000;
const FILL_MS = 15_000;

export interface LoginOptions {
  store: SavedLogins;
  /** For the daemon's own visits to the browser. */
  scope(signal: AbortSignal): CallScope;
  warn(message: string): void;
}

export class Logins {
  readonly calls = new Calls();
  private session: { pages: PageLogins; jar: JarLogins | undefined; ending: AbortController } | undefined;

  constructor(
    private readonly browser: Browser,
    private readonly options: LoginOptions | undefined,
  ) {}

  get areKept(): boolean {
    return this.options !== undefined;
  }

  /** The hooks for loads and actions, while a browser is open. */
  get pages(): PageLogins | undefined {
    return this.session?.pages;
  }

  /** Call before anything else uses a new browser. */
  async attach(launch: Launch): Promise<void> {
    if (!this.options) return;
    const ending = new AbortController();
    const { cookieJar, storedProfile } = launch.abilities;
    const jar = cookieJar && new JarLogins(this.options.store, cookieJar, ending.signal);
    this.session = {
      pages: new PageLogins(this.browser, launch, this.calls, this.options, ending.signal),
      jar,
      ending,
    };
    if (storedProfile) await forgetNotedSites(this.browser.options.paths, storedProfile.forget);
    const filling = jar?.fill();
    if (filling && !(await settlesWithin(filling, FILL_MS))) throw new Error('it did not take the saved cookies');
    await filling;
  }

  /** Nothing that the browser still answers is saved after this. */
  detach(): void {
    this.session?.ending.abort();
    this.session = undefined;
  }

  /** Saves what has changed since the last round, within a bound. */
  async flush(): Promise<void> {
    const { jar, pages } = this.session ?? {};
    await settlesWithin(Promise.allSettled([jar?.save(), pages?.flush(AbortSignal.timeout(FLUSH_MS))]), FLUSH_MS);
    this.options?.store.write();
  }

  list(): LoginSummary[] {
    return this.store().list();
  }

  async import(data: LoginData): Promise<void> {
    const record = () => {
      this.store().import(data);
      this.pages?.expect(data);
    };
    if (this.session?.jar) await this.session.jar.add(data.cookies, record);
    else record();
  }

  /** Signs out of a site in the open browser too. Says whether it had a login. */
  async forget(host: string): Promise<boolean> {
    const [store, site] = [this.store(), registrableDomain(host)];
    const { browser } = this;
    // One that is still opening has been given the login already.
    if (browser.status().state === 'starting') await browser.open().catch(() => {});
    const { launch } = browser;
    const jar = this.session?.jar;
    const profile = launch?.abilities.storedProfile;
    if (jar && profile) {
      const hadLogin = await jar.forget(site);
      await profile.forget(site);
      return hadLogin;
    }
    const wasLoaded = [...browser.visitedOrigins.keys()].some(
      (origin) => registrableDomain(webUrl(origin)?.hostname ?? '') === site,
    );
    if (launch && (wasLoaded || jar)) {
      // Only a new session is sure to be rid of it. The other sites come back from the store.
      await this.flush();
      if (store.list().some((login) => login.site === site))
        browser.lose(launch, 'The browser was restarted to forget a login.');
    }
    forgetAtNextStart(browser.options.paths, site);
    return store.forget(site);
  }

  /** Call with the browser closed, which would otherwise bring them back. */
  clear(): void {
    if (!this.options) return;
    this.options.store.clear();
    eraseProfile(this.browser.options.paths);
  }

  private store(): SavedLogins {
    if (!this.options) throw new SetupError(EPHEMERAL);
    return this.options.store;
  }
}
