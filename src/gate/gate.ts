import { fileURLToPath } from 'node:url';
import { isWebUrl, opensInBrowser, parseUrl, withoutFragment } from '../common/address.ts';
import { ToolError } from '../common/errors.ts';
import { hostOf, portOf } from '../common/origin-pattern.ts';
import { type Decision, type Permission, type PermissionSubject, RULINGS } from '../common/permissions.ts';
import { possibleOriginsOf, webOriginOf } from '../common/site.ts';
import { isPlainOrigin } from '../common/site-list.ts';
import type { Paths } from '../store/disk/paths.ts';
import { isStateFile } from '../store/disk/state-files.ts';
import { siteOf } from '../store/logins/registrable-domain.ts';
import type { Settings } from '../store/settings/settings-schema.ts';
import type { Approvals } from './approvals.ts';
import type { SignedInSites } from './cross-site.ts';
import { destinationsOf, isBareDomain, pairOf, sourcesKeptFrom } from './cross-site.ts';
import { coversKind } from './file-kinds.ts';
import { blockingList, isListed, pageToolRule, type Rule, ruleFor } from './policy.ts';
import { isTaskSite, type Standing } from './standing.ts';

const THIS_MACHINE = /^(localhost|.*\.localhost|127\.[\d.]+|0\.0\.0\.0|\[::1?\]|\[::ffff:7f[\da-f:]+\])$/;

/** A permission that a call needs, and that the rules leave to the owner. */
export interface PermissionRequest {
  permission: Permission;
  url: string;
  origin: string | null;
  subject: PermissionSubject;
  allowAlways: (() => void) | undefined;
  /** By the settings as they are now. */
  isDenied(): boolean;
  record(ruling: Decision['ruling'], by: string): void;
}

export interface GateOptions {
  /** Throws while the settings file is broken. */
  settings(): Settings;
  /** Writes one value to the settings file. */
  saveSetting(key: string[], value: string | string[]): void;
  /** Whether it is in the history or among the bookmarks. */
  isInLibrary(address: string): boolean;
  daemon: { port: number; paths: Paths };
  approvals: Approvals;
}

/** The call that a gate rules on. */
export interface ApprovalRequester {
  standing: Standing;
  /** The call gives words of the agent's own to the page that it acts on. */
  sendsWords: boolean;
  /** Of the profile that the call works in. */
  logins(): SignedInSites;
  /** The links of the agent's current page. */
  linksInView(): Promise<string[]>;
  /** Set for a saved script, which is denied any other site. */
  keepsTo?: string[] | undefined;
  /** Asks the owner. Resolves with who allowed the call, or throws. */
  ask(need: PermissionRequest): Promise<string>;
  note(decision: Decision, subject: PermissionSubject): void;
}

/** The owner's policy, applied to one call. Every refusal is a `denied` error that names its cause. */
export class Gate {
  settings: Settings;
  /** The permissions that the owner has approved for this call, each with its item. A call may need one twice. */
  private readonly approved = new Map<string, { item: unknown; fileName: string | undefined }>();

  constructor(
    private readonly options: GateOptions,
    private readonly requester: ApprovalRequester,
  ) {
    this.settings = options.settings();
  }

  refresh(): void {
    this.settings = this.options.settings();
  }

  get blocksSites(): boolean {
    const { blocked_origins: blocked, allowed_origins: allowed } = this.settings;
    return blocked.length + allowed.length > 0 || this.requester.keepsTo !== undefined;
  }

  get hasSiteRules(): boolean {
    const { sites, sensitive_sites: sensitive } = this.settings;
    return this.blocksSites || this.hasTask || this.guardsWords || sensitive.length + Object.keys(sites).length > 0;
  }

  get hasTask(): boolean {
    return this.requester.standing.task !== undefined;
  }

  /** The agent has read a signed-in site, and this call sends words of its own. */
  get guardsWords(): boolean {
    return this.requester.sendsWords && this.requester.standing.hasRead.size > 0;
  }

  isSignedIn(url: string): boolean {
    return this.requester.logins().originsIn(url).length > 0;
  }

  /** Call for whatever the agent is told of a page. */
  noteRead(url: string, marks: Pick<SignedInSites, 'originsIn'> = this.requester.logins()): void {
    for (const { origin } of marks.originsIn(url)) this.requester.standing.hasRead.add(origin);
  }

  hasRead(url: string): boolean {
    return this.requester.standing.hasRead.has(webOriginOf(url)?.origin ?? '');
  }

  allows(permission: Permission, url = ''): boolean {
    const { ruling } = this.effectiveRule(permission, url);
    return ruling === 'allow' || (ruling === 'ask' && this.approved.has(`${permission} ${approvalScopeOf(url)}`));
  }

  denies(permission: Permission, url: string): boolean {
    return this.effectiveRule(permission, url).ruling === 'deny';
  }

  /** Whether it needs no approval on any site that is not blocked. */
  allowsEverywhere(permission: Permission): boolean {
    const { sites, sensitive_sites: sensitive } = this.settings;
    const rulings = [
      ruleFor(this.settings, permission, undefined).ruling,
      ...Object.values(sites).map((rules) => rules[permission]),
    ];
    if (this.guardsWords || this.hasTask || this.requester.keepsTo) return false;
    return sensitive.length === 0 && rulings.every((ruling = 'allow') => ruling === 'allow');
  }

  /** For filtering a list of cookies, where there is nobody to ask about each. */
  allowsCookies(url: string): boolean {
    return this.admits(url) && this.allows('cookies', url) && (!this.isSensitive(url) || this.allows('sensitive', url));
  }

  /** Resolves if the owner lets this call use the permission on `url`. */
  async demand(permission: Permission, url = '', subject: PermissionSubject = {}): Promise<void> {
    await this.rule(permission, url, subject);
  }

  /** True if the owner was asked. `saveRule` takes the place of the site rule that "always" would write. */
  private async rule(
    permission: Permission,
    url: string,
    subject: PermissionSubject,
    saveRule?: () => void,
  ): Promise<boolean> {
    const origin = webOriginOf(url)?.origin ?? null;
    const record: PermissionRequest['record'] = (ruling, by) =>
      this.requester.note({ permission, origin, ruling, by }, subject);
    const refuseIfDenied = () => {
      const { ruling, setting } = this.effectiveRule(permission, url, subject);
      if (ruling !== 'deny') return;
      record('deny', `rule ${setting}`);
      const lack = `This needs the ${permission} permission${origin ? ` on ${origin}` : ''}`;
      throw new ToolError('denied', `${lack}, and the setting ${setting} is "deny". Only your user can change that.`);
    };
    refuseIfDenied();
    const isSourceUnknown = subject.mayBeFromAnySite && this.restrictsSomeSite(permission);
    const mustAsk = isSourceUnknown || subject.alwaysAsks;
    const need = `${permission} ${isSourceUnknown ? 'any site' : approvalScopeOf(url)}`;
    const { item, file, definition, framedBy = [] } = subject;
    const earlier = this.approved.get(need);
    // An approval that was given before its item was known covers the first.
    if (earlier && (earlier.item ?? item) === item && (!file?.isFinal || coversKind(earlier.fileName, file.name))) {
      earlier.item = item;
      return false;
    }
    const { ruling, setting, isForSite } = this.effectiveRule(permission, url, subject);
    if (ruling === 'allow' && !mustAsk && (isForSite || !subject.needsSiteRule)) {
      record('allow', `rule ${setting}`);
      return false;
    }
    // A rule for the frame's site would not lift the question.
    const isHeldByPage = framedBy.some(
      (site) =>
        this.effectiveRule(permission, site, { definition }).ruling !== 'allow' && webOriginOf(site)?.origin !== origin,
    );

    const key = definition ? ['page_tools', String(origin), definition.name] : ['sites', String(origin), permission];
    // The settings can hold no key of that name, and no rule for just an origin with a comma or a star.
    const allowAlways =
      origin && !mustAsk && !isHeldByPage && isPlainOrigin(origin) && definition?.name !== '__proto__'
        ? (saveRule ?? (() => this.options.saveSetting(key, definition?.hash ?? 'allow')))
        : undefined;
    const isDenied = () => {
      this.refresh();
      return this.effectiveRule(permission, url, subject).ruling === 'deny';
    };
    const by = await this.requester
      .ask({ permission, url, origin, subject, allowAlways, isDenied, record })
      .catch((error) => {
        if (isDenied()) refuseIfDenied();
        throw error;
      });
    // The owner may have tightened the rules meanwhile.
    this.refresh();
    refuseIfDenied();
    if (origin) this.admit(url);
    this.approved.set(need, { item, fileName: file?.name });
    // Later calls must be able to read the file that was approved.
    if (permission === 'file_url') this.options.approvals.grant(permission, approvalScopeOf(url));
    record('allow', by);
    return true;
  }

  /** Resolves if the call may change the page at `url`, or handle its cookies. */
  async demandToAct(url: string, subject?: PermissionSubject): Promise<void> {
    this.admit(url);
    await this.demandToOpen(url);
    if (this.isSensitive(url)) await this.demand('sensitive', url, subject);
    if (this.guardsWords) await this.demandToSend(url);
  }

  /** Resolves if the agent has no task, or the site is one of the task's. */
  async demandToOpen(site: string): Promise<void> {
    const { task } = this.requester.standing;
    for (const url of task ? possibleOriginsOf(site) : []) {
      const origin = webOriginOf(url)?.origin;
      if (!task || !origin || isTaskSite(task, url) || task.opened.has(origin)) continue;
      await this.demand('task', url, { alwaysAsks: true, facts: { "the task's sites": task.sites.join(', ') } });
      task.opened.add(origin);
    }
  }

  /** Resolves if the agent's own words may go to a site. Anything but a web address stands for any site. */
  async demandToSend(site: string): Promise<void> {
    const { standing } = this.requester;
    if (site === '') this.refuseIfConfined();
    const candidates = possibleOriginsOf(site).filter(Boolean);
    for (const url of candidates.length > 0 ? candidates : ['']) {
      const to = siteOf(url);
      const sources = this.keptFrom(url);
      if (sources.length === 0) continue;
      const pairs = to ? sources.map((from) => pairOf(from, to)) : [];
      const save = () =>
        this.options.saveSetting(['site_pairs'], [...new Set([...this.options.settings().site_pairs, ...pairs])]);
      const subject = { facts: { 'has read': sources.join(', ') }, item: sources.join() };
      if (await this.rule('cross_site', to ? url : '', subject, save))
        for (const pair of pairs) standing.pairs.add(pair);
    }
  }

  /** Resolves if the agent may have this address requested, which it may have made up to carry something. */
  async demandToName(url: URL): Promise<void> {
    const { standing, linksInView } = this.requester;
    if (standing.hasRead.size === 0 || url.href === 'about:blank' || isBareDomain(url)) return;
    const kept = destinationsOf(url).filter((each) => this.keptFrom(each).length > 0);
    if (kept.length === 0 || standing.wasShown(url) || this.options.isInLibrary(url.href)) return;
    if (!standing.hasWritten(url) && (await linksInView()).includes(url.href)) return;
    for (const each of kept) await this.demandToSend(each);
  }

  /** Resolves if an agent may load this address. */
  async demandToLoad(url: URL, from?: string): Promise<void> {
    if (url.protocol === 'javascript:') {
      throw new ToolError('denied', 'javascript: URLs are always refused. Use eval_js to run a script.');
    }
    if (!isWebUrl(url) && url.href !== 'about:blank') this.refuseIfConfined();
    if (url.protocol === 'file:') await this.demand('file_url', url.href);
    if (!opensInBrowser(url)) await this.demand('external_url', from, { facts: { link: url.href } });
    this.admit(url.href);
    await this.demandToOpen(url.href);
  }

  /** Throws unless tools may read and act on what is at this address. */
  admit(url: string): void {
    const refusal = this.refusalOf(url);
    if (refusal) throw new ToolError('denied', `${refusal} Go to another page, or ask your user.`);
  }

  admits(url: string): boolean {
    return this.refusalOf(url) === undefined;
  }

  isStateFile(path: string): boolean {
    return isStateFile(this.options.daemon.paths, path);
  }

  private refuseIfConfined(): void {
    if (this.requester.keepsTo)
      throw new ToolError('denied', 'That could reach any site, and a saved script keeps to its own.');
  }

  private keptFrom(url: string): string[] {
    return sourcesKeptFrom(url, this.requester.standing, this.settings, this.requester.logins());
  }

  private effectiveRule(
    permission: Permission,
    url: string,
    { definition, framedBy = [] }: PermissionSubject = {},
  ): Rule {
    return strictest([url, ...framedBy].map((site) => this.ruleOfSite(permission, site, definition)));
  }

  private ruleOfSite(permission: Permission, url: string, definition: PermissionSubject['definition']): Rule {
    const origin = webOriginOf(url);
    const rule = strictest(possibleOriginsOf(url).map((each) => ruleFor(this.settings, permission, webOriginOf(each))));
    const { task } = this.requester.standing;
    if (rule.ruling !== 'deny' && task?.allow.includes(permission) && isTaskSite(task, url))
      return { ruling: 'allow', setting: `of the task ${task.id}`, isForSite: true };
    if (rule.ruling !== 'ask') return rule;
    const place = approvalScopeOf(url);
    if (this.options.approvals.isGranted(permission, place)) return { ruling: 'allow', setting: 'for ten minutes' };
    const setting = origin && definition && pageToolRule(this.settings, origin, definition);
    return setting ? { ruling: 'allow', setting } : rule;
  }

  private restrictsSomeSite(permission: Permission): boolean {
    return (
      this.blocksSites || Object.values(this.settings.sites).some((rules) => (rules[permission] ?? 'allow') !== 'allow')
    );
  }

  private isSensitive(site: string): boolean {
    const origins = possibleOriginsOf(site).flatMap((each) => webOriginOf(each) ?? []);
    return origins.some((origin) => isListed(this.settings.sensitive_sites, origin));
  }

  private refusalOf(site: string): string | undefined {
    return possibleOriginsOf(site)
      .map((address) => this.refusalOfAddress(address))
      .find(Boolean);
  }

  private refusalOfAddress(address: string): string | undefined {
    if (address.startsWith('file:')) return this.fileRefusalOf(address);
    const origin = webOriginOf(address);
    if (!origin) return undefined;
    if (THIS_MACHINE.test(hostOf(origin)) && Number(portOf(origin)) === this.options.daemon.port) {
      return `${origin.origin} is this daemon, which the browser may not reach.`;
    }
    const { keepsTo } = this.requester;
    if (keepsTo && !isListed(keepsTo, origin))
      return `${origin.origin} is not among this script's sites (${keepsTo.join(', ')}).`;
    const list = blockingList(this.settings, origin);
    return list && `${origin.origin} is blocked by the setting ${list}.`;
  }

  private fileRefusalOf(address: string): string | undefined {
    if (!this.allows('file_url', address))
      return 'file: URLs need the file_url permission (setting permissions.file_url).';
    const url = parseUrl(address);
    if (!url || url.host || /%2f/i.test(url.pathname)) return 'That file: URL names no local file.';
    return this.isStateFile(fileURLToPath(url)) ? "That file is among the daemon's own state." : undefined;
  }
}

/** What one approval covers: an origin, or else one address. */
function approvalScopeOf(url: string): string {
  return webOriginOf(url)?.origin ?? withoutFragment(url);
}

function strictest(rules: Rule[]): Rule {
  return rules.reduce((a, b) => (RULINGS.indexOf(b.ruling) > RULINGS.indexOf(a.ruling) ? b : a));
}
