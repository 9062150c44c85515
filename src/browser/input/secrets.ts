/** Entering a stored secret, into a field on one of its own sites and nowhere else. No real key ever carries it. */

import { hasCode, ToolError } from '../../common/errors.ts';
import { matchesOrigin } from '../../common/origin-pattern.ts';
import { isSecureOrigin, webOriginOf } from '../../common/site.ts';
import { compareValues, isKept } from '../../common/values.ts';
import type { Field } from '../../protocol/page/input.ts';
import type { Target } from '../../protocol/page/places.ts';
import type { UsableSecret } from '../core/call-scope.ts';
import { DONE, fellShort, unverified, type Verdict } from '../core/findings.ts';
import { Retry } from '../core/locate.ts';
import { admitSecret, refuseSecretIfScripted } from '../core/secrets-and-scripts.ts';
import type { Frame } from '../core/tab-context.ts';
import { WRITTEN_DOCUMENT } from '../navigation/loads.ts';
import { type Action, cutOff } from './action.ts';
import { aimAtElement } from './aim.ts';
import { type Asking, checkField } from './field-check.ts';
import { isTypable } from './key-chords.ts';
import { placeForKeys, readField, withFocusRights } from './keyboard.ts';

/** Stands for the value where the page only needs to know that it is longer than one character. */
const STAND_IN = '00';

interface Entry {
  secret: UsableSecret;
  value: string;
  /** Pinned to the document whose site was checked. */
  frame: Frame;
  origin: URL;
  field: Field;
}

export async function fillSecret(action: Action, selector: string, name: string, asking: Asking): Promise<Verdict> {
  const filledBy = ({ frame, field, value }: Entry) => ({ frame, field, expected: value, isSecret: true });
  return action.run({
    prepare: await preparing(action, name, selector, false),
    question: (entry) => asking(filledBy(entry)),
    async commit(entry) {
      const { secret, value, frame, field } = entry;
      // Not every row of boxes has a maxlength to tell it by.
      if (field.kind === 'boxes' || (await frame.seen.focused())?.room === 1) {
        const isRow = field.kind === 'boxes' || (await readField(frame, field.target))?.row !== undefined;
        if (isRow) return typeKeys(action, { ...entry, field: { ...field, kind: 'boxes' } }, true);
      }
      admitSecret(action.context, secret.name, entry.origin);
      const outcome = await frame.seen.insertSecret(field.target, value);
      if (outcome === 'moved') return focusMoved(secret);
      // Some masks take nothing but single keys.
      return outcome === 'refused' && [...value].every(isTypable) ? typeKeys(action, entry, true) : undefined;
    },
    verify: (entry, own) => own ?? checkField(action, filledBy(entry)),
  });
}

export async function typeSecret(action: Action, selector: string | undefined, name: string): Promise<Verdict> {
  return action.run({
    prepare: await preparing(action, name, selector, true),
    commit: (entry) => typeKeys(action, entry, false),
    verify: (_, verdict = cutOff(action, 'the text')) => verdict,
  });
}

/** The field is found twice, since the owner, their command or the next code may take a while in between. */
async function preparing(
  action: Action,
  name: string,
  selector: string | undefined,
  appends: boolean,
): Promise<() => Promise<Entry | Retry>> {
  const { scope } = action.context;
  const secret = scope.secrets.named(name);
  scope.noteTyping(name, false);
  const findField = async () => {
    const found = await (selector === undefined ? placeForKeys(action, undefined, true) : action.find(selector));
    if (found instanceof Retry) return found;
    const element = 'ref' in found ? found : found.field;
    if (element)
      return {
        ...(await fieldFor(found.frame, { ref: element.ref }, secret)),
        element: { rank: 0, visible: true, ...element, frame: found.frame },
      };
    await demandSite(found.frame, secret);
    throw new ToolError('not_actionable', 'No field has the focus. Give a selector.');
  };
  await action.untilReady(findField);
  const value = await secret.reveal(scope.signal);
  return async () => {
    const found = await findField();
    if (found instanceof Retry || selector === undefined)
      return found instanceof Retry ? found : { ...found, secret, value };
    const { frame, origin, field, element } = found;
    const aimed = await aimAtElement(action, { ...element, ref: field.target.ref });
    if (aimed instanceof Retry) return aimed;
    const hasFocus = await withFocusRights(frame, () => frame.seen.focusForSecret(field.target, appends)).catch(
      (error) => (hasCode(error, 'not_actionable') ? false : Promise.reject(error)),
    );
    if (!hasFocus) throw new ToolError('denied', focusMoved(secret).why);
    return { secret, value, frame, origin, field };
  };
}

async function fieldFor(
  moving: Frame,
  target: Target,
  secret: UsableSecret,
): Promise<Pick<Entry, 'frame' | 'origin' | 'field'>> {
  const frame = moving.pinned();
  const origin = await demandSite(moving, secret);
  refuseSecretIfScripted(frame.context, secret.name);
  const field = await frame.seen.field(target, STAND_IN);
  if (!/^(text|boxes)$/.test(field.kind) || !(await frame.seen.takesSecret(field.target)))
    throw new ToolError('invalid_argument', 'A secret goes only into a text input or a text area. Name one.');
  // Only the pages around a frame vouch for its site.
  const stranger = (await moving.sitesAround()).find((site) => !isOwnSite(secret, webOriginOf(site)));
  const inside =
    stranger && `a page of ${webOriginOf(stranger)?.origin ?? 'an unknown site'}, which could have forged this frame`;
  const facts = { secret: secret.name, ...(inside && { inside }) };
  await moving.demand('secret', { facts, item: secret.name, alwaysAsks: stranger !== undefined });
  return { frame, origin, field };
}

function isOwnSite({ sites }: UsableSecret, origin: URL | undefined): boolean {
  return origin !== undefined && sites.some((pattern) => matchesOrigin(pattern, origin));
}

async function demandSite(frame: Frame, secret: UsableSecret): Promise<URL> {
  if (frame.context.top.url.startsWith(WRITTEN_DOCUMENT))
    throw refusal(secret, 'render_html made this page. Reload the real one, with navigate.');
  const origin = webOriginOf(await frame.provenSite());
  if (!origin) throw refusal(secret, "The site of this field's frame could not be established.");
  if (!isOwnSite(secret, origin)) throw refusal(secret, `This field is on ${origin.origin}.`);
  if (!isSecureOrigin(origin)) throw refusal(secret, `${origin.origin} does not use https.`);
  return origin;
}

function refusal({ name, sites }: UsableSecret, why: string): ToolError {
  return new ToolError('denied', `${name} goes only into fields on ${sites.join(', ')}. ${why}`);
}

function focusMoved(secret: UsableSecret, isPartWay = false): Extract<Verdict, { is: 'short' }> {
  const left = isPartWay ? 'the rest was not typed. Clear the field' : 'nothing was typed. Look at the page';
  return {
    is: 'short',
    code: 'denied',
    why: refusal(secret, `The page moved the focus away from the field, so ${left}, then try again.`).message,
  };
}

/** Goes on in another field only when one is full, as in a row of boxes, and only within the same document. */
async function typeKeys(
  action: Action,
  { secret, value, frame, origin, field }: Entry,
  replaces: boolean,
): Promise<Verdict> {
  const keys = [...value];
  if (!keys.every(isTypable))
    return fellShort(`${secret.name} holds a line end or a tab. Use fill, on a text area.`, 'invalid_argument');
  const isRow = replaces && field.kind === 'boxes';
  const used: Target[] = [];
  while (keys.length > 0) {
    const focused = await frame.seen.focused();
    const isMeant = used.length > 0 || focused?.ref === field.target.ref;
    if (focused?.takes !== 'text' || !isMeant) return focusMoved(secret, used.length > 0);
    const target = { ref: focused.ref };
    const size = isRow ? 1 : replaces ? keys.length : (focused.room ?? keys.length);
    if (size === 0 || used.some(({ ref }) => ref === target.ref) || !(await frame.seen.takesSecret(target)))
      return fellShort('There is no room for all of it.');
    const part = keys.splice(0, size);
    admitSecret(frame.context, secret.name, origin);
    const typed = await frame.seen.typeSecret(target, part, replaces);
    if (typed < part.length) return focusMoved(secret, used.length + typed > 0);
    used.push(target);
    await action.watch.settle();
  }
  const held: (string | undefined)[] = [];
  for (const target of used) held.push((await readField(frame, target))?.value);
  if (held.includes(undefined)) return unverified('All of it was sent once, and the field then went from the page.');
  const text = held.join('');
  const isThere =
    (replaces ? text === value : text.includes(value)) || (!field.isPassword && isKept(compareValues(value, text)));
  return isThere ? DONE : fellShort('The page kept another value instead.');
}
