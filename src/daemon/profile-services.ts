/** What runs beside each profile's browser, from when the profile is made until it closes. */
import type { Browser } from '../browser/core/browser.ts';
import { asOwner, type CallScope } from '../browser/core/call-scope.ts';
import type { Profile } from '../browser/core/profile.ts';
import type { Tab } from '../browser/core/tab.ts';
import { startBackgroundChecks } from '../browser/observe/background-checks.ts';
import { releaseWhenIdle } from '../browser/owner/idle-release.ts';
import { serveOwnersWindow } from '../browser/owner/owners-window.ts';
import { serveLibraryBars } from '../browser/owner/window-bars.ts';
import { Logins } from '../browser/state/logins/logins.ts';
import { stateFor } from '../common/state-for.ts';
import type { Library } from '../store/library/library.ts';
import { SavedLogins } from '../store/logins/saved-logins.ts';
import type { SecretStore } from '../store/secrets/secret-store.ts';

interface Parts {
  browser: Browser;
  library: Library;
  secrets: SecretStore;
  /** For the daemon's own use of the browser. */
  scope(signal?: AbortSignal): CallScope;
  /** When any profile was last in use. */
  lastUseAt(): number;
  stopping: AbortSignal;
  warn(message: string): void;
}

export class ProfileServices {
  readonly loginsOf = stateFor((profile: Profile) => {
    const { browser, secrets, warn } = this.parts;
    const saved = new SavedLogins(warn);
    if (!profile.settings.ephemeral) saved.storeIn(profile.paths, secrets);
    const { tabs, events } = browser;
    return new Logins({ profile, tabs, calls: profile.calls, contextFor: this.contextFor, warn }, saved, events);
  });

  constructor(private readonly parts: Parts) {}

  start(): void {
    this.parts.browser.profiles.onEach((profile) => this.serve(profile));
  }

  /** For a profile that the owner has added while it is open. */
  async startSaving(profile: Profile): Promise<void> {
    if (!this.parts.browser.profiles.default.settings.ephemeral)
      await this.loginsOf(profile).startSaving(this.parts.secrets);
  }

  private readonly contextFor = (tab: Tab, signal?: AbortSignal) =>
    this.parts.browser.contextFor(tab, this.parts.scope(signal));

  private serve(profile: Profile): void {
    const { browser, library, scope, lastUseAt, stopping } = this.parts;
    const { tabs, events } = browser;
    const { contextFor } = this;
    const logins = this.loginsOf(profile);
    serveOwnersWindow({ profile, tabs, events, scope, contextFor: (tab) => browser.contextFor(tab, asOwner(scope())) });
    profile.on('opened', (backend) => serveLibraryBars(library, backend));

    const { lazy, idle_ms: idleMs } = profile.settings;
    const chores = [startBackgroundChecks(profile, browser, contextFor)];
    if (lazy && idleMs > 0)
      chores.push(releaseWhenIdle({ profile, tabs, contextFor, lastUseAt, saveLogins: () => logins.flush() }, idleMs));
    const stopChores = () => {
      stopping.removeEventListener('abort', stopChores);
      for (const stop of chores) stop();
    };
    stopping.addEventListener('abort', stopChores);
    profile.beforeClosing(async () => stopChores());
  }
}
