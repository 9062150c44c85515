import type { Verdict } from '../../browser/core/findings.ts';
import { type ErrorCode, messageOf, SetupError, ToolError } from '../../common/errors.ts';
import { clip } from '../../common/text.ts';
import type { CallResult } from '../../protocol/owner/command-line-api.ts';
import type { Identity } from '../../protocol/page/places.ts';
import { isDiskFull } from '../../store/disk/files.ts';
import { notSaved } from '../../store/outputs/downloads-folder.ts';
import type { InlineImage } from '../../system/images.ts';

/** How a call ended, ready to be sent and logged. */
export interface Outcome {
  code: ErrorCode | 'ok';
  texts: string[];
  /** False where the texts are only notes on the image. */
  hasText?: boolean;
  image?: InlineImage | undefined;
  verdict?: Verdict['is'] | undefined;
  /** The JSON of a tool that answers in JSON, masked. It is parsed only where it is wanted. */
  dataJson?: string | undefined;
  evidence?: string[];
  /** What a page tool answered. The log keeps it apart from what was seen to change. */
  pageAnswer?: string | undefined;
  /** The id with which an unfinished call goes on. */
  resumeId?: string | undefined;
  /** Requests reached the server that a mock was to answer. */
  breach?: string | undefined;
  /** The refs in its texts, which count as seen once it has been given to the agent. */
  shown?: Map<number, Identity>;
}

/** The call is still running. */
export class Unfinished extends ToolError {
  constructor(
    code: 'in_progress' | 'approval_pending',
    message: string,
    readonly id: string,
  ) {
    super(code, message);
  }
}

export function failure(error: unknown, signal?: AbortSignal): Outcome {
  const known = toToolError(error, signal);
  return {
    code: known.code,
    texts: [`${known.code}: ${known.message}`],
    resumeId: known instanceof Unfinished ? known.id : undefined,
  };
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
  const content: CallResult['content'] = texts.map((text) => ({ type: 'text', text: text.toWellFormed() }));
  if (image) content[hasText ? 'push' : 'unshift']({ type: 'image', data: image.data, mimeType: image.mimeType });
  return code === 'ok' ? { content } : { content, isError: true };
}
