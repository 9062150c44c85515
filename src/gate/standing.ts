import { BoundedMap } from '../common/bounded-map.ts';
import type { Permission } from '../common/permissions.ts';
import { webOriginOf } from '../common/site.ts';
import { isListed } from './policy.ts';

const MAX_SHOWN_CHARS = 2_000_000;
const MAX_SHOWN_TEXTS = 500;
const MAX_WRITTEN_HOSTS = 2000;
const HOST_IN_ADDRESS = /\/\/([^\s/?#:"'<>\\]{1,253})|([\w-]{1,63}(?:\.[\w-]{1,63}){1,9})[/?:]/g;
const ADDRESS_CHARACTER = /[\w%/?&=#+~@-]/;

/** What the owner has agreed to for one job. */
export interface Task {
  id: string;
  goal: string;
  sites: string[];
  allow: Permission[];
  endsAt: number;
  /** Other origins that the owner has let it open since. It has no permissions there. */
  opened: Set<string>;
}

/** What one agent has read and been granted, for as long as it stays connected. */
export class Standing {
  /** The origins of signed-in sites that it has read. */
  readonly hasRead = new Set<string>();
  /** The pairs of sites between which the owner has let it carry words. */
  readonly pairs = new Set<string>();
  private granted: Task | undefined;
  private answers = 0;
  private readonly shown: { text: string; origin: string | undefined; answer: number }[] = [];
  private shownChars = 0;
  /** Each host that the agent has written an address of, and the first answer that could echo it. */
  private readonly written = new BoundedMap<string, number>(MAX_WRITTEN_HOSTS);

  get task(): Task | undefined {
    return this.granted && this.granted.endsAt > Date.now() ? this.granted : undefined;
  }

  set task(task: Task | undefined) {
    this.granted = task;
  }

  /** `origin` is what paths in the text belong to. */
  noteShown(text: string, origin: string | undefined): void {
    if (!text.includes('/')) return;
    this.shown.push({ text, origin, answer: this.answers++ });
    this.shownChars += text.length;
    while (this.shownChars > MAX_SHOWN_CHARS || this.shown.length > MAX_SHOWN_TEXTS)
      this.shownChars -= this.shown.shift()?.text.length ?? 0;
  }

  /** A page that repeats what the agent typed has not shown it an address. */
  noteWritten(text: string): void {
    if (this.hasRead.size === 0) return;
    for (const [, afterSlashes, beforePath] of text.matchAll(HOST_IN_ADDRESS)) {
      const host = String(afterSlashes ?? beforePath).toLowerCase();
      if (!this.written.has(host)) this.written.set(host, this.answers);
    }
  }

  hasWritten({ hostname }: URL): boolean {
    return this.written.has(hostname);
  }

  wasShown(url: URL): boolean {
    const until = this.written.get(url.hostname) ?? Number.POSITIVE_INFINITY;
    const spellings = (text: string) => [text, text.replace(/\/$/, ''), text.replaceAll('&', '&amp;')];
    const path = url.href.slice(url.origin.length);
    return this.shown.some(
      ({ text, origin, answer }) =>
        answer < until &&
        [...spellings(url.href), ...(origin === url.origin ? [path] : [])].some((each) => holdsWhole(text, each)),
    );
  }
}

function holdsWhole(text: string, address: string): boolean {
  for (let at = text.indexOf(address); at >= 0; at = text.indexOf(address, at + 1))
    if (!ADDRESS_CHARACTER.test(text.charAt(at + address.length))) return true;
  return false;
}

export function isTaskSite(task: Task | undefined, address: string): boolean {
  const origin = webOriginOf(address);
  return Boolean(task && origin && isListed(task.sites, origin));
}
