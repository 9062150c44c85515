import { realpathSync } from 'node:fs';
import { resolve, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import { opensInBrowser, parseUrl } from '../common/address.ts';
import { ToolError } from '../common/errors.ts';
import { hostOf, portOf } from '../common/origin-pattern.ts';
import type { Permission } from '../common/permissions.ts';
import type { Paths } from '../store/paths.ts';
import type { Settings } from '../store/settings-schema.ts';
import { blockingList, isListed, ruleFor, webOriginOf } from './policy.ts';

const THIS_MACHINE = /^(localhost|.*\.localhost|127\.[\d.]+|0\.0\.0\.0|\[::1?\]|\[::ffff:7f[\da-f:]+\])$/;

/** The owner's policy, applied to one call. Every refusal is a `denied` error that names the setting behind it. */
export class Gate {
  constructor(
    private readonly settings: Settings,
    private readonly daemon: { port: number; paths: Paths },
  ) {}

  get blocksSites(): boolean {
    return this.settings.blocked_origins.length + this.settings.allowed_origins.length > 0;
  }

  allows(permission: Permission, url = ''): boolean {
    return ruleFor(this.settings, permission, webOriginOf(url)).ruling === 'allow';
  }

  /** For filtering a list of cookies, where there is nobody to ask about each. */
  allowsCookies(url: string): boolean {
    return this.admits(url) && this.allows('cookies', url) && (!this.isSensitive(url) || this.allows('sensitive', url));
  }

  /** Resolves if the owner lets this call use the permission on `url`. */
  async demand(permission: Permission, url = ''): Promise<void> {
    const origin = webOriginOf(url);
    const { ruling, setting } = ruleFor(this.settings, permission, origin);
    if (ruling === 'allow') return;
    const need = `This needs the ${permission} permission${origin ? ` on ${origin.origin}` : ''}`;
    const next = ruling === 'ask' ? 'Ask your user to set it to "allow".' : 'Only your user can change that.';
    throw new ToolError('denied', `${need}, and the setting ${setting} is "${ruling}". ${next}`);
  }

  /** For whatever changes a page or handles its cookies. */
  async demandToAct(url: string): Promise<void> {
    this.admit(url);
    if (this.isSensitive(url)) await this.demand('sensitive', url);
  }

  /** For an address that an agent asks the browser to load. */
  async demandToLoad(url: URL, from?: string): Promise<void> {
    if (url.protocol === 'javascript:') {
      throw new ToolError('denied', 'javascript: URLs are always refused. Use eval_js to run a script.');
    }
    if (url.protocol === 'file:') await this.demand('file_url');
    if (!opensInBrowser(url)) await this.demand('external_url', from);
    this.admit(url.href);
  }

  /** Throws unless tools may read and act on what is at this address. */
  admit(url: string): void {
    const refusal = this.refusalOf(url);
    if (refusal) throw new ToolError('denied', `${refusal} Go to another page, or ask your user.`);
  }

  admits(url: string): boolean {
    return this.refusalOf(url) === undefined;
  }

  /** Whether a file lies among the daemon's own state, links resolved. */
  isStateFile(path: string): boolean {
    const real = realPath(path);
    const isWithin = (folder: string) => (real + sep).startsWith(realPath(folder) + sep);
    const { stateFolders, downloads } = this.daemon.paths;
    // /proc shows the daemon's memory and open files under other names.
    return [...stateFolders, '/proc'].some(isWithin) && !isWithin(downloads);
  }

  private isSensitive(url: string): boolean {
    const origin = webOriginOf(url);
    return origin !== undefined && isListed(this.settings.sensitive_sites, origin);
  }

  private refusalOf(address: string): string | undefined {
    if (address.startsWith('file:')) return this.fileRefusalOf(address);
    const origin = webOriginOf(address);
    if (!origin) return undefined;
    if (THIS_MACHINE.test(hostOf(origin)) && Number(portOf(origin)) === this.daemon.port) {
      return `${origin.origin} is this daemon, which the browser may not reach.`;
    }
    const list = blockingList(this.settings, origin);
    return list && `${origin.origin} is blocked by the setting ${list}.`;
  }

  private fileRefusalOf(address: string): string | undefined {
    if (!this.allows('file_url')) return 'file: URLs need the file_url permission (setting permissions.file_url).';
    const url = parseUrl(address);
    if (!url || url.host || /%2f/i.test(url.pathname)) return 'That file: URL names no local file.';
    return this.isStateFile(fileURLToPath(url)) ? "That file is among the daemon's own state." : undefined;
  }
}

function realPath(path: string): string {
  try {
    return realpathSync.native(path);
  } catch {
    return resolve(path);
  }
}
