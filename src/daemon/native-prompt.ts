/** Asks the owner in a window of the desktop's own: through osascript on macOS, and gjs on Linux. */
import { execFile } from 'node:child_process';
import { type Answer, answerLabel, type PendingApproval } from '../protocol/owner/approval.ts';
import { describeApproval } from '../protocol/owner/approval-words.ts';
import type { Settings } from '../store/settings/settings-schema.ts';
import { findProgram } from '../system/child-program.ts';
import { bundlePath } from '../system/product.ts';

/** Asks the owner about one approval. Undefined if the owner closed the prompt, or it was withdrawn. */
export type Prompt = (approval: PendingApproval, withdrawn: AbortSignal) => Promise<Answer | undefined>;

/** Undefined where there is no desktop. */
export function nativePrompt(settings: Settings): Prompt | undefined {
  const prompt = desktopsPrompt(settings);
  // A dialog has no room for a script, and nobody should approve one unseen.
  return prompt && (async (approval, withdrawn) => (approval.source ? undefined : prompt(approval, withdrawn)));
}

function desktopsPrompt(settings: Settings): Prompt | undefined {
  if (process.platform === 'darwin') return osascriptPrompt('/usr/bin/osascript');
  const gjs = findProgram(settings.gjs_path ?? 'gjs');
  if (!gjs || !(process.env.DISPLAY || process.env.WAYLAND_DISPLAY)) return undefined;
  return (approval, withdrawn) =>
    ask(gjs, ['--module', bundlePath('prompt')], JSON.stringify(approval), approval, withdrawn);
}

/** @public For the stand-in's test. */
export function osascriptPrompt(osascript: string): Prompt {
  return (approval, withdrawn) => {
    // A dialog has three buttons at most, and Return must approve nothing.
    const buttons = approval.answers
      .filter((answer, index) => index < 2 || answer === 'deny')
      .map((answer) => answerLabel(approval, answer));
    const options = { withTitle: 'mcp-browser', buttons: buttons.toReversed(), withIcon: 'caution' };
    // The script is JavaScript, in which JSON is a literal.
    const script = `const app = Application.currentApplication();
app.includeStandardAdditions = true;
app.displayDialog(${JSON.stringify(describeApproval(approval))}, ${JSON.stringify(options)}).buttonReturned`;
    return ask(osascript, ['-l', 'JavaScript'], script, approval, withdrawn);
  };
}

/** The question goes through standard input, where no other user can read it. The program prints the button's label. */
function ask(program: string, args: string[], input: string, approval: PendingApproval, signal: AbortSignal) {
  return new Promise<Answer | undefined>((resolve) => {
    const child = execFile(program, args, { signal }, (error, stdout) =>
      resolve(error ? undefined : approval.answers.find((answer) => answerLabel(approval, answer) === stdout.trim())),
    );
    child.stdin?.on('error', () => {}).end(input);
  });
}
