/** The part of saved logins that goes through pages, for what the engine has no jar or profile for. */
import { withoutFragment } from '../../../common/address.ts';
import { hasCode } from '../../../common/errors.ts';
import type { LoginData } from '../../../store/login-format.ts';
import { siteOf } from '../../../store/sites.ts';
import { settlesWithin } from '../../../system/waiting.ts';
import type { Launch } from '../../../webdriver/engine.ts';
import type { Browser } from '../../core/browser.ts';
import type { Calls } from '../../core/calls-in-flight.ts';
import { unlessInterrupted } from '../../core/interruptions.ts';
import type { Tab } from '../../core/tab.ts';
import type { Page } from '../../core/tab-channel.ts';
import { navigate } from '../../navigation/loads.ts';
import { LATE_RESTORE } from '../../navigation/login-hooks.ts';
import type { Watch } from '../../observe/action-watch.ts';
import type { LoginOptions } from './logins.ts';
import { webUrl } from './places.ts';
import { Reader } from './reader.ts';
import { Restorer } from './restorer.ts';
import { Rounds } from './save-schedule.ts';
import { Saver } from './saver.ts';

const PARTING_READ_MS = 200;
const MAX_FOLLOWED_POPUPS = 3;

export class PageKeeper {
  private readonly restorer: Restorer;
  /** Undefined where the engine's jar and profile leave nothing to save. */
  private readonly saver: Saver | undefined;
  private readonly rounds: Rounds | undefined;
  private readonly documents = new WeakMap<Tab, { doc: string; url: URL | undefined }>();
  /** Tabs that an agent is sending elsewhere, so that their page has no hand in it. */
  private readonly sentAway = new WeakSet<Tab>();

  constructor(
    private readonly browser: Browser,
    launch: Launch,
    calls: Calls,
    { store, scope, warn }: LoginOptions,
    private readonly ended: AbortSignal,
  ) {
    const { abilities } = launch;
    const restorer = new Restorer(store, abilities);
    this.restorer = restorer;
    if (abilities.cookieJar && abilities.storedProfile) return;
    this.saver = new Saver(store, new Reader(store, restorer, abilities));
    this.rounds = new Rounds({ browser, launch, calls, saver: this.saver, restorer, ended, scope, warn });
  }

  expect(imported: LoginData): void {
    this.restorer.expect(imported);
  }

  async flush(signal: AbortSignal): Promise<void> {
    await this.rounds?.flush(signal);
  }

  /** Told of each answer from a tab's top document. */
  noteDocument(tab: Tab, doc: string, hadInput: boolean): void {
    if (!this.saver || !this.browser.tabs.all.includes(tab)) return;
    const last = this.documents.get(tab);
    if (last?.doc === doc) {
      if (hadInput && last.url) this.saver.mark(last.url);
      return;
    }
    // The answer that took the tab away may have set cookies, and no page there has shown them.
    if (!this.sentAway.delete(tab) && last?.url) this.saver.mark(last.url);
    const url = webUrl(tab.url);
    this.documents.set(tab, { doc, url });
    if (url) this.saver.pass(url);
  }

  /** Told of an address whose cookies a tool has changed. */
  noteChange(url: URL): void {
    this.saver?.mark(url);
  }

  /** Call before anything loads an address, or reads its cookies. Says whether the driver left the tab for it. */
  async prepare(page: Page, address: string | undefined): Promise<boolean> {
    const url = webUrl(address);
    return url !== undefined && this.isTab(page) && this.restorer.restore(page, url);
  }

  /** Call before a tool works on the page that a tab shows, which an import or the owner may have got ahead of. */
  async beforeCall(page: Page): Promise<void> {
    const url = webUrl(page.tab.url);
    if (url && !page.tab.dialog && this.restorer.owes(url) && (await this.catchUp(page.inTab(page.tab))))
      page.tab.notices.add(LATE_RESTORE);
  }

  /** Call before an agent sends a tab to an address, or through its history. */
  async beforeLoad(page: Page, url?: URL): Promise<void> {
    const { saver } = this;
    const { tab } = page;
    if (!this.isTab(page)) return;
    const here = this.documents.get(tab)?.url;
    if (saver && here && here.origin !== url?.origin && saver.isUnread(here) && !tab.dialog) {
      // Three commands now save a helper window later.
      let isInTime = true;
      const reading = saver.read(page.inTab(tab), () => isInTime && !this.ended.aborted);
      await settlesWithin(reading, PARTING_READ_MS, page.scope.signal);
      isInTime = false;
    }
    await this.prepare(page, url?.href);
    this.sentAway.add(tab);
    saver?.startTrail();
    if (url && webUrl(url.href)) saver?.pass(url);
  }

  /** Restores the login of the page that a tab has come to unannounced. Says whether there was one. */
  async catchUp(page: Page): Promise<boolean> {
    const url = webUrl(page.tab.url);
    if (!url || !this.isTab(page) || page.tab.dialog || !this.restorer.owes(url)) return false;
    await unlessInterrupted(this.restorer.restoreIn(page));
    await unlessInterrupted(this.restorer.restore(page, url));
    return !this.restorer.owes(url);
  }

  /** Call once an action has settled. Says whether it loaded the tab's page again. */
  async afterAction(watch: Watch): Promise<boolean> {
    const { page } = watch;
    this.noteEffects(watch);
    if (watch.openDialog) return false;
    for (const popup of watch.newTabs.slice(0, MAX_FOLLOWED_POPUPS)) {
      // A form with a target leaves its own page where it is, so the watch has seen no sign of it.
      await this.arrive(page.inTab(popup), watch.status.hasPostForm || watch.mayHavePosted, `tab ${popup.id}`);
    }
    return !page.tab.isClosed && watch.isNewDocument && this.arrive(page, watch.mayHavePosted, 'the page');
  }

  private noteEffects({ page, before, destination }: Watch): void {
    const here = this.documents.get(page.tab)?.url;
    if (!this.saver || !here) return;
    this.saver.mark(here);
    const passed = webUrl(destination);
    if (passed) this.saver.markIfSigningIn(passed);
    for (const request of page.tab.network.since(before.requests)) {
      const url = /^(fetch|xhr)$/.test(request.kind) ? webUrl(request.url) : undefined;
      if (url && siteOf(url.hostname) === siteOf(here.hostname)) this.saver.markIfSigningIn(url);
    }
  }

  private async arrive(page: Page, mayHavePosted: boolean, subject: string): Promise<boolean> {
    const { tab, scope } = page;
    const url = webUrl(tab.url);
    if (!url || !(await this.catchUp(page.inTab(tab)))) return false;
    const restored = `The saved login for ${siteOf(url.hostname)} was restored only after ${subject} had loaded`;
    if (mayHavePosted) {
      scope.remarks.push(
        `${restored}, so it may look signed out. A form may have led there, so it was not loaded again.`,
      );
      return false;
    }
    try {
      // By its address, which is always a GET, where a reload would repeat whatever led here.
      if (url.hash) await navigate(page.inTab(tab), new URL(withoutFragment(url.href)));
      await navigate(page.inTab(tab), url);
      scope.remarks.push(`${restored}, so it was loaded again.`);
    } catch (error) {
      if (!hasCode(error, 'navigation_failed', 'timeout', 'denied')) throw error;
      scope.remarks.push(`${restored}, and loading it again failed.`);
    }
    return true;
  }

  /** Helper windows load pages too, and must not set off more helpers. */
  private isTab({ tab }: Page): boolean {
    return this.browser.tabs.all.includes(tab);
  }
}
