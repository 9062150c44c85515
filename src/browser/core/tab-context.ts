import { ToolError } from '../../common/errors.ts';
import { candidatesIn, webOriginOf } from '../../common/site.ts';
import { clip } from '../../common/text.ts';
import type { FrameKey, PageApi } from '../../protocol/page/api.ts';
import type { PageReply, PageRequest, Question } from '../../protocol/page/messages.ts';
import { callScript, NOT_INSTALLED } from '../../webdriver/page-script.ts';
import type { Driver } from '../../webdriver/webdriverio-client.ts';
import { DocumentGone } from './interruptions.ts';
import { Prefetcher } from './prefetcher.ts';
import type { Lease } from './ref-ledger.ts';
import { authorityOf, type Claim, claimedSite, proveSite } from './site-proof.ts';
import type { TabContext } from './tab-channel.ts';

const MAX_ATTEMPTS = 8;
const MAX_LOST_REQUESTS = 16;
/** They tell where a tab is and stop it going elsewhere, which the daemon needs on a blocked page too. */
const ALWAYS_ADMITTED: string[] = [
  'ping',
  'status',
  'watchedStatus',
  'stopLoading',
  'beginWatch',
  'holdsFocusedElement',
  'originOfFrame',
] satisfies (keyof PageApi)[];
const PAGE_ERROR_CODES = /^(invalid_argument|not_found|stale_ref|not_actionable|page_error|unsupported)$/;

type Remote = {
  [Method in keyof PageApi]: (...args: Parameters<PageApi[Method]>) => Promise<ReturnType<PageApi[Method]>>;
};

/** What may run without its answer being wanted after all. */
type Ahead = {
  [Method in 'match' | 'aim' | 'outline' | 'beginWatch' | 'readValue']: (...args: Parameters<PageApi[Method]>) => void;
};

interface Call extends Question {
  /** Fail with `DocumentGone` rather than run in another document than the one last seen. */
  pinned: boolean;
  agentScript?: string | undefined;
}

let lastRequestId = 0;

/** The top document of a tab, or a frame in it, and the typed way to call the page script there. */
export class Frame {
  /** Runs in whichever document is there now. For reading only: it is tried again after a navigation. */
  readonly current = proxy<Remote>((question) => this.call({ ...question, pinned: false }));
  /** Runs in the document that the last call saw, which is the one that the gate ruled on. */
  readonly seen = proxy<Remote>((question) => this.call({ ...question, pinned: true }));
  /** Has the next call ask this too, so that the same question right afterwards needs no command. */
  readonly prefetch = proxy<Ahead>((question) => this.askingAhead.add(question));
  url = '';
  doc: string | undefined;
  isLeaving = false;
  private claim: Claim = { url: '', origin: '' };
  private proven: string | undefined;
  private readonly askingAhead = new Prefetcher(() => this.context.tab);

  constructor(
    readonly context: TabContext,
    readonly path: FrameKey[],
  ) {}

  /** The address that the policy goes by. It is proven wherever a rule tells one site from another. */
  get site(): string {
    return this.proven ?? claimedSite(this.claim);
  }

  /** For handing the site something, or naming it to the owner, whatever the rules. */
  async provenSite(): Promise<string> {
    const { claim, doc, context } = this;
    const key = JSON.stringify([this.path, doc, authorityOf(claim.url), claim.origin]);
    const known = context.provenSites.get(key);
    const site = known ?? (await proveSite(this, claim));
    // The driver's doubt about a top document passes as soon as a pending load ends.
    if (this.path.length > 0 || candidatesIn(site).length === 1) context.provenSites.set(key, site);
    this.proven = webOriginOf(site) && authorityOf(site) === authorityOf(claim.url) ? claim.url : site;
    if (this.path.length === 0) context.tab.noteSite(claim.url, this.proven);
    else context.tab.frameSites.set(webOriginOf(site)?.origin ?? site, true);
    return this.proven;
  }

  get parent(): Frame | undefined {
    if (this.path.length === 0) return undefined;
    return this.path.length === 1 ? this.context.top : new Frame(this.context, this.path.slice(0, -1));
  }

  child(key: FrameKey): Frame {
    return new Frame(this.context, [...this.path, String(key)]);
  }

  call(call: Call): Promise<unknown> {
    const { scope, tab } = this.context;
    // Taken even where no command is sent, so that they never go with a later call, which may act.
    const prefetch = this.askingAhead.takeQuestions();
    if (!scope.policy.blocksSites && !tab.url.startsWith('file:')) return this.ask(call, prefetch);
    return ALWAYS_ADMITTED.includes(call.method) ? this.ask(call, []) : this.askOnceAdmitted(call, prefetch);
  }

  /** Withholding a blocked page's answer is not enough: the refs that it used up would tell what a selector matched. */
  private async askOnceAdmitted(call: Call, prefetch: Question[]): Promise<unknown> {
    const { policy } = this.context.scope;
    let mustLook = this.doc === undefined || (!call.pinned && !policy.admits(this.site));
    for (let attempt = 1; ; attempt++) {
      if (mustLook) await this.current.ping();
      policy.admit(this.site);
      try {
        return await this.ask({ ...call, pinned: true }, prefetch);
      } catch (error) {
        if (!(error instanceof DocumentGone) || call.pinned || attempt === MAX_ATTEMPTS) throw error;
        mustLook = true;
      }
    }
  }

  private async ask(call: Call, prefetch: Question[]): Promise<unknown> {
    const doc = call.pinned ? this.doc : undefined;
    const { scope, tab } = this.context;
    let reply = this.askingAhead.takeAnswer(call);
    if (!reply) {
      reply = await this.exchange(call, doc, prefetch);
      try {
        const startsDownload = reply.events.some(({ type }) => type === 'download');
        if (scope.policy.goesBySite || startsDownload) await this.provenSite();
      } finally {
        tab.takeIn(reply.events, clip(this.site, 2000), this.path);
      }
    }
    if (doc !== undefined && reply.doc !== doc) throw new DocumentGone();
    if (!ALWAYS_ADMITTED.includes(call.method)) scope.policy.admit(this.site);
    for (const [ref, label] of reply.mentions) scope.mentions.set(ref, clip(String(label), 500));
    if (!reply.error) return reply.value;
    const { code, message } = reply.error;
    throw new ToolError(PAGE_ERROR_CODES.test(code) ? code : 'page_error', clip(String(message), 3000));
  }

  private async exchange(call: Call, doc: string | undefined, prefetch: Question[]): Promise<PageReply> {
    const { tab, browser } = this.context;
    let id = ++lastRequestId;
    let lease: Lease | undefined;
    let reserve = 0;
    let install = false;
    const earlierEvents: PageReply['events'] = [];
    const markLost = () => {
      tab.lostRequests = [...tab.lostRequests.slice(-MAX_LOST_REQUESTS), id];
    };

    // Refs are leased and booked within the driver's turn, so that two tabs seldom reach for the same numbers.
    const send = async (driver: Driver) => {
      lease ??= browser.refs.lease(reserve);
      const refocus = this.path.length === 0 && tab.focusIsInFrame;
      tab.focusIsInFrame = this.path.length > 0;
      const { method, args, agentScript } = call;
      const request: PageRequest = {
        id,
        method,
        args,
        ahead: prefetch,
        doc,
        nextRef: lease.first,
        lost: tab.lostRequests,
        refocus,
        isRecording: browser.isRecording,
        userAgent: browser.abilities.setUserAgent ? undefined : tab.userAgent,
      };
      const text = await driver.executeScript(
        callScript({ install, agentScript, isEarly: browser.abilities.earlyScript }),
        [JSON.stringify(request)],
      );
      if (typeof text !== 'string' || text === NOT_INSTALLED) return text === NOT_INSTALLED ? 'absent' : 'cut off';
      const reply = this.takeIn(text);
      earlierEvents.push(...reply.events);
      const home = { tab: tab.id, frames: this.path, doc: reply.doc };
      if (browser.refs.book(lease, reply.nextRef, home)) return { ...reply, events: earlierEvents };
      reserve = Math.min(reply.nextRef - lease.first, 100_000) + 100;
      return 'refs taken';
    };

    for (let attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
      const outcome = await this.context.command(send, this.path).catch((error) => {
        if (error instanceof DocumentGone && doc === undefined && this.path.length === 0) return 'replaced' as const;
        if (lease) markLost();
        throw error;
      });
      if (typeof outcome === 'object') {
        this.askingAhead.keepAnswers(prefetch, outcome);
        return outcome;
      }
      // A dialog cut the answer off. The page keeps it, and gives it when the same request comes again.
      if (outcome === 'cut off') continue;
      if (outcome === 'absent' && doc !== undefined) break;
      if (outcome === 'refs taken') markLost();
      install = outcome !== 'refs taken';
      id = ++lastRequestId;
      lease = undefined;
    }
    throw new DocumentGone();
  }

  private takeIn(text: string): PageReply {
    const { tab, browser } = this.context;
    const split = text.indexOf('\n');
    const reply: PageReply = JSON.parse(text.slice(split + 1));
    this.url = text.slice(0, split);
    const claim = { url: this.url, origin: String(reply.origin) };
    if (reply.doc !== this.doc || claim.url !== this.claim.url || claim.origin !== this.claim.origin)
      this.proven = undefined;
    this.claim = claim;
    this.doc = reply.doc;
    this.isLeaving = reply.leaving;
    if (!browser.abilities.dialogs) tab.dialog = undefined;
    if (reply.hadInput) tab.lastInputAt = Date.now();
    const origin = /^https?:\/\/[^/]+/.exec(this.url)?.[0];
    if (origin) browser.visitedOrigins.set(origin, true);
    if (this.path.length > 0) {
      if (origin) tab.frameSites.set(origin, true);
    } else {
      if (tab.url !== this.url) tab.frameSites.clear();
      tab.url = this.url;
      tab.title = clip(String(reply.title), 500);
      // An engine with a tab strip tells of its pages by itself.
      if (!browser.abilities.tabStrip)
        browser.visits?.note(tab, { url: tab.url, title: tab.title, doc: reply.doc, icon: String(reply.icon) });
      browser.logins.pages?.noteDocument(tab, reply.doc, reply.hadInput);
    }
    return reply;
  }
}

function proxy<Methods extends object>(ask: (question: Question) => unknown): Methods {
  const bind =
    (method: keyof PageApi) =>
    (...args: unknown[]) =>
      ask({ method, args });
  return new Proxy({} as Methods, { get: (_, method) => bind(method as keyof PageApi) });
}
