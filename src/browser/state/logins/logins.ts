/** Saved logins, as the rest of the daemon meets them. Under `--ephemeral`, and for a profile that the owner has not added, nothing is stored. */

import { isWithinDomain } from '../../../common/cookie.ts';
import { SetupError } from '../../../common/errors.ts';
import { possibleOriginsOf, webOriginOf } from '../../../common/site.ts';
import type { Backend } from '../../../engine/backend.ts';
import type { LoginSummary } from '../../../protocol/owner/command-line-api.ts';
import { withBrowsersStorage } from '../../../store/logins/browsers-storage.ts';
import type { OwnersLogins } from '../../../store/logins/closed-logins.ts';
import type { ImportedLogins } from '../../../store/logins/login-format.ts';
import { registrableDomain } from '../../../store/logins/registrable-domain.ts';
import { EPHEMERAL_MESSAGE, type SavedLogins } from '../../../store/logins/saved-logins.ts';
import { eraseProfile, forgetAtNextStart, forgetNotedSites } from '../../../store/profiles/profile.ts';
import type { SecretStore } from '../../../store/secrets/secret-store.ts';
import { settlesWithin } from '../../../system/waiting.ts';
import type { BrowserEvents } from '../../core/events.ts';
import { listenWhileOpen } from '../../core/events.ts';
import { dropPage } from '../../navigation/gone-pages.ts';
import { setLoginHooks } from '../../navigation/login-hooks.ts';
import { JarLogins } from './jar-logins.ts';
import { markOwnersLogins } from './owners-logins.ts';
import { PageLogins } from './page-logins.ts';
import type { LoginEnvironment } from './save-schedule.ts';

/** The session must end too, in the 20 s that `stop` waits, or the 5 s of a launchd service with no time of its own. */
const FLUSH_MS = process.platform === 'darwin' ? 3000 : 12_000;
const FILL_MS = 15_000;
const CLOSE_MS = 30_000;

export class Logins implements OwnersLogins {
  private session: { pages: PageLogins; jar: JarLogins | undefined; ending: AbortController } | undefined;

  constructor(
    private readonly environment: LoginEnvironment,
    private readonly saved: SavedLogins,
    events: BrowserEvents,
  ) {
    const { profile } = environment;
    profile.prepareEachBackend(async (backend) => {
      if (profile.keepsLogins || saved.isStored) await this.attach(backend);
    });
    this.takeMarks();
    profile.loginMarks.on('marked', (site, secret) => {
      saved.setSignedIn(site, true, secret);
      for (const tab of environment.tabs.of(profile)) tab.overrides.keepMocksOff(site);
    });
    markOwnersLogins({ ...environment, events, saved, flush: () => this.flush() });
    profile.beforeClosing(() => this.flush({ isLast: true }));
    // Nothing that a lost browser still answers is saved.
    profile.on('lost', () => {
      this.session?.ending.abort();
      this.session = undefined;
    });
    listenWhileOpen(profile, events, 'answer', (tab, { doc }, hadInput) => {
      if (tab.profile === profile) this.session?.pages.noteDocument(tab, doc, hadInput);
    });
  }

  private takeMarks(): void {
    for (const { site, secret, isSignedIn } of this.saved.all())
      if (secret || isSignedIn) this.environment.profile.loginMarks.mark(site, secret);
  }

  groupOf(site: string): string[] {
    return this.saved.get(site).group;
  }

  setSignedIn(site: string, isSignedIn: boolean): void {
    this.store().setSignedIn(site, isSignedIn);
    this.environment.profile.loginMarks[isSignedIn ? 'mark' : 'unmark'](site);
  }

  /** For a profile that the owner adds while it is open. */
  async startSaving(secrets: SecretStore): Promise<void> {
    const { profile } = this.environment;
    if (this.saved.isStored) return;
    if (profile.status().state === 'starting') await profile.open().catch(() => {});
    this.saved.storeIn(profile.paths, secrets).write();
    if (profile.backend && !this.session) await this.attach(profile.backend);
  }

  private async attach(backend: Backend): Promise<void> {
    const { saved } = this;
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
  async flush({ isLast = false } = {}): Promise<void> {
    const { jar, pages } = this.session ?? {};
    const late = new AbortController();
    if (!(await settlesWithin(Promise.allSettled([jar?.save(), pages?.flush(late.signal)]), FLUSH_MS))) {
      late.abort();
      const dropped = (isLast && pages?.dropUnfollowed()) || [];
      const loss =
        dropped.length > 0
          ? ` A sign-out was under way, so unconfirmed cookies of ${dropped.join(', ')} were dropped.`
          : '';
      this.environment.warn(`Saving the logins ran out of time, so the last sign-in may not be saved whole.${loss}`);
    }
    this.saved.write();
  }

  list(): LoginSummary[] {
    return withBrowsersStorage(this.store().list(), this.environment.profile.paths);
  }

  async import(data: ImportedLogins): Promise<void> {
    const record = () => {
      this.store().import(data);
      this.takeMarks();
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
      // The cookies go first too, or a request that a page sends as it closes would renew them.
      const hadLogin = await jar.forget(site);
      await this.closePagesOf(site);
      await jar.forget(site);
      await backend.storedProfile.forget(site);
      profile.loginMarks.unmark(site);
      return hadLogin || wasListed;
    }
    if (backend && (jar || [...profile.session.visited.keys()].some((origin) => isOnSite(origin, site)))) {
      // Only a new session is sure to be rid of it. The other sites come back from the store.
      await this.flush({ isLast: true });
      profile.lose(backend, 'The browser was restarted to forget a login.');
    }
    profile.loginMarks.unmark(site);
    forgetAtNextStart(profile.paths, site);
    return store.forget(site) || wasListed;
  }

  /** An open page would write its login back. */
  private async closePagesOf(site: string): Promise<void> {
    const { profile, tabs, contextFor } = this.environment;
    for (const tab of tabs.of(profile)) {
      if (!tab.handle || ![tab.view?.url, ...tab.sites].some((address) => isOnSite(address, site))) continue;
      await dropPage(contextFor(tab, AbortSignal.timeout(CLOSE_MS)));
      tab.notices.add(`Your user has removed the login for ${site}, which closed the page in this tab.`);
    }
  }

  /** Call with the browser closed, which would otherwise bring them back. */
  clear(): void {
    const { profile } = this.environment;
    this.saved.clear();
    for (const site of profile.loginMarks.sites) profile.loginMarks.unmark(site);
    if (this.saved.isStored) eraseProfile(profile.paths);
  }

  private store(): SavedLogins {
    if (!this.saved.isStored) throw new SetupError(EPHEMERAL_MESSAGE);
    return this.saved;
  }
}

function isOnSite(address: string | undefined, site: string): boolean {
  return possibleOriginsOf(address ?? '').some((each) => isWithinDomain(webOriginOf(each)?.hostname ?? '', site));
}
