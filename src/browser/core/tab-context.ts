import { ToolError } from '../../common/errors.ts';
import type { Permission, PermissionSubject } from '../../common/permissions.ts';
import { possibleOriginsOf, webOriginOf } from '../../common/site.ts';
import { clip } from '../../common/text.ts';
import type { PageApi } from '../../protocol/page/api.ts';
import type { PageQuestion, PageReply } from '../../protocol/page/messages.ts';
import type { FrameKey } from '../../protocol/page/places.ts';
import type { CallScope } from './call-scope.ts';
import type { BrowserEvents } from './events.ts';
import { DocumentGone } from './interruptions.ts';
import { exchange } from './page-exchange.ts';
import type { RefLedger } from './ref-ledger.ts';
import { authorityOf, type Claim, claimedSite, proveFrameSite, proveTopSite } from './site-proof.ts';
import type { Tab } from './tab.ts';
import { TabChannel } from './tab-channel.ts';
import type { Tabs } from './tabs.ts';

const MAX_ATTEMPTS = 8;
const MAX_GAPS = 5;
/** These methods tell where a tab is and stop it going elsewhere, which the daemon needs on a blocked page too. */
const ALWAYS_ADMITTED: string[] = [
  'ping',
  'status',
  'observe',
  'passTurns',
  'stopLoading',
  'noteLoadAbandoned',
  'beginWatch',
  'holdsFocusedElement',
  'originOfFrame',
] satisfies (keyof PageApi)[];
const PAGE_ERROR_CODES = /^(invalid_argument|not_found|ambiguous|stale_ref|not_actionable|page_error|unsupported)$/;

type Remote = {
  [Method in keyof PageApi]: (...args: Parameters<PageApi[Method]>) => Promise<ReturnType<PageApi[Method]>>;
};

interface Call extends PageQuestion {
  /** Fail with `DocumentGone` rather than run in another document than the one last seen. */
  pinned: boolean;
  agentScript?: string | undefined;
}

/** One call's use of a tab: the commands of `TabChannel`, and the documents as this call has seen them. */
export class TabContext extends TabChannel {
  readonly top: Frame = new Frame(this, []);
  readonly refs: RefLedger;
  readonly events: BrowserEvents;
  /** What this call has established about its documents. */
  readonly provenSites = new Map<string, string>();

  constructor(
    { tabs, refs, events }: { tabs: Tabs; refs: RefLedger; events: BrowserEvents },
    tab: Tab,
    scope: CallScope,
  ) {
    super(tabs, tab, scope);
    this.refs = refs;
    this.events = events;
  }

  /** Waits for the page, within the call's deadline. */
  wait<Answer>(
    ask: (isLast: boolean) => Promise<Answer | undefined | false>,
    mostMs: number,
  ): Promise<Answer | undefined> {
    return this.scope.deadline.wait(ask, mostMs, this.scope.signal);
  }

  /** The same call in another tab, or in this one with nothing seen yet. */
  inTab(tab: Tab, scope = this.scope): TabContext {
    return new TabContext(this, tab, scope);
  }

  /** For putting the page back in order, which must happen even if the call was cancelled. */
  despiteCancellation(): TabContext {
    return this.inTab(this.tab, { ...this.scope, signal: new AbortController().signal });
  }
}

/** The top document of a tab, or a frame in it, and the typed way to call the page script there. */
export class Frame {
  /** Runs in whichever document is there now. For reading only: it is tried again after a navigation. */
  readonly current = proxy<Remote>((question) => this.call({ ...question, pinned: false }));
  /** Runs in the document that the last call saw, which is the one that the gate ruled on. */
  readonly seen = proxy<Remote>((question) => this.call({ ...question, pinned: true }));
  private last: Claim & { doc: string | undefined; isLeaving: boolean; windowState?: PageReply['windowState'] };
  private proven: string | undefined;
  /** The address at the call's first look, which an action may have left since. */
  firstUrl: string | undefined;

  /** With `doc`, the frame counts as having seen that document. */
  constructor(
    readonly context: TabContext,
    readonly path: FrameKey[],
    doc?: string,
  ) {
    this.last = { url: '', origin: '', doc, isLeaving: false };
  }

  get url(): string {
    return this.last.url;
  }

  /** Differs after each load. */
  get doc(): string | undefined {
    return this.last.doc;
  }

  /** Another document is being loaded in place of this one. */
  get isLeaving(): boolean {
    return this.last.isLeaving;
  }

  get windowState(): PageReply['windowState'] | undefined {
    return this.last.windowState;
  }

  /** The address that the policy goes by. It is proven wherever a rule tells one site from another. */
  get site(): string {
    return this.proven ?? claimedSite(this.last);
  }

  get parent(): Frame | undefined {
    if (this.path.length === 0) return undefined;
    return this.path.length === 1 ? this.context.top : new Frame(this.context, this.path.slice(0, -1));
  }

  /** A copy that stays with the document seen last. This frame itself moves on with each `current` call, as in settling. */
  pinned(context = this.context): Frame {
    return new Frame(context, this.path, this.doc);
  }

  child(key: FrameKey): Frame {
    return new Frame(this.context, [...this.path, String(key)]);
  }

  /** For handing the site something, or naming it to the owner, whatever the rules. */
  async provenSite(): Promise<string> {
    const { last: claim, context, parent } = this;
    const key = JSON.stringify([this.path, claim.doc, authorityOf(claim.url), claim.origin]);
    const site =
      context.provenSites.get(key) ??
      (await (parent ? proveFrameSite(parent, this.path.at(-1) ?? '', claim) : proveTopSite(context, claim)));
    // The backend's doubt about a top document passes as soon as a pending load ends.
    if (parent || possibleOriginsOf(site).length === 1) context.provenSites.set(key, site);
    this.proven = webOriginOf(site) && authorityOf(site) === authorityOf(claim.url) ? claim.url : site;
    if (parent) context.tab.memory.frameSites.set(webOriginOf(site)?.origin ?? site, true);
    else context.tab.noteSite(claim.url, this.proven);
    return this.proven;
  }

  /** The sites of the documents that hold this one, from the inside out. */
  async sitesAround(): Promise<string[]> {
    const { parent } = this;
    if (!parent) return [];
    if (parent.doc === undefined) await parent.current.ping();
    return [await parent.provenSite(), ...(await parent.sitesAround())];
  }

  /** Resolves if the owner lets this call use the permission in this document. */
  async demand(permission: Permission, subject: PermissionSubject = {}): Promise<void> {
    const site = await this.provenSite();
    const place = { frames: this.path, framedBy: await this.sitesAround() };
    await this.context.scope.policy.demand(permission, site, { ...subject, ...place });
  }

  call(call: Call): Promise<unknown> {
    const { scope, tab } = this.context;
    const mayBeBlocked = scope.policy.blocksSites || tab.url.startsWith('file:');
    return mayBeBlocked && !ALWAYS_ADMITTED.includes(call.method) ? this.askOnceAdmitted(call) : this.ask(call);
  }

  /** Withholding a blocked page's answer is not enough: the refs that it used up would tell what a selector matched. */
  private async askOnceAdmitted(call: Call): Promise<unknown> {
    const { policy } = this.context.scope;
    let mustLook = this.doc === undefined || (!call.pinned && !policy.admits(this.site));
    for (let attempt = 1; ; attempt++) {
      if (mustLook) await this.current.ping();
      policy.admit(this.site);
      try {
        return await this.ask({ ...call, pinned: true });
      } catch (error) {
        if (!(error instanceof DocumentGone) || call.pinned || attempt === MAX_ATTEMPTS) throw error;
        mustLook = true;
      }
    }
  }

  private async ask(call: Call): Promise<unknown> {
    const doc = call.pinned ? this.doc : undefined;
    const { scope } = this.context;
    const reply = await this.fetchReply(call, doc);
    if (doc !== undefined && reply.doc !== doc) throw new DocumentGone();
    if (!ALWAYS_ADMITTED.includes(call.method)) scope.policy.admit(this.site);
    if (scope.policy.admits(this.site)) noteReading(scope, reply);
    if (!reply.error) return reply.value;
    const { code, message } = reply.error;
    throw new ToolError(PAGE_ERROR_CODES.test(code) ? code : 'page_error', clip(String(message), 3000));
  }

  private async fetchReply({ method, args, agentScript }: Call, doc: string | undefined): Promise<PageReply> {
    const { context, path: frames } = this;
    const onReply = (url: string, reply: PageReply) => this.noteReply(url, reply);
    const reply = await exchange(context, context.refs, { method, args, agentScript, frames, doc, onReply });

    if (reply.events.some(({ type }) => type === 'download'))
      await context.tab.logs.expectDownloads(this.passOn(reply.events, true));
    else await this.passOn(reply.events, context.scope.policy.hasSiteRules);
    return reply;
  }

  private async passOn(events: PageReply['events'], needsProof: boolean): Promise<void> {
    const { context, path } = this;
    try {
      if (needsProof) await this.provenSite();
    } finally {
      const site = clip(this.site, 2000);
      for (const event of events) context.events.emit('page-event', context.tab, event, site, path);
    }
  }

  private noteReply(url: string, reply: PageReply): void {
    const { tab, events, profile } = this.context;
    const { doc, hadInput } = reply;
    const origin = String(reply.origin);
    this.firstUrl ??= url;
    tab.memory.lastReplyAt = Number(reply.at);
    if (doc !== this.doc || url !== this.url || origin !== this.last.origin) this.proven = undefined;
    this.last = { url, origin, doc, isLeaving: reply.leaving, windowState: reply.windowState };
    // A page that answers shows no dialog. A backend that reports dialogs may have told of a newer one, though.
    if (!profile.backend?.reports.dialogs) tab.dialogs.noteShown(undefined);
    if (hadInput) tab.noteInput();
    if (hadInput) tab.memory.touchedDocs.set(doc, this.path);
    const site = /^https?:\/\/[^/]+/.exec(url)?.[0];
    if (site) profile.session.visited.set(site, true);
    if (site && this.parent) tab.memory.frameSites.set(site, true);
    if (this.parent) return;
    if (tab.url !== url) tab.memory.frameSites.clear();
    tab.noteDoc(doc);
    tab.memory.history.note(clip(url, 500), Object(reply.history));
    tab.noteAddress(url, String(reply.title));
    events.emit(
      'answer',
      tab,
      { url, title: tab.title, doc, entry: Number(reply.entry), icon: String(reply.icon) },
      hadInput,
    );
  }
}

function noteReading(scope: CallScope, { mentions, gaps, arriving }: PageReply): void {
  for (const [ref, label, row] of mentions)
    scope.mentions.set(ref, { label: clip(String(label), 500), row: row ? clip(String(row), 500) : undefined });
  for (const gap of [gaps ?? []].flat().slice(0, MAX_GAPS))
    if (scope.gaps.size < MAX_GAPS) scope.gaps.add(clip(String(gap), 300));
  if (arriving) scope.arriving.add(clip(String(arriving), 120));
}

function proxy<Methods extends object>(ask: (question: PageQuestion) => unknown): Methods {
  const bind =
    (method: keyof PageApi) =>
    (...args: unknown[]) =>
      ask({ method, args });
  return new Proxy({} as Methods, { get: (_, method) => bind(method as keyof PageApi) });
}
