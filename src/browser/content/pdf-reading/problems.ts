import { ToolError } from '../../../common/errors.ts';

const PROBLEMS = {
  encrypted: 'The PDF is encrypted, and needs a password. Ask your user for a copy without one.',
  broken: 'The PDF is broken, or is no PDF at all. Load it again, or check its source.',
  'too much': 'The PDF took too much time or memory to read. Save it with download.',
  posted:
    'The PDF is the answer to a form, which is not sent again to read it. Go back, and use download on that form.',
  unreachable: 'The PDF could not be fetched from this page. Navigate to its own address, or save it with download.',
  gone: "The PDF's address no longer gives it, as after a form or a one-time link. Get it anew with download.",
};

export type PdfProblem = keyof typeof PROBLEMS;

export function unreadable(problem: PdfProblem): ToolError {
  return new ToolError('unsupported', PROBLEMS[problem]);
}
