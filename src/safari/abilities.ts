/** What an engine can do beyond plain WebDriver. Code asks whether an ability is there, never which engine it is on. */
import type { Cookie } from '../common/cookie.ts';

export interface Abilities {
  cookieJar?: CookieJar;
  /** Storage and caches outlast the session by themselves. Cookies don't: the saved logins hold them, encrypted. */
  storedProfile?: StoredProfile;
}

/** Every site's cookies, with no page needed. */
export interface CookieJar {
  all(): Promise<Cookie[]>;
  /** One that has expired removes its namesake. */
  set(cookies: Cookie[]): Promise<void>;
  onChange(listener: () => void): void;
}

export interface StoredProfile {
  /** Removes the storage and caches of a registrable domain. */
  forget(site: string): Promise<void>;
}
