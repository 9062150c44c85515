import { gapsIn } from '../../common/gaps.ts';
import { plural } from '../../common/text.ts';
import type { DownloadsFolder } from '../../store/outputs/downloads-folder.ts';
import { DEFAULT_MAX_CHARS, type Output, type Tool } from '../tool.ts';
import type { Arguments } from './arguments.ts';
import type { Outcome } from './outcome.ts';
import { pageOfList, pageOfText } from './paging.ts';

/** Turns what a tool gave into text. It masks before it cuts, so that no cut splits a secret. */
export function present(tool: Tool, args: Arguments, output: Output, mask: (text: string) => string): Outcome {
  const { max_chars, limit, offset } = args as Record<string, number | undefined>;
  const { list, image, failed, halts, notes = [], outline } = output;
  const toJson = (value: unknown) =>
    JSON.stringify(value, (_, member) => (typeof member === 'string' ? mask(member) : member));
  const text = 'json' in output ? toJson(output.json) : output.text === undefined ? undefined : mask(output.text);
  const texts = text === undefined ? [] : [tool.paging === 'text' ? pageOfText(text, max_chars, offset) : text];
  if (list && typeof tool.paging !== 'object') texts.push(toJson(list));
  if (list && typeof tool.paging === 'object') {
    texts.push(
      ...pageOfList(list, tool.paging, tool.paging.asLines ? (line) => mask(String(line)) : toJson, limit, offset),
    );
  }
  if (failed) texts[0] = `${failed}: ${texts[0]}`;
  const blocks = [...texts, ...notes.map(mask)];
  if (outline !== undefined) blocks.push(pageOfText(mask(outline), DEFAULT_MAX_CHARS, 0, 'accessibility_tree and '));
  return { code: failed ?? 'ok', texts: blocks, image, halts, hasText: texts.length > 0 };
}

/** Saves the text that a tool gave, masked as it would have been shown. The agent gets the path in its place. */
export async function presentSaved(
  { text = '', notes = [] }: Output,
  name: string,
  folder: DownloadsFolder,
  mask: (text: string) => string,
): Promise<Outcome> {
  const whole = mask(text);
  const path = await folder.write(name, Buffer.from(whole));
  // The agent may never open the file.
  const gaps = gapsIn(whole);
  return { code: 'ok', texts: [path, plural(whole.length, 'character'), ...gaps, ...notes.map(mask)] };
}
