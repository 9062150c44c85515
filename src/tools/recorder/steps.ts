/** Puts what was seen into order, and writes it as steps. A person's steps arrive late, so this is done afresh each time. */

import { createHmac, randomBytes } from 'node:crypto';
import type { Tab } from '../../browser/core/tab.ts';
import { isWebUrl, parseUrl } from '../../common/address.ts';
import { MASK, maskUrls } from '../../common/redact.ts';
import { clip } from '../../common/text.ts';
import { mapPlaceholders, type Placeholder, type Step } from '../../protocol/owner/recording.ts';
import type { TypedTexts } from './effects.ts';
import { effectsOf, type Sendings, textOfStep } from './effects.ts';

const MAX_HINT_CHARS = 200;
const SALT = randomBytes(16);

export interface Entry {
  at: number;
  by: string;
  tool: string;
  arguments: Record<string, unknown>;
  tab: Tab | undefined;
  /** The page that it was done on. */
  url: string | undefined;
  /** From the page script, which tells of every keystroke and of each click of a double click. */
  isRaw?: boolean;
  /** Steps that take its place in the file, where the keys count and not the value. */
  keySteps?: Pick<Step, 'tool' | 'arguments'>[] | undefined;
  /** It never takes the place of the entry before it. */
  isNew?: boolean | undefined;
}

/** A placeholder that has no number yet. Those with the same `identity` will share one. */
export function secret(kind: string, hint: string, more: { identity?: string; json?: boolean } = {}): Placeholder {
  return { $secret: kind, hint: clip(hint, MAX_HINT_CHARS), ...more };
}

/** Two share a placeholder only where they are known to be the same password. */
export function passwordFor(selector: unknown, url: string | undefined, value: string | undefined): Placeholder {
  const hint = `${selector ?? 'the focused field'} on ${parseUrl(url ?? '')?.host || 'the page'}`;
  return secret(
    'PASSWORD',
    hint,
    value === undefined ? {} : { identity: createHmac('sha256', SALT).update(value).digest('hex') },
  );
}

/** Takes a URL in which known passwords are masked already. */
export function storableUrl(url: string): string | Placeholder {
  return maskUrls(url).includes(MASK) ? secret('URL', maskUrls(url)) : url;
}

export function supersedes(entry: Entry, earlier: Entry | undefined): boolean {
  if (!entry.isRaw || entry.isNew || !earlier?.isRaw || earlier.tab !== entry.tab || earlier.tool !== entry.tool)
    return false;
  return /^(fill|click)$/.test(entry.tool) && earlier.arguments.selector === entry.arguments.selector;
}

/** A key that the page took for itself, such as the comma after a tag, is pressed apart, since no field keeps it. */
export function keySteps(
  selector: string,
  { base, keys, isKept }: { base?: string | undefined; keys: string; isKept: boolean },
): NonNullable<Entry['keySteps']> {
  const parts = isKept ? [keys] : keys.split(/([^\p{L}\p{N}])/u).filter(Boolean);
  return [
    ...(base === undefined ? [] : [{ tool: 'fill', arguments: { selector, value: base } }]),
    ...parts.map((part) =>
      isKept || /^[\p{L}\p{N}]/u.test(part)
        ? { tool: 'type_text', arguments: { selector, text: part } }
        : { tool: 'press_key', arguments: { selector, key: part === ' ' ? 'Space' : part } },
    ),
  ];
}

export function toSteps(entries: Entry[], tabsAtStart: Set<Tab>, sendings?: Sendings): Step[] {
  const typed: TypedTexts = new Map();
  const effectsAt = (index: number) => {
    const { tab, at, url, tool, isRaw } = entries[index] as Entry;
    if (!sendings || !isRaw || !/^(click|press_key)$/.test(tool)) return undefined;
    const next = entries.slice(index + 1).find((each) => each.tab === tab);
    const to = next ? (next.isRaw && next.tool !== 'navigate' ? next.url : undefined) : tab?.url;
    return effectsOf(
      sendings.between(tab, at, next?.at),
      at,
      { from: url, to: next?.tool === 'dialog' ? undefined : to },
      typed,
    );
  };
  const numbers = new Map<Tab, number>();
  const steps: Step[] = [];
  for (const [index, { tab, url = '', by, tool, arguments: args, keySteps }] of entries.entries()) {
    const known = tab ? numbers.get(tab) : 1;
    const number = known ?? numbers.size + 1;
    const step: Step = { tool, arguments: args, tab: number, by };
    const inProfile = tab && !tab.profile.isDefault ? { profile: tab.profile.name } : undefined;
    if (tool === 'new_tab') step.arguments = { ...args, ...inProfile };
    else if (tab && !known) {
      const start = parseUrl(url);
      const hasPage = start !== undefined && (isWebUrl(start) || start.protocol === 'file:') && tool !== 'navigate';
      // Plain WebDriver doesn't tell who opened a window that no agent's action led to.
      const isFromPage = tab.opener ? numbers.has(tab.opener) : hasPage && !tab.isOwners && numbers.size > 0;
      if (isFromPage && !tabsAtStart.has(tab)) step.popup = true;
      else if (tool === 'close_tab' && !hasPage) continue;
      else if (inProfile)
        steps.push({
          tool: 'new_tab',
          arguments: { ...(hasPage && { url: storableUrl(url) }), ...inProfile },
          tab: number,
          by,
        });
      else if (hasPage) steps.push({ tool: 'navigate', arguments: { url: storableUrl(url) }, tab: number, by });
    }
    if (tab) numbers.set(tab, number);
    const saw = effectsAt(index);
    for (const [place, each] of (keySteps ?? [step]).entries()) {
      const text = textOfStep(each);
      steps.push({ ...step, ...each, ...(place > 0 && { popup: undefined }), ...(saw && { saw }) });
      if (typeof text === 'string') typed.set(steps.length, text);
    }
  }
  return numberPlaceholders(steps);
}

function numberPlaceholders(steps: Step[]): Step[] {
  const names = new Map<unknown, string>();
  const counts = new Map<string, number>();
  return mapPlaceholders(steps, (placeholder) => {
    const { identity = placeholder, $secret: kind, ...rest } = placeholder as Placeholder & { identity?: unknown };
    if (!names.has(identity)) {
      const count = (counts.get(kind) ?? 0) + 1;
      counts.set(kind, count);
      names.set(identity, count > 1 ? `${kind}_${count}` : kind);
    }
    return { $secret: names.get(identity), ...rest };
  }) as Step[];
}
