import { ToolError } from '../../common/errors.ts';
import { clip } from '../../common/text.ts';
import type { Modifier } from '../../protocol/page/input.ts';
import { unlessInterrupted } from '../core/interruptions.ts';
import type { Frame } from '../core/tab-context.ts';

/** Sends keys through `send`. Where the browser would leave a Command chord undone, the page script runs its command. */
export async function withCommandChord<Result>(
  frame: Frame,
  modifiers: Modifier[],
  send: () => Promise<Result>,
): Promise<Result> {
  const { profile, top } = frame.context;
  if (!modifiers.includes('meta') || !profile.traits.chordsNeedFocus) return send();
  await top.current.ping();
  if (top.windowState === 'front') return send();
  await frame.seen.takeOverChord(profile.session.clipboard ?? null);
  const result = await send();
  const { copied, problem } = (await unlessInterrupted(frame.seen.chordOutcome())) ?? {};
  if (copied)
    profile.session.clipboard = { text: String(copied.text), ...(copied.html && { html: String(copied.html) }) };
  if (problem) throw new ToolError('not_actionable', clip(String(problem), 300));
  return result;
}
