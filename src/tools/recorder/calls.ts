import { findAll } from '../../browser/core/locate.ts';
import type { Frame } from '../../browser/core/tab-context.ts';
import { looksLikeCredential, MASK, maskUrls } from '../../common/redact.ts';
import { parseSelector } from '../../common/selector.ts';
import { isPlaceholder } from '../../protocol/owner/recording.ts';
import type { Call } from '../pipeline/call.ts';
import { type Entry, passwordFor, secret } from './steps.ts';

const SELECTOR_ARGUMENTS = ['selector', 'from', 'to'];
const MAX_DEPTH = 20;

/** A lasting selector for each one that a call was given. A click at a point has the key ''. */
export type Targets = Map<string, { ref: number; selector: string | undefined }>;

/** Runs before the action, which may take the element away. */
export async function noteTarget(targets: Targets, frame: Frame, ref: number, given: string): Promise<void> {
  if (targets.get(given)?.ref === ref) return;
  const find = async () => {
    for (const selector of await frame.seen.stableSelectors({ ref })) {
      // An agent's own selector says more than a place in the tree.
      if (given && !isRef(given) && selector.includes(':nth-child(')) return undefined;
      // The page can't look into frames of other origins.
      const { matches, count } = await findAll(frame.context, selector);
      if (count === 1 && matches[0]?.ref === ref && !isRef(selector) && selector.length <= 2000) return selector;
    }
    return undefined;
  };
  // Whatever went wrong here, the action meets it again and reports it.
  targets.set(given, { ref, selector: await find().catch(() => undefined) });
}

function isRef(selector: string): boolean {
  return parseSelector(selector).kind === 'ref';
}

/** What acts is recorded, and so is a wait, which asserts. Some tools that can act only read, with these arguments. */
export function isRecorded({ tool, args = {} }: Call): boolean {
  if (tool?.name === 'wait_for') return true;
  if (tool?.effect !== 'acts' || tool.isUnrecorded || args.offset || tool.onlyReads?.(args)) return false;
  return tool.name !== 'dialog' || Boolean(args.action || args.clear);
}

/** Undefined if an element has no name but its ref. */
export function storableArguments(
  call: Call,
  targets: Targets,
  mask: (text: string) => string,
): Record<string, unknown> | undefined {
  const { tool, harmlessTexts } = call;
  const { tab: _tab, id: _id, ...args } = call.args ?? {};
  let isComplete = true;

  const lasting = (given: string) => {
    const selector = targets.get(given)?.selector ?? given;
    isComplete &&= !isRef(selector);
    return selector;
  };
  const store = (value: unknown, path: string[], selector: unknown): unknown => {
    const [name = ''] = path;
    const key = path.at(-1) ?? '';
    const isPageInput = name === 'input';
    // Its keys are header names, of which one is `from`.
    if (name === 'headers' && typeof value === 'string') return mask(value);
    if (typeof value === 'string' && !isPageInput && SELECTOR_ARGUMENTS.includes(key)) return lasting(value);
    // A page tool's input may itself look like a placeholder.
    if ((isPageInput && path.some(looksLikeCredential)) || isPlaceholder(value) || path.length > MAX_DEPTH)
      return secret(
        'INPUT',
        `${path.join('.')} of ${call.claim?.name}`,
        typeof value === 'string' ? {} : { json: true },
      );
    if (Array.isArray(value)) return value.map((item) => store(item, path, selector));
    if (typeof value === 'object' && value !== null) {
      const own = 'selector' in value && !isPageInput ? lasting(String(value.selector)) : selector;
      return Object.fromEntries(Object.entries(value).map(([key, each]) => [key, store(each, [...path, key], own)]));
    }
    if (typeof value !== 'string' || value === '') return value;
    if (tool?.typed?.includes(name) && !harmlessTexts.has(value)) {
      if (isPageInput) return secret('INPUT', `${path.join('.')} of ${call.claim?.name}`);
      return name === 'value' || name === 'fields' || name === 'text'
        ? passwordFor(selector, call.url, value)
        : secret(name.toUpperCase(), `${name} of ${call.name}`);
    }
    const logged = maskUrls(mask(tool?.logAs?.[name]?.(value) ?? value));
    if (logged === value) return value;
    return secret(name.toUpperCase(), logged === MASK ? `${call.name} ${args.name ?? args.key ?? name}` : logged);
  };

  const stored = store(args, [], undefined) as Record<string, unknown>;
  if (call.name === 'call_page_tool') {
    const origin = call.decisions.find(({ permission }) => permission === 'page_tool')?.origin ?? undefined;
    return { name: call.claim?.name, origin, ...stored };
  }
  const { x: _x, y: _y, ...withoutPoint } = stored;
  const atPoint = targets.get('')?.selector;
  return isComplete ? (atPoint ? { selector: atPoint, ...withoutPoint } : stored) : undefined;
}

/** A Tab or an Enter in typed text must not vanish into a placeholder along with the password. */
export function stepsOf(
  call: Call,
  stored: Entry['arguments'],
  hadDialog: boolean,
): Pick<Entry, 'tool' | 'arguments'>[] {
  // So that an answer for a coming dialog can be told from one to an open dialog.
  const policy = call.name === 'dialog' && stored.action && call.tab ? call.tab.dialogs.policy : undefined;
  if (policy && !hadDialog) return [{ tool: call.name, arguments: { ...stored, apply_to: policy.applyTo } }];
  if (call.name !== 'type_text' || !isPlaceholder(stored.text)) return [{ tool: call.name, arguments: stored }];
  const parts = String(call.args?.text)
    .split(/(\t|\r\n?|\n)/)
    .filter(Boolean);
  return parts.map((part, index) => {
    const target = index === 0 && stored.selector ? { selector: stored.selector } : {};
    if (/^[\t\r\n]/.test(part))
      return { tool: 'press_key', arguments: { ...target, key: part === '\t' ? 'Tab' : 'Enter' } };
    return { tool: 'type_text', arguments: { ...target, text: passwordFor(target.selector, call.url, part) } };
  });
}
