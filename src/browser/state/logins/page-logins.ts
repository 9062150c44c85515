/** The part of saved logins that goes through pages, for what the backend has no jar or profile for. Helper tabs set off none of it. */

import { withoutFragment } from '../../../common/address.ts';
import { hasCode, ToolError } from '../../../common/errors.ts';
import type { Backend } from '../../../engine/backend.ts';
import type { LoginData } from '../../../store/logins/login-format.ts';
import { registrableDomain } from '../../../store/logins/registrable-domain.ts';
import type { SavedLogins } from '../../../store/logins/saved-logins.ts';
import { settlesWithin } from '../../../system/waiting.ts';
import { unlessInterrupted } from '../../core/interruptions.ts';
import type { Tab } from '../../core/tab.ts';
import type { TabContext } from '../../core/tab-context.ts';
import type { Load } from '../../navigation/load-result.ts';
import { navigate } from '../../navigation/loads.ts';
import { LATE_RESTORE, type LoginHooks } from '../../navigation/login-hooks.ts';
import type { ActionWatch } from '../../observe/action-watch.ts';
import { looksOneTime } from './fresh-login.ts';
import { webUrl } from './places.ts';
import { LoginReader } from './reader.ts';
import { LoginRestorer } from './restorer.ts';
import { type LoginEnvironment, SaveSchedule } from './save-schedule.ts';
import { LoginSaver } from './saver.ts';

const PARTING_READ_MS = 200;
const MAX_FOLLOWED_POPUPS = 3;

interface Arrival {
  /** The address that the load began with. */
  from?: string | undefined;
  mayHavePosted: boolean;
  subject: string;
}

export class PageLogins implements LoginHooks {
  private readonly restorer: LoginRestorer;
  /** Undefined where the engine's jar and profile leave nothing to save. */
  private readonly saver: LoginSaver | undefined;
  private readonly schedule: SaveSchedule | undefined;
  private readonly documents = new WeakMap<Tab, { doc: string; url: URL | undefined }>();
  /** Tabs that an agent is sending elsewhere, so that their page has no hand in it. */
  private readonly sentAway = new WeakSet<Tab>();

  constructor(
    store: SavedLogins,
    backend: Backend,
    environment: LoginEnvironment,
    private readonly ended: AbortSignal,
  ) {
    const restorer = new LoginRestorer(store, backend);
    this.restorer = restorer;
    if (backend.cookieJar && backend.storedProfile) return;
    this.saver = new LoginSaver(store, new LoginReader(store, restorer, backend));
    this.schedule = new SaveSchedule({ ...environment, backend, saver: this.saver, restorer, ended });
  }

  expect(imported: LoginData): void {
    this.restorer.impose(imported);
  }

  async flush(signal: AbortSignal): Promise<void> {
    await this.schedule?.flush(signal);
  }

  dropUnfollowed(): string[] {
    return this.saver?.dropUnfollowed() ?? [];
  }

  /** Told of each answer from a tab's top document. */
  noteDocument(tab: Tab, doc: string, hadInput: boolean): void {
    if (!this.saver || !tab.isListed || tab.isPageGone) return;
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

  noteChange(url: URL): void {
    this.saver?.mark(url);
  }

  async prepare(context: TabContext, address: string | undefined): Promise<boolean> {
    const url = webUrl(address);
    return url !== undefined && context.tab.isListed && this.restorer.restore(context, url);
  }

  async beforeCall(context: TabContext): Promise<void> {
    if ((await this.catchUp(context.inTab(context.tab), [])) === 'saved') context.tab.notices.add(LATE_RESTORE);
  }

  async beforeLoad(context: TabContext, url?: URL): Promise<void> {
    const { saver } = this;
    const { tab } = context;
    if (!context.tab.isListed) return;
    const here = this.documents.get(tab)?.url;
    if (saver && here && here.origin !== url?.origin && saver.isUnread(here) && !tab.dialogs.open) {
      // Three commands now save a helper window later.
      let isInTime = true;
      const reading = saver.read(context.inTab(tab), () => isInTime && !this.ended.aborted);
      await settlesWithin(reading, PARTING_READ_MS, context.scope.signal);
      isInTime = false;
    }
    await this.prepare(context, url?.href);
    this.sentAway.add(tab);
    saver?.startTrail();
    if (url && webUrl(url.href)) saver?.pass(url);
  }

  async afterLoad(context: TabContext, url: URL): Promise<Load | undefined> {
    return this.arrive(context, { from: url.href, mayHavePosted: false, subject: 'the page' });
  }

  /** Restores the login of the page that a tab has come to unannounced. Says which one holds, if there was one. */
  private async catchUp(context: TabContext, way: string[]): Promise<'fresh' | 'saved' | undefined> {
    const url = webUrl(context.tab.url);
    if (!url || !context.tab.isListed || context.tab.dialogs.open || !this.restorer.owes(url)) return undefined;
    const winner = await unlessInterrupted(this.restorer.catchUp(context, way));
    await unlessInterrupted(this.restorer.restore(context, url));
    if (winner === 'fresh') this.saver?.mark(url);
    return this.restorer.owes(url) ? undefined : (winner ?? 'saved');
  }

  async afterAction(watch: ActionWatch): Promise<boolean> {
    const { context } = watch;
    this.noteEffects(watch);
    if (watch.openDialog) return false;
    for (const popup of watch.newTabs.slice(0, MAX_FOLLOWED_POPUPS)) {
      // A form with a target leaves its own page where it is, so the watch has seen no sign of it.
      const mayHavePosted = watch.status.postsTo.length > 0 || watch.mayHavePosted;
      await this.arriveByAction(context.inTab(popup), { mayHavePosted, subject: `tab ${popup.id}` });
    }
    if (context.tab.isClosed || !watch.isNewDocument) return false;
    const { destination: from, mayHavePosted } = watch;
    const again = await this.arriveByAction(context, { from, mayHavePosted, subject: 'the page' });
    // A form may have signed in. Once the agent hears so, a crash must not undo it.
    if (watch.mayHavePosted && context.tab.isListed && !watch.isLeaving)
      await this.saver?.read(context.inTab(context.tab), () => !this.ended.aborted).catch(() => {});
    return again;
  }

  private noteEffects({ context, before, destination }: ActionWatch): void {
    const here = this.documents.get(context.tab)?.url;
    if (!this.saver || !here) return;
    this.saver.mark(here);
    const passed = webUrl(destination);
    if (passed) this.saver.markIfSigningIn(passed);
    for (const request of context.tab.logs.network.since(before.counts.network)) {
      const url = /^(fetch|xhr)$/.test(request.kind) ? webUrl(request.url) : undefined;
      if (url && registrableDomain(url.hostname) === registrableDomain(here.hostname)) this.saver.markIfSigningIn(url);
    }
  }

  /** The action itself has worked, so a load that fails is only remarked on. */
  private arriveByAction(context: TabContext, arrival: Arrival): Promise<boolean> {
    return this.arrive(context, arrival).then(Boolean, (error) => {
      if (!hasCode(error, 'navigation_failed', 'timeout', 'denied')) throw error;
      context.scope.remarks.push(error.message);
      return true;
    });
  }

  /** Only the page that the way ended on is loaded again. An address before it may work just once. */
  private async arrive(context: TabContext, { from = '', mayHavePosted, subject }: Arrival): Promise<Load | undefined> {
    const { tab, scope } = context;
    const url = webUrl(tab.url);
    const winner = url && (await this.catchUp(context.inTab(tab), [from]));
    if (!winner) return undefined;
    const site = registrableDomain(url.hostname);
    const restored = `The saved login for ${site} was restored only after ${subject} had loaded`;
    const risk = mayHavePosted
      ? 'A form may have led there'
      : looksOneTime(url.href) && 'Its address may work only once';
    if (winner === 'fresh') scope.remarks.push(`${site} has just made a login, which replaces the saved one.`);
    else if (risk) scope.remarks.push(`${restored}, so it may look signed out. ${risk}, so it was not loaded again.`);
    if (winner === 'fresh' || risk) return undefined;
    try {
      // By its address, which is always a GET, where a reload would repeat whatever led here.
      if (url.hash) await navigate(context.inTab(tab), new URL(withoutFragment(url.href)));
      const load = await navigate(context.inTab(tab), url);
      scope.remarks.push(`${restored}, so it was loaded again.`);
      return load;
    } catch (error) {
      if (!(error instanceof ToolError)) throw error;
      throw new ToolError(error.code, `${restored}, and loading it again failed. ${error.message}`);
    }
  }
}
