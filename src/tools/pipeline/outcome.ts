import { type ErrorCode, messageOf, SetupError, ToolError } from '../../common/errors.ts';
import { clip } from '../../common/text.ts';
import type { CallResult } from '../../protocol/owner/command-line-api.ts';
import { isDiskFull } from '../../store/disk/files.ts';
import { notSaved } from '../../store/outputs/downloads-folder.ts';
import type { InlineImage } from '../../system/images.ts';

/** How a call ended, ready to be sent and logged. */
export interface Outcome {
  code: ErrorCode | 'ok';
  texts: string[];
  /** False where the texts are only notes on the image. */
  hasText?: boolean;
  halts?: boolean | undefined;
  image?: InlineImage | undefined;
}

export function failure(error: unknown, signal?: AbortSignal): Outcome {
  const known = toToolError(error, signal);
  return { code: known.code, texts: [`${known.code}: ${known.message}`] };
}

function toToolError(error: unknown, signal: AbortSignal | undefined): ToolError {
  if (error instanceof ToolError) return error;
  if (signal?.aborted)
    return new ToolError('timeout', 'The call was cancelled, perhaps after it had acted. Read the page.');
  if (isDiskFull(error)) return notSaved(error);
  if (error instanceof SetupError) return new ToolError('denied', `${error.message} Tell your user.`);
  return new ToolError(
    'page_error',
    `The call failed unexpectedly (${clip(messageOf(error), 300)}). Read the page, then try again.`,
  );
}

export function toCallResult({ code, texts, image, hasText = true }: Outcome): CallResult {
  const content: CallResult['content'] = texts.map((text) => ({ type: 'text', text }));
  if (image) content[hasText ? 'push' : 'unshift']({ type: 'image', data: image.data, mimeType: image.mimeType });
  return code === 'ok' ? { content } : { content, isError: true };
}
