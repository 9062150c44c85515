/** Keeps a password from being carried out of its page by the clipboard or by a drag. */
import { ToolError } from '../../common/errors.ts';
import type { Target } from '../../protocol/page/places.ts';
import type { Frame } from '../core/tab-context.ts';
import type { Chord } from './key-chords.ts';

/** On a Mac, Control+K cuts to a clipboard of its own. */
export function takesText({ key, modifiers }: Chord): boolean {
  if (modifiers.includes('ctrl') || modifiers.includes('meta')) return /^([cxk]|Insert)$/i.test(key);
  return key === 'Delete' && modifiers.includes('shift');
}

/** Looks at the focused field, the selection and `source`. A page may show a secret anywhere, and not only where it was typed. */
export async function refuseToCarrySecret(frame: Frame, source?: Target): Promise<void> {
  const { secrets } = frame.context.scope;
  const { isPassword, text } = await frame.seen.carriedText(source ?? null, secrets.hasValues);
  if (isPassword || secrets.mask(String(text)) !== text)
    throw new ToolError('denied', 'That holds a password, so it cannot be copied, cut or dragged. Nothing was sent.');
}
