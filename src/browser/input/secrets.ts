/** Entering a stored secret, into a field on one of its own sites and nowhere else. No real key ever carries it. */
import { hasCode, ToolError } from '../../common/errors.ts';
import { matchesOrigin } from '../../common/origin-pattern.ts';
import { isReformatted } from '../../common/reformatting.ts';
import { isSecureOrigin, webOriginOf } from '../../common/site.ts';
import type { Field, Target } from '../../protocol/page/api.ts';
import type { UsableSecret } from '../core/call-scope.ts';
import { unlessInterrupted } from '../core/interruptions.ts';
import { waitForElement } from '../core/locate.ts';
import { admitSecret, refuseSecretIfScripted } from '../core/secrets-and-scripts.ts';
import type { Frame, TabContext } from '../core/tab-context.ts';
import { WRITTEN_DOCUMENT } from '../navigation/loads.ts';
import { watchOf } from '../observe/action-watch.ts';
import { takeAim } from './aim.ts';
import { isTypable } from './key-chords.ts';
import { focusedFrame, frameForKeys, withFocusRights } from './keyboard.ts';
import { type Filled, NOT_READ_BACK, readIfThere } from './read-back.ts';
import { DONE, fellShort, qualified, type Verdict } from './verdict.ts';

/** Stands for the value where the page only needs to know that it is longer than one character. */
const STAND_IN = '00';

interface Entry {
  secret: UsableSecret;
  value: string;
  /** Pinned to the document whose site was checked. */
  frame: Frame;
  field: Field;
}

export async function fillSecret(context: TabContext, selector: string, name: string): Promise<Filled> {
  const entry = await prepare(context, name, selector, false);
  const { secret, value, frame, field } = entry;
  const filled = { frame, field: { ...field, isPassword: true, searchesList: false }, expected: value };
  // Not every row of boxes has a maxlength to tell it by.
  const isRow =
    field.kind === 'boxes' ||
    ((await frame.seen.focused())?.room === 1 && (await frame.seen.readRow(field.target)) !== undefined);
  if (isRow) return { ...filled, verdict: await typeKeys({ ...entry, field: { ...field, kind: 'boxes' } }, true) };
  admitSecret(context, secret.name);
  const outcome = await unlessInterrupted(frame.seen.insertSecret(field.target, value));
  if (outcome === 'moved') throw focusMoved(secret);
  // Some masks take nothing but single keys.
  if (outcome === 'refused' && [...value].every(isTypable)) return { ...filled, verdict: await typeKeys(entry, true) };
  return { ...filled, mayBeReformatted: !field.isPassword };
}

export async function typeSecret(context: TabContext, selector: string | undefined, name: string): Promise<Verdict> {
  return typeKeys(await prepare(context, name, selector, true), false);
}

/** The field is found twice, since the owner, their command or the next code may take a while in between. */
async function prepare(
  context: TabContext,
  name: string,
  selector: string | undefined,
  appends: boolean,
): Promise<Entry> {
  const { scope } = context;
  const secret = scope.secrets.named(name);
  scope.noteTyping(name, false);
  await (selector === undefined
    ? focusedField(await focusedFrame(context), secret)
    : waitForElement(context, selector, ({ frame, target }) => fieldFor(frame, target, secret)));
  const value = await secret.reveal(scope.signal);
  const { frame, field } = await (selector === undefined
    ? focusedField(await frameForKeys(context, undefined, true), secret)
    : waitForElement(context, selector, async (element) => {
        const found = await fieldFor(element.frame, element.target, secret);
        const aimed = await takeAim({ ...element, target: found.field.target });
        return typeof aimed === 'string' ? aimed : found;
      }));
  const hasFocus =
    selector === undefined ||
    (await withFocusRights(frame, () => frame.seen.focusForSecret(field.target, appends)).catch((error) =>
      hasCode(error, 'not_actionable') ? false : Promise.reject(error),
    ));
  if (!hasFocus) throw focusMoved(secret);
  return { secret, value, frame, field };
}

async function focusedField(frame: Frame, secret: UsableSecret) {
  const focused = await frame.seen.focused();
  if (focused) return fieldFor(frame, { ref: focused.ref }, secret);
  await demandSite(frame, secret);
  throw new ToolError('not_actionable', 'No field has the focus. Give a selector.');
}

async function fieldFor(moving: Frame, target: Target, secret: UsableSecret): Promise<Pick<Entry, 'frame' | 'field'>> {
  const frame = moving.pinned();
  const site = await demandSite(moving, secret);
  refuseSecretIfScripted(frame.context, secret.name);
  const field = await frame.seen.field(target, STAND_IN);
  if (!/^(text|boxes)$/.test(field.kind) || !(await frame.seen.takesSecret(field.target)))
    throw new ToolError('invalid_argument', 'A secret goes only into a text input or a text area. Name one.');
  await frame.context.scope.policy.demand('secret', site, { facts: { secret: secret.name }, item: secret.name });
  return { frame, field };
}

async function demandSite(frame: Frame, secret: UsableSecret): Promise<string> {
  if (frame.context.top.url.startsWith(WRITTEN_DOCUMENT))
    throw refusal(secret, 'render_html made this page. Reload the real one, with navigate.');
  const site = await frame.provenSite();
  const origin = webOriginOf(site);
  if (!origin) throw refusal(secret, "The site of this field's frame could not be established.");
  if (!secret.sites.some((pattern) => matchesOrigin(pattern, origin)))
    throw refusal(secret, `This field is on ${origin.origin}.`);
  if (!isSecureOrigin(origin)) throw refusal(secret, `${origin.origin} does not use https.`);
  return site;
}

function refusal({ name, sites }: UsableSecret, why: string): ToolError {
  return new ToolError('denied', `${name} goes only into fields on ${sites.join(', ')}. ${why}`);
}

function focusMoved(secret: UsableSecret, isPartWay = false): ToolError {
  const left = isPartWay ? 'the rest was not typed. Clear the field' : 'nothing was typed. Look at the page';
  return refusal(secret, `The page moved the focus away from the field, so ${left}, then try again.`);
}

/** Goes on in another field only when one is full, as in a row of boxes, and only within the same document. */
async function typeKeys({ secret, value, frame, field }: Entry, replaces: boolean): Promise<Verdict> {
  const keys = [...value];
  if (!keys.every(isTypable))
    throw new ToolError('invalid_argument', `${secret.name} holds a line end or a tab. Use fill, on a text area.`);
  const isRow = replaces && field.kind === 'boxes';
  const used: Target[] = [];
  while (keys.length > 0) {
    const focused = await frame.seen.focused();
    const isMeant = used.length > 0 || focused?.ref === field.target.ref;
    if (focused?.takes !== 'text' || !isMeant) throw focusMoved(secret, used.length > 0);
    const target = { ref: focused.ref };
    const size = isRow ? 1 : replaces ? keys.length : (focused.room ?? keys.length);
    if (size === 0 || used.some(({ ref }) => ref === target.ref) || !(await frame.seen.takesSecret(target)))
      return fellShort('There is no room for all of it.');
    const part = keys.splice(0, size);
    admitSecret(frame.context, secret.name);
    const typed = await unlessInterrupted(frame.seen.typeSecret(target, part, replaces));
    if (typed === undefined) return qualified('The page moved on or opened a dialog, so the text was not checked.');
    if (typed < part.length) throw focusMoved(secret, used.length + typed > 0);
    used.push(target);
    await watchOf(frame.context)?.settle();
  }
  const held: (string | undefined)[] = [];
  for (const target of used) held.push(await readIfThere(frame, { target }));
  if (held.includes(undefined)) {
    frame.context.scope.remarks.push(NOT_READ_BACK);
    return DONE;
  }
  const text = held.join('');
  const isThere =
    (replaces ? text === value : text.includes(value)) || (!field.isPassword && isReformatted(value, text));
  return isThere ? DONE : fellShort('The page kept another value instead.');
}
