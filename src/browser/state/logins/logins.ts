/** Saved logins, as the rest of the daemon meets them. Under `--ephemeral`, and for a profile that the owner has not added, there is no store, and nothing happens. */

import { SetupError } from '../../../common/errors.ts';
import type { Backend } from '../../../engine/backend.ts';
import type { LoginSummary } from '../../../protocol/owner/command-line-api.ts';
import { withBrowsersStorage } from '../../../store/logins/browsers-storage.ts';
import type { LoginData } from '../../../store/logins/login-format.ts';
import { registrableDomain } from '../../../store/logins/registrable-domain.ts';
import { EPHEMERAL_MESSAGE, type SavedLogins } from '../../../store/logins/saved-logins.ts';
import { eraseProfile, forgetAtNextStart, forgetNotedSites } from '../../../store/profiles/profile.ts';
import { settlesWithin } from '../../../system/waiting.ts';
import type { BrowserEvents } from '../../core/events.ts';
import { listenWhileOpen } from '../../core/events.ts';
import { setLoginHooks } from '../../navigation/login-hooks.ts';
import { JarLogins } from './jar-logins.ts';
import { PageLogins } from './page-logins.ts';
import { webUrl } from './places.ts';
import type { LoginEnvironment } from './save-schedule.ts';

const FLUSH_MS = 5000;
const FILL_MS = 15_000;

export class Logins {
  private session: { pages: PageLogins; jar: JarLogins | undefined; ending: AbortController } | undefined;

  constructor(
    private readonly environment: LoginEnvironment,
    private saved: SavedLogins | undefined,
    events: BrowserEvents,
  ) {
    const { profile } = environment;
    profile.prepareEachBackend(async (backend) => this.saved && this.attach(backend, this.saved));
    profile.beforeClosing(() => this.flush());
    // Nothing that a lost browser still answers is saved.
    profile.on('lost', () => {
      this.session?.ending.abort();
      this.session = undefined;
    });
    listenWhileOpen(profile, events, 'answer', (tab, { doc }, hadInput) => {
      if (tab.profile === profile) this.session?.pages.noteDocument(tab, doc, hadInput);
    });
  }

  /** For a profile that the owner adds while it is open. */
  async startSaving(saved: SavedLogins): Promise<void> {
    const { profile } = this.environment;
    if (this.saved) return;
    if (profile.status().state === 'starting') await profile.open().catch(() => {});
    this.saved = saved;
    if (profile.backend) await this.attach(profile.backend, saved);
  }

  private async attach(backend: Backend, saved: SavedLogins): Promise<void> {
    const ending = new AbortController();
    const { cookieJar, storedProfile } = backend;
    const jar = cookieJar && new JarLogins(saved, cookieJar, ending.signal);
    const pages = new PageLogins(saved, backend, this.environment, ending.signal);
    this.session = { pages, jar, ending };
    setLoginHooks(backend, pages);
    if (storedProfile) await forgetNotedSites(this.environment.profile.paths, storedProfile.forget);
    const filling = jar?.fill();
    if (filling && !(await settlesWithin(filling, FILL_MS))) throw new Error('it did not take the saved cookies');
    await filling;
  }

  /** Saves what has changed since the last round, within a bound. */
  async flush(): Promise<void> {
    const { jar, pages } = this.session ?? {};
    await settlesWithin(Promise.allSettled([jar?.save(), pages?.flush(AbortSignal.timeout(FLUSH_MS))]), FLUSH_MS);
    this.saved?.write();
  }

  list(): LoginSummary[] {
    return withBrowsersStorage(this.store().list(), this.environment.profile.paths);
  }

  async import(data: LoginData): Promise<void> {
    const record = () => {
      this.store().import(data);
      this.session?.pages.expect(data);
    };
    if (this.session?.jar) await this.session.jar.add(data.cookies, record);
    else record();
  }

  /** Signs out of a site in the open browser too. Says whether it had a login. */
  async forget(host: string): Promise<boolean> {
    const [store, site] = [this.store(), registrableDomain(host)];
    const { profile } = this.environment;
    // One that is still opening has been given the login already.
    if (profile.status().state === 'starting') await profile.open().catch(() => {});
    const { backend } = profile;
    const jar = this.session?.jar;
    const wasListed = this.list().some((login) => login.site === site);
    if (jar && backend?.storedProfile) {
      const hadLogin = await jar.forget(site);
      await backend.storedProfile.forget(site);
      return hadLogin || wasListed;
    }
    const wasLoaded = [...profile.session.visited.keys()].some(
      (origin) => registrableDomain(webUrl(origin)?.hostname ?? '') === site,
    );
    if (backend && (wasLoaded || jar)) {
      // Only a new session is sure to be rid of it. The other sites come back from the store.
      await this.flush();
      if (store.list().some((login) => login.site === site))
        profile.lose(backend, 'The browser was restarted to forget a login.');
    }
    forgetAtNextStart(profile.paths, site);
    return store.forget(site) || wasListed;
  }

  /** Call with the browser closed, which would otherwise bring them back. */
  clear(): void {
    if (!this.saved) return;
    this.saved.clear();
    eraseProfile(this.environment.profile.paths);
  }

  private store(): SavedLogins {
    if (!this.saved) throw new SetupError(EPHEMERAL_MESSAGE);
    return this.saved;
  }
}
